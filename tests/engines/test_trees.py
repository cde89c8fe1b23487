"""Cutting a search anywhere must lose nothing and repeat nothing."""

import math
from itertools import pairwise

import numpy as np
import pytest

import squaredeal
from common import search_job
from squaredeal import generate
from squaredeal.engines.choosing import budgets, requests
from squaredeal.engines.choosing.listing import searches
from squaredeal.engines.search.memo.kernel import _look_up
from squaredeal.engines.search.path_range import END, START
from squaredeal.engines.search.strategies import STRATEGIES
from squaredeal.options import Method

PUZZLE = generate("4x4", 4, seed=2, rotate=False)
BUSHY = generate("4x4", 3, frame=True, seed=3).as_dict()
BUSHY = squaredeal.load(BUSHY | {"tiles": BUSHY["tiles"] * 2})


def job_for(strategy, puzzle=BUSHY, **asked):
    name, _, strips = strategy.partition(" in ")
    return search_job(puzzle, name, bool(strips), **asked)


@pytest.mark.slow
@pytest.mark.parametrize("strategy", [*STRATEGIES, "rows in strips"])
def test_the_shortest_slices_add_up_to_the_whole(strategy):
    job = job_for(strategy)
    whole = [job.run(unit, 100) for unit in job.units()]
    job = job_for(strategy)  # with an empty memory
    pending, total, nodes, slices = job.units(), 0, 0, 0
    while pending:
        outcome = job.run(pending.pop(), 0)
        pending += outcome.rest
        total, nodes, slices = total + outcome.sums[0], nodes + sum(outcome.nodes), slices + 1
    assert slices > len(whole)
    assert total == sum(outcome.sums[0] for outcome in whole) == squaredeal.count(BUSHY, engine="sieve")
    assert "memo" in strategy or nodes == sum(sum(outcome.nodes) for outcome in whole)


@pytest.mark.kernels
@pytest.mark.parametrize("strategy", ["rows", "corner", "planned", "colour", "frame", "corner in strips"])
def test_ranges_between_any_paths_list_each_tiling_once(strategy):
    tree = job_for(strategy, PUZZLE, without=frozenset({"symmetry"})).tree(0)
    rng = np.random.default_rng(1)
    paths = [tree.probe(START, END, 64, rng).deepest for _ in range(30)]
    cuts = sorted({START, END, *(path[: rng.integers(1, len(path) + 1)] for path in paths)})
    walks = [tree.walk(*ends, lambda _: True, 10**5) for ends in pairwise(cuts)]
    whole = tree.walk(START, END, lambda _: True, 10**5)
    assert len(whole.found) == squaredeal.count(PUZZLE, engine="sieve") > 0
    assert np.array_equal(np.concatenate([walk.found for walk in walks]), whole.found)


@pytest.mark.kernels
def test_the_halves_of_a_tree_that_chooses_its_cells_list_each_tiling_once():
    tree = job_for("constrained", PUZZLE, without=frozenset({"symmetry"})).tree(0)
    probe = tree.probe(START, END, 640, np.random.default_rng(1))
    ranges = tree.starting_at(probe.deepest)
    for _ in range(5):
        ranges = [half for path_range in ranges for half in tree.halves(*path_range, probe)]
    found = np.concatenate([tree.walk(*ends, lambda _: True, 10**5).found for ends in ranges])
    assert len(ranges) > 8
    assert len(found) == len(np.unique(found, axis=0)) == squaredeal.count(PUZZLE, engine="sieve")


@pytest.mark.parametrize("strategy", ["rows", "rows in strips", "constrained"])
def test_probes_are_unbiased(strategy):
    job, rng = job_for(strategy), np.random.default_rng(0)
    nodes = job.tree(0).walk(START, END, lambda _: True).nodes.sum()
    assert np.mean([job.tree(0).probe(START, END, 2048, rng).visits for _ in range(150)]) == pytest.approx(
        nodes, rel=0.1
    )


