"""Runs a search that lists tilings, and hands them on in batches.

Every question that needs tilings uses it.
"""

import logging
import math
from collections.abc import Iterator

import numpy as np

from squaredeal.control import Control
from squaredeal.engines import costs
from squaredeal.engines.choosing import requests
from squaredeal.engines.choosing.contest import Contest
from squaredeal.engines.choosing.listing import Wanted, plan_listing
from squaredeal.engines.driving.driver import Ledger, drive
from squaredeal.engines.leaders import Symmetries, only_leaders
from squaredeal.engines.protocol import Lister, Unit
from squaredeal.engines.search.engine import SearchPlan
from squaredeal.options import Method
from squaredeal.puzzle.group import group_of
from squaredeal.puzzle.parts import Part
from squaredeal.puzzle.problem import cases
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.tiling import Tiling, tilings_from
from squaredeal.text import command, duration

_SMALL_BOARD = 16  # cells, up to which sifting all the tilings for their leaders never pays
# Tilings are handed on so many cells at a time, so that a slow consumer cannot hold up a time limit.
_CHUNK_CELLS = 75_000


def with_images(part: Part, rows: np.ndarray) -> Iterator[np.ndarray]:
    """Each tiling that a job found in a part, followed by those that it stands for."""
    moved = part.problem.catalogue.mover(part.images) if len(part.images) > 1 else None
    step = max(1, _CHUNK_CELLS // (len(part.images) * part.problem.board.size))
    for first in range(0, len(rows), step):
        yield moved(rows[first : first + step]) if moved else rows[first : first + step]


def warn_if_endless(job: Lister) -> None:
    if isinstance(job, SearchPlan) and job.expected_tilings() > 1e9:
        for _ in range(10 if job.parts[0].problem.board.size < 50 else 0):
            job.probe(4096)  # enough for a figure that is worth printing
        tilings = job.expected_tilings()
        logging.getLogger("squaredeal").warning(
            "There are about %s tilings to list, which would take %s or more. %s counts them without "
            "listing, and %s reaches any one.",
            f"{tilings:.0e}".replace("+", ""),
            duration(costs.seconds({"listed tiling": tilings})),
            command("count"),
            command("pick"),
        )


def _sifted(puzzle: Puzzle, method: Method, control: Control, wanted: Wanted) -> Iterator[np.ndarray] | None:
    """Each class's leader, picked out of all the tilings. None if they are too many for that to pay.

    A search for all the tilings may break every symmetry, and one for leaders may not. So where tilings are
    scarce, it is the quicker.
    """
    symmetries, is_whole = group_of(puzzle, wanted.up_to).subgroup()
    if not is_whole or len(symmetries) == 1 or puzzle.board.size <= _SMALL_BOARD:
        return None
    job, units = plan_listing(puzzle, method, control, wanted._replace(up_to="none", every=True))
    if (
        isinstance(job, SearchPlan)
        and costs.seconds({"listed tiling": job.expected_tilings()}) > job.seconds()
    ):
        return None
    table = Symmetries.of(next(cases(puzzle)), symmetries)
    return (only_leaders(table, rows) for rows in rows_of(job, units, control, None))


def batches(puzzle: Puzzle, method: Method, control: Control, wanted: Wanted) -> Iterator[np.ndarray]:
    """Tilings as rows of FaceIds. The same arguments give the same rows, on any number of threads."""
    wants_every_class = wanted.up_to != "none" and wanted.limit is None
    if wants_every_class and (leaders := _sifted(puzzle, method, control, wanted)):
        yield from filter(len, leaders)
        return
    job, units = plan_listing(puzzle, method, control, wanted)
    if wanted.every and wanted.limit is None:
        warn_if_endless(job)
    yield from rows_of(job, units, control, wanted.limit)


def rows_of(job: Lister, units: list[Unit], control: Control, limit: int | None) -> Iterator[np.ndarray]:
    left = math.inf if limit is None or limit > 10**30 else limit
    if units:
        job.batch_cells = int(min(job.batch_cells, left * job.parts[0].problem.board.size))
    for ledger, ready in drive(job, Ledger.fresh(units), control, "Searching", ordered=True):
        for n, rows in enumerate(
            rows for part, found in ready for rows in with_images(job.parts[part], found)
        ):
            if n > 1:
                control.check(min(ledger.fraction, 0.9999))
            yield rows[: int(min(left, len(rows)))]
            if (left := left - len(rows)) <= 0:
                return


def any_tiling(puzzle: Puzzle, control: Control, seed: int = 0) -> Tiling | None:
    control.check()
    return next(tilings_from(puzzle, batches(puzzle, Method(), control, Wanted(1, seed=seed))), None)


def all_rows(puzzle: Puzzle, control: Control, most: int) -> np.ndarray | None:
    """Every tiling, unless there are more than `most`."""
    nothing = np.zeros((0, puzzle.board.size), np.uint16)
    rows = np.concatenate([nothing, *batches(puzzle, Method(), control, Wanted(most + 1))])
    return rows if len(rows) <= most else None


def count_if_quick(puzzle: Puzzle, seconds: float) -> int | None:
    """The count, if plain backtracking finds it within so many seconds of the reference core."""
    job = Contest().try_plain(requests.in_haste(puzzle, Method()), seconds)
    return None if job is None else sum(job.run(unit, 0).sums[0] for unit in job.units())
