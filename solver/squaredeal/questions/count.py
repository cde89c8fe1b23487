"""`count` and `count_report`: exact counts, in all and up to symmetry."""

import logging
import threading
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, NamedTuple, Unpack

from squaredeal import options
from squaredeal.clock import Control, Progress
from squaredeal.engines.choosing import budgets, requests
from squaredeal.engines.choosing.budgets import CHECK_ESTIMATE, GROSS_MISS
from squaredeal.engines.choosing.chooser import choose, choose_for_count
from squaredeal.engines.choosing.plugins import resolved
from squaredeal.engines.driving.checkpoint import NO_EARLIER_RUNS, Checkpoint, EarlierRuns
from squaredeal.engines.driving.driver import Ledger, Pool, drive, finish
from squaredeal.engines.protocol import Attempt, Job, Plan, Stored
from squaredeal.errors import InputError, OutOfReach, TimeLimitReached
from squaredeal.options import Method
from squaredeal.puzzle.group import LARGEST_LISTED_GROUP, group_of
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Symmetry
from squaredeal.questions.load import load
from squaredeal.read.sources import RuleOptions, Source, takes_rules
from squaredeal.text import (
    digits,
    duration,
    engine_in_words,
    labelled_rows,
    option,
    printable,
    roughly,
    time_range,
)
from squaredeal.version import __version__
from squaredeal.write import files
from squaredeal.write.files import FilePath

_LONG = 15  # seconds, from which a count is preceded by a rough answer
_VERY_LONG = 600  # seconds, from which a checkpoint is advised
_ENDLESS = 3e9  # seconds, from which the user is told that it will not finish
_CONVENTIONS = {
    "none": ("Tilings", "two differ if any cell shows other edges"),
    "rotation": ("Up to rotation", "turning the board makes no new tiling"),
    "reflection": ("Up to reflection", "turning or flipping the board makes no new tiling"),
    "colours": ("Up to symmetry", "turning, flipping or swapping colours makes no new tiling"),
    "labelled": ("Labelled", "identical tiles, and turns that look alike, told apart"),
}
_MOST_MOVES_SHOWN = 30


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
    scheduler: str | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> "CountReport":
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
            report = _report(counting, level, answer := counting.run(level, checkpoint))
            if overview and level == "none":
                report = replace(
                    report, classes=quick_classes(loaded, answer, counting.method, counting.control)
                )
            if check:
                report = replace(report, check=recount(report, method.memory, control.portion(0.3, 1)))
            return report
    except TimeLimitReached as stop:
        stop.partial = replace(_report(counting, level, None), done=stop.done)
        raise


class Fixed(NamedTuple):
    """A conjugacy class of symmetries. Each of them leaves the same number of tilings as they are."""

    symmetry: Symmetry
    size: int
    tilings: int


