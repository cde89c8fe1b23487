"""Says what a path means without reference to its tree, so that any strategy can resume a search.

A cut divides the tilings into those before it and the rest. It is a list of decisions. A tiling is before
the cut if, at the first decision whose `fixed` faces it does not show, it shows an `excluded` one.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from squaredeal.engines.protocol import Path
from squaredeal.engines.search.path_range import START
from squaredeal.puzzle.problem import FaceSet
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import bitset

Faces = tuple[int, ...]  # FaceIds, in order
_BEFORE, _ON, _AFTER = range(3)


Choices = tuple[tuple[Cell, Faces], ...]  # what a branch allows in each cell that it decides
Branch = tuple[int, Choices]  # a child of a node, with its rank


class Cursor(Protocol):
    """Goes down a tree, one node at a time."""

    def branches(self) -> list[Branch] | None:
        """The node's children in order, or None at a tiling. Those that begin alike stand together."""

    def take(self, rank: int) -> None: ...


class Decision(NamedTuple):
    cell: Cell
    fixed: Faces
    excluded: Faces


Cut = list[Decision]


def cut_at(cursor: Cursor, path: Path) -> Cut:
    """The cut just before a node."""
    cut: Cut = []
    for rank in path:
        if not (branches := cursor.branches()):
            break
        earlier = [choices for own, choices in branches if own < rank]
        later = [branch for branch in branches if branch[0] >= rank]
        # A cut after a node's last child fixes no face, and puts every face of the node's first cell before
        # it.
        taken_rank, taken = later[0] if later else (None, ((earlier[0][0][0], ()),))
        for n, (cell, fixed) in enumerate(taken):
            excluded = {face for choices in earlier if choices[n][1] != fixed for face in choices[n][1]}
            earlier = [choices for choices in earlier if choices[n][1] == fixed]
            cut.append(Decision(cell, fixed, tuple(sorted(excluded))))
        if taken_rank != rank:
            break
        cursor.take(rank)
    return cut


def _side_of(choices: Choices, decisions: Sequence[Decision]) -> int | None:
    """Whether a branch lies before, on or after a cut, by its next decisions; None if they do not say."""
    for (cell, faces), decision in zip(choices, decisions):
        if cell != decision.cell:
            return None
        if faces == decision.fixed:
            continue
        if set(faces) <= set(decision.excluded):
            return _BEFORE
        return _AFTER if set(faces).isdisjoint(decision.fixed + decision.excluded) else None
    return _ON if len(decisions) >= len(choices) else _AFTER


def path_to(cursor: Cursor, cut: Cut) -> Path | None:
    """The path that divides this tree as the cut does. None if the tree branches in another way."""
    path: list[int] = []
    while cut:
        if (branches := cursor.branches()) is None:
            return None
        if not branches:
            break
        sides = [side for _, choices in branches if (side := _side_of(choices, cut)) is not None]
        if len(sides) < len(branches) or sides != sorted(sides):
            return None
        if (first := sides.count(_BEFORE)) == len(branches):
            return (*path, branches[-1][0] + 1)
        rank, choices = branches[first]
        path.append(rank)
        if sides[first] == _AFTER:
            break
        cursor.take(rank)
        cut = cut[len(choices) :]
    return tuple(path) or START


def _with(allowed: dict[Cell, FaceSet], cell: Cell, faces: FaceSet) -> dict[Cell, FaceSet]:
    return allowed | {cell: allowed.get(cell, faces) & faces}


def sub_problems(start: Cut, stop: Cut | None) -> Iterator[dict[Cell, FaceSet]]:
    """Restrictions that share out the tilings from one cut up to a later one, or (None) to the end."""
    allowed: dict[Cell, FaceSet] = {}
    while stop and start and start[0] == stop[0]:
        allowed = _with(allowed, start[0].cell, bitset(start[0].fixed))
        start, stop = start[1:], stop[1:]
    if stop == []:
        return
    # The two cuts now part at one node. First come the tilings under the child that `start` takes.
    if start:
        below = _with(allowed, start[0].cell, bitset(start[0].fixed))
        for cell, fixed, excluded in start[1:]:
            yield _with(below, cell, ~bitset(fixed + excluded))
            below = _with(below, cell, bitset(fixed))
        yield below
    # Then the children that lie wholly between the cuts.
    between = _with(allowed, start[0].cell, ~bitset(start[0].fixed + start[0].excluded)) if start else allowed
    yield _with(between, stop[0].cell, bitset(stop[0].excluded)) if stop else between
    # Then the tilings under the child that `stop` takes.
    if stop:
        below = _with(allowed, stop[0].cell, bitset(stop[0].fixed))
        for cell, fixed, excluded in stop[1:]:
            yield _with(below, cell, bitset(excluded))
            below = _with(below, cell, bitset(fixed))
