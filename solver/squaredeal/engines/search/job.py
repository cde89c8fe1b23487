"""A search as work units."""

import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from squaredeal import clock
from squaredeal.clock import never
from squaredeal.engines.leaders import leaders_among
from squaredeal.engines.protocol import BATCH_CELLS, Outcome, Path, Request, Stored, Unit
from squaredeal.engines.search import cuts
from squaredeal.engines.search.path_range import END, START
from squaredeal.engines.search.storing import OrderedPart, StoredUnit, stored_search
from squaredeal.engines.search.strategies import STRATEGIES, Strategy, chosen_by, fixed_order
from squaredeal.engines.search.tree import Probe, Tree, TreeSpec
from squaredeal.errors import OutOfReach
from squaredeal.options import MEMO_MB
from squaredeal.puzzle.parts import Part
from squaredeal.puzzle.symmetry import Symmetry

# A slice returns at most so many cells if each of its tilings must be tested against a whole group, which is
# slow.
_FILTER_CELLS = 5000
_TABLE_BYTES = 150_000_000  # that a job's trees may hold, besides the memory for remembering states
_MOST_SHARERS = 16  # the memory for remembering states is divided among at most so many parts


@dataclass(frozen=True)
class Tactics:
    """The choices that turn a request into trees."""

    strategy: str
    variant: int = 0  # which of equally good pivots breaks the symmetry
    strips: bool = False


def strategy_for(request: Request, name: str) -> Strategy:
    """The strategy of this name. One that is not built in is a user's, which the request supplies."""
    method = request.method
    strategy = STRATEGIES.get(name) or (
        chosen_by(method.hook) if method.hook else fixed_order(lambda _: list(method.order))
    )
    if not strategy.lists and (request.listing or request.classes is not None):
        raise OutOfReach(f"the strategy {name} can only count; it cannot list tilings")
    if not strategy.symmetric and any(part.problem.fixed_by for part in request.parts):
        raise OutOfReach(f"the strategy {name} cannot keep to symmetric tilings")
    return strategy


class SearchJob:
    """A job for the search. Its sums count tilings, by the asked cell's face or all under the key 0."""

    batch_cells = BATCH_CELLS

    def __init__(self, request: Request, tactics: Tactics, parts: Sequence[OrderedPart]) -> None:
        self.request, self.tactics = request, tactics
        self.strategy = strategy_for(request, tactics.strategy)
        self.ordered_parts, self.parts = parts, [each.part for each in parts]
        self._trees: dict[int, Tree] = {}
        self._building = threading.Lock()
        self._cuts: dict[tuple[int, Path], cuts.Cut | None] = {}

    def _symmetries(self, part: int) -> Sequence[Symmetry]:
        classes = self.request.classes
        return () if classes is None else classes.symmetries or self.parts[part].group

    def tree(self, part: int) -> Tree:
        """A part's tree, built when first wanted.

        If the trees grow too large, the oldest go, to be built again.
        """
        with self._building:
            if part not in self._trees:
                method, (each, order) = self.request.method, self.ordered_parts[part]
                memory = (method.memory or MEMO_MB) * 10**6
                room = min(_TABLE_BYTES, method.memory_bytes) + (0 if self.strategy.lists else memory)
                while sum(tree.nbytes for tree in self._trees.values()) > room:
                    del self._trees[next(iter(self._trees))]
                share = memory // min(len(self.parts), _MOST_SHARERS)
                spec = TreeSpec(
                    each.problem,
                    order,
                    self._symmetries(part),
                    method.without,
                    share,
                    method.memory_bytes,
                    self.tactics.strips,
                )
                try:
                    self._trees[part] = self.strategy.build(spec)
                except OutOfReach as reason:
                    raise OutOfReach(
                        f"the strategy {self.tactics.strategy} cannot take this puzzle: {reason}"
                    ) from None
            return self._trees[part]

    @property
    def nbytes(self) -> int:
        return sum(tree.nbytes for tree in self._trees.values())

    def release_trees(self) -> None:
        self._trees.clear()

    def recipe(self) -> Stored:
        tactics, without = self.tactics, sorted(self.request.method.without)
        return {
            "engine": "search",
            "strategy": tactics.strategy,
            "strips": tactics.strips,
            "without": without,
        }

    def measured(self, part: int, start: Path, stop: Path) -> tuple[Unit, Probe]:
        """A unit with its size estimated, and the probe that gave that size."""
        tree = self.tree(part)
        probe = tree.probe(start, stop, 512, np.random.default_rng([len(start), sum(start)]))
        return Unit(part, start, stop, (probe.visits + 1) * tree.node_seconds), probe

    def _sums(self, part: Part, tilings: int) -> dict[int, int]:
        if self.request.asked is None:
            return {0: tilings * len(part.images)}
        face = part.problem.domains[self.request.asked].bit_length() - 1
        shown = Counter(
            part.problem.catalogue.images(symmetry, self.request.asked)[face] for symmetry in part.images
        )
        return {image: tilings * times for image, times in shown.items()}

    def run(self, unit: Unit, seconds: float, is_preempted: Callable[[], bool] = never) -> Outcome:
        tree, part, classes = self.tree(unit.part), self.parts[unit.part], self.request.classes
        deadline, wanted = clock.now() + seconds, 0
        if self.request.listing or classes is not None:
            cells = _FILTER_CELLS if classes is not None and classes.whole_group else self.batch_cells
            wanted = 1 + cells // (part.problem.board.size * len(part.images))
        walk = tree.walk(
            unit.start, unit.stop, lambda _: clock.now() < deadline and not is_preempted(), wanted
        )
        tilings, found = walk.tilings, walk.found
        if classes is not None and found is not None:
            # The job checks every tiling itself, so the classes are right even if a tree ignores symmetry.
            tilings = len(found := leaders_among(found, part, classes))
        rest = []
        if walk.resume and walk.resume < unit.stop:
            left, probe = self.measured(unit.part, walk.resume, unit.stop)
            halves = (
                tree.halves(left.start, left.stop, probe) if left.size > seconds or is_preempted() else []
            )
            rest = [self.measured(unit.part, *half)[0] for half in halves] if len(halves) > 1 else [left]
        size = walk.work * tree.node_seconds
        listed = found if self.request.listing else None
        return Outcome(self._sums(part, tilings), size, rest, walk.nodes.tolist(), listed)

    def counts(self, sums: Mapping[int, int]) -> Counter[int]:
        return Counter(sums)

    def store(self, pending: Sequence[Unit] | None) -> Stored:
        if pending is None:
            return stored_search(self.request, self.recipe(), self.ordered_parts, ())
        # Most bounds are the same from one save to the next, so their cuts are kept.
        self._cuts = {
            (part, path): self._cut(part, path) for part, start, stop, *_ in pending for path in (start, stop)
        }
        numbers = {part: n for n, part in enumerate(dict.fromkeys(unit.part for unit in pending))}
        units = [
            StoredUnit(numbers[part], self._cuts[part, start] or [], self._cuts[part, stop], size)
            for part, start, stop, size, _ in pending
        ]
        return stored_search(
            self.request, self.recipe(), [self.ordered_parts[part] for part in numbers], units
        )

    def _cut(self, part: int, path: Path) -> cuts.Cut | None:
        if path in (START, END):
            return [] if path == START else None
        return self._cuts.get((part, path)) or self.tree(part).cut_at(path)
