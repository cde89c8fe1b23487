"""Orders that depend only on the shape of the board."""

import math

from squaredeal.model.board import Cell
from squaredeal.model.problem import Problem


def rows(problem: Problem) -> list[Cell]:
    """Line by line along the narrow side, which keeps the open edge short."""
    board = problem.board
    cells = list(board.cells)
    open_by_columns = 2 * board.rows if board.wrap == "cylinder" else board.rows  # the first stays open too
    return (
        sorted(cells, key=lambda cell: board.squares[cell][::-1]) if board.cols > open_by_columns else cells
    )


def corner(problem: Problem) -> list[Cell]:
    """Ever larger squares from the top left, in which nearly every cell meets two that are laid."""

    def place(cell: Cell) -> tuple[int, bool, int]:
        row, col = problem.board.squares[cell]
        return max(row, col), row >= col, min(row, col)

    return sorted(problem.board.cells, key=place)


def frame(problem: Problem) -> list[Cell]:
    """Clockwise round the outside, then the middle line by line."""
    board = problem.board
    height, width = board.rows - 1, board.cols - 1

    def place(cell: Cell) -> float:
        row, col = board.squares[cell]
        if row == 0 or col == width:
            return row + col
        return 2 * (height + width) - row - col if row == height or col == 0 else math.inf

    return sorted(rows(problem), key=place)
