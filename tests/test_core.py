"""The core needs only numpy and numba, and `help` shows what each function takes."""

import inspect
import random
import subprocess
import sys
from dataclasses import replace
from itertools import permutations

import squaredeal
from common import EXAMPLES
from squaredeal.puzzle.assignment import any_layout
from squaredeal.puzzle.problem import cases

USES = f"""
import squaredeal
from squaredeal.game import players
from squaredeal.page.calls.table import CALLS

puzzle = squaredeal.load({str(EXAMPLES / "halves-by-suffix.csv")!r})
squaredeal.count(squaredeal.load("\\u00e9\\U0001f7e5\\u00e9\\u00e9".encode()))
squaredeal.count(puzzle, up_to="colours"), squaredeal.hint(puzzle), squaredeal.challenge(puzzle, level="easy")
next(squaredeal.solve(puzzle))._repr_svg_(), puzzle._repr_svg_(), squaredeal.best(puzzle, time_limit=0)
list(players.match(squaredeal.load("5x5"), ["random", "random"], 1, 1, 12, False))
"""
OTHERS = {"PIL", "click", "cv2", "filelock", "openpyxl", "reportlab", "rich", "starlette", "textual"}


def test_the_core_imports_no_other_library():
    blocked = f"import sys; sys.modules.update(dict.fromkeys({sorted(OTHERS)}))"
    run = subprocess.run([sys.executable, "-c", blocked + USES], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


def test_help_lists_every_keyword():
    functions = [each for name in squaredeal.__all__ if inspect.isfunction(each := getattr(squaredeal, name))]
    assert not [each for each in functions if "**" in str(inspect.signature(each))]
    assert {"time_limit", "board", "as_written"} <= inspect.signature(squaredeal.explain).parameters.keys()


def test_tiles_are_shared_out_among_cells_whenever_they_can_be():
    (whole,), rng = (
        cases(squaredeal.load(["AAAA", "BBBB", "BBBB", "CCCC", "DDDD", "EEEE"], board="1x5")),
        random.Random(1),
    )
    outcomes = set()
    for _ in range(300):
        domains = tuple(rng.randrange(1, 32) & rng.randrange(32) or 1 for _ in range(5))
        fitting = {
            faces
            for faces in permutations([0, 1, 1, 2, 3, 4], 5)
            if all(d >> f & 1 for d, f in zip(domains, faces))
        }
        layout = any_layout(replace(whole, domains=domains))
        assert layout in fitting if fitting else layout is None
        outcomes.add(layout is None)
    assert outcomes == {True, False}
