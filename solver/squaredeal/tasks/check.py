"""Counts again, by the most unlike method that is affordable."""

import math
from contextlib import suppress
from decimal import Decimal

from squaredeal.engines.sieve.engine import SieveEngine
from squaredeal.errors import OutOfReach
from squaredeal.model.puzzle import Puzzle
from squaredeal.options import Method
from squaredeal.planning import requests
from squaredeal.planning.chooser import choose, effort_for
from squaredeal.run.control import Control
from squaredeal.run.driver import finish
from squaredeal.tasks.estimate import estimate
from squaredeal.tasks.report import Check, CountReport

_LEAST_SECONDS = 40  # on one reference core, that a check may always take
_TIMES_THE_COUNT = 10
_NO_SYMMETRY = frozenset({"symmetry"})
_ESTIMATE_SECONDS = 2


def _by_other_engine(report: CountReport, control: Control, affordable: float) -> Check | None:
    engine = "search" if report.engine == "sieve" else "sieve"
    with suppress(OutOfReach):
        job = choose(requests.for_tilings(report.puzzle, Method(engine)), control, affordable / 4)
        if job.seconds() < affordable:
            return Check(f"the {engine}", True, finish(job, control, "Checking").total() == report.total)
    return None


def _estimate_agrees(puzzle: Puzzle, total: int, control: Control) -> bool | None:
    """None if the probes say too little. One interval in twenty misses, so only a gross miss counts."""
    with control.within(_ESTIMATE_SECONDS, jobs=1) as side:
        found = estimate(puzzle, 0, side, with_forecasts=False)
    if not found.low or not found.high or found.high > 4 * found.low:
        return None
    return found.low / 4 <= Decimal(total) <= found.high * 4


def _by_other_weights(report: CountReport, control: Control, affordable: float) -> Check:
    request = requests.for_tilings(report.puzzle, Method(without=_NO_SYMMETRY))
    job, moduli = SieveEngine().plan_recount(request, effort_for(control), 3 * affordable)
    if len(set(moduli)) > 1:  # remainders by different moduli cannot be added up
        job, moduli = SieveEngine().plan_recount(request, effort_for(control), math.inf)
    total = report.total or 0
    difference = finish(job, control, "Checking").total() - total
    agrees = not (difference % moduli[0] if moduli else difference)
    method = "the sieve with Ryser's weights, modular arithmetic and no symmetry"
    if moduli:
        method += f", modulo {moduli[0]} only"
    if (is_near := _estimate_agrees(report.puzzle, total, control)) is not None:
        method, agrees = f"{method}, and the random estimate", agrees and is_near
    return Check(method, not moduli, agrees)


def _by_other_strategy(report: CountReport, control: Control, affordable: float) -> Check:
    """The search again, in the quickest other way that is affordable without symmetry, or else with it."""
    for without in (_NO_SYMMETRY | {"strips"}, frozenset[str]()):
        jobs = []
        for strategy in {"rows", "corner", "planned", "constrained", "memo"} - {report.strategy}:
            with suppress(OutOfReach):
                jobs.append(
                    choose(
                        requests.for_tilings(report.puzzle, Method("search", strategy, without)),
                        control,
                        affordable / 20,
                    )
                )
        job = min(jobs, key=lambda job: (job.seconds(), job.recipe()["strategy"]), default=None)
        if job and (job.seconds() < affordable or not without):
            method = f"the search with the strategy {job.recipe()['strategy']}" + (
                " and no symmetry" if without else ""
            )
            return Check(method, True, finish(job, control, "Checking").total() == report.total)
    job = choose(requests.for_tilings(report.puzzle, Method("search", without=_NO_SYMMETRY)), control)
    return Check(
        "the search with no symmetry", True, finish(job, control, "Checking").total() == report.total
    )


def recount(report: CountReport, control: Control) -> Check:
    """It checks the total.

    Classes follow from that by Burnside's lemma, whose division is a check of its own.
    """
    affordable = max(_LEAST_SECONDS, _TIMES_THE_COUNT * report.seconds * control.jobs)
    again = _by_other_weights if report.engine == "sieve" else _by_other_strategy
    try:
        check = _by_other_engine(report, control, affordable) or again(report, control, affordable)
    except ArithmeticError as error:
        return Check(f"a recount that failed: {error}", True, False)
    return check if report.up_to == "none" else check._replace(method=f"{check.method} (of the total)")
