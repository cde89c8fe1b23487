"""Paths that name their cells and faces, for a tree whose choices may depend on what it has searched.

A hook may choose differently when it is asked again, so a rank would not name a node. A path instead spells
out its frames: at each depth a cell, and all the faces that are still to be tried there. The first of those
is the face that the path goes on under. A path thus holds all of its work, and needs no `stop`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from squaredeal.engines.protocol import Path
from squaredeal.engines.search.cuts import Cut, Decision
from squaredeal.engines.search.path_range import START
from squaredeal.puzzle.problem import FaceSet, Problem
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import bitset, members


class Frame(NamedTuple):
    cell: int
    faces: Sequence[int]


def of_frames(frames: Sequence[Frame]) -> Path:
    """The path for some frames.

    It begins with 1, so that it sorts between START and END as any other path does.
    """
    return (1, *(n for cell, faces in frames for n in (cell, len(faces), *faces))) if frames else START


def frames_of(path: Path) -> list[Frame]:
    frames, at = [], 1
    while at < len(path):
        frames.append(Frame(path[at], path[at + 2 : at + 2 + path[at + 1]]))
        at += 2 + path[at + 1]
    return frames


class _Laid:
    """Some faces on the board, for following a path without the kernel."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.faces = problem, dict[Cell, int]()
        self.stock, self.in_stock = list(problem.catalogue.stock), problem.catalogue.everything

    def candidates(self, cell: Cell) -> FaceSet:
        catalogue, faces = self.problem.catalogue, self.problem.domains[cell] & self.in_stock
        for _, side, other, other_side in self.problem.board.joins_of[cell]:
            if other in self.faces:
                faces &= catalogue.accepts[side][catalogue.edges[self.faces[other]][other_side]]
        return faces

    def add(self, cell: Cell, face: int) -> None:
        kind = self.problem.catalogue.kind[face]
        self.faces[cell] = face
        self.stock[kind] -= 1
        if not self.stock[kind]:
            self.in_stock &= ~self.problem.catalogue.of_kind[kind]


def cut_at(problem: Problem, path: Path) -> Cut:
    """The cut that has just the path's work after it."""
    laid, cut = _Laid(problem), []
    for cell, faces in frames_of(path):
        excluded = laid.candidates(Cell(cell)) & ~bitset(faces)
        cut.append(Decision(Cell(cell), (faces[0],), tuple(members(excluded))))
        laid.add(Cell(cell), faces[0])
    return cut


def path_from(problem: Problem, cut: Cut) -> Path | None:
    """The path that holds all the work after a cut. None unless the cut lays one fitting face at a time."""
    laid, frames = _Laid(problem), []
    for cell, fixed, excluded in cut:
        faces = laid.candidates(cell) & ~bitset(excluded)
        if len(fixed) != 1 or not faces >> fixed[0] & 1 or cell in laid.faces:
            return None
        frames.append(Frame(cell, [*fixed, *members(faces & ~bitset(fixed))]))
        laid.add(cell, fixed[0])
    return of_frames(frames)
