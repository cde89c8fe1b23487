"""Lex-leader symmetry breaking (Crawford, Ginsberg, Luks and Roy, 1996).

A tiling leads its class if no symmetry makes its edges, in reading order, any less.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.engines.jit.kernels import kernel, stays_uncompiled
from squaredeal.engines.jit.marks import helper
from squaredeal.engines.protocol import Classes
from squaredeal.puzzle.parts import Part
from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.symmetry import Symmetry
from squaredeal.puzzle.tiles import Pose

EMPTY = -1


class Symmetries(NamedTuple):
    """Symmetries other than the identity, as a kernel reads them."""

    source_cell: np.ndarray  # [symmetry, cell]
    source_side: np.ndarray  # [symmetry, cell, side]
    colours: np.ndarray  # [symmetry, colour]
    edges: np.ndarray  # [face, side]

    @classmethod
    def of(cls, problem: Problem, symmetries: Sequence[Symmetry]) -> "Symmetries":
        others = [symmetry for symmetry in symmetries if not symmetry.is_identity]
        board = problem.board
        source_cell = np.empty((len(others), board.size), np.uint16)
        source_side = np.empty((len(others), board.size, board.sides), np.uint8)
        for n, symmetry in enumerate(others):
            clock.check_deadline()
            source_cell[n] = symmetry.inverse().cells
            by_turn = [
                Pose(symmetry.move.flipped, turns, problem.catalogue.at_corners).sources(board.sides)
                for turns in range(board.sides)
            ]
            source_side[n] = np.array(by_turn)[np.frombuffer(symmetry.move.turns, np.uint8)[source_cell[n]]]
        colours = np.frombuffer(bytearray().join(symmetry.colours for symmetry in others), np.uint8)
        return cls(source_cell, source_side, colours.reshape(-1, 256), problem.catalogue.listed_array)


@helper
def _compare(symmetries: Symmetries, n: int, board: np.ndarray) -> int:
    """Compare a partial tiling with its n-th image: negative if the image is less, as far as
    both are known.
    """
    for cell in range(len(board)):
        own, source = board[cell], board[symmetries.source_cell[n, cell]]
        if own == EMPTY or source == EMPTY:
            break
        for side in range(symmetries.edges.shape[1]):
            image = symmetries.colours[n, symmetries.edges[source, symmetries.source_side[n, cell, side]]]
            if image != symmetries.edges[own, side]:
                return -1 if image < symmetries.edges[own, side] else 1
    return 0


@helper
def may_lead(symmetries: Symmetries, board: np.ndarray) -> bool:
    """Whether a partial tiling may yet lead its class, which it cannot once it is greater than one of its
    images.
    """
    for n in range(len(symmetries.colours)):  # noqa: SIM110 (numba cannot compile a generator here)
        if _compare(symmetries, n, board) < 0:
            return False
    return True


@kernel
def _mark_leaders(symmetries: Symmetries, rows: np.ndarray, leads: np.ndarray) -> None:
    for n in range(len(rows)):
        leads[n] = may_lead(symmetries, rows[n])


def only_leaders(symmetries: Symmetries, rows: np.ndarray) -> np.ndarray:
    """Those of some whole tilings that lead their classes."""
    leads = np.ones(len(rows), np.bool_)
    if len(rows) and len(symmetries.colours):
        is_little = stays_uncompiled(3 * len(rows) * len(symmetries.colours))
        mark = _mark_leaders.function if is_little else _mark_leaders
        mark(symmetries, np.array(rows, np.int32, order="C"), leads)
    return rows[leads]


def leaders_among(rows: np.ndarray, part: Part, classes: Classes) -> np.ndarray:
    """Those of a part's tilings that a request for classes wants."""
    if not len(rows):
        return rows
    if group := classes.whole_group:
        faces = np.array(part.problem.catalogue.faces, np.int64)[rows].tolist()
        return rows[np.array([group.is_lex_leader(tiling) for tiling in faces], bool)]
    return only_leaders(Symmetries.of(part.problem, classes.symmetries or part.group), rows)
