import json
import os
import signal
import subprocess
import sys

import pytest

import brute
import squaredeal
from common import COMMAND, EXAMPLES, ROOT, posix_only, spawn, wait_for
from squaredeal.cli.main import main
from squaredeal.engines.search.strategies import STRATEGIES
from squaredeal.write.tilings import as_line

AWKWARD = {
    "rows": 1,
    "cols": 3,
    "holes": [[1, 2]],
    "tiles": [["light blue", "a,b", "/", "5.5%"], ["\x1b[31m", "<b>&", "*", "\xe9"]],
}


def test_count_labels_each_figure(cli):
    text = " ".join(cli("count", "macmahon", "--show").stdout.split())
    for part in (
        "border R",
        "Tilings: 106,624",
        "Up to symmetry: 13,328",
        "Labelled: 54,591,488",
        "clockwise",
    ):
        assert part in text


def test_count_as_json(cli_json):
    found = cli_json("count", "4x6", "--board", "2x2", "--up-to", "colors", "--engine", "sieve")
    assert found.pop("seconds") > 0
    assert [(plan["engine"], plan["reason"]) for plan in found.pop("plans")] == [("sieve", None)]
    assert found.pop("version") == squaredeal.__version__
    assert found.pop("fingerprint") == squaredeal.load("4x6", board="2x2").fingerprint()
    assert (found.pop("symmetries"), found.pop("fixed")[0]) == (
        "48",
        {"move": "identity", "size": 1, "count": "364704"},
    )
    rules = {
        "rows": 2,
        "cols": 2,
        "border": "free",
        "rotate": True,
        "match": "same",
        "holes": [],
        "place": [],
    }
    assert found == {
        "count": "7708",
        "complete": True,
        "engine": "sieve",
        "strategy": None,
        "up_to": "colours",
        "rules": rules,
        "labelled": None,
    }


@pytest.mark.parametrize("engine", ["search", "sieve"])
def test_a_stopped_count_shows_no_number(cli_json, engine, work_clock):
    found = cli_json("count", "--engine", engine, "--time-limit", 0.01, code=3)
    assert (found["count"], found["labelled"], found["complete"]) == (None, None, False)
    assert 0 <= found["done"] < 1


@pytest.mark.parametrize("form", ["line", "json"])
@pytest.mark.parametrize(
    "puzzle", [AWKWARD, {"rows": 1, "cols": 2, "tiles": ["/.%,"[::-1].replace(",", "x"), "//.."]}]
)
def test_what_solve_writes_verify_reads(cli, cli_json, write, form, puzzle):
    path = write(puzzle)
    listed = cli("solve", path, "--all", "--format", form).stdout
    assert "\x1b" not in listed
    assert cli_json("verify", path, "-", stdin=listed) == {
        "checked": len(brute.tilings(squaredeal.load(puzzle).as_dict())),
        "invalid": 0,
    }
    assert form == "json" or listed.splitlines() == list(map(as_line, squaredeal.solve(puzzle)))


def test_names_are_percent_encoded(cli, write):
    line = cli(
        "solve", write(AWKWARD), "--place", "1,3=\x1b[31m,<b>&,*,\xe9", "--no-rotate", "--format", "line"
    ).stdout
    assert line == "light%20blue,a%2Cb,%2F,5%2E5%25 . %1B[31m,<b>&,*,\xe9\n"


def test_json_tiles_and_turns_give_the_edges(cli):
    tiles = squaredeal.load("5x5").as_dict()["tiles"]
    cells = [cell for row in json.loads(cli("solve", "--json").stdout)["grid"] for cell in row]
    assert sorted(cell["tile"] for cell in cells) == list(range(1, 26))
    assert all(
        list(brute.ways_to_lie(tiles[cell["tile"] - 1], True)[cell["turns"]]) == cell["edges"]
        for cell in cells
    )


def test_verify_names_the_line_cell_and_edge(cli, write):
    path = write("RRRR GGGG\n\nRRRR RRGR\n".encode("utf-16"))
    said = cli("verify", "4x6", path, "--board", "1x2", code=1).stdout
    assert "line 1: row 1, column 1: its right edge 'R' does not match 'G'" in said
    assert "Checked 2: 1 invalid" in said
    assert "line 1" in cli("verify", "4x6", write("hello"), code=2).stderr
    assert "no tilings" in cli("verify", "4x6", write(""), code=2).stderr


def test_a_seed_varies_the_tiling_and_repeats(cli):
    tilings = [cli("solve", "--seed", seed, "--format", "line").stdout for seed in (1, 2, 3, 1)]
    assert len(set(tilings)) == 3
    assert tilings[0] == tilings[3]


