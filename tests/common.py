"""Known counts, example files, real processes and ready-made jobs."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from squaredeal.engines.choosing import budgets, requests
from squaredeal.engines.registry import ENGINES
from squaredeal.engines.search.job import Tactics
from squaredeal.engines.search.plan import SearchPlan
from squaredeal.options import Method

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "docs" / "examples"
SIX_ON_4X6, COUNT_SIX = (
    [ROOT / "tests" / "engines" / "driving" / "six-colours.txt", "--board", "4x6"],
    90_176_758,
)
SAMPLES = [
    (name, options.split(), int(count))
    for name, options, count in (
        line.split("\t") for line in (EXAMPLES / "counts.tsv").read_text().splitlines()[1:]
    )
]
COUNT_4X6, COUNT_5X5 = 110_992_052_868_257_760, 13_793_150_434_129_178_400
COUNT_BOX = 7_269_378_489_549_116_844  # of box-three-colours.txt
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals, pipes or terminals")
COMMAND = [sys.executable, "-m", "squaredeal"]


def program(name):
    """The path of a program that the page's tests need. Without it they skip, unless they are required."""
    if (path := shutil.which(name)) is None:
        (pytest.fail if os.environ.get("SQUAREDEAL_NEEDS_BROWSER") else pytest.skip)(f"no {name} on the PATH")
    return path


def spawn(*arguments, **how):
    how = {
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.PIPE,
        "text": True,
    } | how
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **how)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
    return result


def search_job(puzzle, strategy="rows", strips=False, listing=False, up_to="none", without=()):
    request = requests.for_classes(puzzle, Method(without=frozenset(without)), up_to, listing)
    return SearchPlan(request, Tactics(strategy, strips=strips))


def sieve_job(puzzle):
    return ENGINES["sieve"].plan(requests.for_tilings(puzzle, Method()), budgets.effort())
