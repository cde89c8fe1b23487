"""Parts and symmetries as plain data, for checkpoints and for other machines."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from squaredeal.engines.protocol import Classes, Request, Stored
from squaredeal.options import Method
from squaredeal.puzzle.group import group_of
from squaredeal.puzzle.mesh import Mesh, MoveName
from squaredeal.puzzle.parts import Part
from squaredeal.puzzle.problem import Problem, catalogue_of
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.renaming import UNCHANGED
from squaredeal.puzzle.symmetry import Symmetry


def store_symmetries(symmetries: Iterable[Symmetry], board: Mesh, colours: int) -> list[list[object]]:
    named = ((board.name_of_move(move), renaming) for move, renaming in symmetries)
    return [[name.flipped, name.turns, renaming[:colours].hex(), *name.shift] for name, renaming in named]


def restore_symmetries(data: list[list], board: Mesh) -> list[Symmetry]:
    symmetries = []
    for flipped, turns, renaming, *shift in data:
        colours = bytes.fromhex(renaming)
        move = board.move_named(MoveName(flipped, turns, tuple(shift)))
        assert move, "the stored work is for another board"
        symmetries.append(Symmetry(move, colours + UNCHANGED[len(colours) :]))
    return symmetries


def store_part(part: Part) -> Stored:
    """A part as data. Each different set of faces is written once, as a bitset in hexadecimal."""
    problem, board = part.problem, part.problem.board
    sets = {domain: n for n, domain in enumerate(dict.fromkeys(problem.domains))}
    symmetries = {
        "fixed_by": [problem.fixed_by or board.identity],
        "images": part.images,
        "group": part.group,
    }
    return {
        "face_sets": list(map(hex, sets)),
        "cells": [sets[domain] for domain in problem.domains],
        "border": problem.border,
    } | {
        key: store_symmetries(some, board, len(problem.catalogue.palette)) for key, some in symmetries.items()
    }


def restore_part(data: Stored, puzzle: Puzzle) -> Part:
    sets = [int(text, 16) for text in data["face_sets"]]
    (fixed_by,), images, group = (
        restore_symmetries(data[key], puzzle.board) for key in ("fixed_by", "images", "group")
    )
    ruled_sides = () if data["border"] is None else puzzle.ruled_sides
    domains = tuple(sets[n] for n in data["cells"])
    problem = Problem(catalogue_of(puzzle), puzzle.board, domains, data["border"], ruled_sides)
    return Part(problem if fixed_by.is_identity else replace(problem, fixed_by=fixed_by), group, images)


def store_question(request: Request, parts: Sequence[Part]) -> Stored:
    """What is asked about the parts, for an engine that can list as well as count."""
    classes, symmetries = request.classes, []
    if classes and parts:
        problem = parts[0].problem
        symmetries = store_symmetries(classes.symmetries, problem.board, len(problem.catalogue.palette))
    whole_group = classes and classes.whole_group and classes.whole_group.level
    return {
        "listing": request.listing,
        "asked": request.asked,
        "classes": classes and {"symmetries": symmetries, "whole_group": whole_group},
    }


def restore_question(work: Stored, parts: Sequence[Part], puzzle: Puzzle, method: Method) -> Request:
    """The request that `store_question` wrote.

    In format 4 the plain backtracker could only count, so its work has no `listing` or `classes`.
    """
    classes = None
    if data := work.get("classes"):
        whole_group = group_of(puzzle, data["whole_group"]) if data["whole_group"] else None
        classes = Classes(restore_symmetries(data["symmetries"], puzzle.board), whole_group)
    return Request(parts, method, work.get("listing", False), work["asked"], classes)
