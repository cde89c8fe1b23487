"""Chooses the engine for a count. Only this package names an engine or starts a plan."""

import math
from collections.abc import Callable
from typing import NamedTuple

from squaredeal.control import Control
from squaredeal.engines.choosing import budgets, requests
from squaredeal.engines.choosing.contest import Contest, price_of_a_search
from squaredeal.engines.protocol import Attempt, Plan, Request
from squaredeal.engines.registry import ENGINES
from squaredeal.options import Method
from squaredeal.puzzle.puzzle import Puzzle


class Choice(NamedTuple):
    plan: Plan
    attempts: list[Attempt]


def _quickest(contest: Contest, hasty: Request, thorough: Callable[[], Request], control: Control) -> Plan:
    """Choose the quickest plan. Each step is taken only if the ones before have left room for it to pay."""
    price = price_of_a_search(hasty.parts[0].problem.board.size if hasty.parts else 0)

    # 1. Just backtrack, for about as long as any plan would cost.
    if plain := contest.try_plain(hasty, price):
        return plain

    # 2. If a transfer matrix or a search looks short, plan it, and load no other engine.
    request = thorough()
    for name in ("transfer", "search"):
        if (guess := contest.guess(name, request)) and sum(guess) < price:
            contest.plan_if_it_may_win(name, request, budgets.POLICY.rough_doubt * price)
            if contest.best_seconds < price:
                return contest.winner()

    # 3. Plan the engines, the likeliest first. Each plans only briefly while a close rival is still waiting.
    guesses = {name: contest.guess(name, request) for name in ENGINES if name != "plain"}
    expected = sorted((each.planning + each.running, name) for name, each in guesses.items() if each)
    for (_, name), (rival, _) in zip(expected, [*expected[1:], (math.inf, "")]):
        contest.plan_if_it_may_win(name, request, budgets.POLICY.rough_doubt * rival)

    # 4. If the rivals have disappointed, those that planned briefly get their full turn.
    for _, name in expected:
        contest.plan_if_it_may_win(name, request)

    # 5. A long job repays still more planning, by the engine that has won.
    winner = contest.winner()
    effort = budgets.effort_within(control, min(contest.time_to_beat, winner.seconds()))
    if contest.plans and not effort.hurry():
        contest.plan(winner.recipe()["engine"], request, effort)
    return contest.winner()


def _chosen(hasty: Request, thorough: Callable[[], Request], control: Control, time_to_beat: float) -> Choice:
    contest = Contest(time_to_beat)
    if (engine := hasty.method.engine) == "auto":
        plan = _quickest(contest, hasty, thorough, control)
    else:
        contest.plan(engine, thorough(), budgets.effort_within(control, time_to_beat))
        plan = contest.winner()
    return Choice(plan, contest.attempts(plan))


def choose(request: Request, control: Control, time_to_beat: float = math.inf) -> Plan:
    """The plan that should finish first, among the engines that the request's method allows."""
    return _chosen(request, lambda: request, control, time_to_beat).plan


def choose_for_count(
    puzzle: Puzzle, method: Method, control: Control, time_to_beat: float = math.inf
) -> Choice:
    """The plan for a puzzle's total. Propagation and symmetry wait until plain backtracking has failed."""
    hasty = requests.in_haste(puzzle, method) if method.engine == "auto" else Request([], method)
    return _chosen(hasty, lambda: requests.for_tilings(puzzle, method), control, time_to_beat)
