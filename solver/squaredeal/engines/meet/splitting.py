"""Chooses how to cut the open cells into halves, and each half into quarters.

A region's layouts are reckoned as if its joins matched independently. Regions are masks over the open cells.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from squaredeal.engines import costs
from squaredeal.engines.jit.bits import SETS
from squaredeal.engines.meet.openings import Opening
from squaredeal.puzzle.symmetry import Cell

_BEAM, _HALVES_TRIED = 120, 4
_MOST_KEYS = 40e6
_CACHED_SETS = 700_000
_SHORTEST_BUCKET = 100
_MOST_PASS_BITS = 3
_SKIPPED_BUCKET = 1 / 16  # the cost of an empty pair of buckets, as a share of one that is looked at


class Split(NamedTuple):
    quarters: Sequence[Sequence[Cell]]  # the first two make the half that is stored
    # The work is done in passes, one for each subset of so many tiles, so that a pass's tallies fit the
    # cache.
    pass_bits: int
    steps: costs.Steps
    table_bytes: float


class _Half(NamedTuple):
    first: int
    second: int
    steps: dict[str, float]
    table_bytes: float
    bucket: float  # the mean number of layouts with one key, in the larger quarter


class Splitter:
    def __init__(self, opening: Opening) -> None:
        self.opening, self.size = opening, len(opening.cells)
        self.everything = (1 << self.size) - 1
        place = {cell: n for n, cell in enumerate(opening.cells)}
        self.ends = (
            np.array([[place[join.cell], place[join.other]] for join in opening.joins], int).reshape(-1, 2).T
        )
        self.faces = np.log(opening.faces_in_cells)
        self.chances = np.log(opening.chances)
        self.states = np.log([max(1, len(opening.states(join))) for join in opening.joins])
        self.shortage = np.log(opening.shortage)

    def _bits(self, masks: np.ndarray) -> np.ndarray:
        return (masks[:, None] >> np.arange(self.size) & 1).astype(bool)

    def _layouts(self, bits: np.ndarray) -> np.ndarray:
        inner = bits[:, self.ends[0]] & bits[:, self.ends[1]]
        return np.exp(bits @ self.faces + inner @ self.chances + self.shortage[bits.sum(1)])

    def _keys(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        """The colourings of the joins between two regions."""
        first, second = self.ends
        return np.exp((one[:, first] & other[:, second] | other[:, first] & one[:, second]) @ self.states)

    @cached_property
    def _swaps(self) -> np.ndarray:
        """Where each symmetry takes each open cell."""
        place = {cell: n for n, cell in enumerate(self.opening.cells)}
        return np.array(
            [[place[each.cells[cell]] for cell in self.opening.cells] for each in self.opening.group], int
        )

    def _symmetries(self, bits: np.ndarray) -> np.ndarray:
        """For each region, how many symmetries map its cut to itself.

        Only one colouring of each orbit is worked.
        """
        same = bits[:, self._swaps] == bits[:, None]
        return (same.all(2) | ~same.any(2)).sum(1)

    def _halves(self) -> list[int]:
        """The likeliest ways to halve the open cells.

        Regions are grown a cell at a time, and those with fewest layouts on both sides are kept.
        """
        masks, found = np.zeros(1, np.int64), [(math.inf, 0)]
        for size in range(1, self.size // 2 + 1):
            masks = np.unique(masks[:, None] | 1 << np.arange(self.size, dtype=np.int64))
            bits = self._bits(masks := masks[np.bitwise_count(masks) == size])
            own, rest = self._layouts(bits), self._layouts(~bits)
            order = np.argsort(np.log(own) + np.log(rest), kind="stable")[:_BEAM]
            if size >= self.size // 2 - 1:
                totals = (own + rest + 30 * self._keys(bits, ~bits)) / self._symmetries(bits)
                found += [
                    (totals[n], int(masks[n])) for n in np.argsort(totals, kind="stable")[: 2 * _HALVES_TRIED]
                ]
            masks = masks[order]
        halves = dict.fromkeys(min(mask, self.everything ^ mask) for _, mask in sorted(found))
        return list(halves)[:_HALVES_TRIED]

    def _quartered(self, half: int, cuts: float, share: float) -> _Half:
        """The best way to split a half into two quarters.

        `cuts` is how many colourings the middle cut has, and `share` how many of them are worked.
        """
        cells = np.flatnonzero(self._bits(np.array([half], np.int64))[0])
        choices = np.arange(1 << max(len(cells) - 1, 0))
        choices = choices[np.abs(2 * np.bitwise_count(choices).astype(int) - len(cells)) <= 2]
        firsts = (choices[:, None] >> np.arange(len(cells)) & 1) @ (1 << cells.astype(np.int64))
        one = self._bits(firsts)
        other = self._bits(half ^ firsts)
        outside = self._bits(np.array([self.everything ^ half], np.int64))
        inner = self._keys(one, other)
        layouts = np.array([self._layouts(one), self._layouts(other)])
        keys = np.array([self._keys(one, outside), self._keys(other, outside)]) * inner
        small, large = np.sort(layouts / keys, axis=0)
        buckets = cuts * inner * share
        steps = {
            "meet layout": self._layouts(~outside) * np.full(len(inner), share),
            "meet vector": buckets * small * (large / SETS + 0.5 * np.minimum(large, 1)),
            "meet bucket": buckets * (_SKIPPED_BUCKET + np.minimum(small, 1) * np.minimum(large, 1)),
            "meet listed": layouts.sum(0),
            "meet key": keys.sum(0),
        }
        table_bytes = 4 * layouts.sum(0) + 8 * keys.sum(0)
        seconds = sum(costs.SECONDS[step] * number for step, number in steps.items())
        best = int(np.argmin(np.where(keys.max(0) > _MOST_KEYS, 1e9, 1) * seconds))
        own = {step: float(number[best]) for step, number in steps.items()}
        return _Half(
            int(firsts[best]), half ^ int(firsts[best]), own, float(table_bytes[best]), float(large[best])
        )

    def _pass_bits(self, tiles: int, halves: Sequence[_Half]) -> int:
        """How many tiles should sort the work into passes.

        Each bit halves the tallies in use. But it halves the buckets too, which then fill vectors less.
        """
        wanted = math.ceil(math.log2(max(1, self.opening.sets_of(tiles) / _CACHED_SETS)))
        affordable = int(math.log2(max(1, min(half.bucket for half in halves) / _SHORTEST_BUCKET)))
        return min(wanted, affordable, _MOST_PASS_BITS, self.opening.single_tiles // 2)

    def _split(self, mask: int, asked: Cell | None) -> Split:
        bits = self._bits(np.array([mask], np.int64))
        cuts = float(self._keys(bits, ~bits)[0])
        share = 1 / float(self._symmetries(bits)[0])
        halves = sorted(
            (self._quartered(each, cuts, share) for each in (mask, self.everything ^ mask)),
            key=lambda half: half.steps["meet layout"],
        )
        quarters = [
            [cell for n, cell in enumerate(self.opening.cells) if region >> n & 1]
            for half in halves
            for region in half[:2]
        ]
        if asked in quarters[0] + quarters[1]:
            quarters, halves = quarters[2:] + quarters[:2], halves[::-1]
        if asked in quarters[3]:
            quarters[2:] = quarters[:1:-1]
        steps = {step: halves[0].steps[step] + halves[1].steps[step] for step in halves[0].steps} | {
            "meet cut": cuts,
            "meet part": 1,
        }
        if asked in quarters[2]:
            steps["meet bucket"] += (
                halves[1].steps["meet bucket"] * 0.3 * self.opening.problem.domains[asked].bit_count()
            )
        pass_bits = self._pass_bits(len(quarters[0] + quarters[1]), halves) if asked is None else 0
        return Split(quarters, pass_bits, steps, sum(half.table_bytes for half in halves) + 8 * cuts)

    def best(self, asked: Cell | None) -> Split:
        return min(
            (self._split(mask, asked) for mask in self._halves()),
            key=lambda split: costs.seconds(split.steps),
        )
