"""Problems that stand for their own images under symmetry, so that those need no solving."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate

from squaredeal import clock
from squaredeal.puzzle.problem import FaceSet, Problem, wilds_could_fill_border
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell, Symmetry
from squaredeal.puzzle.tiles import members


@dataclass(frozen=True)
class Part:
    """A problem that also stands for its images under some symmetries.

    Applying each of `images` to each tiling of `problem` gives the tilings that the part stands for.
    """

    problem: Problem
    group: Sequence[Symmetry]  # symmetries that map the problem to itself, the identity first
    images: Sequence[Symmetry]

    @classmethod
    def of(cls, problem: Problem, group: Sequence[Symmetry] = ()) -> "Part":
        """A part that stands only for itself."""
        return cls(problem, group or (problem.board.identity,), (problem.board.identity,))


def transversal(group: Sequence[Symmetry], image: Callable[[Symmetry], Hashable]) -> list[Symmetry]:
    """The first symmetry that gives each different image."""
    first: dict[Hashable, Symmetry] = {}
    for symmetry in group:
        first.setdefault(image(symmetry), symmetry)
    return list(first.values())


def cases_follow_symmetry(puzzle: Puzzle) -> bool:
    """Whether each symmetry maps each of the puzzle's cases onto a case."""
    return puzzle.border != "any" or not puzzle.ruled_sides or not wilds_could_fill_border(puzzle)


def parts_of(cases: Iterable[Problem], group: Sequence[Symmetry]) -> Iterator[Part]:
    """The cases, less those that a renaming makes from an earlier one. They must follow the symmetries."""
    for problem in cases:
        border = problem.border
        if border is None:
            yield Part.of(problem, group)
        elif border == min(symmetry.colours[border] for symmetry in group):
            image = {symmetry: symmetry.colours[border] for symmetry in group}
            yield Part(problem, [s for s in group if image[s] == border], transversal(group, image.get))


def fixed_problem(problem: Problem, symmetry: Symmetry) -> Problem:
    """The problem of the tilings that a symmetry leaves as they are.

    A face in one cell settles the whole cycle of cells that the symmetry carries it round. It stays in
    the domain if that cycle closes, fits every domain on the way, matches itself and has enough tiles.
    """
    catalogue, next_cell, turns = problem.catalogue, symmetry.cells, symmetry.move.turns
    next_face = {turn: catalogue.images(symmetry, turns.index(turn)) for turn in set(turns)}

    @cache
    def closing(steps: bytes) -> FaceSet:
        """The faces that come back to themselves after these turns, with enough tiles for the trip."""
        faces = 0
        for first, kind in enumerate(catalogue.kind):
            clock.check_deadline()
            face, uses = first, 0
            for turn in steps:
                face, uses = next_face[turn][face], uses + (catalogue.kind[face] == kind)
            if face == first and uses <= catalogue.stock[kind]:
                faces |= 1 << first
        return faces

    def domain_of(start: Cell) -> FaceSet:
        clock.check_deadline()
        cycle = [start]
        while next_cell[cycle[-1]] != start:
            cycle.append(next_cell[cycle[-1]])
        steps = bytes(turns[cell] for cell in cycle)
        faces = problem.domains[start] & closing(steps)
        touching = [join for join in problem.board.joins_of[start] if join.other in cycle]
        if touching or any(problem.domains[cell] != catalogue.everything for cell in cycle):
            for first in members(faces):
                clock.check_deadline()
                laid = dict(
                    zip(cycle, accumulate(steps, lambda face, turn: next_face[turn][face], initial=first))
                )
                fits = all(problem.domains[cell] >> face & 1 for cell, face in laid.items()) and all(
                    catalogue.accepts[side][catalogue.edges[laid[other]][other_side]] >> first & 1
                    for _, side, other, other_side in touching
                )
                if not fits:
                    faces ^= 1 << first
        return faces

    domains = tuple(map(domain_of, problem.board.cells))
    return replace(problem, domains=domains, fixed_by=None if symmetry.is_identity else symmetry)
