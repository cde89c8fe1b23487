"""`best`: the layout that fills every cell, keeps to the tiles, pins and border, and has fewest bad joins."""

import json
import os
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Unpack

from squaredeal import clock, options
from squaredeal.control import Control
from squaredeal.engines.beam.engine import ClosestJob, Scored, growing, mismatched_cells
from squaredeal.engines.choosing.listing import random_source
from squaredeal.engines.driving.driver import Ledger, drive
from squaredeal.errors import InputError, refusal
from squaredeal.findings import Place
from squaredeal.progress import Progress
from squaredeal.puzzle.assignment import any_layout
from squaredeal.puzzle.breaking import broken
from squaredeal.puzzle.checker import Checker, Grid
from squaredeal.puzzle.drawing import boards
from squaredeal.puzzle.group import group_of
from squaredeal.puzzle.parts import cases_follow_symmetry, parts_of
from squaredeal.puzzle.problem import Problem, cases, catalogue_of
from squaredeal.puzzle.propagation import propagated, propagated_without_joins
from squaredeal.puzzle.puzzle import Puzzle, check_plain_squares
from squaredeal.puzzle.tiles import pack
from squaredeal.puzzle.tiling import Tiling
from squaredeal.questions.load import load
from squaredeal.questions.scan import Art, with_art
from squaredeal.read import decode, link, tilings
from squaredeal.read.sources import RuleOptions, Source, takes_rules
from squaredeal.write import files
from squaredeal.write.pictures.rendering import rendered, speller, terminal_picture
from squaredeal.write.tilings import Output, as_line

_FORMATS = ("picture", "line", "json", "link")
_SMALL = 100  # cells, up to which propagation and symmetry cost next to nothing


@dataclass(frozen=True)
class Layout:
    """A full board whose joins need not all match."""

    tiling: Tiling
    matched: int
    optimal: bool  # it is proved that no layout matches more

    @property
    def joins(self) -> int:
        return len(self.tiling.puzzle.board.joins)

    @property
    def grid(self) -> list[list[Any]]:
        return self.tiling.grid

    def as_dict(self) -> dict[str, Any]:
        return {"joins": self.joins, "matched": self.matched, "optimal": self.optimal} | self.tiling.as_dict()

    def score_in_words(self) -> str:
        verdict = (
            "a perfect tiling"
            if self.matched == self.joins
            else "proved the best"
            if self.optimal
            else "not proved the best"
        )
        return f"{self.matched:,} of {self.joins:,} joins match ({verdict})"

    def __str__(self) -> str:
        return f"{self.tiling}\n{self.score_in_words()}."

    def _repr_svg_(self) -> str:
        return self.tiling._repr_svg_()


