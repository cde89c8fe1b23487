"""Draws tilings exactly uniformly, by rejection, with no count.

Give each kind of tile a weight, as the sieve does, and let tiles repeat. A table can then hold the weight of
all that may follow each state of a sweep, so a matching board can be drawn in proportion to its weight. Such
a try is rejected as soon as it lays a tile too often. Every tiling has the same weight, so the tries that get
through are uniform.

Few would get through: 25 draws from 25 tiles are all different once in 6 x 10^9 times. So the table also
tracks which of some tiles are laid, and never repeats those. Each tracked tile doubles the table, and divides
the tries by about e.

The table's entries are rounded up to whole numbers, and a try that falls in the excess is rejected too. So
the rounding, the weights and the choice of tracked tiles affect only the time that a draw takes.
"""

import math
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from squaredeal import clock
from squaredeal.clock import never
from squaredeal.engines import costs
from squaredeal.engines.protocol import Outcome, Unit
from squaredeal.engines.sieve.network import Network, open_cells, usable_stock
from squaredeal.engines.sieve.sampling_kernel import Tables, Tries, fill_bounds, lay_cell
from squaredeal.engines.sieve.states import States
from squaredeal.errors import OutOfReach
from squaredeal.puzzle.problem import Kind, Problem

_BOUND_BITS = 31
_MOST_TABLE_BYTES, _MOST_BATCH_BYTES = 128 << 20, 24 << 20
_STATE_BYTES = 100  # at most, for each state, while the tables are made
_TRY_BYTES, _TRY_CELL_BYTES = 50, 4
# These two keep a state's total weight below 2^31, and so every product of a weight and a bound below 2^63.
_HEAVIEST, _MOST_WAYS = 1 << 14, 1 << 16
_TUNINGS, _TUNING_TRIES = 6, 1000


