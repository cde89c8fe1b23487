"""Checks a count's total by counting again.

Its classes follow from the total by Burnside's lemma, whose division is a check of its own.
"""

from decimal import Decimal

from squaredeal.model.puzzle import Puzzle
from squaredeal.planning.budgets import CHECK_ESTIMATE, GROSS_MISS
from squaredeal.planning.recount import plan_recount
from squaredeal.run.control import Control
from squaredeal.run.driver import finish
from squaredeal.tasks.estimate import estimate
from squaredeal.tasks.report import Check, CountReport


def _estimate_agrees(puzzle: Puzzle, total: int, control: Control) -> bool | None:
    """None if the probes say too little. One interval in twenty misses, so only a gross miss counts."""
    with control.within(CHECK_ESTIMATE, jobs=1) as side:
        found = estimate(puzzle, 0, side, with_forecasts=False)
    if not found.low or not found.high or found.high > GROSS_MISS * found.low:
        return None
    return found.low / GROSS_MISS <= Decimal(total) <= found.high * GROSS_MISS


def recount(report: CountReport, memory: int | None, control: Control) -> Check:
    puzzle, total = report.puzzle, report.total or 0
    try:
        plan, method, modulus, is_alike = plan_recount(
            puzzle, report.engine, report.strategy, report.seconds, memory, control
        )
        difference = finish(plan, control, "Checking").total() - total
    except ArithmeticError as error:
        return Check(f"a recount that failed: {error}", True, False)
    agrees = not (difference % modulus if modulus else difference)
    if is_alike and (is_near := _estimate_agrees(puzzle, total, control)) is not None:
        method, agrees = f"{method}, and the random estimate", agrees and is_near
    return Check(method if report.up_to == "none" else f"{method} (of the total)", not modulus, agrees)
