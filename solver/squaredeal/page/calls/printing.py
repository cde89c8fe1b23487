"""The calls that make files. A file goes back to the page in base 64, and nothing is left on the server."""

import base64
from collections.abc import Callable
from functools import partial

import squaredeal
from squaredeal.page.calls.job import Data, Job
from squaredeal.page.calls.wire import field, puzzle_in
from squaredeal.puzzle.drawing.scene import Scene, Speller
from squaredeal.text import printable
from squaredeal.write.pictures import booklet as booklets
from squaredeal.write.pictures import cutouts
from squaredeal.write.pictures.rendering import rendered, speller


def _file(content: bytes) -> Data:
    return {"content": base64.b64encode(content).decode()}


def _printed(data: Data, draw: Callable[[Speller], list[Scene]], title: str) -> Data:
    """A PDF or, where none can be made, the `pages` as SVG for the browser to print."""
    if field(data, "pdf", bool, True):
        return _file(rendered(draw(speller(".pdf")), ".pdf", printable(title), at_true_size=True))
    return {
        "pages": [
            _file(rendered([page], ".svg", at_true_size=True))["content"] for page in draw(speller(".svg"))
        ]
    }


def booklet(data: Data, job: Job) -> Data:
    """Make a booklet of challenges.

    `levels` has the level that each challenge reached. There may be fewer of them than were asked for.
    """
    number, level, paper = field(data, "number", int), field(data, "level", str), field(data, "paper", str)
    puzzle = puzzle_in(data)
    if not (made := squaredeal.challenge(puzzle, number=number, level=level, paper=paper, **job.watched)):
        raise squaredeal.InputError("This puzzle has no tiling, so it has no challenge.")
    entries = [booklets.Entry(each.level, each.answer) for each in made]
    printed = _printed(
        data, partial(booklets.booklet, puzzle, entries, paper), f"Challenges for {puzzle.name}"
    )
    return printed | {"levels": [each.level for each in made]}


def cut_outs(data: Data, job: Job) -> Data:
    puzzle = puzzle_in(data)
    return _printed(
        data, partial(cutouts.cut_outs, puzzle, data.get("size", 0), field(data, "paper", str)), puzzle.name
    )


def unprintable(data: Data, job: Job) -> Data:
    return {"names": squaredeal.draw(puzzle_in(data)).unprintable()}


def picture(data: Data, job: Job) -> Data:
    """Draw the layout whose cells are given or, if none are, any tiling."""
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
