"""Problems that stand for their own images under symmetry, so that those need no solving."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate

from squaredeal import clock
from squaredeal.model.board import Cell
from squaredeal.model.problem import FaceSet, Problem, wilds_could_fill_border
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.symmetry import IDENTITY, Symmetry
from squaredeal.model.tiles import members, opposite


@dataclass(frozen=True)
class Part:
    """Applying each of `images` to each tiling of `problem` gives the tilings that the part stands for."""

    problem: Problem
    group: Sequence[Symmetry] = (IDENTITY,)  # symmetries that map the problem to itself
    images: Sequence[Symmetry] = (IDENTITY,)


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
            yield Part(problem, group)
        elif border == min(symmetry.colours[border] for symmetry in group):
            image = {symmetry: symmetry.colours[border] for symmetry in group}
            yield Part(problem, [s for s in group if image[s] == border], transversal(group, image.get))


def fixed_problem(problem: Problem, symmetry: Symmetry) -> Problem:
    """The problem of the tilings that a symmetry leaves as they are.

    A face in one cell settles the whole cycle of cells that the symmetry carries it round. It stays in
    the domain if that cycle closes, fits every domain on the way, matches itself and has enough tiles.
    """
    catalogue, neighbours = problem.catalogue, problem.board.neighbours
    next_cell, next_face = symmetry.cells(problem.board), catalogue.images(symmetry)

    @cache
    def closing(length: int) -> FaceSet:
        """The faces that come back to themselves after so many steps, with enough tiles for the trip."""
        faces = 0
        for first, kind in enumerate(catalogue.kind):
            clock.heed()
            face, uses = first, 0
            for _ in range(length):
                face, uses = next_face[face], uses + (catalogue.kind[face] == kind)
            if face == first and uses <= catalogue.stock[kind]:
                faces |= 1 << first
        return faces

    def domain_of(start: Cell) -> FaceSet:
        clock.heed()
        cycle = [start]
        while next_cell[cycle[-1]] != start:
            cycle.append(next_cell[cycle[-1]])
        faces = problem.domains[start] & closing(len(cycle))
        touching = [(side, other) for side, other in enumerate(neighbours[start]) if other in cycle]
        if touching or any(problem.domains[cell] != catalogue.everything for cell in cycle):
            for first in members(faces):
                clock.heed()
                laid = dict(zip(cycle, accumulate(cycle, lambda face, _: next_face[face], initial=first)))
                fits = all(problem.domains[cell] >> face & 1 for cell, face in laid.items()) and all(
                    catalogue.accepts[side][catalogue.edges[laid[other]][opposite(side)]] >> first & 1
                    for side, other in touching
                )
                if not fits:
                    faces ^= 1 << first
        return faces

    return replace(problem, domains=tuple(map(domain_of, problem.board.cells)), fixed_by=symmetry)