@pytest.mark.parametrize(
    ("rule", "strategy", "puzzle"),
    [
        ("symmetry", "rows", generate("4x4", 7, seed=1)),
        ("deadlines", "rows", generate("4x4", 7, seed=1)),
        ("narrowing", "frame", generate("4x4", 3, frame=True, seed=1)),
        ("budget", "colour", squaredeal.load("macmahon")),
    ],
)
def test_each_switch_makes_the_tree_larger(rule, strategy, puzzle):
    def size(*without):
        return job_for(strategy, puzzle, without=frozenset(without)).seconds()

    others = ["budget"] * (rule == "narrowing")
    assert size(rule, *others) > 1.2 * size(*others)


def test_strips_skip_depths_and_leave_the_others_as_they_were():
    plain, strips = (
        job_for(name).tree(0).walk(START, END, lambda _: True) for name in ("rows", "rows in strips")
    )
    built = strips.nodes > 0
    assert built.sum() <= len(built) // 2
    assert np.array_equal(strips.nodes[built], plain.nodes[built])


def test_a_long_search_gets_strips_unless_they_are_switched_off():
    puzzle = squaredeal.load("4x6", board="2x4")
    for without in (set(), {"strips"}):
        portfolio = searches(requests.for_tilings(puzzle, Method.of(strategy="rows", without=without)))
        assert portfolio.best(budgets.effort()).tactics.strips == (not without)


def test_the_memo_is_exact_with_a_tiny_table_and_many_threads():
    assert squaredeal.count(
        squaredeal.load("4x6", board="2x3"), strategy="memo", memory=1, jobs=4
    ) == squaredeal.count(squaredeal.load("4x6", board="2x3"), engine="sieve")


@pytest.mark.kernels
def test_the_memo_carries_past_64_bits():
    puzzle = squaredeal.load(["RRGG", "RGRG", "RRRG"] * 15, board="1x45")
    assert squaredeal.count(puzzle, strategy="memo") == squaredeal.count(puzzle, engine="sieve") > 2**66


def test_the_memo_tells_apart_states_that_share_a_slot_and_a_first_word():
    level, cost, count = 3, 9, np.zeros(1, np.int64)
    slot = np.array([level, cost, 5, 6, 42])
    assert not _look_up(slot, 0, np.array([5, 7]), level, count)
    assert _look_up(slot, 0, np.array([5, 6]), level, count)
    assert count.tolist() == [42]


def test_the_memo_goes_on_remembering_past_128_bits():
    puzzle = squaredeal.load(["****"] * 100 + ["R***"] * 100, board="1x200")
    total = math.comb(200, 100) * 4**100
    assert squaredeal.count(puzzle, strategy="memo") == total
    assert squaredeal.count(puzzle, up_to="rotation") == (total + math.comb(100, 50) * 4**50) // 2


@pytest.mark.kernels
@pytest.mark.slow
def test_registers_too_many_for_one_key_are_checked_afterwards():
    puzzle = generate("3x3", 12, seed=5).as_dict()
    puzzle["tiles"] += [[n, n + 1, n + 2, "*"] for n in range(13, 60, 3)]
    counts = {
        squaredeal.count(puzzle, strategy=strategy)
        for strategy in ("frame", "frame-memo", "constrained", "rows")
    }
    assert len(counts) == 1
    assert counts.pop() >= 4


def test_the_order_of_a_listing_does_not_depend_on_the_threads():
    one, four = (list(squaredeal.solve("macmahon", limit=30_000, seed=3, jobs=jobs)) for jobs in (1, 4))
    assert one == four
    assert len(set(one)) == 30_000


def test_asking_a_plan_its_cost_changes_nothing_in_it(monkeypatch):
    plan = job_for("rows")
    plan.release_trees()
    monkeypatch.setattr(plan, "tree", None)  # so that building or probing one would fail
    assert [(plan.seconds(), plan.units(), plan.expected_tilings()) for _ in range(2)] == [
        ((fresh := job_for("rows")).seconds(), fresh.units(), fresh.expected_tilings())
    ] * 2
