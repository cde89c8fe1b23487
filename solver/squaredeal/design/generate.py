"""Makes puzzles by planting a tiling and shuffling its tiles."""

import math
import random
from dataclasses import replace

from squaredeal import options
from squaredeal.errors import InputError
from squaredeal.formats.loading import load
from squaredeal.formats.rules import Rules
from squaredeal.model import limits
from squaredeal.model.board import OUTSIDE, Board, Cell
from squaredeal.model.odds import log_tilings
from squaredeal.model.problem import cases
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiles import opposite
from squaredeal.planning.listing import Wanted
from squaredeal.run.control import Control
from squaredeal.tasks.solve import batches
from squaredeal.text import option

_ATTEMPTS = 600
_HOPELESS = 1e5  # other tilings expected


def _board(size: object) -> Board:
    rules = Rules()
    rules.state("board", size, option("board"))
    rows, cols = rules.values["rows"], rules.values["cols"]
    if min(rows, cols) < 1 or rows * cols > limits.TILES:
        raise InputError(f"{option('board')}: a generated board has from 1 to {limits.TILES:,} cells")
    return Board(rows, cols)


def _planted(
    board: Board, colours: int, rim_colours: int, frame: bool, rotate: bool, rng: random.Random
) -> Puzzle:
    """Colours are dealt evenly, which is what makes a puzzle hard for its size."""
    rim: list[tuple[int, int, Cell]] = []
    inner: list[tuple[int, int, Cell]] = []
    for cell, around in enumerate(board.neighbours):
        for side, other in enumerate(around):
            if other > cell or (other == OUTSIDE and not frame):
                along_rim = OUTSIDE in (around[side - 1], around[side - 3])
                (rim if rim_colours and along_rim else inner).append((cell, side, other))
    tiles = [[0] * 4 for _ in range(board.size)]
    for edges, palette in ((rim, range(1, rim_colours + 1)), (inner, range(rim_colours + 1, colours + 1))):
        rng.shuffle(edges)
        for n, (cell, side, other) in enumerate(edges):
            tiles[cell][side] = palette[n % len(palette)]
            if other != OUTSIDE:
                tiles[other][opposite(side)] = tiles[cell][side]
    rng.shuffle(tiles)
    turned = [tile[turns:] + tile[:turns] for tile in tiles for turns in [rng.randrange(4) * rotate]]
    puzzle = load(turned, board=str(board), border=0 if frame else None, rotate=rotate, match="same")
    return replace(puzzle, name=f"generated {board}")


def generate(
    board: object = "4x4",
    colours: int | None = None,
    *,
    frame: bool = False,
    rim_colours: int = 0,
    rotate: bool = True,
    unique: bool = False,
    seed: int | None = None,
    control: Control | None = None,
) -> Puzzle:
    shape, rng = _board(board), random.Random(None if seed is None else hex(seed))
    if colours is None:
        colours = round((1.5 if frame else 3) * math.sqrt(shape.size)) + 1 + rim_colours
    options.whole(colours, "colours", 1, limits.COLOURS - 1)
    if rim_colours and (not frame or options.whole(rim_colours, "rim_colours", 0) >= colours):
        raise InputError(
            f"{option('rim_colours')} needs {option('frame')}, and must be less than {option('colours')}"
        )
    for attempt in range(_ATTEMPTS):
        puzzle = _planted(shape, colours, rim_colours, frame, rotate, rng)
        if not unique:
            return puzzle
        control = control or Control()
        control.check()
        # Most people turn a puzzle but never flip or recolour it, so that is tried for first.
        verdict = _is_unique(puzzle, "rotation" if attempt < 40 else "colours", control)
        if verdict:
            return puzzle
        if verdict is None and attempt > 50:
            break
    raise InputError(
        f"found no {shape} puzzle with {colours} colours and only one tiling; try more {option('colours')}"
    )


def _is_unique(puzzle: Puzzle, up_to: str, control: Control) -> bool | None:
    """Proved by a full search. None stands for a no so clear that other shuffles will do no better."""
    if sum(map(len, batches(puzzle, options.Method(), control.aside(), Wanted(2, up_to)))) == 1:
        return True
    return None if log_tilings(next(cases(puzzle))) > math.log(_HOPELESS) else False
