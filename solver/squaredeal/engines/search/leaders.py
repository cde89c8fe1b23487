"""Lex-leader symmetry breaking (Crawford, Ginsberg, Luks and Roy, 1996).

A tiling leads its class if no symmetry makes its edges, in reading order, any less.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.jit.kernels import helper
from squaredeal.model.problem import Problem
from squaredeal.model.symmetry import IDENTITY, Symmetry

EMPTY = -1


class Symmetries(NamedTuple):
    """Symmetries other than the identity, as a kernel reads them."""

    source_cell: np.ndarray  # [symmetry, cell]
    source_side: np.ndarray  # [symmetry, side]
    colours: np.ndarray  # [symmetry, colour]
    edges: np.ndarray  # [face, side]

    @classmethod
    def of(cls, problem: Problem, symmetries: Sequence[Symmetry]) -> "Symmetries":
        others, board = [symmetry for symmetry in symmetries if symmetry != IDENTITY], problem.board
        source_cell = np.empty((len(others), board.size), np.uint16)
        for row, symmetry in zip(source_cell, others):
            clock.heed()
            row[:] = symmetry.inverse().cells(board)
        return cls(
            source_cell,
            np.array([symmetry.sources for symmetry in others], np.uint8).reshape(-1, 4),
            np.frombuffer(bytearray().join(symmetry.colours for symmetry in others), np.uint8).reshape(
                -1, 256
            ),
            np.frombuffer(bytearray().join(problem.catalogue.edges), np.uint8).reshape(-1, 4),
        )


@helper
def may_lead(symmetries: Symmetries, board: np.ndarray) -> bool:
    """False as soon as a partial tiling is seen to be greater than one of its images."""
    for n in range(len(symmetries.colours)):
        for place in range(4 * len(board)):
            cell, side = place >> 2, place & 3
            own, source = board[cell], board[symmetries.source_cell[n, cell]]
            if own == EMPTY or source == EMPTY:
                break
            edge = symmetries.edges[own, side]
            image = symmetries.colours[n, symmetries.edges[source, symmetries.source_side[n, side]]]
            if image < edge:
                return False
            if image > edge:
                break
    return True


def only_leaders(symmetries: Symmetries, rows: np.ndarray) -> np.ndarray:
    """Those of some whole tilings that lead their classes."""
    words = symmetries.edges.view(">u4")[:, 0]  # a face's edges as one number, which compares as they do
    for source_cell, source_side, colours in zip(*symmetries[:3]):
        images = np.ascontiguousarray(colours[symmetries.edges[:, source_side]]).view(">u4")[:, 0]
        keep, tied = np.ones(len(rows), bool), np.arange(len(rows), dtype=np.int64)
        for cell, source in enumerate(source_cell):
            own, image = words[rows[tied, cell]], images[rows[tied, source]]
            keep[tied[image < own]] = False
            if not len(tied := tied[image == own]):
                break
        rows = rows[keep]
    return rows
