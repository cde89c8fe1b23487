"""Regroups edges so that they agree with what is known of joins: those that fit, and those that do not.

An owner cannot tell whether six penguins are alike, but can see that half a blue one does not go on into a
green one. Edges that are known to fit move together, and simulated annealing finds each such set its groups.
"""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from squaredeal import clock

_OWNERS = 1e4  # the cost of going against the owner, which no likeness can outweigh
_TEMPERATURES = (0.15, 0.1, 0.06, 0.03, 0.015, 0, 0)  # as shares of a usual squared distance
NONE = np.zeros((0, 2), int)

# Given the labels, where the edges in hand have -1: what it costs to put these edges in each group.
Costs = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Joins(NamedTuple):
    """What is known about joins.

    Each is a row of two edges, and an edge is four times its tile, plus its side.
    """

    fits: np.ndarray = NONE
    misfits: np.ndarray = NONE

    @classmethod
    def of(cls, fits: list[tuple[int, int]], misfits: list[tuple[int, int]]) -> "Joins":
        return cls(*(np.array(each, int).reshape(-1, 2) for each in (fits, misfits)))

    @property
    def are_none(self) -> bool:
        return not len(self.fits) + len(self.misfits)

    def among(self, is_kept: np.ndarray) -> "Joins":
        """The joins between edges that are kept, with the edges numbered afresh."""
        return Joins(*((is_kept.cumsum() - 1)[each[is_kept[each].all(1)]] for each in self))

    def groups_met(self, labels: np.ndarray) -> list[set[tuple[int, int]]]:
        """The pairs of groups that fit, and the pairs that do not."""
        return [{(min(pair), max(pair)) for pair in labels[each].tolist()} for each in self]


def likeliest_mates(labels: np.ndarray, groups: int, joins: Joins) -> np.ndarray:
    """Each group's partner, by a greedy vote of the joins. The number of groups is even."""
    votes, mates = np.zeros((groups, groups)), np.full(groups, -1)
    for pairs, vote in zip(joins, (1, -1)):
        np.add.at(votes, tuple(np.sort(labels[pairs]).T), vote)
    for one, other in sorted(combinations(range(groups), 2), key=lambda pair: -votes[pair]):
        if mates[one] < 0 and mates[other] < 0:
            mates[one], mates[other] = other, one
    return mates


def _tied(edges: int, fits: np.ndarray, known: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """The sets of edges that must move together. Each has the edges of one group, then of its partner."""
    ties = [(int(np.argmax(known == known[edge])), edge, 0) for edge in np.flatnonzero(known >= 0).tolist()]
    sets, sides = np.arange(edges), np.zeros(edges, int)
    for one, other, is_across in [*ties, *((*pair, 1) for pair in fits.tolist())]:
        if sets[one] != sets[other]:
            moved = sets == sets[other]
            sides[moved] ^= sides[one] ^ sides[other] ^ is_across
            sets[moved] = sets[one]
    return [
        (np.flatnonzero((sets == n) & (sides == 0)), np.flatnonzero((sets == n) & (sides == 1)))
        for n in set(sets)
    ]


def spread_costs(squares: np.ndarray, groups: int) -> Costs:
    """How much some edges add to each group's sum of squares, given the squared distances between edges."""

    def costs(labels: np.ndarray, edges: np.ndarray) -> np.ndarray:
        members = (labels[:, None] == np.arange(groups)).astype(float)
        to_groups, sizes = squares @ members, members.sum(0)
        within = (members * to_groups).sum(0) / 2
        joined = within + to_groups[edges].sum(0) + squares[np.ix_(edges, edges)].sum() / 2
        return joined / (sizes + len(edges)) - within / sizes.clip(1)

    return costs


class Regrouping:
    """Regroups edges.

    The owner's `joins` and `known` names must hold. Breaking a `wished` fit costs only `wish`.
    """

    def __init__(self, joins: Joins, known: np.ndarray, wished: np.ndarray = NONE, wish: float = 0) -> None:
        self.sets = _tied(len(known), joins.fits, known)
        # These are what it costs if two edges meet, and if they are in one group.
        self.meeting = np.zeros((len(known), len(known)))
        for pairs, cost in ((wished, -wish), (joins.misfits, _OWNERS)):
            self.meeting[pairs[:, 0], pairs[:, 1]] = self.meeting[pairs[:, 1], pairs[:, 0]] = cost
        self.sharing = _OWNERS * (np.outer(known >= 0, known >= 0) & (known[:, None] != known))

    def _prices(self, labels: np.ndarray, edges: np.ndarray, mates: np.ndarray, costs: Costs) -> np.ndarray:
        if not len(edges):
            return np.zeros(len(mates))
        members = labels[:, None] == np.arange(len(mates))
        return (
            costs(labels, edges)
            + (self.meeting[edges].sum(0) @ members)[mates]
            + self.sharing[edges].sum(0) @ members
        )

    def annealed(self, labels: np.ndarray, mates: np.ndarray, costs: Costs, scale: float = 1) -> np.ndarray:
        """New labels, found from these. `scale` is that of the costs, and at 0 only gains are taken."""
        labels, rng = labels.copy(), np.random.default_rng(0)
        for temperature in _TEMPERATURES:
            clock.check_deadline()
            for own, facing in self.sets:
                labels[own] = labels[facing] = -1
                prices = (
                    self._prices(labels, own, mates, costs)
                    + self._prices(labels, facing, mates, costs)[mates]
                )
                group = np.argmin(prices - scale * temperature * rng.gumbel(size=len(mates)))
                labels[own], labels[facing] = group, mates[group]
        return labels

    def is_broken(self, labels: np.ndarray, mates: np.ndarray) -> bool:
        """Whether the labels go against the owner."""
        meet, share = mates[labels][:, None] == labels, labels[:, None] == labels
        return bool((self.meeting[meet] > 0).any() or self.sharing[share].any())