def test_colour_only_where_it_is_wanted(cli, monkeypatch):
    assert "\x1b" not in cli("solve").stdout
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\u2580" in cli("solve").stdout
    monkeypatch.setenv("NO_COLOR", "1")
    assert cli("solve").stdout.isascii()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("count macmahan", "did you mean 'macmahon'"),
        ("count --strategy best", "--strategy is one of"),
        ("count --engine sieve --strategy rows", "cannot go with"),
        ("count --up-to all", "--up-to is one of"),
        ("count --jobs 0", "--jobs must be"),
        ("count --time-limit nan", "--time-limit"),
        ("solve --strategy memo", "can only count"),
        ("solve --limit 0", "--limit must be"),
        ("solve --checkpoint c", "needs --output"),
        ("solve --output no/such/folder.txt", "cannot write"),
        ("play", "needs a terminal"),
        ("play --solo", "needs a terminal"),
        ("play --players strong", "two names"),
    ],
)
def test_bad_options_exit_2(cli, arguments, cause):
    assert cause in cli(*arguments.split(), code=2).stderr


@pytest.mark.parametrize("name", ["old.txt", "old.svg", "old.png"])
def test_a_failed_run_leaves_the_output_alone(cli, write, name):
    path = write("precious", name)
    cli("solve", "4x6", "--board", "1x24", "--border", "R", "--output", path, code=1)
    cli("solve", "4x6", "--board", "9x9", "--output", path, code=2)
    assert [file.read_text() for file in path.parent.iterdir()] == ["precious"]


def test_a_listing_keeps_what_it_found_by_the_time_limit(cli, cli_json, write, work_clock):
    path, work_clock.step = write("old"), 0.0005
    said = cli("solve", "4x6", "--all", "--json", "--output", path, "--time-limit", 0.2, code=3).stderr
    assert "e17 tilings" in said
    assert f"{cli_json('verify', '4x6', path)['checked']:,} tilings so far" in said


def test_help_has_examples_and_imports_nothing_heavy(cli):
    assert all("Examples:" in cli(command, "--help").stdout for command in main.commands)
    assert all(name in "".join(cli("count", "--help").stdout.split()) for name in STRATEGIES)
    heavy = {"numba", "numpy", "rich", "textual", "PIL"}
    script = f"import sys, squaredeal.cli.main; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@posix_only
def test_a_closed_pipe_ends_quietly():
    with spawn("solve", "4x6", "--limit", 10**9, "--format", "line") as process:
        assert squaredeal.verify("4x6", process.stdout.readline())
        process.stdout.close()
        assert process.wait(60) == 0
        assert [line for line in process.stderr if not line.startswith("Compiling")] == []


@posix_only
def test_ctrl_c_exits_130():
    with spawn("count", "4x6", "--engine", "search", "--strategy", "rows") as process:
        wait_for(lambda: "may take" in process.stderr.readline())
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30) == ("", "Stopped.\n")
        assert process.returncode == 130


@pytest.mark.slow
def test_the_first_run_says_that_it_is_compiling(tmp_path):
    command = [*COMMAND, "count", "4x6", "--board", "2x3", "--strategy", "constrained", "--json"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_CPU_NAME": "generic"}
    first, second = (
        subprocess.run(command, env=environment, capture_output=True, text=True) for _ in range(2)
    )
    assert ["Compiling" in run.stderr for run in (first, second)] == [True, False]
    assert json.loads(first.stdout)["count"] == json.loads(second.stdout)["count"] == "52621152"


@pytest.mark.slow
def test_every_test_of_kernels_passes_with_their_indices_checked():
    command = [sys.executable, "-m", "pytest", "-q", "-x", "-p", "no:cacheprovider", "-m", "kernels"]
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_numba_can_be_switched_off():
    strategies = [part for name in (*STRATEGIES, "sieve") for part in ("--strategy", name)]
    command = [*COMMAND, "bench", EXAMPLES / "pieces.json", "--border", "0", "--json", "--time-limit", "inf"]
    output = subprocess.check_output([*command, *strategies], env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert {run["count"] for run in json.loads(output)["runs"]} == {"4"}


def test_bench_runs_the_puzzles_in_a_folder(cli, write, tmp_path):
    write("RRGG\nRGBB\nRRBB\nGGBB", "one.txt")
    write("RRRR", "two.txt")
    write("Some puzzles.", "notes.txt")
    result = cli("bench", tmp_path, "--strategy", "rows", "--json")
    assert "one.txt" in result.stdout
    assert "two.txt" in result.stdout
    assert "notes.txt" in result.stderr


def test_the_closest_layout_is_saved_and_gone_on_from(cli, cli_json, write, tmp_path):
    puzzle, saved = write("AABB\nBBAA\nCCDD\nDDCC\n"), tmp_path / "best.txt"
    assert "2 of 4 joins match" in cli("best", puzzle, "--output", saved).stderr
    assert cli_json("best", puzzle, "--start", saved)["matched"] == 2
    assert "no colour of the set" in cli("best", "4x6", "--start", saved, code=2).stderr


@pytest.mark.slow
def test_bench_compares_strategies_on_a_family_and_plots_their_growth(cli, tmp_path):
    family = ["--colours", 4, "--board", "2x2", "--board", "3x3", "--strategy", "rows", "--strategy", "auto"]
    table = cli("bench", *family, "--time-limit", "inf", "--plots", tmp_path).stdout
    assert table.count("rows") >= 2
    charts = ("cactus", "time", "nodes", "growth", "phase")
    assert {path.name for path in tmp_path.iterdir()} == {f"{a}.{b}" for a in charts for b in ("png", "svg")}
