"""Tiles for a terminal, painted with half-block characters."""

import shutil
from collections.abc import Sequence

from rich.console import Console
from rich.style import Style
from rich.text import Text

from squaredeal.puzzle.colours import Palette
from squaredeal.puzzle.drawing.inks import Ink, hex_code, inks
from squaredeal.puzzle.drawing.scene import Rgb
from squaredeal.puzzle.drawing.terminal import Slot, TerminalPicture
from squaredeal.puzzle.rectangle import BOTTOM, LEFT, RIGHT, TOP
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import Face, unpack

_GROUT = (24, 24, 28)


def _style(pen: Rgb, paint: Rgb, bold: bool = False) -> Style:
    return Style(color=hex_code(pen), bgcolor=hex_code(paint), bold=bold)


def painted_tile(
    edges: Sequence[Ink], width: int, lines: int, middle: str = "", grout: bool = False
) -> list[Text]:
    """A tile in colour, for a terminal.

    A character is two pixels, one above the other. With `grout`, the last row of pixels is left dark.
    """
    height = 2 * lines - grout

    def paint(x: int, y: int) -> Rgb:
        if y >= height:
            return _GROUT
        across, down = (x + 0.5) / width - 0.5, (y + 0.5) / height - 0.5
        upright = abs(down) >= abs(across)
        return edges[(BOTTOM if down > 0 else TOP) if upright else RIGHT if across > 0 else LEFT].paint

    cells = [
        [("\u2580", _style(paint(x, 2 * y), paint(x, 2 * y + 1))) for x in range(width)] for y in range(lines)
    ]

    def write(line: int, column: int, text: str, style: Style) -> None:
        cells[line][column : column + len(text)] = [(character, style) for character in text]

    for side, ink in enumerate(edges):
        line = {TOP: 0, BOTTOM: lines - 1 - grout}.get(side, lines // 2)
        column = {LEFT: 0, RIGHT: width - len(ink.label)}.get(side, (width - len(ink.label) + 1) // 2)
        write(line, column, ink.label, _style(ink.pen, ink.paint, bold=True))
    write(lines // 2, (width - len(middle) + 1) // 2, middle, _style((255, 255, 255), _GROUT))
    return [Text.assemble(*row) for row in cells]


def painted_grid(
    palette: Palette, rows: Sequence[Sequence[tuple[Face | None, str] | None]], width: int
) -> str:
    ink_of, gap, lines = inks(palette), Text(" ", _style(_GROUT, _GROUT)), []

    def lines_of(slot: tuple[Face | None, str] | None) -> list[Text]:
        if slot is None or slot[0] is None:
            return [Text(text.center(width)) for text in ("", "", slot[1] if slot else "", "", "")]
        return painted_tile([ink_of[edge] for edge in unpack(slot[0])], width, 5, slot[1], grout=True)

    for row in rows:
        lines += [
            Text().join(piece for part in parts for piece in (part, gap))
            for parts in zip(*map(lines_of, row))
        ]
    screen = Console(force_terminal=True)
    with screen.capture() as captured:
        screen.print(Text("\n").join(lines), end="", soft_wrap=True)
    return captured.get()


class PaintedPicture(TerminalPicture):
    def grid(self, rows: Sequence[Sequence[Slot]], bad: set[tuple[Cell, int]] | None = None) -> str:
        width = max(11, self._need - 2 | 1)
        # Wrapped lines of paint would be unreadable, and paint has no room for marks between the tiles.
        has_marks = bad is not None and (bad or self.puzzle.rectangle.wrap != "none")
        if has_marks or (width + 1) * len(rows[0]) > shutil.get_terminal_size().columns:
            return super().grid(rows, bad)
        return painted_grid(self.puzzle.palette, rows, width)
