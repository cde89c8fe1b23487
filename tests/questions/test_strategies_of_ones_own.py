import random

import pytest

import brute
import mixes
import squaredeal
from common import EXAMPLES
from squaredeal.engines.choosing import plugins

NINE = EXAMPLES / "halves-by-suffix.csv"


@pytest.fixture(autouse=True)
def nothing_registered(monkeypatch):
    monkeypatch.setattr(plugins, "registered", {})


@pytest.fixture
def fickle():
    """It never makes the same choice twice."""
    rng = random.Random(1)

    def choose(state):
        cell = min(state.candidates, key=lambda cell: len(state.candidates[cell]) + 3 * rng.random())
        return cell, rng.sample(state.candidates[cell], len(state.candidates[cell]))

    squaredeal.register_strategy("fickle", choose)


def test_a_strategy_that_chooses_at_random_gives_the_brute_force_tilings(fickle, work_clock):
    work_clock.step = 0.05  # so that each search is cut into many slices
    for spec in map(mixes.seeded, range(60)):
        if squaredeal.count(spec) < 300:
            every = brute.tilings(spec)
            assert squaredeal.count(spec, strategy="fickle") == len(every)
            assert sorted(map(str, map(brute.shown, squaredeal.solve(spec, strategy="fickle")))) == sorted(
                map(str, every)
            )


@pytest.mark.parametrize("resuming", ["fickle", "auto"])
def test_its_checkpoint_resumes_with_it_or_without(fickle, resuming, work_clock, tmp_path):
    how, work_clock.step = {"board": "1x3", "checkpoint": tmp_path / "c"}, 0.02
    for _ in range(2):
        with pytest.raises(squaredeal.TimeLimitReached):
            squaredeal.count("4x6", strategy="fickle", time_limit=1, **how)
    assert squaredeal.count("4x6", strategy=resuming, **how) == squaredeal.count("4x6", board="1x3")


def test_its_nodes_are_counted_as_a_built_in_strategys_are():
    squaredeal.register_strategy("first", lambda state: min(state.candidates))
    without = ["deadlines", "symmetry", "budget"]
    own, rows = squaredeal.bench(NINE, strategy=["first", "rows"], without=without, time_limit=None).runs
    assert (own.count, own.nodes_by_depth) == (4, rows.nodes_by_depth)


@pytest.mark.parametrize(
    ("choose", "cause"),
    [
        (lambda state: state.nothing, "failed: AttributeError.*on line"),
        (lambda state: (1, 1), "already filled"),
        (lambda state: None, "no cell"),
        (lambda state: (cell := min(state.candidates), state.candidates[cell][1:]), "left out the face"),
        (lambda state: (cell := min(state.candidates), state.candidates[cell] * 2), "a face twice"),
        (lambda state: (cell := min(state.candidates), state.candidates[cell].clear() or []), "left out"),
    ],
)
def test_a_faulty_strategy_gets_an_error_and_no_count(choose, cause):
    squaredeal.register_strategy("faulty", choose)
    with pytest.raises(squaredeal.InputError, match=cause):
        squaredeal.count(NINE, strategy="faulty")


@pytest.mark.parametrize(
    "rules", [{"source": "triangles"}, {"source": "4x6", "board": "cube:2"}, {"hole": ["2,2"]}]
)
def test_every_board_has_cells_and_mutual_neighbours(rules):
    puzzle = squaredeal.load(**rules)
    assert len(set(puzzle.cells)) == 24
    assert all(cell in puzzle.neighbours(other) for cell in puzzle.cells for other in puzzle.neighbours(cell))
    assert sum(len(puzzle.neighbours(cell)) for cell in puzzle.cells) == 2 * len(puzzle.board.joins)


def test_a_plug_in_joins_the_bench_and_serves_count_and_solve(cli, cli_json, write, tmp_path):
    plugin = ["--plugin", EXAMPLES / "fewest.py"]
    runs = cli_json("bench", NINE, *plugin, "--plots", tmp_path)["runs"]
    assert {run["strategy"]: run["count"] for run in runs}.items() >= {("fewest", "4"), ("rows", "4")}
    assert cli_json("count", NINE, "--strategy", "fewest", *plugin)["strategy"] == "fewest"
    assert cli("solve", NINE, "--strategy", "fewest", *plugin).stdout
    assert "line 2" in cli("count", NINE, "--plugin", write("x = 1\ny = 1 / 0", "bad.py"), code=2).stderr
