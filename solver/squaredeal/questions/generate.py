"""`generate`: makes a puzzle by planting a tiling and shuffling its tiles."""

import logging
import math
import random
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from squaredeal import options
from squaredeal.control import Control
from squaredeal.engines.choosing.listing import Wanted
from squaredeal.engines.listing import batches, count_if_quick
from squaredeal.errors import InputError, TimeLimitReached
from squaredeal.findings import Place
from squaredeal.progress import Progress
from squaredeal.puzzle import limits
from squaredeal.puzzle.mesh import SHAPES, Mesh
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.rules.table import RULES
from squaredeal.questions.designing.planting import Planting
from squaredeal.read.sources import puzzle_from
from squaredeal.text import counted, option
from squaredeal.write import files

_MOST_LISTED = 20_000  # tilings; a puzzle with more is no near miss
_WORK = 1500  # with no time limit: one for each puzzle tried, and one for each hundred tilings listed
_STUCK = 400  # changes with no gain, after which a fresh deal is the better hope
_PARTINGS = 3000  # changes to tell identical tiles apart


def generate(
    board: str | tuple[int, int] = "4x4",
    colours: int | None = None,
    *,
    shape: str | None = None,
    frame: bool = False,
    rim_colours: int = 0,
    rotate: bool = True,
    match: str = "same",
    wrap: str | None = None,
    hole: Iterable[Any] = (),
    unplanted: bool = False,
    distinct: bool = False,
    unique: bool = False,
    fewest_colours: bool = False,
    seed: int | None = None,
    output: files.FilePath | None = None,
    force: bool = False,
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
) -> Puzzle:
    """A puzzle that is solvable, unless it is `unplanted`, when its edges are dealt at random.

    It is saved too, if there is an `output`; `force` lets that replace a file.
    """
    if unplanted and (unique or fewest_colours):
        raise InputError(f"{option('unplanted')} may give no tiling, so it cannot give a unique one")
    if output is not None:
        files.check_output(output, "output", force=True)
        files.check_is_new(output, force)
    rules = {"rotate": rotate, "wrap": wrap, "hole": options.several(hole, "hole")}
    mesh, rng = _board(board, shape, rules), options.seeded(options.seed(seed))
    halves = options.one_of(match, ("same", "halves", "corners"), "match") == "halves"
    if colours is None:
        colours = (
            round((1.5 if frame else 3) * math.sqrt(mesh.size) / (1 + (match != "same"))) + 1 + rim_colours
        )
    options.whole(colours, "colours", 1, (limits.COLOURS - 1) // (1 + halves))
    if rim_colours and (not frame or options.whole(rim_colours, "rim_colours", 0) >= colours):
        raise InputError(
            f"{option('rim_colours')} needs {option('frame')}, and must be less than {option('colours')}"
        )
    with Control(jobs, time_limit, progress, cancel).whole_run() as control:
        designer = _Designer(mesh, rim_colours, frame, rules, match, unplanted, distinct, rng, control)
        if fewest_colours:
            puzzle = designer.with_fewest_colours(colours)
        else:
            puzzle = designer.unique(colours) if unique else designer.puzzle(designer.planting(colours))
    if output is not None:
        files.write(output, f"{puzzle.as_json()}\n".encode())
    return puzzle


def _board(size: object, shape: str | None, rules: dict[str, Any]) -> Mesh:
    rows, cols, outline = RULES["board"].parse(size, Place(rule="board"))
    if outline and outline.form != "cube" and shape is None:
        raise InputError(f"a {outline.form} may be of triangles or of hexagons; give {option('shape')}")
    sides = SHAPES[RULES["shape"].parse(shape or "square", Place(rule="shape"))]
    if not 1 <= (outline.cells(sides) if outline else max(rows, 0) * cols) <= limits.TILES:
        raise InputError(f"{option('board')}: a generated board has from 1 to {limits.TILES:,} cells")
    given: Any = size
    return puzzle_from([["*"] * sides], board=given, shape=shape, repeat=True, **rules).board


class _NotFound(InputError):
    def __init__(self, miss: str, advice: str) -> None:
        super().__init__(f"{miss}; {advice}")
        self.miss = miss


@dataclass
class _Designer:
    board: Mesh
    rim_colours: int
    frame: bool
    rules: dict[str, Any]  # about turning tiles, and about the board
    match: str
    unplanted: bool
    distinct: bool
    rng: random.Random
    control: Control

    @property
    def rotate(self) -> bool:
        return bool(self.rules["rotate"])

    def planting(self, colours: int) -> Planting:
        if self.match == "corners":
            planting = Planting.at_corners(self.board, colours, self.frame, self.rng)
        else:
            planting = Planting.dealt(
                self.board, colours, self.rim_colours, self.frame, self.match == "halves", self.rng
            )
        if self.unplanted:
            planting = planting.scattered(self.rng, self.rotate)
        twins = planting.twins(self.rotate) if self.distinct else []
        for _ in range(_PARTINGS):
            if not twins:
                return planting
            self.control.check()
            changed = planting.changed(self.rng, self.rng.choice(twins))
            if len(after := changed.twins(self.rotate)) <= len(twins):
                planting, twins = changed, after
        raise _NotFound(
            f"found no {self.board} puzzle of distinct tiles in {counted(colours, 'colour')}",
            f"try more {option('colours')}",
        )

    def puzzle(self, planting: Planting) -> Puzzle:
        tiles = planting.tiles()
        self.rng.shuffle(tiles)
        turned = [
            tile[turns:] + tile[:turns]
            for tile in tiles
            for turns in [self.rng.randrange(len(tile)) * self.rotate]
        ]
        border = 0 if self.frame and self.board.border_sides else None
        puzzle = puzzle_from(turned, board=str(self.board), border=border, match=self.match, **self.rules)
        return replace(puzzle, name=f"generated {self.board}")

    @cached_property
    def _turns(self) -> int:
        return sum(not name.flipped and bool(self.board.move_named(name)) for name in self.board.move_names())

    def _tilings(self, puzzle: Puzzle, most: int, up_to: str = "rotation") -> int:
        """The tilings, by a full search, unless there are more than `most`."""
        self.control.check()
        if up_to == "rotation" and self.rotate and (total := count_if_quick(puzzle, 0.002)) is not None:
            # A turn of the board can leave a tiling as it is only if it exchanges identical tiles.
            is_exact = max(puzzle.copies.values()) == 1 and self.board.size > 1
            if is_exact or total > most * self._turns:
                return min(-(-total // self._turns), most + 1)
        return sum(map(len, batches(puzzle, options.Method(), self.control.aside(), Wanted(most + 1, up_to))))

    def unique(self, colours: int) -> Puzzle:
        """Look for a puzzle with one tiling, by hill climbing: a change stays unless it adds tilings."""
        closest = score = _MOST_LISTED + 1
        planting, work, stuck, limit = self.planting(colours), 0.0, 0, self.control.time_limit
        try:
            while limit < math.inf or work < _WORK:
                self.control.report(f"Trying {counted(colours, 'colour')}", self.control.elapsed() / limit)
                changed = planting.changed(self.rng) if stuck < _STUCK else self.planting(colours)
                if stuck >= _STUCK:
                    score, stuck = _MOST_LISTED + 1, 0
                stuck, work = stuck + 1, work + 1
                if self.distinct and changed.twins(self.rotate):
                    continue
                count = self._tilings(puzzle := self.puzzle(changed), min(score, _MOST_LISTED))
                # Most people turn a puzzle but never flip or recolour it, so that is tried for first.
                if count == 1 or (stuck > 40 and count <= 48 and self._tilings(puzzle, 1, "colours") == 1):
                    return puzzle
                if count <= score:
                    planting, score, stuck = changed, count, stuck if count == score else 0
                closest, work = min(closest, count), work + count / 100
        except TimeLimitReached:
            raise TimeLimitReached(0, self._miss(colours, closest)) from None
        raise _NotFound(
            self._miss(colours, closest), f"try more {option('colours')}, or a {option('time_limit')}"
        )

    def _miss(self, colours: int, closest: int) -> str:
        how = (
            f"the closest had {closest:,}"
            if closest <= _MOST_LISTED
            else f"none was shown to have under {_MOST_LISTED:,}"
        )
        return f"found no {self.board} puzzle with {colours} colours and only one tiling: {how}"

    def with_fewest_colours(self, colours: int) -> Puzzle:
        puzzle, log = self.unique(colours), logging.getLogger("squaredeal")
        # With one colour every tile fits everywhere, which is no puzzle. One picture is still two halves.
        fewest = self.rim_colours + (1 if self.match == "halves" else 2)
        try:
            while colours > fewest:
                puzzle, colours = self.unique(colours - 1), colours - 1
        except TimeLimitReached as stop:
            log.info("With one colour fewer, %s.", stop.detail)
        except InputError as error:  # whatever the cause, the puzzle in hand still stands
            log.info("With one colour fewer, %s.", error.miss if isinstance(error, _NotFound) else error)
        log.info("Reached %s.", counted(colours, "colour"))
        return puzzle
