"""The mesh of squares in rows and columns. It may have holes, and may wrap round."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import product
from typing import Any

from squaredeal.errors import OutOfReach
from squaredeal.puzzle.mesh import Address, CellSide, Join, Mesh, MoveName, Point
from squaredeal.puzzle.symmetry import Cell, Move
from squaredeal.puzzle.tiles import Side

TOP, RIGHT, BOTTOM, LEFT = SIDES = range(4)
SIDE_NAMES = ("top", "right", "bottom", "left")
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))  # rows down and columns across, to the square beyond each side
WRAPPED_SIDES = {"none": (), "cylinder": (RIGHT, LEFT), "torus": tuple(SIDES)}
_TURNS = ("", "quarter turn clockwise", "half turn", "quarter turn anticlockwise")
_FLIPS = ("left to right", "in the rising diagonal", "top to bottom", "in the falling diagonal")


def opposite(side: Side) -> Side:
    return side ^ 2


class Rectangle(Mesh):
    def __init__(
        self, rows: int, cols: int, holes: frozenset[Address] = frozenset(), wrap: str = "none"
    ) -> None:
        self.rows: int = rows
        self.cols: int = cols
        self.holes, self.wrap = holes, wrap
        self._shape = rows, cols, holes, wrap
        numbers = map(Cell, range(rows * cols))
        self.grid = [[None if (r, c) in holes else next(numbers) for c in range(cols)] for r in range(rows)]
        super().__init__([[self._beyond(address, side) for side in SIDES] for address in self.addresses])
        self.coordinates = self.addresses

    def _beyond(self, address: Address, side: Side) -> CellSide | None:
        row, col = address[0] + STEPS[side][0], address[1] + STEPS[side][1]
        if side in WRAPPED_SIDES[self.wrap]:
            row, col = row % self.rows, col % self.cols
        return (self.cell_at[row, col], opposite(side)) if (row, col) in self.cell_at else None

    @cached_property
    def joins(self) -> tuple[Join, ...]:
        """The joins, each given from its left or upper cell."""
        return tuple(join for join in self._ends if join.side in (RIGHT, BOTTOM))

    def outer_side(self, side: Side) -> list[Address]:
        """The squares along one side of the rectangle, left to right or top to bottom."""
        if side in (TOP, BOTTOM):
            return [(0 if side == TOP else self.rows - 1, col) for col in range(self.cols)]
        return [(row, 0 if side == LEFT else self.cols - 1) for row in range(self.rows)]

    def narrow_order(self) -> list[Cell]:
        """The cells in an order that leaves few joins open.

        Column by column round a cylinder, the first column's joins stay open too.
        """
        return self.along(int(self.cols > self.rows * (2 if self.wrap == "cylinder" else 1)))

    def move_names(self) -> Iterator[MoveName]:
        """The names of the moves.

        Each flips the rectangle, turns it, and slides it down and across where it wraps.
        """
        turns = range(0, 4, 1 if self.rows == self.cols and self.wrap != "cylinder" else 2)
        down = self.rows if self.wrap == "torus" else 1
        across = 1 if self.wrap == "none" else self.cols
        for flipped, turn, *slide in product((False, True), turns, range(down), range(across)):
            yield MoveName(bool(flipped), turn, tuple(slide))

    @cached_property
    def _arrays(self) -> tuple[Any, Any]:
        """Each cell's row and column; and each square's cell, or -1."""
        import numpy as np  # not before, so that `--help` need not wait for it

        squares = [[-1 if cell is None else cell for cell in row] for row in self.grid]
        return np.array(self.addresses, np.int64).T, np.array(squares, np.int64)

    def move_named(self, name: MoveName) -> Move | None:
        return _move(self, name)

    def name_of_move(self, move: Move) -> MoveName:
        (row, col), (down, across) = self.addresses[0], self.addresses[move.cells[0]]
        row, col = _turned(self, row, col, move.flipped, move.turns[0])
        return MoveName(move.flipped, move.turns[0], ((down - row) % self.rows, (across - col) % self.cols))

    def move_in_words(self, move: Move) -> list[str]:
        flipped, turns, shift = self.name_of_move(move)
        slide = " and ".join(f"{n} {way}" for n, way in zip(shift, ("down", "right")) if n)
        return list(
            filter(None, [f"flip {_FLIPS[turns]}" if flipped else _TURNS[turns], slide and f"slide {slide}"])
        )

    @cached_property
    def outlines(self) -> list[list[Point]]:
        return [[(c, r), (c + 1, r), (c + 1, r + 1), (c, r + 1)] for r, c in self.addresses]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rectangle) and self._shape == other._shape

    def __hash__(self) -> int:
        return hash(self._shape)

    def __str__(self) -> str:
        return f"{self.rows}x{self.cols}"


def _turned(board: Rectangle, row: Any, col: Any, flipped: bool, turns: int) -> tuple[Any, Any]:
    """Where a square goes, or each of an array of them."""
    height = board.rows
    width = board.cols
    col = board.cols - 1 - col if flipped else col
    for _ in range(turns):
        row, col, height, width = col, height - 1 - row, width, height
    return row, col


@lru_cache(maxsize=1024)
def _move(board: Rectangle, name: MoveName) -> Move | None:
    (rows, cols), cell_at = board._arrays
    rows, cols = _turned(board, rows, cols, name.flipped, name.turns)
    cells = cell_at[(rows + name.shift[0]) % board.rows, (cols + name.shift[1]) % board.cols]
    return None if cells.min() < 0 else Move.of(cells.tolist(), [name.turns] * board.size, name.flipped, 4)


def rectangle_of(board: Mesh) -> Rectangle:
    """The board as a rectangle, for code that needs rows and columns. Any other board is refused."""
    if not isinstance(board, Rectangle):
        raise OutOfReach("this works only with square tiles on a rectangle")
    return board