@takes_rules
def best(
    puzzle: Source = "5x5",
    *,
    time_limit: float | None = 10,
    seed: int | None = 0,
    jobs: int | None = None,
    start: Any = None,
    output: Output | None = None,
    format: str | None = None,
    colour: bool = False,
    art: Art = None,
    force: bool = False,
    on_better: Callable[[Layout], object] | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> Layout | None:
    """The layout with the most matching joins that is found in the time.

    None if not even the border can be kept. `start` is a layout to go on from, or a file that holds one. A
    file named as `output` always holds the best so far; a stream gets it at the end, even if the run is
    interrupted. `on_better` is given each better one.
    """
    loaded = with_art(load(puzzle, cancel=cancel, **rules), art, output, force)
    check_plain_squares(loaded, "the closest layout")
    encode = _encoder(loaded, output, format, colour, force)
    first = _start(loaded, start)
    found = list[Layout]()
    is_picture = isinstance(output, str | os.PathLike) and files.suffix_of(output) in files.PICTURES
    saved_at = [-60.0]

    def save(layout: Layout) -> None:
        with clock.unlimited():
            if isinstance(output, str | os.PathLike):
                files.write(output, encode(layout))
            elif output is not None:
                output.write(encode(layout))

    def keep(layout: Layout) -> None:
        found[:] = [layout]
        # A picture is slow to draw, so it may lag by a few seconds.
        if isinstance(output, str | os.PathLike) and not (is_picture and control.elapsed() < saved_at[0] + 3):
            saved_at[0] = control.elapsed()
            save(layout)
        if on_better:
            on_better(layout)

    with Control(jobs, time_limit, progress, cancel).whole_run() as control:
        try:
            result = closest(loaded, control, options.seed(seed) or 0, first, keep)
            found[:] = [result] if result else []
        finally:
            for layout in found:
                save(layout)
    return result


def _start(puzzle: Puzzle, given: Any) -> tuple[int, ...] | None:
    if given is None:
        return None
    if not isinstance(given, os.PathLike) and not (isinstance(given, str) and os.path.isfile(given)):
        return start_from(puzzle, tilings.grid_from(given, puzzle), Place(rule="start"))
    for where, grid, _ in tilings.read(given, decode.lines_of(given), puzzle):
        return start_from(puzzle, grid, where)
    raise InputError(f"{decode.name_of(given)}: there is no layout in it")


def _encoder(
    puzzle: Puzzle, output: Output | None, form: str | None, colour: bool, force: bool
) -> Callable[[Layout], bytes]:
    suffix = ""
    if isinstance(output, str | os.PathLike):
        files.check_output(output, "output", [puzzle], files.PICTURES, force)
        suffix = files.suffix_of(output)
    # A file is for going on from, so unless it is a picture it gets a form that can be read back.
    by_suffix = "picture" if suffix in files.PICTURES or not isinstance(output, str | os.PathLike) else "line"
    form = options.one_of(
        form or ("json" if suffix in (".json", ".jsonl") else by_suffix), _FORMATS, "format"
    )
    if suffix in files.PICTURES and form != "picture":
        raise InputError(f"a {suffix} file holds a picture, so it cannot take the {form} format")
    if form == "link":
        link.check_fits(puzzle)

    def encode(layout: Layout) -> bytes:
        if suffix in files.PICTURES:
            return rendered(
                [boards.sheet([layout.tiling], [layout.score_in_words()], speller(suffix))], suffix
            )
        if form == "picture":
            picture = terminal_picture(puzzle, colour)
            marks = ["X marks a join that does not match"] if layout.matched < layout.joins else []
            text = "\n".join([picture.key(), *marks, picture.drawn(layout.tiling)])
        elif form == "json":
            text = json.dumps(layout.as_dict())
        else:
            text = link.link_to(layout.tiling) if form == "link" else as_line(layout.tiling, suffix == ".csv")
        return f"{text}\n".encode()

    return encode


def start_from(puzzle: Puzzle, grid: Grid, where: Place) -> tuple[int, ...]:
    if faults := Checker(puzzle).check(grid).faults:
        raise refusal(where, f"this is not a layout of the puzzle: {faults[0]}")
    edges = (
        [puzzle.palette.number(name) or 0 for name in claim.edges] for row in grid for claim in row if claim
    )
    return tuple(catalogue_of(puzzle).id_of[pack(shown)] for shown in edges)


def _proof_parts(puzzle: Puzzle, problems: list[Problem]) -> list[Problem]:
    """The parts that a proof must search.

    A symmetry keeps a layout's score, so a proof need see only one of each set of images.
    """
    if puzzle.board.size > _SMALL or not cases_follow_symmetry(puzzle):
        return problems
    parts = parts_of(problems, group_of(puzzle).subgroup()[0])
    pieces = (piece.problem for part in parts for piece in broken(part, growing(part.problem), False, 0))
    return [problem for problem in pieces if all(problem.domains)]


def _first_layout(problems: list[Problem]) -> tuple[list[Problem], tuple[int, ...] | None]:
    """The problems that have a layout at all, and one such."""
    found = [(problem, faces) for problem in problems if (faces := any_layout(problem))]
    return [problem for problem, _ in found], found[0][1] if found else None


def closest(
    puzzle: Puzzle,
    control: Control,
    seed: int,
    start: tuple[int, ...] | None,
    on_better: Callable[[Layout], object],
) -> Layout | None:
    """The closest layout found by the time limit, or None if the tiles, pins and border alone
    cannot be kept.
    """
    with clock.unlimited():  # there must be a layout to return, however short the limit
        problems = list(filter(None, map(propagated_without_joins, cases(puzzle, with_self_joins=False))))
        problems, faces = _first_layout(problems)
        if not (faces := start or faces):
            return None
        is_small = puzzle.board.size <= _SMALL
        least = int(is_small and not any(map(propagated, cases(puzzle))))
        first = Scored(len(mismatched_cells(problems[0], faces)), faces)
        parts = _proof_parts(puzzle, problems)
    seeds = random_source(seed).integers(1 << 32, size=2).tolist()
    job = ClosestJob(problems, parts, first, least, control.jobs, control.remaining(), seeds)
    joins = len(puzzle.board.joins)

    def layout_now() -> Layout:
        best = job.best
        return Layout(
            Tiling(puzzle, tuple(puzzle.faces[face] for face in best.faces)),
            joins - best.mismatches,
            best.mismatches <= job.least,
        )

    reported = layout_now()

    def look(_: float) -> None:
        nonlocal reported
        if joins - job.best.mismatches > reported.matched:
            reported = layout_now()
            on_better(reported)
        share = control.elapsed() / (control.time_limit + 1e-9)
        left = max(0, min(control.remaining(), 1e12))
        control.report(f"{reported.matched:,} of {joins:,} joins match", share, (left, left))

    on_better(reported)
    try:
        # The job keeps to the time limit itself, since it has an answer whenever it stops.
        for _ in drive(
            job, Ledger.fresh(job.units()), Control(control.jobs, None, look, control.deadline.cancel), ""
        ):
            pass
    finally:
        job.stop()
    return layout_now()
