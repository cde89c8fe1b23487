"""Chooses how to list tilings: by which method, and from which place in its tree.

Times to a first tiling have heavy tails: a search can lose itself for ever in a subtree that has none (Gomes,
Selman and Kautz, 1998). So random dives look for a fruitful place to start, in turns that grow, and planning
grows with them. Turns are measured in work and not by the clock, so a seed always gives the same list.
"""

import math
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from squaredeal.control import Control
from squaredeal.engines.choosing import budgets, requests
from squaredeal.engines.choosing.beam_turns import BeamTurns
from squaredeal.engines.choosing.chooser import choose_for_count
from squaredeal.engines.choosing.contest import Contest, price_of_a_search
from squaredeal.engines.driving.driver import finish
from squaredeal.engines.protocol import Lister, Plan, Request, Unit
from squaredeal.engines.search.engine import Portfolio, SearchPlan, Start, dive
from squaredeal.errors import TimeLimitReached
from squaredeal.options import Method
from squaredeal.puzzle import odds
from squaredeal.puzzle.problem import Problem, cases
from squaredeal.puzzle.puzzle import Puzzle


def random_source(seed: int | None) -> np.random.Generator:
    """Any integer is a seed. None draws a fresh one."""
    return np.random.default_rng(None if seed is None else list(sha256(hex(seed).encode()).digest()))


class Wanted(NamedTuple):
    """Which tilings to list."""

    limit: int | None = None
    up_to: str = "none"
    seed: int = 0
    symmetric: bool = False  # only those that some symmetry at the level `up_to` leaves as they are
    every: bool = False  # with no limit: the caller means to take them all, rather than stop when it likes

    @property
    def is_few(self) -> bool:
        return self.limit is not None and self.limit <= budgets.FEW

    @property
    def takes_any(self) -> bool:
        """Whether the first few tilings from any place will do, however they are related."""
        is_open_ended = self.is_few or not (self.limit or self.every)
        return self.limit == 1 or (self.up_to == "none" and is_open_ended)


def searches(request: Request) -> Portfolio:
    """The search's strategies for a request, for what only they can do: sampling, and long listings."""
    return Portfolio(request, budgets.effort())


def plan_listing(
    puzzle: Puzzle, method: Method, control: Control, wanted: Wanted
) -> tuple[Lister, list[Unit]]:
    """A job that lists the tilings, and its units in the order to run them."""
    is_auto = method.strategy == "auto"

    # 1. Just backtrack, for about as long as any plan would cost. That always starts in one place, so with a
    # seed it serves only if it lists every tiling.
    if is_auto:
        hasty = requests.in_haste(puzzle, method, listing=True, up_to=wanted.up_to)
        enough = math.inf if wanted.seed else wanted.limit or math.inf
        price = price_of_a_search(min(puzzle.board.size, budgets.BEAM_CELLS))  # the beam starts cheaply
        if plain := Contest().try_plain(hasty, price, enough):
            if wanted.seed:
                plain.start_at_random(random_source(wanted.seed))
            return plain, plain.units()

    # 2. Look for a fruitful start, until a complete search is the better buy.
    return _Hunt(puzzle, method, control, wanted).run()


