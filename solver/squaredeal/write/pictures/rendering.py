"""Scenes as the bytes of a file, by the file's suffix.

SVG needs no library; the others load theirs when asked.
"""

from collections.abc import Sequence

from squaredeal import clock
from squaredeal.errors import InputError
from squaredeal.puzzle.drawing.scene import Scene, Speller
from squaredeal.puzzle.drawing.svg import svg
from squaredeal.puzzle.drawing.terminal import TerminalPicture
from squaredeal.puzzle.puzzle import Puzzle


def speller(suffix: str) -> Speller:
    """The function that spells names for a format.

    An SVG leaves fonts to its viewer. The other forms spell out any character that no font here has.
    """
    if suffix == ".svg":
        return str
    with clock.paused():
        from squaredeal.write.pictures.fonts import spelt
    return spelt


def rendered(pages: Sequence[Scene], suffix: str, title: str = "", at_true_size: bool = False) -> bytes:
    """The bytes of a picture file. At true size, a unit is a point."""
    if suffix == ".pdf":
        with clock.paused():
            from squaredeal.write.pictures.pdf import pdf
        return pdf(pages, title)
    if len(pages) > 1:
        raise InputError(f"this takes {len(pages)} pages, and a {suffix} file holds one; write a .pdf")
    if suffix == ".svg":
        return svg(pages[0], "pt" if at_true_size else "")
    with clock.paused():
        from squaredeal.write.pictures.png import png
    return png(pages[0], 72 if at_true_size else None)


def terminal_picture(puzzle: Puzzle, colour: bool) -> TerminalPicture:
    if not colour:
        return TerminalPicture(puzzle)
    from squaredeal.write.pictures.painted import PaintedPicture

    return PaintedPicture(puzzle)
