"""Fixed orders in which to fill the cells."""

import math

from squaredeal.model.problem import Problem


def rows(problem: Problem) -> list[int]:
    """Line by line along the narrow side, which keeps the open edge short."""
    board = problem.board
    cells = list(range(board.size))
    return sorted(cells, key=lambda cell: board.squares[cell][::-1]) if board.cols > board.rows else cells


def corner(problem: Problem) -> list[int]:
    """Ever larger squares from the top left, in which nearly every cell meets two that are laid."""

    def place(cell: int) -> tuple[int, bool, int]:
        row, col = problem.board.squares[cell]
        return max(row, col), row >= col, min(row, col)

    return sorted(range(problem.board.size), key=place)


def frame(problem: Problem) -> list[int]:
    """Clockwise round the outside, then the middle line by line."""
    board = problem.board
    height, width = board.rows - 1, board.cols - 1

    def place(cell: int) -> float:
        row, col = board.squares[cell]
        if row == 0 or col == width:
            return row + col
        return 2 * (height + width) - row - col if row == height or col == 0 else math.inf

    return sorted(rows(problem), key=place)
