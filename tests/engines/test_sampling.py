"""The sampler draws every tiling of the brute force, no other, and each equally often."""

import tracemalloc
from collections import Counter
from itertools import count

import numpy as np
import pytest
from hypothesis import assume, given

import brute
import mixes
import shapes
import squaredeal
from common import EXAMPLES
from squaredeal.engines.sieve import sampling
from squaredeal.puzzle.problem import cases
from squaredeal.puzzle.propagation import propagated
from squaredeal.puzzle.tiling import tilings_from

EACH = 300  # draws that each tiling should get


def problem_of(puzzle):
    problems = list(filter(None, map(propagated, cases(puzzle))))
    is_open = len(problems) == 1 and any(faces.bit_count() > 1 for faces in problems[0].domains)
    return problems[0] if is_open else None


def draws(puzzle, number, tracked):
    sampler = sampling.Sampler(problem_of(puzzle), 16 << 20)
    weights, singles = sampler._tuned
    sampler._tuned = weights, singles[:tracked]
    rows = np.zeros((0, puzzle.board.size), np.uint16)
    for batch in count():
        rows = np.concatenate([rows, sampler.run(sampler.unit(1, batch), 0).found])
        if len(rows) >= number:
            different, times = np.unique(rows[:number], axis=0, return_counts=True)
            return dict(zip(tilings_from(puzzle, [different]), times.tolist()))


def assert_even(seen):
    """A chi-square test, at five standard deviations and a little more."""
    assert sum((times - EACH) ** 2 / EACH for times in seen.values()) < len(seen) + 7 * len(seen) ** 0.5 + 10


@pytest.mark.kernels
@pytest.mark.parametrize(("tracked", "bits"), [(0, 31), (2, 31), (9, 31), (3, 6)])
@given(spec=mixes.puzzles)
def test_draws_are_uniform_however_many_tiles_are_tracked_and_however_coarse_the_bounds(tracked, bits, spec):
    puzzle = squaredeal.load(spec)
    assume(1 < squaredeal.count(puzzle) <= 200 and problem_of(puzzle))
    every = set(brute.tilings(spec))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sampling, "_BOUND_BITS", bits)
        seen = draws(puzzle, EACH * len(every), tracked)
    assert set(map(brute.shown, seen)) == every
    assert_even(seen)


def test_draws_are_uniform_on_other_shapes():
    tested = 0
    for spec in map(shapes.seeded, range(60)):
        puzzle = squaredeal.load(spec)
        if 1 < squaredeal.count(puzzle) <= 100 and problem_of(puzzle):
            seen = draws(puzzle, EACH * squaredeal.count(puzzle), 2)
            assert set(map(brute.shown, seen)) == set(shapes.Oracle(spec).tilings())
            assert_even(seen)
            tested += 1
    assert tested > 10


def tasks_and_draws(source, **how):
    tasks = set()
    tilings = squaredeal.pick(source, progress=lambda progress: tasks.add(progress.task), **how)
    return {task.split()[0] for task in tasks} & {"Drawing", "Choosing"}, tilings


@pytest.mark.slow
def test_draws_from_a_large_set_agree_with_its_tally():
    puzzle = squaredeal.load("4x6")
    tasks, tilings = tasks_and_draws(puzzle, random=600, seed=1)
    assert tasks == {"Drawing"} and all(squaredeal.verify(puzzle, tiling) for tiling in tilings[:50])
    tally = squaredeal.tally(puzzle, cell=[(2, 3)]).as_dict()
    exact = Counter()
    for face in tally["cells"][0]["faces"]:
        exact[len(set(face["edges"]))] += 600 * int(face["count"]) / int(tally["count"])
    seen = Counter(len(set(brute.shown(tiling)[8])) for tiling in tilings)
    assert sum((seen[colours] - n) ** 2 / n for colours, n in exact.items()) < 13.8  # the 0.1% point


def test_a_seed_gives_the_same_draws_on_any_number_of_threads():
    one, two, other = (squaredeal.pick("4x6", random=30, seed=s, jobs=j) for s, j in [(1, 1), (1, 3), (2, 1)])
    assert one == two != other and len(set(one)) == 30


def test_only_draws_by_number_are_captioned_with_one(cli):
    assert "Draw 2\n" in cli("pick", "4x6", "--random", 2).stdout
    shown = cli("pick", "4x6", "--random", 1, "--seed", 1, "--engine", "sieve").stdout
    assert "No. 814,833,748,694,151\n" in shown


def test_the_sampler_gives_way_if_it_finds_nothing(monkeypatch):
    monkeypatch.setattr(sampling.Sampler, "run", lambda _, unit, *__: sampling.Outcome({}, unit.size, []))
    tasks, tilings = tasks_and_draws("4x6", random=1, seed=1)
    assert tasks == {"Drawing", "Choosing"} and tilings == squaredeal.pick("4x6", 814_833_748_694_151)


def test_the_sampler_keeps_to_the_memory():
    squaredeal.pick("4x6", random=1)
    tracemalloc.start()
    try:
        tasks, _ = tasks_and_draws("4x6", random=3, seed=1, memory=30, jobs=16)
        assert tasks == {"Drawing"} and tracemalloc.get_traced_memory()[1] < 33 << 20
    finally:
        tracemalloc.stop()


def test_the_sampler_stops_at_a_time_limit(work_clock):
    work_clock.step = 0.002
    with pytest.raises(squaredeal.TimeLimitReached):
        squaredeal.pick(EXAMPLES / "box-three-colours.txt", random=10**6, time_limit=3)
