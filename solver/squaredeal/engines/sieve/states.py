"""Numbers the states of a sweep through a network, and lists the ways from each to the next.

A state is a colouring of the legs that are open before some cell. A way is a face for that cell, with a
colouring of the cell's own legs that lets it lie there. Each tiling is exactly one path of ways, from the
first state to the last.
"""

from collections.abc import Sequence
from itertools import accumulate, product
from operator import xor

import numpy as np

from squaredeal import clock
from squaredeal.engines.sieve.network import Legs, Network
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import members


class States:
    def __init__(self, network: Network, order: Sequence[Cell]) -> None:
        self.network, self.order = network, order
        self._open = list(accumulate((network.legs_of[cell] for cell in order), xor, initial=0))
        # The number of each cell's first state, then of the last state, and then of all the states.
        self.starts = list(accumulate(map(network.size, self._open), initial=0))

    def _place_values(self, legs: Legs) -> dict[int, int]:
        """What each leg's colour is multiplied by, in the number of a colouring of these legs."""
        return {leg: self.network.size(legs & (1 << leg) - 1) for leg in members(legs)}

    def _ways(self, cell: Cell, closed: dict[int, int], after: dict[int, int]) -> np.ndarray:
        """A cell's ways, sorted by the colouring of the legs that they close. That is their first column."""
        problem, ways = self.network.problem, []
        for face in members(problem.domains[cell]):
            clock.check_deadline()
            accepted = self.network.accepted(cell, face)
            for colours in product(*accepted.values()):
                key, share = (
                    sum(colour * values.get(leg, 0) for leg, colour in zip(accepted, colours))
                    for values in (closed, after)
                )
                ways.append((key, face, problem.catalogue.kind[face], share))
        return np.array(sorted(ways), np.int64).reshape(-1, 4)

    def tables(self) -> tuple[np.ndarray, np.ndarray]:
        """The arrays `Tables.states` and `Tables.ways`."""
        all_states, all_ways = [], list[np.ndarray]()
        for n, cell in enumerate(self.order):
            before, after = map(self._place_values, self._open[n : n + 2])
            closed = self._place_values(self._open[n] & ~self._open[n + 1])
            numbers = np.arange(self.starts[n + 1] - self.starts[n], dtype=np.int64)
            keys, shares = np.zeros_like(numbers), np.full_like(numbers, self.starts[n + 1])
            for leg, value in before.items():
                colours = numbers // value % len(self.network.legs[leg].states)
                keys += colours * closed.get(leg, 0)
                shares += colours * after.get(leg, 0)
            ways = self._ways(cell, closed, after)
            first, end = (np.searchsorted(ways[:, 0], keys + n) + sum(map(len, all_ways)) for n in (0, 1))
            all_states.append(np.stack([first, end, shares], 1))
            all_ways.append(ways[:, 1:])
        return np.concatenate(all_states), np.concatenate(all_ways)
