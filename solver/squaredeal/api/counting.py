"""`count` and `count_report`"""

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Unpack

from squaredeal import options
from squaredeal.api.reading import load
from squaredeal.errors import TimeLimitReached
from squaredeal.formats import files
from squaredeal.formats.loading import RuleOptions, Source
from squaredeal.model.group import group_of
from squaredeal.options import Method
from squaredeal.run.control import Control, Progress
from squaredeal.tasks.count import Counting
from squaredeal.tasks.report import CountReport, FixedBy, move_in_words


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
    scheduler: str | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> int:
    """The exact number of tilings, or of their classes. Raises TimeLimitReached; never a partial count."""
    loaded = load(puzzle, time_limit=None if checkpoint else time_limit, cancel=cancel, **rules)
    method = Method.of(engine, strategy, without, memory)
    level = options.level(up_to)
    with Control(jobs, time_limit, progress, cancel, scheduler).whole_run() as control:
        return Counting(loaded, method, control).run(level, checkpoint)


def _report(counting: Counting, up_to: str, answer: int | None) -> CountReport:
    puzzle, recipe, earlier = counting.puzzle, counting.recipe, counting.checkpoint.earlier
    seconds = earlier.seconds + counting.control.elapsed()
    report = CountReport(
        puzzle, up_to, answer, counting.total, recipe.get("engine"), recipe.get("strategy"), seconds, earlier
    )
    if up_to == "none" or answer is None:
        return report
    fixed = counting.fixed and tuple(
        FixedBy(move_in_words(s, puzzle), size, n) for s, size, n in counting.fixed
    )
    symmetries = sum(each.size for each in fixed) if fixed else group_of(puzzle, up_to).size()
    return replace(report, symmetries=symmetries, fixed=fixed or None)


def _quick_classes(counting: Counting, seconds: float) -> dict[str, int | None]:
    """Nobody asked for these, so they must not keep anyone waiting."""
    classes: dict[str, int | None] = {"rotation": None, "colours": None}
    if counting.total in (0, 1):
        return dict.fromkeys(classes, counting.total)
    with suppress(TimeLimitReached), counting.control.within(max(3, seconds / 4)) as side:
        extra = Counting(counting.puzzle, counting.method, side, quiet=True)
        extra.total = counting.total
        for level in classes:
            classes[level] = extra.run(level)
    return classes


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
    control = Control(jobs, time_limit, progress, cancel, scheduler)
    counting = Counting(loaded, method, control.portion(0, 0.3) if check else control)
    try:
        with control.whole_run():
            report = _report(counting, level, counting.run(level, checkpoint))
            if overview and level == "none":
                report = replace(report, classes=_quick_classes(counting, control.elapsed()))
            if check:
                from squaredeal.tasks.check import recount

                report = replace(report, check=recount(report, method.memory, control.portion(0.3, 1)))
            return report
    except TimeLimitReached as stop:
        stop.partial = replace(_report(counting, level, None), done=stop.done)
        raise
