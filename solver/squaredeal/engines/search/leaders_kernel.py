"""Cuts off a partial tiling as soon as some symmetry is seen to make it less, in reading order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from squaredeal.jit import helper
from squaredeal.model.problem import Problem
from squaredeal.model.symmetry import IDENTITY, Symmetry

EMPTY = -1


class Rivals(NamedTuple):
    source_cell: np.ndarray  # [symmetry, cell]
    source_side: np.ndarray  # [symmetry, side]
    colours: np.ndarray  # [symmetry, colour]
    edges: np.ndarray  # [face, side]


def rivals_of(problem: Problem, symmetries: Sequence[Symmetry]) -> Rivals:
    rivals = [symmetry for symmetry in symmetries if symmetry != IDENTITY]
    return Rivals(
        np.array([s.inverse().cells(problem.board) for s in rivals], np.uint16).reshape(
            -1, problem.board.size
        ),
        np.array([s.sources for s in rivals], np.uint8).reshape(-1, 4),
        np.frombuffer(bytearray().join(s.colours for s in rivals), np.uint8).reshape(-1, 256),
        np.frombuffer(bytearray().join(problem.catalogue.edges), np.uint8).reshape(-1, 4),
    )


@helper
def may_lead(rivals: Rivals, board: np.ndarray) -> bool:
    for rival in range(len(rivals.colours)):
        for place in range(4 * len(board)):
            cell, side = place >> 2, place & 3
            own, source = board[cell], board[rivals.source_cell[rival, cell]]
            if own == EMPTY or source == EMPTY:
                break
            edge = rivals.edges[own, side]
            image = rivals.colours[rival, rivals.edges[source, rivals.source_side[rival, side]]]
            if image < edge:
                return False
            if image > edge:
                break
    return True
