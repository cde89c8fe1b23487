"""A search in a fixed order, described as a list of choices.

Choices talk through registers: one writes the colour of an edge, and a later one reads it, once. Each
option also takes from counters, which say how many tiles of each kind are left.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

NO_CELL = -1


class Lay(NamedTuple):
    cell: int  # that it fills, or NO_CELL
    faces: np.ndarray  # [option]
    counters: np.ndarray  # [option]
    amounts: np.ndarray  # [option]: no more than the counter starts with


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
    lays: list[Lay]  # within an option, no two take from the same counter
    spends: np.ndarray  # [option], of the budget
    reads: list[Read] = field(default_factory=list)
    writes: list[Write] = field(default_factory=list)

    @classmethod
    def of(cls, cell: int, faces: np.ndarray, counters: np.ndarray) -> "Choice":
        """The choice of one face for one cell."""
        return cls([Lay(cell, faces, counters, np.ones(len(faces), int))], np.zeros(len(faces), int))

    @property
    def options(self) -> int:
        return len(self.spends)


@dataclass
class Script:
    choices: list[Choice]
    counters: list[int]  # their values at the start
    use_up: bool  # must every counter end at zero?
    budget: int | None = None  # edges of the border's colour that may lie inside
