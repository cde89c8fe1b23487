"""Turns a puzzle, and what is asked of it, into a request for an engine."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice

from squaredeal.engines.choosing.plugins import resolved
from squaredeal.engines.plain.engine import turns_about_a_cell
from squaredeal.engines.protocol import Classes, Loosened, Pin, Request
from squaredeal.options import Method
from squaredeal.puzzle.group import Group, conjugates, group_of
from squaredeal.puzzle.parts import Part, cases_follow_symmetry, fixed_problem, parts_of
from squaredeal.puzzle.problem import Problem, cases, catalogue_of
from squaredeal.puzzle.propagation import propagated, with_border_reserved
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell, Symmetry
from squaredeal.puzzle.tiles import bitset

_MOST_SYMMETRIES = 1200  # a torus has many: each slide, with each turn and each renaming
_MOST_LEX_SYMMETRIES = 3000
_MOST_LOOSENED_PINS = 3  # with more, the others hardly ever leave a symmetry
_MOST_SYMMETRY_FACES = 400_000  # symmetries x faces, beyond which using them all costs more than it saves


def _propagated(parts: Iterable[Part], method: Method) -> list[Part]:
    parts = list(parts)
    if "narrowing" in method.without:
        return [part for part in parts if all(part.problem.domains)]
    return [replace(part, problem=problem) for part in parts if (problem := propagated(part.problem))]


def _usable_symmetries(puzzle: Puzzle, method: Method, group: Group) -> tuple[Sequence[Symmetry], bool]:
    """The symmetries whose images need not be solved again, and whether they are the whole group."""
    if (
        "symmetry" in method.without
        or len(puzzle.pins) == puzzle.board.size
        or not cases_follow_symmetry(puzzle)
    ):
        return [puzzle.board.identity], False
    affordable = _MOST_SYMMETRY_FACES // max(len(puzzle.faces), puzzle.board.size)
    return group.subgroup(min(_MOST_SYMMETRIES, max(8, affordable)))


def _keeping(puzzle: Puzzle, method: Method, *cells: Cell) -> list[Symmetry]:
    """The usable symmetries that leave these cells in their places."""
    symmetries, _ = _usable_symmetries(puzzle, method, group_of(puzzle))
    return [s for s in symmetries if all(s.cells[cell] == cell for cell in cells)]


def _loosened(puzzle: Puzzle, method: Method, *asked: Cell) -> Loosened | None:
    """Loosens the pin whose face has the most images, if any has more than one."""
    # A border of any one colour has a case for each colour, and a renaming would mix those up.
    if len(puzzle.pins) > _MOST_LOOSENED_PINS or puzzle.border == "any":
        return None
    best, most, catalogue = None, 1, catalogue_of(puzzle)
    for cell, face in puzzle.pins:
        free = puzzle.with_pins({other: own for other, own in puzzle.pins if other != cell})
        pin = Pin(cell, catalogue.id_of[face])
        group = _keeping(free, method, cell, *asked)
        images = bitset({catalogue.images(symmetry, cell)[pin.face] for symmetry in group})
        if cell in asked or images.bit_count() <= most:
            continue
        parts = _propagated(
            (Part.of(problem.restricted({cell: images}), group) for problem in cases(free)), method
        )
        best, most = Loosened(parts, pin), images.bit_count()
    return best


def in_haste(puzzle: Puzzle, method: Method, listing: bool = False, up_to: str = "none") -> Request:
    """A request that costs next to nothing to make, for a first try by the plain backtracker.

    It has no propagation but at the border, and no symmetry but the turns of the board about a cell.
    """
    if up_to != "none":
        return for_classes(puzzle, method, up_to, listing)
    turns = turns_about_a_cell(puzzle.board)[1]
    if (
        not puzzle.rotate
        or puzzle.pins
        or puzzle.named_sides
        or "symmetry" in method.without
        or not cases_follow_symmetry(puzzle)
    ):
        turns = turns[:1]
    problems = filter(None, map(with_border_reserved, cases(puzzle)))
    return Request([Part(each, turns, turns[:1]) for each in problems if all(each.domains)], method, listing)


def for_tilings(puzzle: Puzzle, method: Method, listing: bool = False) -> Request:
    method = resolved(method, puzzle)
    parts = _propagated(parts_of(cases(puzzle), _keeping(puzzle, method)), method)
    return Request(parts, method, listing, loosened=cache(partial(_loosened, puzzle, method)))


def for_faces(puzzle: Puzzle, method: Method, cell: Cell, propagated_cases: Sequence[Problem]) -> Request:
    """A request to count the tilings by the face in one cell."""
    parts = list(parts_of(propagated_cases, _keeping(puzzle, method, cell)))
    loosened = cache(partial(_loosened, puzzle, method, cell))
    return Request(parts, resolved(method, puzzle), asked=cell, loosened=loosened)


def for_listing(puzzle: Puzzle, propagated_cases: Sequence[Problem]) -> Request:
    symmetries, _ = _usable_symmetries(puzzle, Method(), group_of(puzzle))
    return Request(list(parts_of(propagated_cases, symmetries)), Method(), listing=True)


def for_fixed_tilings(puzzle: Puzzle, method: Method, symmetry: Symmetry, listing: bool = False) -> Request:
    """A request for the tilings that a symmetry leaves as they are."""
    parts = (Part.of(fixed_problem(problem, symmetry)) for problem in cases(puzzle))
    return Request(_propagated(parts, method), resolved(method, puzzle), listing)


def for_classes(puzzle: Puzzle, method: Method, up_to: str, listing: bool = False) -> Request:
    """A request for one tiling of each class."""
    if up_to == "none":
        return for_tilings(puzzle, method, listing)
    method, group, classes = resolved(method, puzzle), group_of(puzzle, up_to), Classes()
    symmetries, whole = _usable_symmetries(puzzle, method, group)
    if not whole:
        # The group cannot be broken beforehand, so the search must compare each tiling with its images.
        symmetries = [puzzle.board.identity]
        listed, whole = group.subgroup(_MOST_LEX_SYMMETRIES)
        classes = Classes(listed)
        if not whole:
            # Too many to try them all. These prune nearly as well, and the rest is filtered afterwards.
            generators = list(group.generators())
            classes = Classes(list(islice(conjugates(generators, generators), _MOST_LEX_SYMMETRIES)), group)
    return Request(_propagated(parts_of(cases(puzzle), symmetries), method), method, listing, classes=classes)
