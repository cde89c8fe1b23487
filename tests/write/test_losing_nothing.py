"""Output files, pipes and the kernel cache, when things go wrong."""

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
