"""The shape to be filled, and which side meets which."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, NewType

from squaredeal.model.tiles import BOTTOM, LEFT, RIGHT, SIDES, TOP, Side

Square = tuple[int, int]  # a row and a column, from 0
Cell = NewType("Cell", int)  # a square's number in reading order, with holes skipped
OUTSIDE = Cell(-1)
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))
WRAPPED_SIDES = {"none": (), "cylinder": (RIGHT, LEFT), "torus": tuple(SIDES)}


class Join(NamedTuple):
    """A pair of touching edges: one on this side of `cell`, and one on the opposite side of `other`."""

    cell: Cell
    side: Side
    other: Cell


@dataclass(frozen=True)
class Board:
    rows: int
    cols: int
    holes: frozenset[Square] = frozenset()
    wrap: str = "none"

    @cached_property
    def squares(self) -> tuple[Square, ...]:
        """Each cell's square."""
        return tuple((r, c) for r in range(self.rows) for c in range(self.cols) if (r, c) not in self.holes)

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        return tuple(map(Cell, range(self.size)))

    @cached_property
    def cell_at(self) -> dict[Square, Cell]:
        return dict(zip(self.squares, self.cells))

    @property
    def size(self) -> int:
        return len(self.squares)

    @property
    def period(self) -> tuple[int, int]:
        """How many slides down, and across, bring the board back. It is 1 where the board does not wrap."""
        wrapped = WRAPPED_SIDES[self.wrap]
        return self.rows if TOP in wrapped else 1, self.cols if LEFT in wrapped else 1

    def _step(self, square: Square, side: Side) -> Square:
        row, col = square[0] + STEPS[side][0], square[1] + STEPS[side][1]
        return (row % self.rows, col % self.cols) if side in WRAPPED_SIDES[self.wrap] else (row, col)

    @cached_property
    def touching(self) -> tuple[tuple[Cell, ...], ...]:
        """The cell across each side of each cell, or OUTSIDE. On a narrow wrapped board it may be itself."""
        at = self.cell_at
        return tuple(
            tuple(at.get(self._step(square, side), OUTSIDE) for side in SIDES) for square in self.squares
        )

    @cached_property
    def neighbours(self) -> tuple[tuple[Cell, ...], ...]:
        """As `touching`, but OUTSIDE where a cell meets itself. One neighbour may lie across two sides."""
        return tuple(
            tuple(OUTSIDE if other == cell else other for other in around)
            for cell, around in enumerate(self.touching)
        )

    @cached_property
    def joins(self) -> tuple[Join, ...]:
        """Each join once, from its left or upper cell."""
        return tuple(
            Join(cell, side, around[side])
            for cell, around in zip(self.cells, self.touching)
            for side in (RIGHT, BOTTOM)
            if around[side] != OUTSIDE
        )

    @cached_property
    def border_sides(self) -> tuple[tuple[Cell, Side], ...]:
        """Every side that faces no cell."""
        return tuple(
            (cell, side)
            for cell, around in zip(self.cells, self.touching)
            for side, other in enumerate(around)
            if other == OUTSIDE
        )

    def outer_side(self, side: Side) -> list[Square]:
        """The squares along one side of the rectangle, left to right or top to bottom."""
        if side in (TOP, BOTTOM):
            return [(0 if side == TOP else self.rows - 1, col) for col in range(self.cols)]
        return [(row, 0 if side == LEFT else self.cols - 1) for row in range(self.rows)]

    def name_of(self, cell: int) -> str:
        row, col = self.squares[cell]
        return f"row {row + 1}, column {col + 1}"

    def __str__(self) -> str:
        return f"{self.rows}x{self.cols}"
