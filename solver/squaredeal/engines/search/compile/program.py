"""A search in a fixed order, described as a list of choices.

A register carries an edge's colour from the choice that lays it to the one later choice that must match it.
Each option also takes from counters, which say how many tiles of each kind are left.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from squaredeal.engines.search.cuts import Faces
from squaredeal.puzzle.symmetry import Cell


class Placement(NamedTuple):
    """What each option of a choice puts in one cell."""

    cell: Cell
    faces: np.ndarray  # [option]: a FaceId or, in a sketch, a key of `sketches`
    counters: np.ndarray  # [option]
    amounts: np.ndarray  # [option]: no more than the counter starts with
    sketches: Mapping[int, Faces] | None = None  # the true faces that each face of a sketch stands for


class Read(NamedTuple):
    register: Hashable
    shown: np.ndarray  # [option]
    matches: np.ndarray  # [shown, value]


class Write(NamedTuple):
    register: Hashable
    values: np.ndarray  # [option]
    limit: int  # values are below this


@dataclass
class Choice:
    placements: list[Placement]  # within an option, no two take from the same counter
    spends: np.ndarray  # [option]: the edges of the border's colour that it lays inside the board
    reads: list[Read] = field(default_factory=list)
    writes: list[Write] = field(default_factory=list)

    @classmethod
    def of(cls, cell: Cell, faces: np.ndarray, counters: np.ndarray) -> "Choice":
        """The choice of one face for one cell."""
        return cls(
            [Placement(cell, faces, counters, np.ones(len(faces), np.int64))], np.zeros(len(faces), np.int64)
        )

    @property
    def options(self) -> int:
        return len(self.spends)


@dataclass
class SearchProgram:
    choices: list[Choice]
    counters: list[int]  # their values at the start
    use_up: bool  # must every counter end at zero?
    budget: int | None = None  # edges of the border's colour that may lie inside
