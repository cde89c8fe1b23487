"""Runs one count in stages, each of which a checkpoint can keep."""

import logging
import os
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from squaredeal.control import Control
from squaredeal.engines.choosing import budgets, requests
from squaredeal.engines.choosing.chooser import choose, choose_for_count
from squaredeal.engines.choosing.plugins import resolved
from squaredeal.engines.driving.checkpoint import Checkpoint
from squaredeal.engines.driving.driver import Ledger, Pool, drive
from squaredeal.engines.protocol import Attempt, Job, Plan, Stored
from squaredeal.errors import InputError, OutOfReach, TimeLimitReached
from squaredeal.options import Method
from squaredeal.puzzle.group import LARGEST_LISTED_GROUP, group_of
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Symmetry
from squaredeal.text import (
    option,
    printable,
    quoted,
    roughly,
    time_range,
)
from squaredeal.write import files
from squaredeal.write.files import FilePath

if TYPE_CHECKING:
    from squaredeal.questions.certificates import Prover

_SYMMETRIC = "Counting symmetric tilings"
_LONG = 15  # seconds, from which a count is preceded by a rough answer
_VERY_LONG = 600  # seconds, from which a checkpoint is advised
_ENDLESS = 3e9  # seconds, from which the user is told that it will not finish


class Fixed(NamedTuple):
    """A conjugacy class of symmetries. Each of them leaves the same number of tilings as they are."""

    symmetry: Symmetry
    size: int
    tilings: int


class Counting:
    """One count of one puzzle. Its attributes say how far it got and how, even if it was stopped."""

    def __init__(
        self,
        puzzle: Puzzle,
        method: Method,
        control: Control,
        quiet: bool = False,
        scheduler: str | None = None,
    ) -> None:
        if scheduler is not None and not isinstance(scheduler, str):
            raise InputError(f"{option('scheduler')} is an address, not {quoted(scheduler)}")
        self.puzzle, self.control, self.quiet, self.scheduler = puzzle, control, quiet, scheduler
        self.method = method if method.strategy == "auto" else resolved(method, puzzle)
        self.checkpoint: Checkpoint | None = None
        self.total: int | None = None
        self.fixed: list[Fixed] | None = None
        self.recipe: Stored = {}
        self.certificate: FilePath | None = None  # once it has been written
        self.attempts: list[Attempt] = []
        self.ledger = Ledger.fresh([])

    def run(
        self,
        up_to: str = "none",
        checkpoint: FilePath | None = None,
        certificate: FilePath | None = None,
        force: bool = False,
    ) -> int:
        """Count the total; then make its certificate, if that is wanted; then count the classes, by
        Burnside's lemma.
        """
        prover = None if certificate is None else self._prover(certificate, checkpoint, force)
        self.control.shared.owes_a_unit = checkpoint is not None
        with ExitStack() as stack:
            if checkpoint is not None:
                self.checkpoint = stack.enter_context(
                    Checkpoint(checkpoint, self.puzzle, {"command": "count"}).opened()
                )
            share = self.control.portion(0, 1 if up_to == "none" else 0.9)
            if self.total is None:
                control = share.portion(0, 0.05) if prover else share
                self.total = self._stage("total", lambda: self._plan_for_total(control), control).total()
            if prover and certificate is not None:
                prover.write(self.total, certificate, self._stage, share.portion(0.05, 1))
                self.certificate = certificate
            return self.total if up_to == "none" else self._classes(up_to, self.total)

    def _prover(self, path: FilePath, checkpoint: FilePath | None, force: bool) -> "Prover":
        from squaredeal.questions.certificates import Prover

        files.check_output(path, "certificate", [self.puzzle], force=force, own_key="rounds")
        if checkpoint is not None and os.path.realpath(path) == os.path.realpath(checkpoint):
            raise InputError(f"{option('certificate')} and {option('checkpoint')} need a file each")
        return Prover(self.puzzle, self.method, self.control, can_resume=checkpoint is not None)

    def _plan_for_total(self, control: Control) -> Plan:
        plan, self.attempts = choose_for_count(self.puzzle, self.method, control)
        return plan

    def _credit_winner(self, seconds: float) -> None:
        """Add the run's time to that spent on the method that won."""
        self.attempts = [
            each if each.reason else each._replace(seconds=each.seconds + seconds) for each in self.attempts
        ]

    def _stage(
        self, stage: str, choose_plan: Callable[[], Plan], control: Control, task: str = "Counting"
    ) -> Counter[int]:
        """Drive one job, which is newly chosen or else taken up from the checkpoint."""
        is_total, checkpoint = stage == "total", self.checkpoint
        if checkpoint and stage in checkpoint.stages:
            method = self.method if is_total else Method(memory=self.method.memory)
            job, ledger = checkpoint.resume(stage, method, budgets.effort())
        else:
            job = plan = choose_plan()
            if not (ledger := Ledger.fresh(plan.units())).pending and not is_total:
                return plan.counts({})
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
            return job.counts(ledger.sums)
        except ArithmeticError as error:
            if checkpoint:
                raise checkpoint.refusal(f"this checkpoint cannot be trusted: {error}") from None
            raise

    def _cluster(self, job: Job, ledger: Ledger) -> Pool | None:
        if self.scheduler is None or not ledger.pending:
            return None
        if self.method.hook:
            raise InputError(
                f"the strategy {printable(self.method.strategy)} runs only here, "
                f"so leave out {option('scheduler')}"
            )
        from squaredeal.engines.driving.cluster import Cluster

        return Cluster(job, self.puzzle, self.method, budgets.effort(), self.scheduler)

    def _announce(self, seconds: float) -> None:
        """Before a long count, say roughly what it will come to, and how long it will take."""
        control = self.control
        if self.quiet or seconds < _LONG:
            return
        if control.remaining() > 5:
            from squaredeal.questions.estimate import rough_count

            control.meter.whole.estimate = rough_count(
                self.puzzle, control, min(seconds / 100, 1), self.method.memory
            )
        about = (
            f"There are about {roughly(control.meter.whole.estimate)} tilings. "
            if control.meter.whole.estimate
            else ""
        )
        advice = ""
        if seconds > _ENDLESS:
            advice = ", so it will not finish; try a smaller board, or more pinned tiles"
        elif seconds > _VERY_LONG and not self.checkpoint:
            advice = f"; {option('checkpoint')} would let it stop and resume"
        if not self.scheduler:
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
        request = partial(requests.for_classes, self.puzzle, search, up_to)
        name = f"classes up to {up_to}"
        return total and self._stage(name, lambda: choose(request(), control), control, _SYMMETRIC).total()

    def _fixed_by(self, symmetry: Symmetry, search: Method, control: Control) -> int:
        name = _stage_name(symmetry, self.puzzle)
        method = replace(search, without=frozenset())
        request = partial(requests.for_fixed_tilings, self.puzzle, method, symmetry)
        return self._stage(name, lambda: choose(request(), control), control, _SYMMETRIC).total()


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
