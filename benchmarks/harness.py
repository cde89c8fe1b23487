"""What the benchmark scripts share: running commands, and writing a Markdown report."""

import argparse
import json
import os
import platform
import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from squaredeal import generate
from squaredeal.puzzle import group, problem

SQUAREDEAL = [sys.executable, "-m", "squaredeal"]
EXAMPLES = Path(__file__).parent.parent / "docs" / "examples"
_BUILD = tempfile.TemporaryDirectory()


class Measured(NamedTuple):
    output: str
    wall: float
    megabytes: float


def endless_puzzles(board):
    """Dominoes and square ice on this board, as JSON puzzles by their names."""
    ice = {"pairs": [["I", "O"]], "sides": {"top": "I", "bottom": "I", "left": "O", "right": "O"}}
    return {
        f"dominoes on {board}": {"tiles": ["D000"], "repeat": True, "board": board, "border": "0"},
        f"square ice on {board}": {"tiles": ["IIOO", "IOIO"], "repeat": True, "board": board, **ice},
    }


def measure(command, stdin=None, environment=None):
    """Runs a command to its end. Exit codes 1 and 3, no tiling and a time limit, are not failures."""
    command = shlex.split(command) if isinstance(command, str) else list(map(str, command))
    began = time.perf_counter()
    with open(stdin or os.devnull) as source, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(
            command, stdin=source, stdout=subprocess.PIPE, stderr=errors, text=True, env=environment
        )
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1, 3):
            errors.seek(0)
            sys.exit(f"{shlex.join(command)} failed:\n{errors.read()}")
    return Measured(
        output, time.perf_counter() - began, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    )


def count(*arguments, jobs=1, program=SQUAREDEAL, environment=None):
    """The JSON of a count, with its wall time and peak memory added."""
    run = measure([*program, "count", *arguments, "--jobs", jobs, "--json"], environment=environment)
    return json.loads(run.output) | {"wall": run.wall, "megabytes": run.megabytes}


def whole_count(arguments, limit):
    """A count that meets the time limit is scaled up by the fraction that it did."""
    run = count(*arguments, "--time-limit", limit)
    return run | {"seconds": run["seconds"] / max(run.get("done", 1), 1e-12)}


def fastest(tasks, rounds):
    """Takes turns among the tasks, so that a slow spell hits them all, and keeps each one's best run."""
    runs = [{name: task() for name, task in tasks.items()} for _ in range(rounds)]
    return {name: min((run[name] for run in runs), key=lambda result: result["seconds"]) for name in tasks}


def built(name, *flags):
    """The path of a program in baselines/, compiled for this machine."""
    source, program = (
        Path(__file__).parent / "baselines" / f"{name}.c",
        Path(_BUILD.name) / "".join([name, *flags]),
    )
    subprocess.run(["cc", "-O3", "-march=native", *flags, source, "-o", program, "-lm"], check=True)
    return program


@contextmanager
def text_file(text):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "input.txt").write_text(text)
        yield path


def as_width_and_height(puzzle):
    """The text that the baselines for framed sets read."""
    lines = [(puzzle.board.cols, puzzle.board.rows), *puzzle.as_dict()["tiles"]]
    return "".join(" ".join(map(str, line)) + "\n" for line in lines)


def baseline(command, stdin=None):
    """A baseline prints its count first. Its time is the whole process's."""
    run = measure(command, stdin)
    return {"count": run.output.split()[0], "seconds": run.wall}


def check_agreement(results):
    counts = {str(result["count"]) for result in results if result["count"] is not None}
    if len(counts) > 1:
        sys.exit(f"the counts disagree: {counts}")


def different_tiles(board, colours, first_seed=1, **wishes):
    """The first generated puzzle whose tiles all differ, as simple solvers assume."""
    for seed in range(first_seed, first_seed + 5000):
        puzzle = generate(board, colours, seed=seed, **wishes)
        if max(puzzle.copies.values()) == 1:
            return replace(puzzle, name=f"{board}, {colours} colours, seed {seed}")
    sys.exit(f"every {board} with {colours} colours repeats a tile")


def forget_puzzles():
    """Each run must pay for its own tables and symmetries, as the first question about a puzzle does."""
    group.group_of.cache_clear()
    problem.forget_catalogues()


def puzzle_file(puzzle):
    return text_file(puzzle.as_json())


def parser(description):
    made = argparse.ArgumentParser(description=description)
    made.add_argument("--output", type=Path, help="write the report here too")
    return made


def hardware():
    info = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
    fields = {
        key.strip(): value.strip() for key, _, value in (line.partition(":") for line in info.splitlines())
    }
    name = fields.get("model name", platform.processor()) + f" (family {fields.get('cpu family')})" * (
        "cpu family" in fields
    )
    vectors = ", AVX-512" if "avx512f" in info else ", AVX2" if "avx2" in info else ""
    software = f"Python {platform.python_version()}, numba {version('numba')}"
    return f"{name}{vectors}, {os.cpu_count()} cores; {software}"


class Report:
    def __init__(self, title, command, output, timed=True):
        self.output, self.lines = output, []
        self.say(f"# {title}")
        self.say(f"Made by `python benchmarks/{command}`." + f" Hardware: {hardware()}." * timed)

    def say(self, text):
        print(text, end="\n\n", flush=True)
        self.lines.append(text)

    def table(self, heading, rows):
        lines = [heading, ["---"] * len(heading), *rows]
        self.say("\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines))

    def __enter__(self):
        return self

    def __exit__(self, error, *_):
        if self.output and not error:
            self.output.write_text("\n\n".join(self.lines) + "\n")
