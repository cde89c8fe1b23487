"""What `count_report` gives: the figures of a count, as data and as text."""

import os
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from squaredeal.engines.driving.checkpoint import NO_EARLIER_RUNS, EarlierRuns
from squaredeal.engines.protocol import Attempt
from squaredeal.puzzle.group import group_of
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.remarks import remarks
from squaredeal.puzzle.symmetry import Symmetry
from squaredeal.questions.counting import Counting
from squaredeal.text import (
    digits,
    duration,
    engine_in_words,
    labelled_rows,
    option,
    printable,
)
from squaredeal.version import __version__

_CONVENTIONS = {
    "none": ("Tilings", "two differ if any cell shows other edges"),
    "rotation": ("Up to rotation", "turning the board makes no new tiling"),
    "reflection": ("Up to reflection", "turning or flipping the board makes no new tiling"),
    "colours": ("Up to symmetry", "turning, flipping or swapping colours makes no new tiling"),
    "labelled": ("Labelled", "identical tiles, and turns that look alike, told apart"),
}
_MOST_MOVES_SHOWN = 30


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
    certificate: str | None = None  # the file that proves the total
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
        if self.certificate:
            data["certificate"] = {"file": self.certificate, "total": exact(self.total)}
        if self.check:
            data["check"] = self.check._asdict()
        return data if self.done is None else data | {"done": self.done}

    def _figures(self) -> list[tuple[str, str]]:
        figures = {"none": self.total, self.up_to: self.count} | self.classes
        if self.labelled:
            figures["labelled"] = self.labelled
        on_the_box = 'This is what "the number of solutions" usually means'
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
        how += ", and certified" if self.certificate else ""
        rows = [
            ("Puzzle", self.puzzle.summary()),
            ("Rules", self.puzzle.rules_in_words()),
            *([("Note", note)] if (note := remarks(self.puzzle)) else []),
            *self._figures(),
            *self._symmetry_rows(),
            ("Counted", f"by {printable(how)}, in {self._time_in_words()}"),
            (
                "Fingerprint",
                f"{self.puzzle.fingerprint()[:16]} (of the tiles and rules; squaredeal {__version__})",
            ),
        ]
        if self.certificate:
            proves = (
                "the number of tilings"
                if self.up_to == "none"
                else "the total, and not the number of classes"
            )
            rows.append(("Certificate", f"{printable(self.certificate)} proves {proves}"))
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


def report_of(counting: Counting, up_to: str, answer: int | None) -> CountReport:
    puzzle, recipe = counting.puzzle, counting.recipe
    earlier = counting.checkpoint.earlier if counting.checkpoint else NO_EARLIER_RUNS
    seconds = earlier.seconds + counting.control.elapsed()
    report = CountReport(
        puzzle, up_to, answer, counting.total, recipe.get("engine"), recipe.get("strategy"), seconds, earlier
    )
    certificate = None if counting.certificate is None else os.fspath(counting.certificate)
    report = replace(report, plans=tuple(counting.attempts), certificate=certificate)
    if up_to == "none" or answer is None:
        return report
    fixed = counting.fixed and tuple(
        FixedBy(move_in_words(s, puzzle), size, n) for s, size, n in counting.fixed
    )
    symmetries = sum(each.size for each in fixed) if fixed else group_of(puzzle, up_to).size()
    return replace(report, symmetries=symmetries, fixed=fixed or None)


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
