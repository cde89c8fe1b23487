"""Chooses the engine for a request. Only this package names an engine or starts a plan."""

import math
from contextlib import suppress

from squaredeal.clock import Control
from squaredeal.engines.choosing import budgets, requests
from squaredeal.engines.choosing.budgets import effort_within
from squaredeal.engines.jit.kernels import SMALL_BOARD
from squaredeal.engines.plain.engine import TRIAL_NODES, PlainJob, turns_about_a_cell
from squaredeal.engines.protocol import Plan, Request
from squaredeal.engines.registry import ENGINES
from squaredeal.engines.search.engine import Shortlist
from squaredeal.errors import NeedsMemory, OutOfReach
from squaredeal.options import Method
from squaredeal.puzzle.parts import Part
from squaredeal.puzzle.problem import cases
from squaredeal.puzzle.puzzle import Puzzle

_MOST_FACES_AT_ONCE = 200


def searches(request: Request) -> Shortlist:
    """For what only the search can do: listing tilings, and sampling them."""
    return Shortlist(request, budgets.effort())


def _small_search(request: Request) -> Plan | None:
    """A search so short that no other engine is worth loading."""
    with suppress(OutOfReach):
        plan = ENGINES["search"].plan(request, budgets.effort(budgets.GOOD_ENOUGH))
        if plan.seconds() < budgets.GOOD_ENOUGH:
            return plan
    return None


def _judged(request: Request, time_to_beat: float) -> tuple[Plan, float]:
    """The quickest engine's plan, and the time that it was planned to beat.

    No clock is consulted, so a time limit or a busy machine cannot change which engine that is.
    """
    if all(part.problem.is_settled for part in request.parts):
        return searches(request).first, math.inf
    if all(part.problem.has_endless_stock for part in request.parts):
        with suppress(OutOfReach):
            if (sweep := ENGINES["transfer"].plan(request, budgets.effort())).seconds() < budgets.QUICK_SWEEP:
                return sweep, math.inf
    optimism = {"search": ENGINES["search"].optimistic_seconds(request)}
    if optimism["search"] < 2 * budgets.GOOD_ENOUGH and (plan := _small_search(request)):
        return plan, math.inf
    optimism |= {name: ENGINES[name].optimistic_seconds(request) for name in ENGINES if name not in optimism}
    first, *others = sorted(ENGINES, key=optimism.__getitem__)
    plans: dict[Plan, float] = {}
    refusals: list[OutOfReach] = []

    def best_seconds() -> float:
        return min((plan.seconds() for plan in plans), default=math.inf)

    def consider(name: str, rival: float) -> None:
        try:
            plans[ENGINES[name].plan(request, budgets.effort(min(rival, time_to_beat)))] = min(
                rival, time_to_beat
            )
        except OutOfReach as reason:
            refusals.append(reason)

    # The most promising engine goes first, but briefly, in case another beats it after all.
    guess = budgets.FORECAST_TO_OPTIMISM * optimism[others[0]]
    consider(first, guess)
    for name in others:
        if optimism[name] < best_seconds() and best_seconds() > budgets.GOOD_ENOUGH:
            consider(name, best_seconds())
    if plans and budgets.REPLAN_RATIO * guess < min(best_seconds(), time_to_beat):
        consider(first, best_seconds())
    # With more memory, the user could have in minutes a count that no other engine would finish.
    cramped = [each for each in refusals if isinstance(each, NeedsMemory) and each.seconds < best_seconds()]
    if cramped and best_seconds() > budgets.TOO_LONG_TO_SETTLE_FOR:
        raise min(cramped, key=lambda each: each.seconds)
    if not plans:
        raise refusals[0]
    return min(plans.items(), key=lambda item: budgets.to_compare(item[0]))


def choose(request: Request, control: Control, time_to_beat: float = math.inf) -> Plan:
    """The plan that should finish first, among the engines that the request's method allows."""
    effort = effort_within(control, time_to_beat)
    if request.method.engine != "auto":
        return ENGINES[request.method.engine].plan(request, effort)
    plan, planned_for = _judged(request, min(time_to_beat, budgets.JUDGED_TO_BEAT))
    if budgets.REPLAN_RATIO * planned_for < min(plan.seconds(), effort.time_to_beat) and not effort.hurry():
        with suppress(OutOfReach):  # a long job repays more planning, by the engine that has won
            return min(
                ENGINES[plan.recipe()["engine"]].plan(request, effort), plan, key=lambda each: each.seconds()
            )
    return plan


def finished_at_once(puzzle: Puzzle, nodes: int = TRIAL_NODES) -> PlainJob | None:
    """The plain backtracker's plan, if its trial finishes the count. That is quicker than any planning."""
    board = puzzle.board
    if board.size > SMALL_BOARD or len(puzzle.faces) > _MOST_FACES_AT_ONCE:
        return None
    first, turns = turns_about_a_cell(board)
    if not puzzle.rotate or puzzle.pins or puzzle.named_sides or puzzle.border == "any":
        turns = turns[:1]  # finding which turns keep such rules would cost more than it saves
    plan = PlainJob.tried([Part(problem, turns, turns[:1]) for problem in cases(puzzle)], first, None, nodes)
    return plan if plan.is_finished else None


def choose_for_count(puzzle: Puzzle, method: Method, control: Control) -> Plan:
    """The plan for a puzzle's total."""
    quick = finished_at_once(puzzle) if method.engine == "auto" and not method.without else None
    return quick or choose(requests.for_tilings(puzzle, method), control)
