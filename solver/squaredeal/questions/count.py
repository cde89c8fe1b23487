"""`count` and `count_report`: exact counts, in all and up to symmetry."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import replace
from decimal import Decimal
from typing import Unpack

from squaredeal import options
from squaredeal.control import Control
from squaredeal.engines.choosing.budgets import CHECK_ESTIMATE, GROSS_MISS
from squaredeal.engines.driving.driver import finish
from squaredeal.engines.plain.many import LEFT_OUT, count_at_once
from squaredeal.errors import TimeLimitReached
from squaredeal.options import Method
from squaredeal.progress import Progress
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.questions.count_reports import Check, CountReport, report_of
from squaredeal.questions.counting import Counting, quick_classes
from squaredeal.questions.load import load
from squaredeal.read.sources import RuleOptions, Source, takes_rules
from squaredeal.write import files


@takes_rules
def count(
    puzzle: Source,
    *,
    up_to: str = "none",
    engine: str = "auto",
    strategy: str = "auto",
    without: Iterable[str] = (),
    memory: int | None = None,
    jobs: int | None = None,
    time_limit: float | None = None,
    checkpoint: files.FilePath | None = None,
    certificate: files.FilePath | None = None,
    force: bool = False,
    scheduler: str | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> int:
    """The exact number of tilings, or of their classes. Raises TimeLimitReached; never a partial count.

    A proof of the total is written to the file `certificate`, if any. `force` lets that replace a puzzle.
    """
    loaded = load(puzzle, time_limit=None if checkpoint else time_limit, cancel=cancel, **rules)
    method = Method.of(engine, strategy, without, memory)
    level = options.level(up_to)
    with Control(jobs, time_limit, progress, cancel).whole_run() as control:
        is_plain = method == Method() and level == "none" and checkpoint is scheduler is certificate is None
        if is_plain and (total := count_at_once(loaded)) != LEFT_OUT:
            return total
        return Counting(loaded, method, control, scheduler=scheduler).run(
            level, checkpoint, certificate, force
        )


@takes_rules
def count_report(
    puzzle: Source,
    *,
    up_to: str = "none",
    check: bool = False,
    overview: bool = False,
    engine: str = "auto",
    strategy: str = "auto",
    without: Iterable[str] = (),
    memory: int | None = None,
    jobs: int | None = None,
    time_limit: float | None = None,
    checkpoint: files.FilePath | None = None,
    certificate: files.FilePath | None = None,
    force: bool = False,
    scheduler: str | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> CountReport:
    """As `count`, but with how it was counted. At a time limit, the report so far is the error's `partial`.

    `check` counts again by another method. `overview` adds figures up to symmetry to the report's text, if
    they are quick to find.
    """
    loaded = load(puzzle, time_limit=None if checkpoint else time_limit, cancel=cancel, **rules)
    method = Method.of(engine, strategy, without, memory)
    level = options.level(up_to)
    control = Control(jobs, time_limit, progress, cancel)
    counting = Counting(loaded, method, control.portion(0, 0.3) if check else control, scheduler=scheduler)
    try:
        with control.whole_run():
            report = report_of(counting, level, answer := counting.run(level, checkpoint, certificate, force))
            if overview and level == "none":
                report = replace(
                    report, classes=quick_classes(loaded, answer, counting.method, counting.control)
                )
            if check:
                report = replace(report, check=recount(report, method.memory, control.portion(0.3, 1)))
            return report
    except TimeLimitReached as stop:
        stop.partial = replace(report_of(counting, level, None), done=stop.done)
        raise


def _estimate_agrees(puzzle: Puzzle, total: int, control: Control) -> bool | None:
    """Whether an estimate agrees with the total.

    None if the probes say too little. One interval in twenty misses, so only a gross miss counts.
    """
    from squaredeal.questions.estimate import estimate_within

    with control.within(CHECK_ESTIMATE, jobs=1) as side:
        found = estimate_within(puzzle, 0, side, with_forecasts=False)
    if not found.low or not found.high or found.high > GROSS_MISS * found.low:
        return None
    return found.low / GROSS_MISS <= Decimal(total) <= found.high * GROSS_MISS


def recount(report: CountReport, memory: int | None, control: Control) -> Check:
    """Count the total again. The classes follow from it by a division, which is a check of its own."""
    from squaredeal.engines.choosing.recount import plan_recount  # it loads the sieve, which is slow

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
