"""The calls that find and count tilings."""

import math
import time
from contextlib import suppress
from typing import Any

import squaredeal
from squaredeal.clock import Control
from squaredeal.options import Method
from squaredeal.page.calls.job import Data, Job
from squaredeal.page.calls.wire import field, puzzle_in, tiling_view
from squaredeal.questions.counting import quick_classes
from squaredeal.text import digits

_PAGE, _MOST_SHOWN = 20, 1000  # tilings in one answer, usually and at most
_SECONDS_FOR_MORE = 2
_LONGEST_NUMBER = 4000  # digits


class _Patience:
    """Cancels a listing with its job, or when a deadline has passed."""

    def __init__(self, job: Job) -> None:
        self.job, self.deadline = job, math.inf

    def is_set(self) -> bool:
        return self.job.cancel.is_set() or time.monotonic() > self.deadline


def tilings(data: Data, job: Job) -> Data:
    """At `least` so many tilings, in no promised order, and any more that come quickly."""
    puzzle = puzzle_in(data)
    least = min(max(field(data, "least", int, 1), 1), _MOST_SHOWN)
    found, limit, are_all = list[Data](), least + _PAGE - 1, False
    patience: Any = _Patience(job)
    with suppress(squaredeal.Cancelled):
        for tiling in squaredeal.solve(puzzle, limit=limit, **job.watched | {"cancel": patience}):
            found.append(tiling_view(tiling))
            if len(found) == least:
                job.tell(partial={"tilings": list(found)})
                patience.deadline = time.monotonic() + _SECONDS_FOR_MORE
        are_all = len(found) < limit
    return {"tilings": found, "all": are_all}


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
        total = job.count(puzzle)
        classes = quick_classes(puzzle, total, Method(), control)
    turned, alike = (None if classes[level] is None else digits(classes[level] or 0) for level in classes)
    return {"count": digits(total), "up_to_turning": turned, "up_to_colours": alike}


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
