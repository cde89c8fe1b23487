"""`best`"""

import json
import os
import threading
from collections.abc import Callable
from typing import Any, Unpack

from squaredeal import clock, options
from squaredeal.api.reading import load
from squaredeal.api.scanning import Art, with_art
from squaredeal.errors import InputError
from squaredeal.findings import Place
from squaredeal.formats import decode, files, link, tilings
from squaredeal.formats.loading import RuleOptions, Source
from squaredeal.model.puzzle import Puzzle, check_plain_squares
from squaredeal.pictures import boards
from squaredeal.pictures.rendering import rendered
from squaredeal.pictures.terminal import TerminalPicture
from squaredeal.run.control import Control, Progress
from squaredeal.tasks.best import Layout, closest, start_from
from squaredeal.tasks.writer import Output

_FORMATS = ("picture", "line", "json", "link")


def _start(puzzle: Puzzle, given: Any) -> tuple[int, ...] | None:
    if given is None:
        return None
    if not isinstance(given, os.PathLike) and not (isinstance(given, str) and os.path.isfile(given)):
        return start_from(puzzle, tilings.grid_from(given, puzzle), Place(rule="start"))
    for where, grid, _ in tilings.read(given, puzzle):
        return start_from(puzzle, grid, where)
    raise InputError(f"{decode.name_of(given)}: there is no layout in it")


def _encoder(
    puzzle: Puzzle, output: Output | None, form: str | None, colour: bool
) -> Callable[[Layout], bytes]:
    suffix = ""
    if isinstance(output, str | os.PathLike):
        files.check_output(output, "output", [puzzle], files.PICTURES)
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
            return rendered(boards.sheet([layout.tiling], [layout.score_in_words()]), suffix)
        if form == "picture":
            picture = TerminalPicture(puzzle)
            marks = ["X marks a join that does not match"] if layout.matched < layout.joins else []
            text = "\n".join([picture.key(), *marks, picture.drawn(layout.tiling, colour)])
        elif form == "json":
            text = json.dumps(layout.as_dict())
        else:
            text = (
                link.link_to(layout.tiling)
                if form == "link"
                else tilings.as_line(layout.tiling, suffix == ".csv")
            )
        return f"{text}\n".encode()

    return encode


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
    loaded = with_art(load(puzzle, cancel=cancel, **rules), art, output)
    check_plain_squares(loaded, "the closest layout")
    encode = _encoder(loaded, output, format, colour)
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
