"""Orders that depend only on the shape of the board. All but `rows` need a rectangle."""

import math

from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.rectangle import Rectangle, rectangle_of
from squaredeal.puzzle.symmetry import Cell


def is_rectangle(problem: Problem) -> bool:
    return isinstance(problem.board, Rectangle)


def rows(problem: Problem) -> list[Cell]:
    """The cells line by line along the narrow side, which keeps the open edge short."""
    return problem.board.narrow_order()


def corner(problem: Problem) -> list[Cell]:
    """Ever larger squares from the top left, in which nearly every cell meets two that are laid."""

    board = rectangle_of(problem.board)

    def place(cell: Cell) -> tuple[int, bool, int]:
        row, col = board.addresses[cell]
        return max(row, col), row >= col, min(row, col)

    return sorted(problem.board.cells, key=place)


def frame(problem: Problem) -> list[Cell]:
    """The cells clockwise round the outside, and then the middle line by line."""
    board = rectangle_of(problem.board)
    height, width = board.rows - 1, board.cols - 1

    def place(cell: Cell) -> float:
        row, col = board.addresses[cell]
        if row == 0 or col == width:
            return row + col
        return 2 * (height + width) - row - col if row == height or col == 0 else math.inf

    return sorted(rows(problem), key=place)
