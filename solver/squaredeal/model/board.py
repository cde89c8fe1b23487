"""The shape to be filled. A square is a (row, column) from 0; a cell is a square's number, holes skipped."""

from dataclasses import dataclass
from functools import cached_property

Square = tuple[int, int]
OUTSIDE = -1
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))


@dataclass(frozen=True)
class Board:
    rows: int
    cols: int
    holes: frozenset[Square] = frozenset()

    @cached_property
    def squares(self) -> tuple[Square, ...]:
        """Each cell's square, in reading order."""
        return tuple((r, c) for r in range(self.rows) for c in range(self.cols) if (r, c) not in self.holes)

    @cached_property
    def cell_at(self) -> dict[Square, int]:
        return {square: cell for cell, square in enumerate(self.squares)}

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        """The cell across each side of each cell, or OUTSIDE."""
        at = self.cell_at
        return tuple(tuple(at.get((r + dr, c + dc), OUTSIDE) for dr, dc in STEPS) for r, c in self.squares)

    @cached_property
    def border_sides(self) -> tuple[tuple[int, int], ...]:
        """Every (cell, side) that faces no cell."""
        return tuple(
            (cell, side)
            for cell, around in enumerate(self.neighbours)
            for side, other in enumerate(around)
            if other == OUTSIDE
        )

    @property
    def size(self) -> int:
        return len(self.squares)

    def name_of(self, cell: int) -> str:
        row, col = self.squares[cell]
        return f"row {row + 1}, column {col + 1}"

    def __str__(self) -> str:
        return f"{self.rows}x{self.cols}"
