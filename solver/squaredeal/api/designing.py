"""`generate`"""

import threading
from collections.abc import Callable

from squaredeal import options
from squaredeal.design import generate as generating
from squaredeal.formats import files
from squaredeal.model.puzzle import Puzzle
from squaredeal.run.control import Control, Progress


def generate(
    board: str | tuple[int, int] = "4x4",
    colours: int | None = None,
    *,
    shape: str | None = None,
    frame: bool = False,
    rim_colours: int = 0,
    rotate: bool = True,
    match: str = "same",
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
    """A solvable puzzle. It is saved too, if there is an `output`; `force` lets that replace a file."""
    if output is not None:
        files.check_output(output, "output")
        files.check_is_new(output, force)
    with Control(jobs, time_limit, progress, cancel).whole_run() as control:
        puzzle = generating.generate(
            board,
            colours,
            shape=shape,
            frame=frame,
            rim_colours=rim_colours,
            rotate=rotate,
            match=match,
            distinct=distinct,
            unique=unique,
            fewest_colours=fewest_colours,
            seed=options.seed(seed),
            control=control,
        )
    if output is not None:
        files.write(output, f"{puzzle.as_json()}\n".encode())
    return puzzle