class Counting:
    """One count of one puzzle. Its attributes say how far it got and how, even if it was stopped."""

    def __init__(self, puzzle: Puzzle, method: Method, control: Control, quiet: bool = False) -> None:
        self.puzzle, self.control, self.quiet = puzzle, control, quiet
        self.method = method if method.strategy == "auto" else resolved(method, puzzle)
        self.checkpoint: Checkpoint | None = None
        self.total: int | None = None
        self.fixed: list[Fixed] | None = None
        self.recipe: Stored = {}
        self.attempts: list[Attempt] = []
        self.ledger = Ledger.fresh([])

    def run(self, up_to: str = "none", checkpoint: FilePath | None = None) -> int:
        """First the total and then, by Burnside's lemma, the classes."""
        self.control.shared.owes_a_unit = checkpoint is not None
        with ExitStack() as stack:
            if checkpoint is not None:
                self.checkpoint = stack.enter_context(
                    Checkpoint(checkpoint, self.puzzle, {"command": "count"}).opened()
                )
            if self.total is None:
                control = self.control.portion(0, 1 if up_to == "none" else 0.9)
                self.total = self._stage("total", lambda: self._plan_for_total(control), control)
            return self.total if up_to == "none" else self._classes(up_to, self.total)

    def _plan_for_total(self, control: Control) -> Plan:
        plan, self.attempts = choose_for_count(self.puzzle, self.method, control)
        return plan

    def _credit_winner(self, seconds: float) -> None:
        """The time spent on the method that won includes its run."""
        self.attempts = [
            each if each.reason else each._replace(seconds=each.seconds + seconds) for each in self.attempts
        ]

    def _stage(self, stage: str, choose_plan: Callable[[], Plan], control: Control) -> int:
        """Drive one job, which is newly chosen or else taken up from the checkpoint."""
        is_total, checkpoint = stage == "total", self.checkpoint
        if checkpoint and stage in checkpoint.stages:
            method = self.method if is_total else Method(memory=self.method.memory)
            job, ledger = checkpoint.resume(stage, method, budgets.effort())
        else:
            job = plan = choose_plan()
            if not (ledger := Ledger.fresh(plan.units())).pending and not is_total:
                return 0
        task = "Counting" if is_total else "Counting symmetric tilings"
        began = control.elapsed()
        try:
            if checkpoint:
                checkpoint.save(stage, job, ledger)
            if is_total:
                self.recipe = job.recipe()
                self._announce(ledger.left / control.jobs)
            for ledger, _ in drive(job, ledger, control, task, pool=self._cluster(job, ledger)):  # noqa: B020
                control.shared.owes_a_unit = False
                if checkpoint and checkpoint.is_due():
                    checkpoint.save(stage, job, ledger)
        finally:
            if is_total:
                self.ledger = ledger
                self._credit_winner(control.elapsed() - began)
            if checkpoint:
                checkpoint.save(stage, job, ledger)
        try:
            return job.counts(ledger.sums).total()
        except ArithmeticError as error:
            if checkpoint:
                raise checkpoint.refusal(f"this checkpoint cannot be trusted: {error}") from None
            raise

    def _cluster(self, job: Job, ledger: Ledger) -> Pool | None:
        if self.control.scheduler is None or not ledger.pending:
            return None
        if self.method.hook:
            raise InputError(
                f"the strategy {printable(self.method.strategy)} runs only here, "
                f"so leave out {option('scheduler')}"
            )
        from squaredeal.engines.driving.cluster import Cluster

        return Cluster(job, self.puzzle, self.method, budgets.effort(), self.control.scheduler)

    def _announce(self, seconds: float) -> None:
        """Before a long count, say roughly what it will come to, and how long it will take."""
        control = self.control
        if self.quiet or seconds < _LONG:
            return
        if control.remaining() > 5:
            from squaredeal.questions.estimate import rough_count

            control.shared.estimate = rough_count(
                self.puzzle, control, min(seconds / 100, 1), self.method.memory
            )
        about = (
            f"There are about {roughly(control.shared.estimate)} tilings. " if control.shared.estimate else ""
        )
        advice = ""
        if seconds > _ENDLESS:
            advice = ", so it will not finish; try a smaller board, or more pinned tiles"
        elif seconds > _VERY_LONG and not self.checkpoint:
            advice = f"; {option('checkpoint')} would let it stop and resume"
        if not control.scheduler:
            level = logging.WARNING if seconds > _VERY_LONG else logging.INFO
            logging.getLogger("squaredeal").log(
                level,
                "%sThis may take %s%s.",
                about,
                time_range(*budgets.likely_range(seconds, self.recipe["engine"])),
                advice,
            )

    def _classes(self, up_to: str, total: int) -> int:
        """Burnside's lemma: the classes number the mean, over symmetries, of the tilings that each fixes."""
        search = replace(self.method, engine="auto", strategy="auto", order=(), hook=None)
        if (sizes := group_of(self.puzzle, up_to).conjugacy_classes(LARGEST_LISTED_GROUP)) is not None:
            identity = self.puzzle.board.identity
            fixed = [Fixed(identity, sizes.pop(identity), total)]
            try:
                for n, (symmetry, size) in enumerate(sizes.items()):
                    self.control.check()
                    control = self.control.portion(0.9, 1).portion(n / len(sizes), (n + 1) / len(sizes))
                    fixed.append(Fixed(symmetry, size, total and self._fixed_by(symmetry, search, control)))
            except OutOfReach:
                pass
            else:
                self.fixed = fixed
                classes, remainder = divmod(
                    sum(each.size * each.tilings for each in fixed), sizes.total() + 1
                )
                if remainder:
                    raise ArithmeticError("the symmetric tilings do not add up to whole classes")
                return classes
        control = self.control.portion(0.9, 1)
        return total and self._stage(
            f"classes up to {up_to}",
            lambda: choose(requests.for_classes(self.puzzle, search, up_to), control),
            control,
        )

    def _fixed_by(self, symmetry: Symmetry, search: Method, control: Control) -> int:
        name = _stage_name(symmetry, self.puzzle)
        method = replace(search, without=frozenset())
        return self._stage(
            name, lambda: choose(requests.for_fixed_tilings(self.puzzle, method, symmetry), control), control
        )


