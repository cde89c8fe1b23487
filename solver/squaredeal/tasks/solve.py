"""Finds and lists tilings."""

import logging
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256

import numpy as np

from squaredeal.engines.protocol import Unit
from squaredeal.engines.search.choosing import Candidates, Start, first_try, hunt
from squaredeal.engines.search.job import Groundwork, SearchJob
from squaredeal.errors import TimeLimitReached
from squaredeal.formats.numbers import duration
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiling import Tiling
from squaredeal.options import Method
from squaredeal.planning import chooser as engines
from squaredeal.run.control import Control
from squaredeal.run.driver import Found, Ledger, drive, finish

_FEW = 1000  # tilings: any fruitful start gives so many at once
_ENDLESS = 1e11  # tilings: nobody lists them all, so the rate matters and the whole tree does not
_CHUNK_CELLS = 75_000  # handed on at a time, so that a slow consumer cannot hold up a time limit
_TILINGS_A_SECOND = 1e7


def random_source(seed: int | None) -> np.random.Generator:
    """Any integer is a seed. None draws a fresh one."""
    return np.random.default_rng(None if seed is None else list(sha256(hex(seed).encode()).digest()))


def plan(
    puzzle: Puzzle, method: Method, control: Control, up_to: str, seed: int, limit: int | None, every: bool
) -> tuple[SearchJob, list[Unit]]:
    """A job that lists the tilings, and its units in the order to run them.

    With no limit, `every` says that the caller means to take them all, rather than stop when it likes.
    """
    rng, asked = random_source(seed), engines.question(puzzle, method, True, up_to)
    # First try without symmetry, with which the first few tilings would be copies of one another.
    plainly = asked._replace(without=asked.without | {"symmetry"}) if up_to == "none" else asked
    candidates = Candidates(Groundwork(plainly), method.strategy)
    start = first_try(candidates, rng)
    few = limit is not None and limit <= _FEW
    plentiful = start.fruitful and start.job.expected_tilings() > _ENDLESS
    suffices = (start.fruitful and limit == 1) or (plentiful and (few or not (limit or every)))
    if suffices or start.job.seconds() < 0.003:
        return start.job, start.units()

    candidates = candidates if plainly == asked else Candidates(Groundwork(asked), method.strategy)
    if plentiful:
        better = hunt(
            [candidates.best(control.time_is_up, rival_seconds=0.15)], 0.05, control.time_is_up, rng
        )
        start = better if better.fruitful else start
    elif found := _harder_start(candidates, control, rng, few, method.strategy == "auto"):
        start = found
    else:
        return start.job, []
    return start.job, start.units()


def _harder_start(
    candidates: Candidates, control: Control, rng: np.random.Generator, few: bool, may_sieve: bool
) -> Start | None:
    """None if the sieve shows, sooner than the search could, that there is nothing to find."""

    def restart(seconds: float) -> Start:
        ranked = sorted(candidates.jobs, key=SearchJob.seconds)
        any_will_do = few or ranked[0].expected_tilings() > _ENDLESS
        return hunt(ranked[: 4 if any_will_do else 1], seconds, control.time_is_up, rng)

    if few:
        seconds = candidates.best(control.time_is_up, rival_seconds=1).seconds()
        if (start := restart(min(seconds / 10, 0.1))).fruitful:
            return start
    job = candidates.best(control.time_is_up)
    patience = min(job.seconds() / (10 if few else 100), 20)
    puzzle = candidates.groundwork.question.puzzle
    if may_sieve and patience > 0.02 and (sieve := engines.sieve_within(puzzle, job.seconds() / 2)):
        if (start := restart(min(patience, sieve.seconds() / 4))).fruitful:
            return start
        with suppress(TimeLimitReached):  # the search meets the limit next, once a checkpoint can hold it
            if not sieve.counts(finish(sieve, control, "Checking that there is a tiling").sums).total():
                return None
    return restart(patience)


def warn_if_endless(job: SearchJob) -> None:
    if job.expected_tilings() > 1e9:
        for _ in range(10 if job.groundwork.question.puzzle.board.size < 50 else 0):
            job.probe(4096)  # enough for a figure that is worth printing
        tilings = job.expected_tilings()
        logging.getLogger("squaredeal").warning(
            "There are about %s tilings to list, which would take %s or more. `count` counts them without "
            "listing, and `pick` reaches any one. Ctrl-C stops.",
            f"{tilings:.0e}".replace("+", ""),
            duration(tilings / _TILINGS_A_SECOND),
        )


def with_images(job: SearchJob, found: Found) -> Iterator[np.ndarray]:
    """Each tiling that the search found, followed by those that it stands for."""
    part = job.parts[found.part]
    board, catalogue = part.problem.board, part.problem.catalogue
    sources = np.array([symmetry.inverse().cells(board) for symmetry in part.images]).ravel()
    faces = np.array([catalogue.images(symmetry) for symmetry in part.images], np.uint16)
    which = np.repeat(np.arange(len(faces)) * faces.shape[1], board.size)
    step = max(1, _CHUNK_CELLS // len(sources))
    for first in range(0, len(found.rows), step):
        rows = found.rows[first : first + step]
        yield rows if len(faces) == 1 else faces.take(rows[:, sources] + which).reshape(-1, board.size)


def batches(
    puzzle: Puzzle,
    method: Method,
    control: Control,
    up_to: str = "none",
    seed: int = 0,
    limit: int | None = None,
    every: bool = False,
) -> Iterator[np.ndarray]:
    """Tilings as rows of face numbers. The same arguments give the same rows, on any number of threads."""
    job, units = plan(puzzle, method, control, up_to, seed, limit, every)
    if every and limit is None:
        warn_if_endless(job)
    left = math.inf if limit is None or limit > 10**30 else limit
    job.batch_cells = int(min(job.batch_cells, left * puzzle.board.size))
    for ledger, ready in drive(job, Ledger.fresh(units), control, "Searching", ordered=True):
        for n, rows in enumerate(rows for found in ready for rows in with_images(job, found)):
            if n > 1:
                control.check(min(ledger.fraction, 0.9999))
            yield rows[: int(min(left, len(rows)))]
            if (left := left - len(rows)) <= 0:
                return


def tilings(puzzle: Puzzle, rows: Iterable[np.ndarray]) -> Iterator[Tiling]:
    faces = np.array(puzzle.faces, np.uint32)
    for batch in rows:
        for row in batch:
            yield Tiling(puzzle, tuple(faces[row].tolist()))


def any_tiling(puzzle: Puzzle, control: Control) -> Tiling | None:
    control.check()
    return next(tilings(puzzle, batches(puzzle, Method(), control, limit=1)), None)
