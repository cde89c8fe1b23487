"""`load` and `verify`"""

import logging
import os
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Unpack

from squaredeal.advice import typos
from squaredeal.api.scanning import photographed
from squaredeal.errors import Cancelled, InputError
from squaredeal.formats import decode, loading, tilings
from squaredeal.formats.loading import RuleOptions, Source
from squaredeal.model.checker import Checker, Grid
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiling import Tiling
from squaredeal.run.control import Control

_MOST_REPORTED = 100  # invalid tilings whose faults are kept


def load(
    source: Source = "5x5",
    *,
    time_limit: float | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> Puzzle:
    """Read a puzzle, or raise InputError. Warnings go to the logger `squaredeal`.

    A picture is scanned. `source` is a built-in name, a path, `-` for standard input, a viewer link, the
    bytes of a file, the data of a JSON puzzle, a list of tiles, or a Puzzle. The rules take what the options
    of the same names take. `hole`, `place`, `pair` and `side` are lists, such as `["2,2", (3, 3)]` and
    `["1,1=RGBB", (1, 2, "RRGB")]`.
    """
    with Control(1, time_limit, None, cancel).active():
        puzzle = read(source, **rules)
    if puzzle.origin.objections:
        raise InputError(puzzle.origin.objections[0])
    return puzzle


def read(source: Source, **rules: Unpack[RuleOptions]) -> Puzzle:
    """As `load`, but it takes a puzzle that has objections too, so that its owner can check it."""
    if (puzzle := loading.load(source, photographed, **rules)) is source:
        return puzzle
    if not isinstance(source, Puzzle) and puzzle.origin.is_scanned:
        logging.getLogger("squaredeal").warning("Read from the picture: %s", puzzle)
    slip = None if puzzle.origin.objections else typos.lone_colour_warning(puzzle)
    notices = (*puzzle.origin.notices, *filter(None, [slip]))
    for notice in notices:
        if not isinstance(source, Puzzle) or notice not in source.origin.notices:
            logging.getLogger("squaredeal").warning("%s", notice.text)
    return replace(puzzle, origin=replace(puzzle.origin, notices=notices))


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
