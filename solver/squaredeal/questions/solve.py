"""`solve` and `write_tilings`: find tilings, and list them."""

import os
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import BinaryIO, NamedTuple, Unpack, cast

import numpy as np

from squaredeal import options
from squaredeal.control import Control
from squaredeal.engines.choosing import budgets, requests
from squaredeal.engines.choosing.listing import Wanted, plan_listing, random_source, searches
from squaredeal.engines.choosing.plugins import resolved
from squaredeal.engines.driving.checkpoint import Checkpoint
from squaredeal.engines.driving.driver import Ledger, drive
from squaredeal.engines.listing import batches, rows_of, warn_if_endless, with_images
from squaredeal.engines.protocol import Lister
from squaredeal.engines.search.engine import dive
from squaredeal.errors import InputError, OutOfReach
from squaredeal.options import Method
from squaredeal.progress import Progress
from squaredeal.puzzle.group import LARGEST_LISTED_GROUP, group_of
from squaredeal.puzzle.problem import catalogue_of
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Symmetry
from squaredeal.puzzle.tiling import Tiling, tilings_from
from squaredeal.questions.load import load
from squaredeal.questions.scan import Art, with_art
from squaredeal.read.sources import RuleOptions, Source, takes_rules
from squaredeal.text import option, printable
from squaredeal.write import files
from squaredeal.write.tilings import Output, TilingWriter

_STAGE = "list"


