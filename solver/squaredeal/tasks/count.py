"""Exact counts, in all and up to symmetry."""

import logging
import os
from collections import Counter
from dataclasses import replace
from typing import Any

from squaredeal.engines.search.job import Question
from squaredeal.engines.sieve.job import SieveJob
from squaredeal.errors import OutOfReach
from squaredeal.formats.numbers import duration
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.symmetry import IDENTITY, Symmetry, conjugates, group_of
from squaredeal.options import Method
from squaredeal.planning import chooser as engines
from squaredeal.run.checkpoint import Checkpoint
from squaredeal.run.control import Control
from squaredeal.run.driver import Ledger, drive

_LARGEST_LISTED_GROUP = 50_000


class Counting:
    """One count of one puzzle. Its attributes say how the total was sought, even if that was stopped."""

    def __init__(self, puzzle: Puzzle, method: Method, control: Control, quiet: bool = False) -> None:
        self.puzzle, self.method, self.control, self.quiet = puzzle, method, control, quiet
        self.checkpoint = Checkpoint(None, puzzle, {})
        self.total: int | None = None
        self.recipe: dict[str, Any] = {}
        self.ledger = Ledger.fresh([])

    def run(self, up_to: str = "none", checkpoint: str | os.PathLike[str] | None = None) -> int:
        with Checkpoint(checkpoint, self.puzzle, {"command": "count"}).opened() as self.checkpoint:
            if self.total is None:
                self.total = self._stage("total", engines.question(self.puzzle, self.method), self.method)
            return self.total if up_to == "none" or not self.total else self._classes(up_to, self.total)

    def _stage(self, stage: str, asked: Question, method: Method) -> int:
        if stage in self.checkpoint.stages:
            job = engines.resumed_job(asked, method, self.checkpoint, stage)
            ledger = self.checkpoint.resume(stage, job)
        else:
            lasting = self.checkpoint.path is not None and stage == "total"
            job = engines.counting_job(
                asked, method, self.control.for_lasting_choice() if lasting else self.control
            )
            ledger = Ledger.fresh(job.units())
            if not ledger.pending and stage != "total":
                return 0
        if stage == "total":
            self.recipe = job.recipe()
            if (seconds := ledger.left / self.control.jobs) > 600 and not (
                self.quiet or self.control.scheduler
            ):
                advice = "" if self.checkpoint.path else "; --checkpoint FILE would let it stop and resume"
                logging.getLogger("squaredeal").warning(
                    "This may take about %s%s.", duration(seconds), advice
                )
        task = "Counting" if stage == "total" else "Counting symmetric tilings"
        try:
            self.checkpoint.save(stage, job, ledger)
            for ledger, _ in drive(job, ledger, self.control, task):  # noqa: B020
                if self.checkpoint.is_due():
                    self.checkpoint.save(stage, job, ledger)
        finally:
            self.ledger = ledger if stage == "total" else self.ledger
            self.checkpoint.save(stage, job, ledger)
        return job.counts(ledger.sums).total() if isinstance(job, SieveJob) else ledger.sums.get(0, 0)

    def _classes(self, up_to: str, total: int) -> int:
        """Burnside's lemma: the classes number the mean, over symmetries, of the tilings that each fixes."""
        group, search = group_of(self.puzzle, up_to), replace(self.method, engine="search", strategy="auto")
        elements, whole = group.subgroup(_LARGEST_LISTED_GROUP)
        if whole:
            try:
                fixed = total
                for symmetry, alike in _conjugacy_classes(elements, list(group.generators())).items():
                    renaming = symmetry.colours[: len(self.puzzle.palette)].hex()
                    name = f"fixed by {symmetry.flip:d} {symmetry.turns} {renaming}"
                    self.control.check()
                    asked = engines.question(self.puzzle, search, fixed_by=symmetry)
                    fixed += alike * self._stage(name, asked._replace(without=frozenset()), search)
            except OutOfReach:
                pass
            else:
                classes, remainder = divmod(fixed, len(elements))
                if remainder:
                    raise ArithmeticError("the symmetric tilings do not add up to whole classes")
                return classes
        return self._stage(
            f"classes up to {up_to}", engines.question(self.puzzle, search, up_to=up_to), search
        )


def _conjugacy_classes(elements: list[Symmetry], generators: list[Symmetry]) -> Counter[Symmetry]:
    """Conjugate symmetries fix equally many tilings, so one of each will do. The identity is left out."""
    sizes: Counter[Symmetry] = Counter()
    seen = {IDENTITY}
    for element in elements:
        if element not in seen:
            alike = list(conjugates([element], generators))
            seen.update(alike)
            sizes[element] = len(alike)
    return sizes
