"""How promising a partial layout is: the log of the ways to finish it, if edges were dealt at random.

A colour with n edges left, of which r are free, can meet its n - r open demands in n!/r! ways, and pair off
the rest in about the square root of r! ways. So the score is the sum over colours of log n! - (log r!)/2.
It rises as the remaining edges crowd into fewer colours, so the search uses up some colours early, and
finds for itself which. It also lays early the tiles with few faces, which would be awkward at the end.

A mismatch costs the log of the ways that it opens up. So the search takes one only where that pays, which
is late, and no schedule of mismatches has to be given.
"""

import math
from typing import NamedTuple

import numpy as np

from squaredeal.engines.beam.tables import LOWEST, Tables

_SMOOTHING = 1.0  # added to each count: with mismatches allowed, a colour's last edges are not so precious
_PER_MISMATCH = 1.25  # times the log of the number of colours
_FORESEEN = 0.25  # this share of a mismatch's cost is charged early, as soon as it is certain to come
_FORBIDDING = 40.0


class Scoring(NamedTuple):
    """The change in score as each thing happens."""

    using: np.ndarray  # [n]: one of a colour's n edges is laid
    claiming: np.ndarray  # [r + LOWEST]: one of its r free edges is no longer free
    laying: np.ndarray  # [kind]
    copy: np.ndarray  # [m]: one of a kind's m copies is laid
    mismatch: float
    noise: float  # the most that chance adds to a step, which breaks ties


def scoring_for(tables: Tables, exact: bool = False, noise: float = 0.02) -> Scoring:
    catalogue = tables.problem.catalogue
    counts = np.array(
        [n for colour, n in catalogue.edge_counts.items() if colour != tables.problem.border] or [1],
        np.float64,
    )
    colours = counts.sum() ** 2 / (counts**2).sum()  # one over the chance that two edges match
    mismatch = _FORBIDDING if exact else _PER_MISMATCH * math.log(colours + 1)
    logs = np.log(np.maximum(np.arange(2**15, dtype=np.float64), 1) + (0 if exact else _SMOOTHING))
    # A demand that no free edge can meet is a mismatch to come.
    claiming = np.concatenate([np.full(LOWEST + 1, -mismatch * _FORESEEN), logs[1:] / 2])
    copy = np.log(np.arange(1, max(catalogue.stock) + 2, dtype=np.float64).clip(2) - 1)
    arrays = (-logs, claiming, -np.log(tables.faces_of_kind), copy)
    using, claiming, laying, copy = (array.astype(np.float32) for array in arrays)
    return Scoring(using, claiming, laying, copy, -mismatch, noise)