class FixedBy(NamedTuple):
    """A conjugacy class of `size` symmetries, each of which leaves `count` tilings as they are."""

    move: str
    size: int
    count: int  # type: ignore[assignment]


class Check(NamedTuple):
    """A second count, by another method."""

    method: str
    exact: bool
    agrees: bool


@dataclass(frozen=True)
class CountReport:
    puzzle: Puzzle = field(repr=False)
    up_to: str
    count: int | None  # None if it was stopped
    total: int | None  # of tilings, whatever `up_to` is
    engine: str | None
    strategy: str | None
    seconds: float  # of this run, and of the earlier ones that a checkpoint records
    earlier: EarlierRuns = NO_EARLIER_RUNS
    symmetries: int | None = None
    fixed: tuple[FixedBy, ...] | None = None
    check: Check | None = None
    done: float | None = None  # the fraction finished, if it was stopped
    plans: tuple[Attempt, ...] = ()  # each method that was tried or considered for the total
    classes: dict[str, int | None] = field(default_factory=dict)  # at other levels; None if slow to find

    @property
    def labelled(self) -> int | None:
        ways = self.puzzle.labellings
        return None if ways is None or self.total is None else ways * self.total

    def as_dict(self) -> dict[str, Any]:
        def exact(number: int | None) -> str | None:
            return None if number is None else digits(number)

        data: dict[str, Any] = {
            "count": exact(self.count),
            "complete": self.count is not None,
            "engine": self.engine,
            "strategy": self.strategy,
            "seconds": round(self.seconds, 6),
            "up_to": self.up_to,
            "rules": self.puzzle.rules,
            "labelled": exact(self.labelled),
            "plans": [each._replace(seconds=round(each.seconds, 6))._asdict() for each in self.plans],
            "version": __version__,
            "fingerprint": self.puzzle.fingerprint(),
        }
        if self.earlier.runs:
            data |= {"resumed": True, "all_runs_timed": self.earlier.are_all_timed}
        if self.up_to != "none":
            fixed = self.fixed and [
                {"move": move, "size": size, "count": digits(n)} for move, size, n in self.fixed
            ]
            data |= {"symmetries": exact(self.symmetries), "fixed": fixed}
        if self.check:
            data["check"] = self.check._asdict()
        return data if self.done is None else data | {"done": self.done}

    def _figures(self) -> list[tuple[str, str]]:
        figures = {"none": self.total, self.up_to: self.count} | self.classes
        if self.labelled:
            figures["labelled"] = self.labelled
        # A box counts two layouts as one if turning the whole board makes them alike.
        on_the_box = 'This is "the number of solutions" that a box would print'
        rows = []
        for level, number in figures.items():
            title, convention = _CONVENTIONS[level]
            if "wrap" in self.puzzle.rules:
                convention = convention.replace("makes no", "or sliding it round makes no")
            shown = f"(slow: use {option('up_to', level)})" if number is None else digits(number, True)
            rows.append(
                (title, f"{shown}\n({convention})" + (f"\n{on_the_box}." if level == "rotation" else ""))
            )
        return rows

    def _symmetry_rows(self) -> list[tuple[str, str]]:
        if self.symmetries is None:
            return []
        fixing = (self.fixed or ())[1:]
        if len(fixing) > _MOST_MOVES_SHOWN:
            fixing = tuple(each for each in fixing if each.count)
        lines = [f"{size} x {move}: {digits(n, True)} unchanged" for move, size, n in fixing]
        if self.fixed is None:
            lines = ["(too many to list)"]
        elif len(lines) < len(self.fixed) - 1:
            lines.append("every other move changes every tiling")
        return [("Symmetries", "\n".join([digits(self.symmetries, True), *lines]))]

    def _time_in_words(self) -> str:
        if not self.earlier.are_all_timed:
            return f"{duration(self.seconds)}, after earlier runs whose time was not recorded"
        return duration(self.seconds) + (f" over {self.earlier.runs + 1} runs" if self.earlier.runs else "")

    def __str__(self) -> str:
        how = engine_in_words(self.engine) + (f" ({self.strategy})" if self.strategy else "")
        rows = [
            ("Puzzle", self.puzzle.summary()),
            ("Rules", self.puzzle.rules_in_words()),
            *self._figures(),
            *self._symmetry_rows(),
            ("Counted", f"by {printable(how)}, in {self._time_in_words()}"),
            (
                "Fingerprint",
                f"{self.puzzle.fingerprint()[:16]} (of the tiles and rules; squaredeal {__version__})",
            ),
        ]
        if self.check:
            verdict = "agrees" if self.check.agrees else "DISAGREES"
            rows.append(
                (
                    "Check",
                    f"{verdict}; {'an exact' if self.check.exact else 'not an exact'} check, "
                    f"by {self.check.method}",
                )
            )
        return labelled_rows(rows)


