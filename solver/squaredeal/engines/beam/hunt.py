"""Looks for one tiling with the beam, allowing no mismatch."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from squaredeal.engines import costs
from squaredeal.engines.beam import orders
from squaredeal.engines.beam.scoring import scoring_for
from squaredeal.engines.beam.search import Beam, widest_for
from squaredeal.engines.beam.tables import Tables
from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.symmetry import Cell

_MEMORY = 200_000_000


class Hit(NamedTuple):
    faces: tuple[int, ...]  # a FaceId for each cell
    order: tuple[Cell, ...]


def attempts(problem: Problem, rng: np.random.Generator) -> Iterator[tuple[float, Hit | None]]:
    """An endless series of beam passes, ever wider.

    Each gives its cost on the reference core, and any tiling.
    """
    tables = Tables(problem)
    candidates = [order(problem) for order in (orders.border_first, orders.shrinking, orders.rows)]
    in_turn = list(dict.fromkeys(tuple(orders.pins_first(problem, order)) for order in candidates))
    for round_ in count():
        width = min(64 << min(round_, 20), widest_for(tables, _MEMORY))
        for order in in_turn:
            beam = Beam(tables, scoring_for(tables, exact=True), width, rng)
            layout = beam.run(order, problem.domains, beam.full_width, most_mismatches=0)
            steps = {
                "beam level": beam.levels,
                "beam state": beam.states,
                "beam word": beam.states * len(tables.face_ids) / 64,
            }
            yield costs.seconds(steps), Hit(layout.faces, order) if layout else None
