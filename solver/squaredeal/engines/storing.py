"""Problems and symmetries as plain data, for checkpoints and for other machines."""

from collections.abc import Iterable

from squaredeal.engines.protocol import Stored
from squaredeal.model.board import Board
from squaredeal.model.problem import Problem, catalogue_of
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.renaming import UNCHANGED
from squaredeal.model.symmetry import Symmetry


def store_symmetries(symmetries: Iterable[Symmetry], colours: int) -> list[list[object]]:
    return [[s.flip, s.turns, s.colours[:colours].hex(), *s.slide] for s in symmetries]


def restore_symmetries(data: list[list], board: Board) -> list[Symmetry]:
    symmetries = []
    for flip, turns, renaming, down, across in data:
        colours = bytes.fromhex(renaming)
        whole_table = colours + UNCHANGED[len(colours) :]
        symmetries.append(Symmetry(flip, turns, whole_table).sliding((down, across), board.period))
    return symmetries


def store_problem(problem: Problem) -> Stored:
    """Each different set of faces is written once, as a bitset in hexadecimal."""
    sets = {domain: n for n, domain in enumerate(dict.fromkeys(problem.domains))}
    return {
        "face_sets": list(map(hex, sets)),
        "cells": [sets[domain] for domain in problem.domains],
        "border": problem.border,
        "fixed_by": store_symmetries([problem.fixed_by], len(problem.catalogue.palette)),
    }


def restore_problem(data: Stored, puzzle: Puzzle) -> Problem:
    sets = [int(text, 16) for text in data["face_sets"]]
    (fixed_by,) = restore_symmetries(data["fixed_by"], puzzle.board)
    ruled_sides = () if data["border"] is None else puzzle.ruled_sides
    domains = tuple(sets[n] for n in data["cells"])
    return Problem(catalogue_of(puzzle), puzzle.board, domains, data["border"], ruled_sides, fixed_by)
