"""Chooses how to count a second time: by the most unlike method that is affordable."""

import math
from contextlib import suppress
from typing import NamedTuple

from squaredeal.control import Control
from squaredeal.engines.choosing import budgets, requests
from squaredeal.engines.choosing.chooser import choose
from squaredeal.engines.protocol import Plan
from squaredeal.engines.registry import ENGINES
from squaredeal.engines.sieve.engine import SieveEngine
from squaredeal.errors import OutOfReach
from squaredeal.options import Method
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.text import engine_in_words

_NO_SYMMETRY = frozenset({"symmetry"})


class Recount(NamedTuple):
    plan: Plan
    method: str  # in words
    modulus: int = 0  # if it gives only the count's remainder by this
    is_alike: bool = False  # it shares so much with the first count that an estimate should back it up


def _by_other_engine(
    puzzle: Puzzle, engine: str | None, memory: int | None, control: Control, affordable: float
) -> Recount | None:
    """Plan a recount by another engine.

    The plain backtracker is left out, since its forecast is too rough to say what is affordable.
    """
    recounts = []
    for name in sorted(set(ENGINES) - {engine, "plain"}):
        with suppress(OutOfReach):
            request = requests.for_tilings(puzzle, Method(name, memory=memory))
            recounts.append(
                Recount(
                    choose(request, control, budgets.POLICY.long_shot_share * affordable),
                    engine_in_words(name),
                )
            )
    best = min(recounts, key=lambda recount: recount.plan.seconds(), default=None)
    return best if best and best.plan.seconds() < affordable else None


def _by_other_weights(puzzle: Puzzle, memory: int | None, control: Control, affordable: float) -> Recount:
    request = requests.for_tilings(puzzle, Method(without=_NO_SYMMETRY, memory=memory))
    effort = budgets.effort_within(control)
    plan, moduli = SieveEngine().plan_recount(request, effort, budgets.ONE_MODULUS_RATIO * affordable)
    if len(set(moduli)) > 1:  # remainders by different moduli cannot be added up
        plan, moduli = SieveEngine().plan_recount(request, effort, math.inf)
    method = "the sieve with Ryser's weights, modular arithmetic and no symmetry"
    return Recount(
        plan, method + (f", modulo {moduli[0]} only" if moduli else ""), moduli[0] if moduli else 0, True
    )


def _by_other_strategy(
    puzzle: Puzzle, used: str | None, memory: int | None, control: Control, affordable: float
) -> Recount:
    """Plan a recount by the quickest other strategy that is affordable without symmetry, or else with it."""
    for without in (_NO_SYMMETRY | {"strips"}, frozenset[str]()):
        plans = {}
        for strategy in sorted({"rows", "corner", "planned", "constrained", "memo"} - {used}):
            with suppress(OutOfReach):
                request = requests.for_tilings(puzzle, Method("search", strategy, without, memory))
                plans[strategy] = choose(request, control, budgets.COMPARED_AS_IF)
        best = min(plans, key=lambda strategy: plans[strategy].seconds(), default=None)
        if best and (plans[best].seconds() < affordable or not without):
            return Recount(
                plans[best], f"the search with the strategy {best}{' and no symmetry' if without else ''}"
            )
    request = requests.for_tilings(puzzle, Method("search", without=_NO_SYMMETRY, memory=memory))
    return Recount(choose(request, control), "the search with no symmetry")


def plan_recount(
    puzzle: Puzzle,
    engine: str | None,
    strategy: str | None,
    seconds: float,
    memory: int | None,
    control: Control,
) -> Recount:
    """Plan a second count by another method. `engine`, `strategy` and `seconds` describe the first count."""
    affordable = max(budgets.LEAST_CHECK, budgets.CHECK_TO_COUNT * seconds * control.jobs)
    if other := _by_other_engine(puzzle, engine, memory, control, affordable):
        return other
    if engine == "sieve":
        return _by_other_weights(puzzle, memory, control, affordable)
    return _by_other_strategy(puzzle, strategy, memory, control, affordable)
