"""`draw`: the puzzle as it was read, or its tiles to cut out."""

import logging
from dataclasses import dataclass
from typing import Unpack

from squaredeal.errors import InputError
from squaredeal.puzzle.drawing import boards
from squaredeal.puzzle.drawing.inks import hex_code, inks
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.questions.load import load_to_check
from squaredeal.questions.scan import Art, with_art
from squaredeal.read.sources import RuleOptions, Source, takes_rules
from squaredeal.text import option, printable
from squaredeal.write import files
from squaredeal.write.pictures.cutouts import cut_outs, tile_width
from squaredeal.write.pictures.rendering import rendered, speller, terminal_picture


@dataclass(frozen=True)
class Drawing:
    """A puzzle as it was read. `str` gives it for a terminal, and a notebook shows it as a picture."""

    puzzle: Puzzle

    def text(self, colour: bool = False) -> str:
        return terminal_picture(self.puzzle, colour).unsolved()

    def inks(self) -> dict[str, dict[str, str]]:
        """How pictures show each colour: its `paint`, its short `label`, and the `pen` for that label."""
        return {
            ink.name: {"paint": hex_code(ink.paint), "pen": hex_code(ink.pen), "label": ink.label}
            for ink in inks(self.puzzle.palette).values()
        }

    def unprintable(self) -> list[str]:
        """The names that a PDF would spell by number, because no font on this machine has their letters."""
        from squaredeal.write.pictures.pdf import can_print  # ReportLab is slow to import

        return [name for name in (self.puzzle.name, *self.puzzle.palette.names) if not can_print(name)]

    def __str__(self) -> str:
        return self.text()

    def _repr_svg_(self) -> str:
        return self.puzzle._repr_svg_()


@takes_rules
def draw(
    puzzle: Source = "5x5",
    *,
    output: files.FilePath | None = None,
    cut_out: bool = False,
    size: float | None = None,
    paper: str | None = None,
    art: Art = None,
    force: bool = False,
    **rules: Unpack[RuleOptions],
) -> Drawing:
    """The board with its pins, and the loose tiles by number. `output` is a .svg, .png or .pdf file.

    With `cut_out`, the file holds the tiles to cut out, `size` millimetres wide. `art`, here and wherever
    tiles are drawn, is a folder of images for the edges, or one or more photographs of the tiles.
    """
    millimetres = tile_width(size)
    loaded = with_art(load_to_check(puzzle, **rules), art, output, force, millimetres)
    for objection in loaded.origin.objections:
        logging.getLogger("squaredeal").warning("In doubt: %s.", objection)
    if not cut_out and (size is not None or paper is not None):
        raise InputError(f"{option('size')} and {option('paper')} go with {option('cut_out')}")
    if output is None:
        if cut_out:
            raise InputError(f"{option('cut_out')} needs {option('output')}: a .pdf, .svg or .png file")
        return Drawing(loaded)
    files.check_picture(output, [loaded], force)
    suffix = files.suffix_of(output)
    if cut_out:
        pages = cut_outs(loaded, millimetres, paper or "a4", speller(suffix))
        files.write(output, rendered(pages, suffix, printable(loaded.name), at_true_size=True))
    else:
        files.write(output, rendered([boards.unsolved(loaded, speller(suffix))], suffix))
    return Drawing(loaded)
