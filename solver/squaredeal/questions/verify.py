"""`verify`: checks tilings against the rules."""

import os
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Unpack

from squaredeal.errors import Cancelled, InputError
from squaredeal.puzzle.checker import Checker, Grid
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.tiling import Tiling
from squaredeal.questions.load import load
from squaredeal.read import decode, tilings
from squaredeal.read.sources import RuleOptions, Source, takes_rules

_MOST_REPORTED = 100  # invalid tilings whose faults are kept


class Score(NamedTuple):
    joins: int
    matched: int


@dataclass(frozen=True)
class Verdict:
    """True if every tiling is valid."""

    faults: tuple[str, ...]
    checked: int = 1
    invalid: int = 0
    scores: tuple[Score, ...] | None = None

    def __bool__(self) -> bool:
        return not self.faults

    def as_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = {"checked": self.checked, "invalid": self.invalid}
        return data if self.scores is None else data | {"scores": [score._asdict() for score in self.scores]}

    def __str__(self) -> str:
        scores = (
            f"Layout {n}: {matched:,} of {joins:,} joins match."
            for n, (joins, matched) in enumerate(self.scores or (), 1)
        )
        summary = f"Checked {self.checked:,}: " + (
            f"{self.invalid:,} invalid." if self.invalid else "all valid."
        )
        return "\n".join([*self.faults, *scores, summary])


@takes_rules
def verify(
    puzzle: Source,
    tiling: Tiling | str | dict[str, Any] | os.PathLike[str],
    *,
    score: bool = False,
    progress: Callable[[float], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> Verdict:
    """Check a Tiling, a line of text in any form, the data of a JSON tiling, or each tiling in a Path's file.

    With `score`, joins that do not match are counted, and are no fault. `Path("-")` is standard input.
    """
    loaded = load(puzzle, cancel=cancel, **rules)
    if not isinstance(tiling, os.PathLike):
        return _verdict(loaded, [("", tilings.grid_from(tiling, loaded))], score)

    def grids() -> Iterable[tuple[str, Grid]]:
        for where, grid, fraction in tilings.read(tiling, loaded):
            if cancel is not None and cancel.is_set():
                raise Cancelled("the work was cancelled")
            if progress is not None:
                progress(fraction)
            yield f"{where}: ", grid

    if not (verdict := _verdict(loaded, grids(), score)).checked:
        raise InputError(f"{decode.name_of(tiling)}: there are no tilings in it")
    return verdict


def _verdict(puzzle: Puzzle, grids: Iterable[tuple[str, Grid]], score: bool) -> Verdict:
    checker, faults, scores = Checker(puzzle), [], []
    checked = invalid = 0
    for prefix, grid in grids:
        findings = checker.check(grid)
        own = findings.faults if score else findings.mismatches + findings.faults
        checked, invalid = checked + 1, invalid + bool(own)
        if invalid <= _MOST_REPORTED:
            faults += [prefix + fault for fault in own]
        if score:
            scores.append(Score(len(puzzle.board.joins), findings.matched))
    return Verdict(tuple(faults), checked, invalid, tuple(scores) if score else None)
