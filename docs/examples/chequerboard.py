"""Fills the black cells of a chequerboard first. It is a bad order, since none of them touches another."""

import squaredeal


def black_first(puzzle):
    return sorted(puzzle.cells, key=lambda cell: sum(cell) % 2)


squaredeal.register_order("chequerboard", black_first)
