"""The faces that each cell may show, going by the pins, the border and any join of a cell with itself."""

import json
from dataclasses import replace

from squaredeal.errors import InputError
from squaredeal.puzzle.problem import Problem, cases
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.tiles import WILD

MOST_PLACEMENTS = 1_000_000


def problem_of(puzzle: Puzzle) -> Problem:
    """The puzzle as a problem to export. A border of any one colour is left for the format to express."""
    problem = next(cases(replace(puzzle, border="free") if puzzle.border == "any" else puzzle))
    # Under corners, both ends of a side must have that one colour.
    for cell, side in puzzle.ruled_sides if puzzle.corners and puzzle.border == "any" else ():
        even = (problem.catalogue.shows[side][colour] for colour in (*range(len(puzzle.palette)), WILD))
        problem = problem.restricted({cell: sum(even)})
    if sum(map(int.bit_count, problem.domains)) > MOST_PLACEMENTS:
        raise InputError(f"an export holds at most {MOST_PLACEMENTS:,} placements of a face in a cell")
    return problem


def heading(puzzle: Puzzle) -> list[str]:
    """Lines that describe the puzzle, in ASCII, and safe within a comment."""
    lines = [puzzle.summary(), f"Rules: {puzzle.rules_in_words()}", f"Fingerprint: {puzzle.fingerprint()}"]
    return [json.dumps(line)[1:-1] for line in lines]