class _Hunt:
    """The search for a place to start listing."""

    def __init__(self, puzzle: Puzzle, method: Method, control: Control, wanted: Wanted) -> None:
        self.puzzle, self.method, self.control, self.wanted = puzzle, method, control, wanted
        self.rng = random_source(wanted.seed)
        self.spent = 0.0  # on dives
        self.may_count = method.strategy == "auto"

    @cached_property
    def portfolio(self) -> Portfolio:
        """The portfolio of search strategies for this listing.

        Where tilings abound, symmetry saves nothing, and would make the first few copies of each other.
        """
        method, wanted = self.method, self.wanted
        problems = (problem for problem in cases(self.puzzle) if all(problem.domains))
        if wanted.takes_any and wanted.up_to == "none" and any(map(_has_plenty, problems)):
            method = replace(method, without=method.without | {"symmetry"})
        return searches(requests.for_classes(self.puzzle, method, wanted.up_to, listing=True))

    def _best(self, planning: float) -> SearchPlan:
        """The best plan that so many seconds of planning can find."""
        return self.portfolio.best(budgets.effort(planning / budgets.POLICY.planning_share, self.control))

    def _beam(self) -> BeamTurns | None:
        """The beam's share of the hunt, if it is to have one.

        With more than one tiling wanted, the beam's order could make the rest slow to list.
        """
        if self.method.strategy != "auto" or not self.wanted.takes_any or not BeamTurns.suit(self.puzzle):
            return None
        is_one = self.wanted.limit == 1
        if not is_one and self._best(budgets.LONGEST_DIVE).seconds() < budgets.LONGEST_DIVING**2:
            return None
        return BeamTurns(self.puzzle, self.method, self.rng, is_one)

    def _dives(self, plans: list[SearchPlan], seconds: float) -> Start:
        """Dive into each plan, and start where a dive finds a tiling.

        If none does, start where the first ended.
        """
        starts = []
        for plan in plans:
            starts.append(dive(plan, seconds, self.rng))
            self.spent += 2 * seconds  # its probe costs as much as its walk
            if starts[-1].fruitful:
                return starts[-1]
        return starts[0]

    @cached_property
    def _counting(self) -> Plan:
        return choose_for_count(self.puzzle, Method(), self.control, budgets.COMPARED_AS_IF).plan

    def _is_counted_empty(self, affordable: float) -> bool:
        """Whether a count, if it is affordable, shows that there is nothing to find.

        Its price varies with the processor. But it changes no dive, so a list is the same on every machine.
        """
        if not self.may_count or self.spent < budgets.QUICK_LISTING or self._counting.seconds() > affordable:
            return False
        self.may_count = False
        # At a time limit the search takes over, since its work, unlike this, is kept by a checkpoint.
        with suppress(TimeLimitReached), self.control.within(math.inf) as side:
            return not finish(self._counting, side, "Checking that there is a tiling").total()
        return False

    def run(self) -> tuple[Lister, list[Unit]]:
        beam, length, planned_at = self._beam(), budgets.SHORTEST_DIVE, 0.0
        while True:
            if beam and (hit := beam.go_on(budgets.BEAM_LEAD + 2 * self.spent, self.control)):
                return hit
            plan = self.portfolio.ranked()[0]
            takes_any = (
                self.wanted.takes_any or self.wanted.is_few or plan.expected_tilings() > budgets.PLENTY
            )
            if takes_any and self.spent >= 2 * planned_at:
                # A long listing of endless tilings needs a good rate, and so some planning from the start.
                planned_at = self.spent + (0 if self.wanted.takes_any else budgets.QUICK_LISTING / 2)
                plan = self._best(planned_at)
            elif not takes_any and not self.spent:
                plan = self._best(math.inf)
            start = self._dives(self.portfolio.ranked()[: budgets.DIVERS] if takes_any else [plan], length)
            if start.fruitful:
                return start.job, start.units()
            # Dives are worth a share of the complete search, and far less if it must be made in any case.
            worth = plan.seconds() * budgets.POLICY.planning_share ** (1 if takes_any else 2)
            is_over = self.spent > min(worth, math.inf if beam else budgets.LONGEST_DIVING)
            if self._is_counted_empty(plan.seconds() / budgets.FORECAST_DOUBT if is_over else self.spent):
                return plan, []
            if is_over or self.control.must_hurry():
                start = self._dives([self._best(math.inf)], budgets.SHORTEST_DIVE)
                return start.job, start.units()
            length = min(budgets.DIVE_GROWTH * length, budgets.LONGEST_DIVE)


def _has_plenty(problem: Problem) -> bool:
    return odds.log_nodes(problem, problem.board.cells)[-1] > math.log(budgets.FEW**2)
