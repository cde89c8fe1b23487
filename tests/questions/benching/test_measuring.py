"""What `bench` measures must be exact, and the same on any machine."""

from itertools import islice

import pytest

import brute
import squaredeal
from common import EXAMPLES
from squaredeal import bench, generate
from squaredeal.engines.choosing import plugins
from squaredeal.engines.search import measuring
from squaredeal.questions.benching import rounds

BARE = ["symmetry", "narrowing", "budget", "deadlines"]
PUZZLE = generate("4x4", 6, seed=1)
UNSOLVABLE = generate("3x4", 9, seed=1, unplanted=True)
ONCE = {"rounds": 1, "time_limit": None}


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(plugins, "registered", {})


def nodes_to_first_tiling(puzzle):
    """By a search of its own, row by row. It shares only the numbering of the faces with the package."""
    faces = [tuple(puzzle.palette.spell(face)) for face in puzzle.faces]
    stock = [min(brute.ways_to_lie(tile, True)) for tile in puzzle.as_dict()["tiles"]]
    laid, nodes, width = [], 0, puzzle.as_dict()["cols"]

    def extend():
        nonlocal nodes
        for face in faces if stock else ():
            tile, at = min(brute.ways_to_lie(face, True)), len(laid)
            fits = (at < width or laid[at - width][2] == face[0]) and (
                not at % width or laid[-1][1] == face[3]
            )
            if fits and tile in stock:
                nodes += 1
                laid.append(face), stock.remove(tile)
                if extend():
                    return True
                laid.pop(), stock.append(tile)
        return not stock

    return extend(), nodes


@pytest.mark.parametrize("puzzle", [generate("3x3", 5, seed=2), generate("4x3", 7, seed=3), UNSOLVABLE])
@pytest.mark.parametrize("slice_nodes", [50, 10**6])
def test_nodes_to_a_first_tiling_are_those_of_a_plain_depth_first_search(puzzle, slice_nodes, monkeypatch):
    monkeypatch.setattr(measuring, "_SLICE", slice_nodes)
    squaredeal.register_order("batches", lambda puzzle: puzzle.cells)
    squaredeal.register_strategy("python", lambda state: min(state.candidates))
    runs = bench(puzzle, strategy=["batches", "python"], first=True, without=BARE, **ONCE).runs
    assert {(run.found, run.nodes) for run in runs} == {nodes_to_first_tiling(puzzle)}


def test_shuffles_repeat_and_differ_and_are_the_same_for_every_kind_of_tree():
    squaredeal.register_order("batches", lambda puzzle: puzzle.cells)
    squaredeal.register_heuristic("hook", lambda state, cell: cell)
    how = {"strategy": ["batches", "hook"], "first": True, "shuffles": 4, "without": BARE, **ONCE}
    runs, again = (bench(PUZZLE, **how).runs for _ in range(2))
    assert [run.shuffle for run in runs] == [1, 1, 2, 2, 3, 3, 4, 4]
    nodes = [run.nodes for run in runs]
    assert nodes == [run.nodes for run in again] and nodes[::2] == nodes[1::2] and len(set(nodes)) == 4


def test_no_shuffle_changes_a_count():
    runs = bench(generate("3x4", 4, frame=True, seed=1), shuffles=2, **ONCE).runs
    assert len({run.count for run in runs}) == 1 and all(run.count for run in runs)


@pytest.mark.parametrize("first", [False, True])
@pytest.mark.parametrize("strategy", ["rows", "colour", "constrained"])
def test_a_node_limit_stops_just_the_runs_that_need_more(strategy, first):
    puzzle, how = generate("3x4", 5, seed=1), {"strategy": strategy, "first": first, "rounds": 1}
    (whole,) = bench(puzzle, time_limit=None, **how).runs
    (enough,), (short,) = (bench(puzzle, node_limit=whole.nodes - less, **how).runs for less in (0, 1))
    assert (enough.complete, enough.nodes, enough.time_limit) == (True, whole.nodes, None)
    assert (short.complete, short.stopped, short.nodes) == (False, "nodes", whole.nodes - 1)
    assert short.count is short.found is None


def test_lubys_schedule():
    assert list(islice(measuring.luby(), 15)) == [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]


@pytest.mark.parametrize("strategy", ["rows", "constrained"])
@pytest.mark.parametrize(("puzzle", "found"), [(PUZZLE, True), (UNSOLVABLE, False)])
def test_restarts_follow_the_schedule_and_still_settle_a_puzzle(strategy, puzzle, found):
    (run,) = bench(puzzle, strategy=f"{strategy}:restarts=luby,restart_nodes=40", first=True, **ONCE).runs
    lengths = [40 * length for length in islice(measuring.luby(), run.restarts + 1)]
    assert run.found is found and run.restarts > 0
    assert sum(lengths[:-1]) < run.nodes <= sum(lengths)


