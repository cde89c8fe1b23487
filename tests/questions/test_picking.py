import random
from collections import Counter

import pytest
from hypothesis import assume, given, settings

import brute
import mixes
import squaredeal
from common import EXAMPLES
from squaredeal.write.tilings import as_line


def in_order(tilings):
    return sorted(
        tilings, key=lambda tiling: [(e == "*", e.casefold(), e) for edges in tiling for e in edges]
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("engine", "listed"), [("auto", 10**6), ("sieve", 0), ("search", 10**6), ("search", 0)]
)
@settings(max_examples=40)
@given(spec=mixes.puzzles)
def test_the_numbers_name_the_brute_force_tilings_in_order(engine, listed, spec):
    total = squaredeal.count(spec)
    assume(0 < total <= (2000 if listed else 80))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("squaredeal.engines.faces._LISTED_CELLS", listed)
        picked = squaredeal.pick(spec, range(1, total + 1), engine=engine)
    assert list(map(brute.shown, picked)) == in_order(brute.tilings(spec))


@pytest.mark.slow
@pytest.mark.parametrize("sure_guess", [1, 10**6])
@settings(max_examples=40)
@given(spec=mixes.puzzles)
def test_early_numbers_are_the_same_without_counting_the_whole(sure_guess, spec):
    assume(squaredeal.count(spec) <= 300)
    every = in_order(brute.tilings(spec))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "squaredeal.questions.numbering._Node.is_worth_skipping", lambda node: node.cell is not None
        )
        patch.setattr("squaredeal.questions.numbering._SURE_GUESS", sure_guess)
        for number in {1, 2, 5, len(every)} & set(range(1, len(every) + 1)):
            assert list(map(brute.shown, squaredeal.pick(spec, number))) == [every[number - 1]]
        if every:
            with pytest.raises(squaredeal.InputError, match=f"the count is {len(every)}"):
                squaredeal.pick(spec, len(every) + 1)
        else:
            assert squaredeal.pick(spec, 1) == []


def test_an_early_number_of_the_5x5_needs_no_pass_for_its_first_cells():
    tasks = set()
    (tiling,) = squaredeal.pick("5x5", 1_000_000, progress=lambda progress: tasks.add(progress.task))
    assert as_line(tiling).endswith("GBRR BRRB GRGR GGBR RRRG / RRBR RRRR GRBR BRBR RBGR")
    assert any("Choosing" in task for task in tasks)
    assert not any("1,1" in task for task in tasks)


@pytest.mark.slow
def test_the_engines_agree_where_passes_are_large():
    puzzle = squaredeal.load("4x6", board="2x3")
    numbers = random.Random(1).sample(range(1, squaredeal.count(puzzle)), 2)
    assert squaredeal.pick(puzzle, numbers, engine="sieve") == squaredeal.pick(
        puzzle, numbers, engine="search"
    )


@pytest.mark.slow
def test_quoted_numbers_never_change():
    every = sorted(squaredeal.solve("macmahon"), key=as_line)
    numbers = [1, 53_312, 106_624]
    assert squaredeal.pick("macmahon", numbers) == [every[n - 1] for n in numbers]
    assert as_line(squaredeal.pick(squaredeal.load("4x6", board="2x2"), 1)[0]) == "BBBB BBGB / BBBR GBGB"


@pytest.mark.slow
def test_the_first_and_last_of_a_board_too_large_to_list():
    puzzle = squaredeal.load("4x6", board="3x4")
    first, last = squaredeal.pick(puzzle, [1, squaredeal.count(puzzle)])
    assert squaredeal.verify(puzzle, first) and squaredeal.verify(puzzle, last)
    assert as_line(first).startswith("BBBB BBGB BBRB ") and as_line(last).startswith("RRRR ")


def test_draws_pass_a_chi_square_test():
    puzzle = squaredeal.load(EXAMPLES / "one-colour-border.txt", border="any")
    seen = Counter(squaredeal.pick(puzzle, random=3200, seed=5, engine="sieve"))
    assert len(seen) == 16
    assert sum((times - 200) ** 2 / 200 for times in seen.values()) < 30.58  # 1% point, 15 degrees of freedom


def test_a_seed_repeats_the_draws():
    draws = [squaredeal.pick("macmahon", random=3, seed=seed) for seed in (1, 1, -1)]
    assert draws[0] == draws[1] != draws[2]


def test_numbers_out_of_range(cli):
    assert "the count is 106624" in cli("pick", "macmahon", "--number", 106_625, code=2).stderr
    assert "1 or more" in cli("pick", "macmahon", "--number", 0, code=2).stderr
    assert "either" in cli("pick", "macmahon", code=2).stderr
    assert not cli("pick", "4x6", "--board", "2x12", "--border", "R", "--random", 1, code=1).stdout


def test_a_time_limit_reports_the_share_of_all_passes(work_clock):
    seen, work_clock.step = [], 0.002
    with pytest.raises(squaredeal.TimeLimitReached) as stop:
        squaredeal.pick(EXAMPLES / "box-four-colours.txt", 10**15, time_limit=1, progress=seen.append)
    assert stop.value.done == seen[-1] < 0.3
