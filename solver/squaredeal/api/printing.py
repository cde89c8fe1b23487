"""`draw` and `challenge`"""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Unpack

from squaredeal import clock, options
from squaredeal.api.reading import load, read
from squaredeal.api.scanning import Art, with_art
from squaredeal.design.challenge import MOST_CELLS, Challenge, challenges
from squaredeal.design.grading import LEVELS
from squaredeal.errors import InputError, TimeLimitReached
from squaredeal.formats import files
from squaredeal.formats.loading import RuleOptions, Source
from squaredeal.model.puzzle import Puzzle
from squaredeal.pictures import boards
from squaredeal.pictures.booklet import Entry, booklet
from squaredeal.pictures.cutouts import cut_outs
from squaredeal.pictures.inks import hex_code, inks
from squaredeal.pictures.paper import PAPERS
from squaredeal.pictures.rendering import printed, rendered
from squaredeal.pictures.terminal import TerminalPicture
from squaredeal.run.control import Control, Progress
from squaredeal.text import option, printable, quoted

_MOST_CHALLENGES = 1000


@dataclass(frozen=True)
class Drawing:
    """A puzzle as it was read. `str` gives it for a terminal, and a notebook shows it as a picture."""

    puzzle: Puzzle

    def text(self, colour: bool = False) -> str:
        return TerminalPicture(self.puzzle).unsolved(colour)

    def inks(self) -> dict[str, dict[str, str]]:
        """How pictures show each colour: its `paint`, its short `label`, and the `pen` for that label."""
        return {
            ink.name: {"paint": hex_code(ink.paint), "pen": hex_code(ink.pen), "label": ink.label}
            for ink in inks(self.puzzle.palette).values()
        }

    def unprintable(self) -> list[str]:
        """The names that a PDF would spell by number, because no font on this machine has their letters."""
        from squaredeal.pictures.pdf import can_print  # ReportLab is slow to import

        return [name for name in (self.puzzle.name, *self.puzzle.palette.names) if not can_print(name)]

    def __str__(self) -> str:
        return self.text()

    def _repr_svg_(self) -> str:
        return self.puzzle._repr_svg_()


def draw(
    puzzle: Source = "5x5",
    *,
    output: files.FilePath | None = None,
    cut_out: bool = False,
    size: float | None = None,
    paper: str | None = None,
    art: Art = None,
    **rules: Unpack[RuleOptions],
) -> Drawing:
    """The board with its pins, and the loose tiles by number. `output` is a .svg, .png or .pdf file.

    With `cut_out`, the file holds the tiles to cut out, `size` millimetres wide. `art`, here and wherever
    tiles are drawn, is a folder of images for the edges, or one or more photographs of the tiles.
    """
    loaded = with_art(read(puzzle, **rules), art, output)
    for objection in loaded.origin.objections:
        logging.getLogger("squaredeal").warning("In doubt: %s.", objection)
    if not cut_out and (size is not None or paper is not None):
        raise InputError(f"{option('size')} and {option('paper')} go with {option('cut_out')}")
    if output is None:
        if cut_out:
            raise InputError(f"{option('cut_out')} needs {option('output')}: a .pdf, .svg or .png file")
        return Drawing(loaded)
    files.check_picture(output, [loaded])
    if size is not None and (
        isinstance(size, bool) or not isinstance(size, int | float) or not 5 <= size <= 1000
    ):
        raise InputError(
            f"{option('size')} is a width of 5 mm or more that fits the paper, not {quoted(size)}"
        )
    suffix = files.suffix_of(output)
    if cut_out:
        pages = cut_outs(loaded, size or 45, options.one_of(paper or "a4", tuple(PAPERS), "paper"))
        files.write(output, printed(pages, suffix, printable(loaded.name)))
    else:
        files.write(output, rendered(boards.unsolved(loaded), suffix))
    return Drawing(loaded)


def _save(puzzle: Puzzle, made: list[Challenge], output: files.FilePath, paper: str) -> None:
    if files.suffix_of(output) == ".pdf":
        pages = booklet(puzzle, [Entry(each.level, each.answer) for each in made], paper)
        files.write(output, printed(pages, ".pdf", f"Challenges for {printable(puzzle.name)}"))
    else:
        files.write(output, "".join(f"{each}\n" for each in made).encode())


def challenge(
    puzzle: Source = "5x5",
    *,
    number: int = 1,
    level: str = "mixed",
    seed: int | None = None,
    output: files.FilePath | None = None,
    paper: str = "a4",
    art: Art = None,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> list[Challenge]:
    """Challenges from easy to hard, no two the same up to symmetry. There are none if there is no tiling.

    `output` gets a booklet if it is a .pdf, and otherwise a JSON puzzle on each line. At the time limit it
    gets those that are finished, and so does the error, as its `partial`.
    """
    loaded = with_art(load(puzzle, time_limit=time_limit, cancel=cancel, **rules), art, output)
    made: list[Challenge] = []
    options.whole(number, "number", 1, _MOST_CHALLENGES)
    level = options.one_of(level, (*LEVELS, "mixed"), "level")
    paper = options.one_of(paper, tuple(PAPERS), "paper")
    if loaded.board.size > MOST_CELLS:
        raise InputError(
            f"a challenge has at most {MOST_CELLS} cells, and this board has {loaded.board.size:,}"
        )
    if output is not None:
        files.check_output(output, "output", [loaded], [".pdf"])
    with Control(1, time_limit, progress, cancel).whole_run() as control:
        try:
            for each in challenges(loaded, number, level, options.seed(seed), control):
                made.append(each)
        except TimeLimitReached as stop:
            stop.partial = made
            raise
        finally:
            made.sort(key=lambda each: (LEVELS.index(each.level), each.effort))
            if made and output is not None:
                with clock.unlimited():
                    _save(loaded, made, output, paper)
    return made