def test_variants_run_side_by_side_under_their_whole_names():
    plugins.run_plugin(str(EXAMPLES / "wdeg.py"))
    names = ["rows", "rows:without=symmetry", "rows:without=symmetry,deadlines", "wdeg", "wdeg:weight=0"]
    runs = bench(generate("3x4", 5, seed=1), strategy=names, **ONCE).runs
    assert [run.strategy for run in runs] == names and len({run.count for run in runs}) == 1
    assert runs[0].nodes < runs[1].nodes <= runs[2].nodes and runs[3].nodes != runs[4].nodes
    assert (runs[2].without, runs[4].parameters) == (("deadlines", "symmetry"), {"weight": 0})


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("rows:weight=2", "no parameter 'weight'"),
        ("rows:without=luck", "luck"),
        ("rows:restarts=luby", "`first"),
        ("rows:symmetry", "KEY=VALUE"),
        ("memo:strips=on", "strips"),
    ],
)
def test_a_faulty_variant_is_named(name, fault):
    with pytest.raises(squaredeal.InputError, match=f"{name}.*{fault}"):
        bench(PUZZLE, strategy=name)


@pytest.mark.parametrize("example", ["wdeg", "least_constraining", "chequerboard"])
def test_the_examples_are_short_and_right(example):
    path = EXAMPLES / f"{example}.py"
    assert len(path.read_text().splitlines()) < 20
    plugins.run_plugin(str(path))
    runs = bench(generate("3x3", 5, frame=True, seed=1), strategy=["rows", *plugins.benched()], **ONCE).runs
    assert len(runs) == 2 and runs[0].count == runs[1].count > 0


def test_auto_does_what_count_does_and_unmeasured_nodes_are_null():
    puzzle = generate("4x4", 3, seed=1)
    auto, sieve = bench(puzzle, strategy=["auto", "sieve"], **ONCE).as_dict()["runs"]
    assert auto["chosen"] == squaredeal.count_report(puzzle, jobs=1).engine == "sieve"
    assert auto["count"] == sieve["count"] == "10151348"
    assert [sieve[key] for key in ("nodes", "nodes_per_second", "nodes_by_depth", "failures")] == [None] * 4


def test_threads_and_strips_change_no_count():
    one, two = (bench(PUZZLE, strategy=["rows", "rows:strips=on"], jobs=jobs, **ONCE).runs for jobs in (1, 2))
    assert [(run.count, run.nodes) for run in one] == [(run.count, run.nodes) for run in two]
    assert (one[1].count, one[1].nodes) == (one[0].count, None)


def timed_as(monkeypatch, seconds):
    """Each timing takes the next of its strategy's seconds. Returns the log of the timings."""
    log = []

    def pretend(task, _):
        log.append((task.variant.name, task.blank.time_limit))
        return rounds.replace(task.blank, count=1, seconds=seconds[task.variant.name].pop(0))

    monkeypatch.setattr(rounds, "measured", pretend)
    return log


def test_each_strategy_is_warmed_up_and_then_they_take_turns(monkeypatch):
    log = timed_as(monkeypatch, {"rows": [9, 3, 1, 2], "corner": [9, 2, 2, 2]})
    rows, corner = bench(PUZZLE, strategy=["rows", "corner"], rounds=3, time_limit=99).runs
    assert [name for name, limit in log if limit < 99] == [name for name, _ in log[:2]] == ["rows", "corner"]
    assert [name for name, _ in log[2:]] == ["rows", "corner", "corner", "rows", "rows", "corner"]
    assert (rows.seconds, rows.seconds_by_round, corner.seconds) == (2, (3, 1, 2), 2)


def test_short_runs_are_repeated_and_long_ones_are_not(monkeypatch):
    timed_as(monkeypatch, {"rows": [0.001] * 6, "corner": [3, 3]})
    assert [len(run.seconds_by_round) for run in bench(PUZZLE, strategy=["rows", "corner"]).runs] == [5, 1]


def test_estimate_takes_a_plug_in(cli_json):
    plugin = ["--plugin", EXAMPLES / "chequerboard.py", "--strategy", "chequerboard", "--time-limit", 0.2]
    assert cli_json("estimate", EXAMPLES / "halves-by-suffix.csv", *plugin)["strategy"] == "chequerboard"
    assert squaredeal.estimate(PUZZLE, strategy="memo", time_limit=0.2).strategy == "memo"
