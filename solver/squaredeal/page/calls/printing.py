"""The calls that make files. A file goes back to the page in base 64, and nothing is left on the server."""

import base64
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import squaredeal
from squaredeal.page.calls.job import Data, Job
from squaredeal.page.calls.wire import field, puzzle_in


@contextmanager
def _pdf_path() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder, "pages.pdf")


def _file(content: bytes) -> Data:
    return {"content": base64.b64encode(content).decode()}


def booklet(data: Data, job: Job) -> Data:
    """`levels` has the level that each challenge reached. There may be fewer of them than were asked for."""
    number, level, paper = field(data, "number", int), field(data, "level", str), field(data, "paper", str)
    with _pdf_path() as path:
        made = squaredeal.challenge(
            puzzle_in(data), number=number, level=level, paper=paper, output=path, **job.watched
        )
        if not made:
            raise squaredeal.InputError("This puzzle has no tiling, so it has no challenge.")
        return _file(path.read_bytes()) | {"levels": [each.level for each in made]}


def cut_outs(data: Data, job: Job) -> Data:
    size, paper = data.get("size", 0), field(data, "paper", str)
    with _pdf_path() as path:
        squaredeal.draw(puzzle_in(data), cut_out=True, size=size, paper=paper, output=path)
        return _file(path.read_bytes())


def unprintable(data: Data, job: Job) -> Data:
    return {"names": squaredeal.draw(puzzle_in(data)).unprintable()}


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
    return _file(tiling._repr_svg_().encode())
