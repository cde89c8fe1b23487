"""The calls that find and count tilings."""

import math
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

import squaredeal
from squaredeal.control import Control
from squaredeal.options import Method
from squaredeal.page.calls.job import Data, Job
from squaredeal.page.calls.wire import field, puzzle_in, tiling_view
from squaredeal.puzzle.group import group_of
from squaredeal.puzzle.problem import catalogue_of
from squaredeal.puzzle.tiling import tilings_from
from squaredeal.questions.counting import quick_classes
from squaredeal.text import digits

_PAGE, _MOST_SHOWN = 20, 1000  # tilings in one answer, usually and at most
_SECONDS_FOR_MORE = 0.3
_MOST_TURNS = 48  # of the board, that are tried for each solution. A torus has many more
_LONGEST_NUMBER = 4000  # digits


class _Patience:
    """Cancels a listing with its job, or when a deadline has passed."""

    def __init__(self, job: Job) -> None:
        self.job, self.deadline = job, math.inf

    def is_set(self) -> bool:
        return self.job.cancel.is_set() or time.monotonic() > self.deadline


def _turned_tiles(tiling: "squaredeal.Tiling") -> int:
    return sum(laid.flipped or laid.turns > 0 for laid in tiling.laid.values())


def _distinct(
    puzzle: "squaredeal.Puzzle", limit: int, job: Job, cancel: Any
) -> Iterator["squaredeal.Tiling"]:
    """Tilings that differ by more than a turn of the whole board. Each lies with fewest tiles turned."""
    catalogue = catalogue_of(puzzle)
    turns = group_of(puzzle, "rotation").subgroup(_MOST_TURNS)[0]
    turned, seen = catalogue.mover(turns), set()
    for tiling in squaredeal.solve(puzzle, limit=limit * len(turns), **job.watched | {"cancel": cancel}):
        rows = turned(np.array([[catalogue.id_of[face] for face in tiling.faces]], np.uint16))
        if (least := min(row.tobytes() for row in rows)) not in seen:
            seen.add(least)
            yield min(tilings_from(puzzle, [rows]), key=_turned_tiles)
        if len(seen) == limit:
            return


def solutions(puzzle: "squaredeal.Puzzle", least: int, job: Job) -> tuple[list["squaredeal.Tiling"], bool]:
    """At `least` so many, and any more that come quickly, those that turn fewest tiles first.

    It also says whether they are all that there are.
    """
    found, limit, are_all, patience = list[Any](), least + _PAGE - 1, False, _Patience(job)
    try:
        for tiling in _distinct(puzzle, limit, job, patience):
            found.append(tiling)
            if len(found) == least:
                patience.deadline = time.monotonic() + _SECONDS_FOR_MORE
        are_all = len(found) < limit
    except squaredeal.Cancelled:
        if job.cancel.is_set():
            raise
    return sorted(found, key=_turned_tiles), are_all


def tilings(data: Data, job: Job) -> Data:
    """At `least` so many solutions, and any more that come quickly."""
    least = min(max(field(data, "least", int, 1), 1), _MOST_SHOWN)
    found, are_all = solutions(puzzle_in(data), least, job)
    return {"tilings": list(map(tiling_view, found)), "all": are_all}


def numbered(data: Data, job: Job) -> Data:
    """The tilings from one number on, in the order of `pick`, as far as the count that the page gives."""
    puzzle = puzzle_in(data)
    texts = [field(data, key, str) for key in ("number", "count")]
    if not all(text.isascii() and text.isdigit() and len(text) < _LONGEST_NUMBER for text in texts):
        raise squaredeal.InputError("a tiling's number is a whole number, from 1")
    first, count = map(int, texts)
    numbers = range(first, max(first, min(first + _PAGE, count)) + 1)
    return {"tilings": list(map(tiling_view, squaredeal.pick(puzzle, list(numbers), **job.watched)))}


def counts(data: Data, job: Job) -> Data:
    """The count; and those up to turning the board and up to every symmetry, if they are quick to find."""
    puzzle = puzzle_in(data)
    with Control(cancel=job.cancel).active() as control:
        job.tell(partial={"turns": group_of(puzzle, "rotation").size()})
        total = job.count(puzzle)
        classes = quick_classes(puzzle, total, Method(), control)
    turned, alike = (None if classes[level] is None else digits(classes[level] or 0) for level in classes)
    return {
        "count": digits(total),
        "up_to_turning": turned,
        "up_to_colours": alike,
        "turns": group_of(puzzle, "rotation").size(),
    }


def closest(data: Data, job: Job) -> Data:
    def view(layout: "squaredeal.Layout") -> Data:
        score = {"joins": layout.joins, "matched": layout.matched, "optimal": layout.optimal}
        return {"tiling": tiling_view(layout.tiling), "score": layout.score_in_words()} | score

    layout = squaredeal.best(
        puzzle_in(data), on_better=lambda new: job.tell(partial=view(new)), **job.watched
    )
    if layout is None:
        raise squaredeal.InputError("No layout keeps to the tiles, the pins and the border.")
    return view(layout)
