"""A symmetry is a permutation of the cells, with a pose for each, and a renaming of the colours."""

from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, NewType, cast

from squaredeal.puzzle.renaming import UNCHANGED
from squaredeal.puzzle.tiles import Face, Pose, pack, unpack

Cell = NewType("Cell", int)  # a cell's number, in reading order


class Move(NamedTuple):
    """Carries the tile in each cell to another cell. Bytes keep it small and quick to hash."""

    targets: bytes
    turns: bytes  # of the tile that leaves each cell
    flipped: bool
    sides: int

    @classmethod
    def of(cls, cells: Iterable[int], turns: Iterable[int], flipped: bool, sides: int) -> "Move":
        return cls(array("H", cells).tobytes(), bytes([steps % sides for steps in turns]), flipped, sides)

    @property
    def cells(self) -> Sequence[Cell]:
        """Where each cell goes."""
        return cast(Sequence[Cell], memoryview(self.targets).cast("H"))

    def pose(self, cell: int, at_corners: bool = False) -> Pose:
        return Pose(self.flipped, self.turns[cell], at_corners)

    @property
    def is_identity(self) -> bool:
        """Whether nothing moves. Once one tile keeps its place and its pose, its neighbours must too."""
        return self.cells[0] == 0 and self.pose(0) == Pose()


@lru_cache(maxsize=4096)
def _composed(first: Move, second: Move) -> Move:
    sense = -1 if second.flipped else 1
    turns = [second.turns[between] + sense * own for between, own in zip(first.cells, first.turns)]
    cells = map(second.cells.__getitem__, first.cells)
    return Move.of(cells, turns, first.flipped != second.flipped, first.sides)


@lru_cache(maxsize=1024)
def _inverted(move: Move) -> Move:
    back = sorted(range(len(move.turns)), key=move.cells.__getitem__)
    sense = 1 if move.flipped else -1
    return Move.of(back, [sense * move.turns[cell] for cell in back], move.flipped, move.sides)


class Symmetry(NamedTuple):
    move: Move
    colours: bytes = UNCHANGED  # a table for `bytes.translate`

    @property
    def cells(self) -> Sequence[Cell]:
        return self.move.cells

    @property
    def is_identity(self) -> bool:
        return self.move.is_identity and self.colours == UNCHANGED

    def face(self, face: Face, cell: int, at_corners: bool) -> Face:
        """What a face that lay in this cell becomes."""
        return self.move.pose(cell, at_corners).of(pack(unpack(face).translate(self.colours)))

    def then(self, other: "Symmetry") -> "Symmetry":
        return Symmetry(_composed(self.move, other.move), self.colours.translate(other.colours))

    def inverse(self) -> "Symmetry":
        return Symmetry(_inverted(self.move), bytes.maketrans(self.colours, UNCHANGED))
