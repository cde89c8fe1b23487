"""Orders of cells for the beam. Each ends in a compact patch, since the last tiles are the hardest to fit."""

from collections.abc import Callable

import numpy as np

from squaredeal.puzzle.mesh import Mesh
from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.rectangle import Rectangle, rectangle_of
from squaredeal.puzzle.symmetry import Cell


def _to_the_corner(board: Rectangle) -> Callable[[Cell], tuple[int, ...]]:
    """An order in which the empty cells always make a rectangle at the bottom right, which is
    soon a square.
    """

    def place(cell: Cell) -> tuple[int, ...]:
        row, col = board.addresses[cell]
        up, back = board.rows - row, board.cols - col
        return -max(up, back), up < back, -min(up, back)

    return place


def shrinking(problem: Problem) -> list[Cell]:
    return sorted(problem.board.cells, key=_to_the_corner(rectangle_of(problem.board)))


def rows(problem: Problem) -> list[Cell]:
    board = rectangle_of(problem.board)
    return board.along(int(board.cols > board.rows))


def border_first(problem: Problem) -> list[Cell]:
    """An order that lays the border first, while there is still a choice of tiles that suit it."""
    on_border = {cell for cell, _ in problem.ruled_sides}
    place = _to_the_corner(rectangle_of(problem.board))
    return sorted(problem.board.cells, key=lambda cell: (cell not in on_border, place(cell)))


def pins_first(problem: Problem, order: list[Cell]) -> list[Cell]:
    """The order with the pinned cells at its front, so that their neighbours are chosen to match them."""
    return sorted(order, key=lambda cell: problem.domains[cell].bit_count() > 1)


def growing(problem: Problem) -> list[Cell]:
    """The proof's order: ever larger squares from one corner, so that nearly every cell meets
    two laid ones.
    """
    squares = problem.board.addresses
    return sorted(
        problem.board.cells,
        key=lambda cell: (max(squares[cell]), squares[cell][0] >= squares[cell][1], min(squares[cell])),
    )


def for_layouts(problem: Problem) -> list[tuple[Cell, ...]]:
    """The different orders that are worth a trial. Rows keep the open edge shortest, and usually win."""
    orders = [rows(problem), shrinking(problem)]
    if problem.border is not None and problem.border_surplus:
        orders.append(border_first(problem))
    return list(dict.fromkeys(tuple(pins_first(problem, order)) for order in orders))


def window(board: Mesh, centres: list[Cell], rng: np.random.Generator) -> dict[Cell, None]:
    """The cells of a random rectangle about each centre, in an order to fill them."""
    cells: dict[Cell, None] = {}
    for row, col in (board.addresses[centre] for centre in centres):
        height, width = rng.integers(2, 7, size=2).tolist()
        top, left = row - int(rng.integers(height)), col - int(rng.integers(width))
        squares = [(top + r, left + c) for r in range(height) for c in range(width)][
            :: int(rng.choice([1, -1]))
        ]
        cells |= {board.cell_at[square]: None for square in squares if square in board.cell_at}
    return cells
