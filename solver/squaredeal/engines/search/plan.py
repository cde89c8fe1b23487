"""A search that has been probed, so that its time and its number of tilings can be forecast."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.engines import costs
from squaredeal.engines.protocol import Request, Unit
from squaredeal.engines.search.job import SearchJob, Tactics, strategy_for
from squaredeal.engines.search.path_range import END, START
from squaredeal.engines.search.storing import OrderedPart
from squaredeal.engines.search.tree import Probe
from squaredeal.puzzle.breaking import broken, by_face
from squaredeal.puzzle.propagation import propagated
from squaredeal.puzzle.symmetry import Cell

_FIRST_WIDTH, _NARROWEST_SAMPLE = 1024, 256  # of a probe


class Sample(NamedTuple):
    """One unbiased estimate of the count, from a probe of every tree."""

    log_count: float
    seconds: float  # that it cost, on the reference core
    exact: bool


def ordered_parts(request: Request, orders: Sequence[Sequence[Cell]], variant: int) -> list[OrderedPart]:
    """The request's parts, each with the order given for it, once their symmetry is broken."""
    by_class, found = request.classes is not None, []
    for whole, order in zip(request.parts, orders):
        for piece in [whole] if request.asked is None else by_face(whole, request.asked):
            for part in broken(piece, order, by_class, variant):
                if part.problem is not whole.problem and "narrowing" not in request.method.without:
                    if (problem := propagated(part.problem)) is None:
                        continue
                    part = replace(part, problem=problem)
                if all(part.problem.domains):
                    found.append(
                        OrderedPart(replace(part, images=part.group[:1]) if by_class else part, order)
                    )
    return found


def _orders(request: Request, strategy: str) -> list[list[Cell]]:
    return [strategy_for(request, strategy).order(part.problem) for part in request.parts]


def job_for(request: Request, tactics: Tactics) -> SearchJob:
    """The search that a plan with these tactics would make, without its probes."""
    return SearchJob(
        request, tactics, ordered_parts(request, _orders(request, tactics.strategy), tactics.variant)
    )


class SearchPlan(SearchJob):
    """A search with its forecast.

    It is probed once as it is made, and again only by `probe` and `rehearse`.
    """

    def __init__(
        self,
        request: Request,
        tactics: Tactics,
        parts: Sequence[OrderedPart] | None = None,
        least_seconds: float = 0,
    ) -> None:
        """`least_seconds` is a floor under the forecast, if one is known in some other way."""
        self.orders: list[list[Cell]] = []
        if parts is None:
            self.orders = _orders(request, tactics.strategy)
            parts = ordered_parts(request, self.orders, tactics.variant)
        super().__init__(request, tactics, parts)
        self._least_seconds, self._rng = least_seconds, np.random.default_rng(0)
        self._probes: list[list[Probe]] = [[] for _ in parts]
        self._node_seconds = [0.0] * len(parts)  # kept, because a tree may be released
        self.widest_probe = 0
        self.probe(_FIRST_WIDTH)

    def probe(self, width: int) -> None:
        """Probe every tree once more."""
        self.widest_probe = max(self.widest_probe, width)
        for part, probes in enumerate(self._probes):
            clock.check_deadline()
            probes.append((tree := self.tree(part)).probe(START, END, width, self._rng))
            self._node_seconds[part] = tree.node_seconds

    def probe_seconds(self, width: int) -> float:
        """What `probe` would cost, going by the first probes."""
        return sum(
            costs.PROBE_NODES * min(width * len(first.log_nodes), first.work * width / _FIRST_WIDTH) * seconds
            for (first, *_), seconds in zip(self._probes, self._node_seconds)
        )

    def rehearse(self, seconds: float) -> None:
        """Run each memo tree for a while and probe again, since a probe cannot tell how often
        states repeat.
        """
        from squaredeal.engines.search.memo.tree import MemoTree

        for part, probes in enumerate(self._probes):
            tree = self.tree(part)
            if isinstance(tree, MemoTree) and tree.rehearse(
                int(seconds / len(self.parts) / tree.node_seconds)
            ):
                probes[:] = [tree.probe(START, END, 2 * _FIRST_WIDTH, self._rng)]

    def _means(self, value: Callable[[Probe], float]) -> list[float]:
        """For each part, a mean over its probes, in which wider ones count for more."""
        return [
            sum((p.work + 1) * value(p) for p in some) / sum(p.work + 1 for p in some)
            for some in self._probes
        ]

    def expected_tilings(self) -> float:
        return sum(
            n * len(part.images) for n, part in zip(self._means(lambda probe: probe.tilings), self.parts)
        )

    def units(self) -> list[Unit]:
        visits = self._means(lambda probe: probe.visits)
        return [Unit(part, START, END, n * self._node_seconds[part]) for part, n in enumerate(visits)]

    def shares(self) -> np.ndarray:
        """Each tree's fraction of the predicted work. No fraction is zero."""
        sizes = np.array([unit.size + 1e-9 for unit in self.units()], np.float64)
        return sizes / sizes.sum()

    def seconds(self) -> float:
        return max(self._least_seconds, sum(unit.size for unit in self.units()))

    def samples(self, width: int, rng: np.random.Generator) -> Iterator[Sample]:
        """An endless series of samples.

        Each tree's probe gets a share of the width in proportion to its size.
        """
        widths = np.maximum(_NARROWEST_SAMPLE, width * self.shares()).astype(np.int64).tolist()
        while True:
            logs, seconds, exact = [-math.inf], 0.0, True
            for n, (part, own_width) in enumerate(zip(self.parts, widths)):
                clock.check_deadline()
                probe = (tree := self.tree(n)).probe(START, END, own_width, rng)
                logs.append(probe.log_nodes[-1] + math.log(len(part.images)))
                seconds += costs.SECONDS["probe"] + costs.PROBE_NODES * probe.work * tree.node_seconds
                exact &= probe.exact
            yield Sample(float(np.logaddexp.reduce(logs)), seconds, exact)
