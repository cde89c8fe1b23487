"""`verify`: checks tilings against the rules, or the certificate of a count."""

import json
import os
import re
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple, Unpack

from squaredeal import check_certificate
from squaredeal.errors import Cancelled, InputError
from squaredeal.puzzle.checker import Checker, Grid
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.tiling import Tiling
from squaredeal.questions.load import load
from squaredeal.read import decode, tilings
from squaredeal.read.sources import RuleOptions, Source, takes_rules
from squaredeal.text import digits

_CERTIFICATE = re.compile(rf'"format"\s*:\s*"{check_certificate.FORMAT}"|"rounds"\s*:')
_MOST_REPORTED = 100  # invalid tilings whose faults are kept


class Score(NamedTuple):
    joins: int
    matched: int


@dataclass(frozen=True)
class Verdict:
    """The result of a check. It is true if every tiling is valid, or if the certificate holds."""

    faults: tuple[str, ...]
    checked: int = 1
    invalid: int = 0
    scores: tuple[Score, ...] | None = None
    count: int | None = None  # that a certificate proves

    def __bool__(self) -> bool:
        return not self.faults

    def as_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = {"checked": self.checked, "invalid": self.invalid}
        if self.count is not None:
            data["count"] = digits(self.count)
        return data if self.scores is None else data | {"scores": [score._asdict() for score in self.scores]}

    def __str__(self) -> str:
        if self.count is not None:
            return f"The certificate holds: this puzzle's number of tilings is {digits(self.count, True)}."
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

    The data or the file may be a certificate instead. With `score`, joins that do not match are counted, and
    are no fault. `Path("-")` is standard input.
    """
    loaded = load(puzzle, cancel=cancel, **rules)
    if isinstance(tiling, dict) and "rounds" in tiling:
        return _certificate_verdict(loaded, json.dumps(tiling, default=repr), "the certificate")
    if not isinstance(tiling, os.PathLike):
        return _verdict(loaded, [("", tilings.grid_from(tiling, loaded))], score)
    lines = decode.lines_of(tiling)
    if _CERTIFICATE.search(text := "".join(opening := _opening(lines))):
        return _certificate_verdict(loaded, text, decode.name_of(tiling))

    def grids() -> Iterable[tuple[str, Grid]]:
        for where, grid, fraction in tilings.read(tiling, chain(opening, lines), loaded):
            if cancel is not None and cancel.is_set():
                raise Cancelled("the work was cancelled")
            if progress is not None:
                progress(fraction)
            yield f"{where}: ", grid

    if not (verdict := _verdict(loaded, grids(), score)).checked:
        raise InputError(f"{decode.name_of(tiling)}: there are no tilings in it")
    return verdict


def _opening(lines: Iterable[str]) -> list[str]:
    """The first lines: all of a file that is small enough to be a certificate."""
    opening, length = [], 0
    for line in lines:
        opening.append(line)
        if (length := length + len(line)) > check_certificate.MOST_BYTES:
            break
    return opening


def _certificate_verdict(puzzle: Puzzle, text: str, name: str) -> Verdict:
    from squaredeal.questions.certificates import is_about

    try:
        check_certificate.check_form(given := check_certificate.parsed(text.encode(errors="replace")))
        check_certificate.Puzzle(given)
    except check_certificate.Malformed as fault:
        raise InputError(f"{name}: this certificate is malformed: {fault}") from None
    flaw = check_certificate.flaw_in(given) if is_about(given, puzzle) else "it is about other tiles or rules"
    if flaw:
        return Verdict((f"{name} proves nothing of this puzzle: {flaw}",), invalid=1)
    return Verdict((), count=int(given["count"]))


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
