"""The calls that make files. A file goes back to the page in base 64, and nothing is left on the server."""

import base64
import tempfile
from collections.abc import Callable
from pathlib import Path

import squaredeal
from squaredeal.web.jobs import Data, Job
from squaredeal.web.wire import field, puzzle_in


def _pdf(write: Callable[[Path], object]) -> Data:
    with tempfile.TemporaryDirectory() as folder:
        if not write(path := Path(folder, "pages.pdf")):
            raise squaredeal.InputError("This puzzle has no tiling, so it has no challenge.")
        return {"content": base64.b64encode(path.read_bytes()).decode()}


def booklet(data: Data, job: Job) -> Data:
    number, level, paper = field(data, "number", int), field(data, "level", str), field(data, "paper", str)
    puzzle = puzzle_in(data)
    return _pdf(
        lambda path: squaredeal.challenge(
            puzzle, number=number, level=level, paper=paper, output=path, **job.watched
        )
    )


def cut_outs(data: Data, job: Job) -> Data:
    puzzle, size, paper = puzzle_in(data), field(data, "size", int), field(data, "paper", str)
    return _pdf(lambda path: squaredeal.draw(puzzle, cut_out=True, size=size, paper=paper, output=path))


def picture(data: Data, job: Job) -> Data:
    """Of the layout whose cells are given or, if none are, of any tiling."""
    puzzle, cells = puzzle_in(data), field(data, "cells", list)
    faces = [puzzle.palette.spell(face) for face in puzzle.faces]
    shown = [tuple(field(cell, "edges", list)) for cell in cells]
    if not cells:
        tiling = next(squaredeal.solve(puzzle, limit=1, **job.watched), None)
    elif len(cells) == puzzle.board.size and all(edges in faces for edges in shown):
        tiling = squaredeal.Tiling(puzzle, tuple(puzzle.faces[faces.index(edges)] for edges in shown))
    else:
        tiling = None
    if tiling is None:
        raise squaredeal.InputError("There is no tiling to draw.")
    return {"content": base64.b64encode(tiling._repr_svg_().encode()).decode()}
