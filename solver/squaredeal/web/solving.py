"""The calls that find and count tilings."""

from contextlib import suppress

import squaredeal
from squaredeal.text import digits
from squaredeal.web.jobs import Data, Job
from squaredeal.web.wire import field, puzzle_in, tiling_view

_PAGE = 20  # tilings in one answer
_LONGEST_NUMBER = 4000  # digits


def tilings(data: Data, job: Job) -> Data:
    """Some tilings, in no promised order; the first is sent as soon as it is found."""
    puzzle = puzzle_in(data)
    warnings = [notice.text for notice in puzzle.origin.notices]
    job.tell(partial={"rules": puzzle.rules_in_words(), "spares": puzzle.spares, "warnings": warnings})
    if (first := next(squaredeal.solve(puzzle, limit=1, **job.watched), None)) is None:
        return {"tilings": [], "reasons": squaredeal.explain(puzzle, cancel=job.cancel)}
    found = {first: tiling_view(first)}
    job.tell(partial={"tilings": list(found.values())})
    with suppress(squaredeal.TimeLimitReached):
        for tiling in squaredeal.solve(puzzle, limit=_PAGE, time_limit=2, cancel=job.cancel):
            found[tiling] = tiling_view(tiling)
    return {"tilings": list(found.values())}


def numbered(data: Data, job: Job) -> Data:
    """The tilings from one number on, in the order of `pick`, as far as the count that the page gives."""
    puzzle, texts = puzzle_in(data), [field(data, key, str) for key in ("number", "count")]
    if not all(text.isascii() and text.isdigit() and len(text) < _LONGEST_NUMBER for text in texts):
        raise squaredeal.InputError("a tiling's number is a whole number, from 1")
    first, count = map(int, texts)
    numbers = range(first, max(first, min(first + _PAGE, count)) + 1)
    return {"tilings": list(map(tiling_view, squaredeal.pick(puzzle, list(numbers), **job.watched)))}


def ways(puzzle: "squaredeal.Puzzle", job: Job) -> Data:
    """An estimate as soon as there is one, and then the count."""
    with suppress(squaredeal.TimeLimitReached):
        if rough := squaredeal.estimate(puzzle, time_limit=0.25, cancel=job.cancel).count:
            job.tell(partial={"estimate": f"{rough:.1e}"})
    return {"count": digits(squaredeal.count(puzzle, **job.watched))}


def count(data: Data, job: Job) -> Data:
    return ways(puzzle_in(data), job)


def closest(data: Data, job: Job) -> Data:
    if (layout := squaredeal.best(puzzle_in(data), **job.watched)) is None:
        raise squaredeal.InputError("No layout keeps to the tiles, the pins and the border.")
    return {"tiling": tiling_view(layout.tiling), "score": layout.score_in_words()}