def _report(counting: Counting, up_to: str, answer: int | None) -> CountReport:
    puzzle, recipe = counting.puzzle, counting.recipe
    earlier = counting.checkpoint.earlier if counting.checkpoint else NO_EARLIER_RUNS
    seconds = earlier.seconds + counting.control.elapsed()
    report = CountReport(
        puzzle, up_to, answer, counting.total, recipe.get("engine"), recipe.get("strategy"), seconds, earlier
    )
    report = replace(report, plans=tuple(counting.attempts))
    if up_to == "none" or answer is None:
        return report
    fixed = counting.fixed and tuple(
        FixedBy(move_in_words(s, puzzle), size, n) for s, size, n in counting.fixed
    )
    symmetries = sum(each.size for each in fixed) if fixed else group_of(puzzle, up_to).size()
    return replace(report, symmetries=symmetries, fixed=fixed or None)


def quick_classes(puzzle: Puzzle, total: int, method: Method, control: Control) -> dict[str, int | None]:
    """The counts up to rotation and up to colours.

    Nobody asked for these, so they must not keep anyone waiting.
    """
    classes: dict[str, int | None] = {"rotation": None, "colours": None}
    if total in (0, 1):
        return dict.fromkeys(classes, total)
    with suppress(TimeLimitReached), control.within(max(3, control.elapsed() / 4)) as side:
        extra = Counting(puzzle, method, side, quiet=True)
        extra.total = total
        for level in classes:
            classes[level] = extra.run(level)
    return classes


def _stage_name(symmetry: Symmetry, puzzle: Puzzle) -> str:
    flipped, turns, shift = puzzle.board.name_of_move(symmetry.move)
    slide = "".join(f" {n}" for n in shift) if any(shift) else ""
    return f"fixed by {flipped:d} {turns} {symmetry.colours[: len(puzzle.palette)].hex()}{slide}"


def _estimate_agrees(puzzle: Puzzle, total: int, control: Control) -> bool | None:
    """None if the probes say too little. One interval in twenty misses, so only a gross miss counts."""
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


def move_in_words(symmetry: Symmetry, puzzle: Puzzle) -> str:
    cycles, seen = [], set()
    for first in range(len(puzzle.palette)):
        cycle, colour = [], first
        while colour not in seen:
            seen.add(colour)
            cycle.append(puzzle.palette.name(colour))
            colour = symmetry.colours[colour]
        if len(cycle) > 1:
            cycles.append(f"({' '.join(cycle)})")
    words = [*puzzle.board.move_in_words(symmetry.move), "".join(cycles) and f"rename {''.join(cycles)}"]
    return printable(", ".join(filter(None, words)) or "identity")