@takes_rules
def solve(
    puzzle: Source,
    *,
    limit: int | None = None,
    up_to: str = "none",
    symmetric: bool = False,
    seed: int | None = None,
    strategy: str = "auto",
    without: Iterable[str] = (),
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> Iterator[Tiling]:
    """Lazily, every tiling once (or one of each class), up to `limit`. The seed sets where it starts."""
    loaded = load(puzzle, time_limit=time_limit, cancel=cancel, **rules)
    wanted = _wanted(limit, up_to, seed, symmetric, 0)
    method = resolved(Method.of("auto", strategy, without), loaded)
    control = Control(jobs, time_limit, progress, cancel)
    return control.cancellably(
        tilings_from(loaded, control.lazily(_batches(loaded, method, control, wanted)))
    )


@takes_rules
def write_tilings(
    puzzle: Source,
    output: Output,
    *,
    format: str | None = None,
    colour: bool = False,
    art: Art = None,
    force: bool = False,
    checkpoint: files.FilePath | None = None,
    limit: int | None = None,
    up_to: str = "none",
    symmetric: bool = False,
    seed: int | None = None,
    strategy: str = "auto",
    without: Iterable[str] = (),
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> int:
    """Write what `solve` gives to a file or a binary stream, far faster than a loop could. Returns how many.

    At a time limit, that number is the error's `partial`. `colour` paints pictures for a terminal.
    """
    loaded = load(puzzle, time_limit=None if checkpoint else time_limit, cancel=cancel, **rules)
    wanted = _wanted(limit, up_to, seed, symmetric, 1)
    method = resolved(Method.of("auto", strategy, without), loaded)
    writer = TilingWriter(loaded := with_art(loaded, art, output, force), output, format, colour, force)
    if checkpoint is not None and symmetric:
        raise InputError(f"{option('symmetric')} cannot go with {option('checkpoint')}")
    if checkpoint is not None and (writer.path is None or writer.is_image):
        raise InputError(
            f"{option('checkpoint')} needs {option('output')}, and a text file there rather than a picture"
        )
    with writer.telling_how_far(), Control(jobs, time_limit, progress, cancel).whole_run() as control:
        wanted = wanted._replace(every=not writer.is_image)
        if checkpoint is None:
            writer.write_rows(_batches(loaded, method, control, wanted))
        else:
            Listing(loaded, method, control, wanted, writer).run(checkpoint)
    return writer.written


def _wanted(limit: int | None, up_to: str, seed: int | None, symmetric: bool, least: int) -> Wanted:
    limit = None if limit is None else options.whole(limit, "limit", least)
    if symmetric and options.level(up_to) == "none":
        raise InputError(f"{option('symmetric')} needs {option('up_to')}, to say which moves count")
    return Wanted(limit, options.level(up_to), options.seed(seed) or 0, bool(symmetric))


def _batches(puzzle: Puzzle, method: Method, control: Control, wanted: Wanted) -> Iterator[np.ndarray]:
    if not wanted.symmetric:
        return batches(puzzle, method, control, wanted)

    return symmetric_batches(puzzle, method, control, wanted)


def _has_prime_order(symmetry: Symmetry) -> bool:
    power, order = symmetry, 1
    while not power.is_identity:
        power, order = power.then(symmetry), order + 1
    return order > 1 and all(order % factor for factor in range(2, order))


def symmetric_batches(
    puzzle: Puzzle, method: Method, control: Control, wanted: Wanted
) -> Iterator[np.ndarray]:
    """One tiling of each class that has a symmetry, as rows of FaceIds.

    A tiling that a symmetry fixes is fixed by its powers too, so only symmetries of prime order need a
    search. Each tiling is kept from the first of them that fixes it, and only if it leads its class.
    """
    group = group_of(puzzle, wanted.up_to)
    catalogue = catalogue_of(puzzle)
    rng = random_source(wanted.seed)
    elements, whole = group.subgroup(LARGEST_LISTED_GROUP)
    if not whole:
        raise OutOfReach(
            f"the puzzle has more than {LARGEST_LISTED_GROUP:,} symmetries, too many to try each"
        )
    faces, left = np.array(catalogue.faces, np.int64), wanted.limit
    earlier: list[Callable[[np.ndarray], np.ndarray]] = []
    for symmetry in filter(_has_prime_order, elements):
        request = requests.for_fixed_tilings(puzzle, method, symmetry, listing=True)
        job = searches(request).best(budgets.effort_within(control))
        for rows in rows_of(job, dive(job, budgets.SHORTEST_DIVE, rng).units(), control.aside(), None):
            for moved in earlier:
                rows = rows[(rows != moved(rows)).any(1)]
            rows = rows[np.array([group.is_lex_leader(tiling) for tiling in faces[rows].tolist()], bool)][
                :left
            ]
            yield rows
            if left is not None and not (left := left - len(rows)):
                return
        if job.parts:
            earlier.append(catalogue.mover([symmetry]))


class _Mark(NamedTuple):
    tilings: int = 0
    length: int = 0
    crc: int = 0


def _holds(path: str, mark: _Mark) -> bool:
    crc, left = 0, mark.length
    try:
        with open(path, "rb") as file:
            while left and (block := file.read(min(left, 1 << 22))):
                crc, left = zlib.crc32(block, crc), left - len(block)
    except OSError:
        return False
    return not left and crc == mark.crc


class Listing:
    def __init__(
        self, puzzle: Puzzle, method: Method, control: Control, wanted: Wanted, writer: TilingWriter
    ) -> None:
        self.puzzle, self.method, self.control, self.wanted = puzzle, method, control, wanted
        self.writer, self.path = writer, os.fspath(writer.path or "")
        self.state = Ledger.fresh([]), _Mark()  # replaced whole, so an interrupt finds the two in step

    @property
    def written(self) -> int:
        return self.state[1].tilings

    def _prepare(self, checkpoint: Checkpoint) -> Lister:
        if _STAGE not in checkpoint.stages:
            job, units = plan_listing(self.puzzle, self.method, self.control, self.wanted)
            self.state = Ledger.fresh(units), _Mark()
            if self.wanted.limit is None:
                warn_if_endless(job)
            return job
        resumed, ledger = checkpoint.resume(_STAGE, self.method, budgets.effort())
        self.state = ledger, _Mark(**checkpoint.stages[_STAGE]["output"])
        if self.written and not _holds(self.path, self.state[1]):
            raise checkpoint.refusal(
                f"{printable(self.path)} no longer holds the tilings that this checkpoint listed"
            )
        return cast(Lister, resumed)

    def run(self, checkpoint_path: files.FilePath) -> None:
        encoder, (limit, up_to, seed, *_) = self.writer, self.wanted
        # All that decides the file's bytes.
        task = {"up_to": up_to, "seed": seed, "limit": limit, "format": encoder.form}
        if files.is_same_file(checkpoint_path, self.path):
            raise InputError(f"{option('checkpoint')} and {option('output')} must be different files")
        if os.path.exists(self.path) and not os.path.isfile(self.path):
            raise InputError(
                f"{printable(self.path)}: with {option('checkpoint')}, "
                f"{option('output')} must be a regular file"
            )
        with ExitStack() as stack:
            checkpoint = stack.enter_context(
                Checkpoint(checkpoint_path, self.puzzle, {"command": "solve"} | task).opened()
            )
            stack.enter_context(files.reporting(self.path))
            self.control.shared.owes_a_unit = True
            job = self._prepare(checkpoint)
            encoder.written = self.written
            if encoder.form != "line":  # slow to write, and a batch is written whole
                job.batch_cells //= 50
            file: BinaryIO | None = None

            def opened() -> BinaryIO:
                """The output, opened only once there is something to write, so that a failed run leaves an
                old file alone.
                """
                nonlocal file
                if file is None:
                    file = stack.enter_context(open(self.path, "ab", buffering=0))
                    file.truncate(self.state[1].length)
                return file

            def save() -> None:
                ledger, mark = self.state
                if file:
                    file.truncate(mark.length)
                    os.fsync(file.fileno())
                checkpoint.save(_STAGE, job, ledger, output=mark._asdict())

            try:
                save()
                if self.written and self.state[0].pending:
                    opened()
                for ledger, ready in drive(job, self.state[0], self.control, "Listing"):
                    tilings, length, crc = self.state[1]
                    for rows in (
                        rows for part, found in ready for rows in with_images(job.parts[part], found)
                    ):
                        rows = rows if limit is None else rows[: min(limit - tilings, len(rows))]
                        for data in encoder.encode(rows):
                            files.write_all(opened(), data)
                            length, crc = length + len(data), zlib.crc32(data, crc)
                        tilings += len(rows)
                    self.state = (
                        ledger._replace(pending=()) if tilings == limit else ledger,
                        _Mark(tilings, length, crc),
                    )
                    self.control.shared.owes_a_unit = False
                    if tilings == limit:
                        break
                    if checkpoint.is_due():
                        save()
            finally:
                save()
