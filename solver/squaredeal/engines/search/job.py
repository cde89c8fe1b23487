"""A search as work units."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.engines.protocol import Outcome, Path, Unit, never
from squaredeal.engines.search.breaking import broken
from squaredeal.engines.search.memo import Memo
from squaredeal.engines.search.strategies import STRATEGIES, Brief
from squaredeal.engines.search.tree import END, START, Survey, Tree
from squaredeal.errors import OutOfReach
from squaredeal.model.narrowing import narrowed
from squaredeal.model.parts import Part, cases_follow_symmetry, fixed_problem, parts_of
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.symmetry import IDENTITY, Symmetry, conjugates, group_of

_MOST_RIVALS = 3000
_FILTER_CELLS = 5000  # at a time, since the filter is slow


class Question(NamedTuple):
    """What to search for, whichever the strategy."""

    puzzle: Puzzle
    listing: bool = False
    up_to: str = "none"  # anything else finds one tiling per class
    fixed_by: Symmetry = IDENTITY
    without: frozenset[str] = frozenset()
    memory: int = 256_000_000


class Groundwork:
    """The narrowed parts of a question, which all strategies start from."""

    def __init__(self, question: Question) -> None:
        self.question = question
        puzzle, self.by_class = question.puzzle, question.up_to != "none"
        self.group = group_of(puzzle, question.up_to if self.by_class else "colours")
        self.rivals: Sequence[Symmetry] = ()
        self.needs_filter = False
        elements, whole = [IDENTITY], True
        if self.by_class or ("symmetry" not in question.without and question.fixed_by == IDENTITY):
            elements, whole = self.group.subgroup()
        if self.by_class and not (
            whole and cases_follow_symmetry(puzzle) and "symmetry" not in question.without
        ):
            self._leave_symmetry_to_the_kernel()
            elements = [IDENTITY]
        parts = parts_of(puzzle, elements)
        if question.fixed_by != IDENTITY:
            parts = (Part(fixed_problem(part.problem, question.fixed_by)) for part in parts)
        self.parts = [kept for part in parts if (kept := self.narrowed(part))]

    def __reduce__(self) -> tuple[Any, ...]:
        return Groundwork, (self.question,)

    def _leave_symmetry_to_the_kernel(self) -> None:
        self.rivals, whole = self.group.subgroup(_MOST_RIVALS)
        if not whole:
            # Too many to try them all. These prune nearly as well, and the rest is filtered afterwards.
            generators = list(self.group.generators())
            self.rivals = list(islice(conjugates(generators, generators), _MOST_RIVALS))
            self.needs_filter = True

    def narrowed(self, part: Part) -> Part | None:
        if "narrowing" in self.question.without:
            return part if all(part.problem.domains) else None
        problem = narrowed(part.problem)
        return replace(part, problem=problem) if problem else None


class SearchJob:
    """Its one sum, under the key 0, is the number of tilings."""

    batch_cells = 2_000_000  # about how much a slice of a listing may return

    def __init__(
        self,
        groundwork: Groundwork,
        strategy: str,
        orders: list[list[int]] | None = None,
        variant: int = 0,
        strips: bool = False,
    ) -> None:
        self.groundwork, self.strategy, self.variant, self.strips = groundwork, strategy, variant, strips
        question, method = groundwork.question, STRATEGIES[strategy]
        self.listing = question.listing or groundwork.needs_filter
        if not method.lists and (self.listing or groundwork.by_class):
            raise OutOfReach(f"the strategy {strategy} can only count; it cannot list tilings")
        ordered = []
        self.orders = orders or [method.order(part.problem) for part in groundwork.parts]
        for whole, order in zip(groundwork.parts, self.orders):
            for part in broken(whole, order, groundwork.by_class, variant):
                if kept := part if part.problem is whole.problem else groundwork.narrowed(part):
                    ordered.append(
                        (replace(kept, images=(IDENTITY,)) if groundwork.by_class else kept, order)
                    )
        self.parts = [part for part, _ in ordered]
        memory = question.memory // max(1, len(ordered))
        try:
            self.trees: list[Tree] = [
                method.build(
                    Brief(
                        part.problem, order, groundwork.rivals or part.group, question.without, memory, strips
                    )
                )
                for part, order in ordered
            ]
        except OutOfReach as reason:
            raise OutOfReach(f"the strategy {strategy} cannot take this puzzle: {reason}") from None
        self.surveys: list[list[Survey]] = [[] for _ in self.trees]
        self.widest = 0
        self.least_seconds = 0.0  # a floor, known otherwise, under what the surveys predict
        self._rng = np.random.default_rng(0)

    def recipe(self) -> dict[str, Any]:
        without = sorted(self.groundwork.question.without)
        return {
            "engine": "search",
            "strategy": self.strategy,
            "orders": self.orders,
            "variant": self.variant,
            "strips": self.strips,
            "without": without,
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return SearchJob, (self.groundwork, self.strategy, self.orders, self.variant, self.strips)

    def fingerprint(self) -> str:
        shape = [(tree.digest(), len(part.images)) for tree, part in zip(self.trees, self.parts)]
        return hashlib.sha256(repr(shape).encode()).hexdigest()

    def probe(self, width: int) -> None:
        """Survey every tree once more."""
        self.widest = max(self.widest, width)
        for tree, surveys in zip(self.trees, self.surveys):
            surveys.append(tree.survey(START, END, width, self._rng))

    def rehearse(self, seconds: float) -> None:
        """Let trees whose speed surveys cannot foresee run for a while, and then survey them afresh."""
        for tree, surveys in zip(self.trees, self.surveys):
            if isinstance(tree, Memo) and tree.rehearse(int(seconds / len(self.trees) / tree.node_seconds)):
                surveys[:] = [tree.survey(START, END, 2048, self._rng)]

    def _mean(self, part: int, name: str) -> float:
        if not self.surveys[part]:
            self.probe(1024)
        surveys = self.surveys[part]
        weights = [survey.work + 1 for survey in surveys]
        return float(np.average([getattr(survey, name) for survey in surveys], weights=weights))

    def expected_tilings(self) -> float:
        return sum(self._mean(n, "tilings") * len(part.images) for n, part in enumerate(self.parts))

    def units(self) -> list[Unit]:
        return [
            Unit(n, START, END, self._mean(n, "visits") * tree.node_seconds)
            for n, tree in enumerate(self.trees)
        ]

    def shares(self) -> np.ndarray:
        """Each tree's fraction of the predicted work. None is zero."""
        sizes = np.array([unit.size + 1e-9 for unit in self.units()])
        return sizes / sizes.sum()

    def seconds(self) -> float:
        """The predicted time on one reference core."""
        return max(self.least_seconds, sum(unit.size for unit in self.units()))

    def measured(self, part: int, start: Path, stop: Path) -> tuple[Unit, Path]:
        """A unit with its size estimated, and the path that halves it."""
        tree = self.trees[part]
        survey = tree.survey(start, stop, 512, np.random.default_rng([len(start), sum(start)]))
        return Unit(part, start, stop, (survey.visits + 1) * tree.node_seconds), survey.middle

    def run(self, unit: Unit, seconds: float, recalled: Callable[[], bool] = never) -> Outcome:
        tree, part, deadline = self.trees[unit.part], self.parts[unit.part], clock.now() + seconds
        filtering = self.groundwork.needs_filter
        wanted = 1 + (_FILTER_CELLS if filtering else self.batch_cells) // (
            part.problem.board.size * len(part.images)
        )

        def go_on(_: int) -> bool:
            return clock.now() < deadline and not recalled()

        walk = tree.walk(unit.start, unit.stop, go_on, wanted * self.listing)
        total, found = walk.tilings * len(part.images), walk.found
        if filtering and found is not None:
            faces = np.array(part.problem.catalogue.faces)
            found = found[[self.groundwork.group.leads_its_class(row) for row in faces[found].tolist()]]
            total = len(found)
        rest = []
        if walk.resume and walk.resume < unit.stop:
            left, middle = self.measured(unit.part, walk.resume, unit.stop)
            rest = [left]
            if left.start < middle < left.stop and (left.size > seconds or recalled()):
                rest = [
                    self.measured(unit.part, *ends)[0] for ends in ((left.start, middle), (middle, left.stop))
                ]
        size = walk.work * tree.node_seconds
        return Outcome(
            {0: total}, size, rest, walk.nodes.tolist(), found if self.groundwork.question.listing else None
        )
