"""Output files, pipes and the kernel cache, when things go wrong."""

import json
import os
import subprocess

import pytest

import squaredeal
from common import COMMAND, posix_only, spawn
from squaredeal.write import files

BOX = "board: 1x2\nRGBB GGRB\n"


@pytest.mark.parametrize(
    "arguments",
    [
        ["bench", "--csv"],
        *([name, "--output"] for name in ("solve", "best", "challenge")),
        ["export", "--to", "cnf", "--output"],
    ],
)
def test_no_output_overwrites_the_puzzle(cli, write, arguments):
    puzzle = write(BOX)
    assert "overwrite the puzzle" in cli(*arguments, puzzle, puzzle, code=2).stderr
    assert puzzle.read_text() == BOX


WRITERS = [
    ["solve", "--output"],
    ["pick", "--number", 1, "--output"],
    ["best", "--output"],
    ["challenge", "--output"],
    ["export", "--output"],
    ["bench", "--strategy", "rows", "--csv"],
]


@pytest.mark.parametrize("arguments", WRITERS, ids=lambda arguments: arguments[0])
@pytest.mark.parametrize(
    "old", [b'{"tiles": ["RRRR"]}', b'[["R","R","R","R"]]', '{"pieces": []}'.encode("utf-16")]
)
def test_only_force_replaces_a_json_puzzle(cli, write, arguments, old):
    mine = write(old, "mine.json")
    assert "--force" in cli(*arguments, mine, write(BOX), code=2).stderr
    assert mine.read_bytes() == old
    cli(*arguments, mine, write(BOX), "--force")
    assert mine.read_bytes() != old


def test_tilings_and_challenges_replace_their_own_kind(cli, write, tmp_path):
    for command in ("solve", "best", "solve", "challenge", "challenge"):
        cli(command, write(BOX), "--output", tmp_path / "out.json")
    cli("solve", write(BOX), "--output", tmp_path / "out.json", code=2)


def test_no_output_overwrites_a_plug_in(cli, write):
    plugin = write("import squaredeal", "mine.py")
    assert "plug-in" in cli("solve", write(BOX), "--plugin", plugin, "--output", plugin, code=2).stderr


def test_waiting_input_is_never_ignored(cli):
    assert "`squaredeal count -`" in cli("count", stdin=BOX, code=2).stderr
    assert "`squaredeal draw 5x5`" in cli("draw", stdin=BOX, code=2).stderr
    cli("draw", "5x5", stdin=BOX)


@posix_only
@pytest.mark.parametrize(("sent", "code"), [(BOX, 2), ("", 0)])
def test_an_open_pipe_is_never_waited_for(sent, code):
    with spawn("draw", stdin=subprocess.PIPE) as process:
        process.stdin.write(sent)
        process.stdin.flush()
        assert process.wait() == code


def test_a_replacement_that_is_refused_for_a_moment_is_tried_again(write, monkeypatch):
    attempts, replace = [], os.replace

    def after_two_refusals(*paths):
        attempts.append(paths)
        if len(attempts) < 3:
            raise PermissionError
        replace(*paths)

    monkeypatch.setattr(os, "replace", after_two_refusals)
    files.write(old := write("old"), b"new")
    assert old.read_text() == "new"


def test_text_is_not_written_under_a_pictures_name(cli, tmp_path):
    assert "not .png" in cli("generate", "--output", tmp_path / "p.png", code=2).stderr


def test_a_failed_write_leaves_only_the_old_file(write, tmp_path):
    old = write("old")
    with pytest.raises(KeyboardInterrupt), files.replacing(old) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert (old.read_text(), list(tmp_path.iterdir())) == ("old", [old])


def test_a_name_cannot_become_a_formula(write, tmp_path):
    puzzle = squaredeal.load([["=1+1"] * 4])
    squaredeal.write_tilings(puzzle, tmp_path / "t.csv", format="line")
    assert (tmp_path / "t.csv").read_text().startswith("%3D")
    assert squaredeal.verify(puzzle, tmp_path / "t.csv")


@posix_only
def test_a_closed_pipe_keeps_the_verdict(write):
    process = spawn("verify", write(BOX), write("RGBB RGBB\n", "bad.txt"))
    process.stdout.close()
    assert process.wait() == 1


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_gives_a_message():
    with open("/dev/full", "w") as full:
        errors = spawn("--help", stdout=full).communicate()[1]
    assert ("No space" in errors, "Traceback" in errors) == (True, False)


@pytest.mark.slow
def test_a_damaged_kernel_cache_heals(tmp_path):
    def compiles():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        command, line = [*COMMAND, "count", "--each", "-"], '["RRGG", "RGBB", "RRBB", "GGBB"]'
        run = subprocess.run(command, input=line, env=environment, capture_output=True, text=True)
        assert run.stdout == "44\n"
        return "Compiling" in run.stderr

    assert compiles()
    for path in tmp_path.rglob("*.nbc"):
        path.write_bytes(path.read_bytes()[:-999] + bytes(999))
    assert (compiles(), compiles()) == (True, False)


@pytest.mark.parametrize(
    "rules", [{"hole": ["1,2"]}, {"place": ["1,1=RGRG"], "flip": True}, {"repeat": True}]
)
def test_json_written_in_bulk_is_that_of_each_tiling(rules, tmp_path):
    tiles = ["RGRG", "RRGG", "GGGR", "RRRR", "****"]
    squaredeal.write_tilings(tiles, tmp_path / "all.jsonl", board="2x2", **rules)
    each = (json.dumps(tiling.as_dict()) for tiling in squaredeal.solve(tiles, board="2x2", **rules))
    assert sorted((tmp_path / "all.jsonl").read_text().splitlines()) == sorted(each) != []
