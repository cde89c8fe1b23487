"""A program that holds every engine to the brute force. The site's tests run it in a browser's Python.

Integers have 32 bits there unless they are told otherwise, so it also makes counts that are far larger.
"""

import sys
from contextlib import suppress

import brute
import squaredeal
from questions_check import check_questions
from squaredeal.errors import OutOfReach

METHODS = [
    *({"engine": name} for name in ("plain", "sieve", "meet", "transfer")),
    *({"strategy": name} for name in ("rows", "planned", "frame", "constrained", "memo", "frame-memo")),
]


def counts(puzzle):
    found = {}
    for method in METHODS:
        with suppress(OutOfReach):
            found[str(method)] = squaredeal.count(puzzle, **method)
    return found


def main(specs, larger):
    """`larger` has puzzles that are too large for the brute force, each with a method and the count."""
    assert sys.platform == "emscripten"
    used = set()
    for seed, spec in enumerate(specs):
        with suppress(squaredeal.InputError):
            puzzle = squaredeal.load(spec)
            if squaredeal.count(puzzle) > 2000:
                continue
            tilings = brute.tilings(spec)
            found = counts(puzzle)
            assert set(found.values()) == {len(tilings)}, (seed, found)
            assert {brute.shown(each) for each in squaredeal.solve(puzzle)} == tilings, seed
            classes = len(set(brute.class_names(spec, "colours", tilings)))
            assert squaredeal.count(puzzle, up_to="colours") == classes, seed
            if seed < 12 and len(tilings) < 300:
                check_questions(puzzle, tilings)
            used |= found.keys()
    assert len(used) == len(METHODS), used

    # With two colours that may repeat, each join and each side on the rim is a free choice.
    every_tile = [f"{n:04b}" for n in range(16)]
    endless = squaredeal.load(every_tile, board="6x6", repeat=True, rotate=False, match="same")
    assert squaredeal.count(endless, engine="transfer") == 2 ** (2 * 6 * 7)
    for puzzle, method, count in larger:
        assert squaredeal.count(puzzle, **method) == count, method
    layout = squaredeal.best(squaredeal.generate("3x3", 9, seed=1).as_dict()["tiles"], wrap="torus")
    assert (layout.optimal, layout.joins - layout.matched) == (True, len(layout.tiling.mismatches()))
    return "agrees"
