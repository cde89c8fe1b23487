"""`estimate`, `generate` and `bench`."""

import csv
import json

import pytest
from PIL import Image

import brute
import squaredeal
from common import COUNT_4X6, COUNT_5X5, EXAMPLES
from squaredeal.engines.search.measuring import MeasuredSearch
from squaredeal.engines.search.strategies import STRATEGIES


@pytest.fixture
def unhurried(monkeypatch):
    """An estimate's effort is reckoned in nodes, so with no deadline it is the same on any machine."""
    monkeypatch.setattr("squaredeal.clock.Deadline.remaining", lambda _: float("inf"))


@pytest.mark.slow
def test_the_interval_on_the_4x6_is_tight_and_usually_right(cli_json, unhurried):
    found = [cli_json("estimate", "4x6", "--seed", seed, "--time-limit", 0.4) for seed in range(8)]
    assert all(each["high"] < 2 * each["low"] and each["search_seconds"] > 1e6 for each in found)
    assert sum(each["low"] <= COUNT_4X6 <= each["high"] for each in found) >= 6


@pytest.mark.slow
def test_a_puzzle_that_splits_into_many_trees_gets_an_interval_too(cli_json, unhurried):
    found = cli_json("estimate", "5x5", "--seed", 1)
    assert COUNT_5X5 / 10 < found["low"] < found["count"] < found["high"] < 10 * COUNT_5X5


def test_estimate_admits_that_it_does_not_know(cli, cli_json, work_clock):
    hard = cli("generate", "--board", "12x12", "--colours", 14, "--frame", "--seed", 1).stdout
    work_clock.step = 0.0007
    found = cli_json("estimate", "-", "--time-limit", 0.2, stdin=hard)
    assert (found["count"], found["low"], found["high"]) == (None, None, None)
    assert "unknown" in cli("estimate", "-", "--time-limit", 0.2, stdin=hard).stdout


def test_a_small_tree_is_estimated_exactly(cli_json, unhurried):
    found = cli_json("estimate", EXAMPLES / "pieces.json", "--border", 0)
    assert (found["low"], found["count"], found["high"], found["exact"]) == (4, 4, 4, True)


@pytest.mark.parametrize("options", [[], ["--frame"], ["--no-rotate"], ["--frame", "--rim-colours", 2]])
def test_unique_puzzles_are_unique(cli, options):
    command = [
        "generate",
        "--board",
        "3x3",
        "--colours",
        5 if "--frame" in options else 12,
        "--unique",
        "--seed",
        4,
        *options,
    ]
    spec = json.loads(cli(*command).stdout)
    assert json.loads(cli(*command).stdout) == spec
    assert len(set(brute.class_names(spec, "rotation", brute.tilings(spec)))) == 1


@pytest.mark.parametrize("seed", range(5))
def test_generated_puzzles_are_solvable(cli, seed):
    spec = json.loads(cli("generate", "--board", f"{seed + 1}x4", "--frame", "--seed", seed).stdout)
    assert squaredeal.count(spec) >= 1


def test_generate_gives_up_with_advice(cli):
    assert "more --colours" in cli("generate", "--board", "5x5", "--colours", 2, "--unique", code=2).stderr


def test_bench_writes_json_csv_and_plots(cli_json, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write((EXAMPLES / "settings.txt").read_text(), "=$x$.txt")
    runs = cli_json("bench", "=$x$.txt", "--csv", "runs.csv", "--plots", "charts")["runs"]
    assert [(run["strategy"], run["count"], run["complete"]) for run in runs] == [
        (s, "1", True) for s in STRATEGIES
    ]
    with open("runs.csv", newline="") as file:
        assert [row["puzzle"] for row in csv.DictReader(file)] == ["'=$x$.txt"] * len(runs)
    assert all(Image.open(f"charts/{name}.png").width > 300 for name in ("time", "nodes"))


def test_bench_has_rows_for_stopped_and_declined_runs(cli_json, work_clock):
    arguments = [EXAMPLES / "framed-7x7.txt", "--border", 0, "--strategy", "frame", "--strategy", "sieve"]
    stopped, declined = cli_json("bench", *arguments, "--time-limit", 0.05)["runs"]
    assert (stopped["count"], stopped["complete"], declined["count"]) == (None, False, None)
    assert stopped["nodes"] > 0
    assert "reach" in declined["reason"]


def test_bench_fails_loudly_on_a_disagreement(cli, monkeypatch):
    honest = MeasuredSearch.run

    def faulty(search):
        search.tilings += search.job.tactics.strategy == "frame"
        return honest(search)

    monkeypatch.setattr(MeasuredSearch, "run", faulty)
    assert "DISAGREE" in cli("bench", EXAMPLES / "settings.txt", code=1).stderr


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("distinct", [False, True])
def test_a_small_unique_puzzle_has_one_class(seed, distinct):
    puzzle = squaredeal.generate("3x3", 3, match="halves", distinct=distinct, unique=True, seed=seed)
    letters = dict(zip(["1", "2", "3", "-1", "-2", "-3"], "ABCabc"))
    spec = puzzle.as_dict()
    spec["tiles"] = [list(map(letters.get, tile)) for tile in spec["tiles"]]
    assert len(set(brute.class_names(spec, "colours", brute.tilings(spec)))) == 1


def test_generate_replaces_a_file_only_by_force(cli, write):
    mended = write("mended by hand")
    assert "--force" in cli("generate", "--output", mended, code=2).stderr
    assert mended.read_text() == "mended by hand"
    cli("generate", "--output", mended, "--force")
    assert squaredeal.count(mended) > 0


def test_the_fewest_colours_still_leave_one_solution_and_are_more_than_one():
    puzzle = squaredeal.generate("2x2", 6, fewest_colours=True, seed=1, time_limit=600)
    assert len(puzzle.palette) == 2
    assert squaredeal.count(puzzle, up_to="rotation", engine="plain") == 1