def _noise(source: np.random.PCG64, length: int) -> np.ndarray:
    """Random numbers of 32 bits. numpy keeps a generator's raw output the same in every version."""
    return source.random_raw(length // 2 + 1).view(np.uint32)[:length]


class Sampler:
    """Draws from a propagated problem. Each unit is a batch of tries, and its `start` is its seed."""

    batches_at_once = 16  # Half of the memory is for so many batches, and half for the table.

    def __init__(self, problem: Problem, memory: int) -> None:
        self.problem, is_open = problem, set(open_cells(problem, None))
        self.order = [cell for cell in problem.board.narrow_order() if cell in is_open]
        self.stock = np.array(usable_stock(problem, self.order), np.int64)
        self.spares = int(self.stock.sum()) - len(self.order)
        network = Network.of(problem, self.order, self.stock.tolist())
        self._states, self._memory = States(network, self.order), min(memory // 2, _MOST_TABLE_BYTES)
        self.states = self._states.starts[-1]
        if not self.order or self.spares < 0 or self.states * _STATE_BYTES > self._memory:
            raise OutOfReach("it has no open cell, too few tiles, or too many colours for its width")
        batch_bytes = min(memory // 2 // self.batches_at_once, _MOST_BATCH_BYTES)
        self.batch = 1 + batch_bytes // (_TRY_BYTES + _TRY_CELL_BYTES * problem.board.size)

    @cached_property
    def _paths(self) -> tuple[np.ndarray, np.ndarray]:
        states, ways = self._states.tables()
        if (states[:, 1] - states[:, 0]).max() > _MOST_WAYS:
            raise OutOfReach("a cell can be filled in too many ways")
        return states, ways

    def _tables(self, weights: np.ndarray, tracked: Sequence[Kind]) -> Tables:
        (states, ways), starts = self._paths, self._states.starts
        bits, subsets = np.zeros_like(weights), 1 << len(tracked)
        bits[list(tracked)] = 1 << np.arange(len(tracked), dtype=np.int64)
        bounds = np.zeros((self.states, subsets), np.uint32)
        bounds[-1] = [(len(tracked) - n.bit_count() <= self.spares) << _BOUND_BITS for n in range(subsets)]
        tables = Tables(states, ways, weights, bits, np.zeros(len(self.order), np.int64), bounds)
        weight_before = np.concatenate([[0], np.cumsum(weights[ways[:, 1]])])
        totals = weight_before[states[:, 1]] - weight_before[states[:, 0]]
        for cell in reversed(range(len(self.order))):
            clock.check_deadline()
            first, end, next_end = starts[cell : cell + 3]
            most = int(totals[first:end].max()) * int(bounds[end:next_end].max())
            tables.shifts[cell] = max(0, most.bit_length() - _BOUND_BITS)
            fill_bounds(tables, cell, first, end, np.zeros(subsets, np.uint64))
        return tables

    def _accepted(self, tables: Tables, stock: np.ndarray, number: int, seed: Sequence[int]) -> np.ndarray:
        """The faces of the open cells, in each of so many tries that is not rejected."""
        source, whole = np.random.PCG64(list(seed)), int(tables.bounds[0, 0])
        points = _noise(source, 2 * number) & np.uint32((1 << whole.bit_length()) - 1)
        points = points[points < whole][:number]
        alive, living = np.zeros((len(points), 4), np.int64), len(points)
        alive[:, 0], alive[:, 3] = np.arange(living), points
        tries = Tries(alive, *np.empty((2, living, len(self.order)), np.uint16))
        for cell in range(len(self.order)):
            living = lay_cell(tables, cell, stock, tries, _noise(source, living))
        return tries.faces[alive[:living, 0]]

    @cached_property
    def _tuned(self) -> tuple[np.ndarray, list[Kind]]:
        """The weights, and the tiles to track.

        Most tries get through if each kind is laid, on average, as often as it has copies. But with spare
        tiles the weights must be equal, or tilings would differ in weight. The tiles to track are the single
        ones that are most often repeated.
        """
        kinds, kind_of = len(self.stock), np.array(self.problem.catalogue.kind)
        endless, heaviest = np.full_like(self.stock, len(self.order)), 1 if self.spares else _HEAVIEST
        shares = self.stock / (1 + np.bincount(self._paths[1][:, 1], minlength=kinds))
        for seed in range(1 if self.spares else _TUNINGS):
            weights = np.maximum(1, heaviest * shares / shares.max()).astype(np.int64)
            boards = kind_of[self._accepted(self._tables(weights, []), endless, _TUNING_TRIES, [seed])]
            uses = np.zeros((len(boards), kinds), np.int64)
            np.add.at(uses, (np.arange(len(boards))[:, None], boards), 1)
            # The root damps each correction, since the kinds compete for the cells.
            shares = weights * np.sqrt(self.stock / (1 + uses.sum(0)))
        singles = [kind for kind in np.argsort((uses**2).sum(0), kind="stable") if self.stock[kind] == 1]
        affordable = (self._memory // (4 * self.states)).bit_length() - 1
        return weights, singles[-affordable:]

    @cached_property
    def tables(self) -> Tables:
        return self._tables(*self._tuned)

    def seconds_to_number(self) -> float:
        """About how long the sieve would take to reach one tiling by its number, on any processor."""
        terms = math.prod(copies + 1 for copies in self.stock.tolist())
        planning = len(self.order) ** 2 / 2  # There is a pass for each cell, with one cell fewer each time.
        return costs.seconds({"numbered draw": min(terms, 10**100) * self.states, "sieve cell": planning})

    def seconds_for_a_draw(self, tilings: float) -> float:
        """The forecast, for a problem that has about so many tilings."""
        tables = self.tables
        bits = math.log2(max(1, int(tables.bounds[0, 0]))) + int(tables.shifts.sum()) - _BOUND_BITS
        bits -= float(self.stock @ np.log2(tables.weights)) + math.log2(tilings)
        return costs.seconds({"sampler try": 2 ** min(bits, 100)})

    def unit(self, seed: int, number: int) -> Unit:
        return Unit(0, (seed, number), (), costs.seconds({"sampler try": self.batch}))

    def run(self, unit: Unit, seconds: float, is_preempted: Callable[[], bool] = never) -> Outcome:
        """A batch is short, so it always runs to its end."""
        faces = self._accepted(self.tables, self.stock, self.batch, unit.start)
        settled = np.array([domain.bit_length() - 1 for domain in self.problem.domains], np.uint16)
        rows = np.tile(settled, (len(faces), 1))
        rows[:, self.order] = faces
        return Outcome({}, unit.size, [], found=rows)
