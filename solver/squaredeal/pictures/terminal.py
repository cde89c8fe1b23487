"""Tilings for a terminal: painted with half-block characters, or as plain text."""

from collections.abc import Sequence

from rich.style import Style
from rich.text import Text

from squaredeal.errors import printable
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiles import BOTTOM, LEFT, RIGHT, TOP, unpack
from squaredeal.model.tiling import Laid, Tiling
from squaredeal.pictures.inks import Ink, Rgb, hex_code, inks

_GROUT = (24, 24, 28)


def _style(pen: Rgb, paint: Rgb, bold: bool = False) -> Style:
    return Style(color=hex_code(pen), bgcolor=hex_code(paint), bold=bold)


def painted_tile(
    edges: Sequence[Ink], width: int, lines: int, middle: str = "", grout: bool = False
) -> list[Text]:
    """A character is two pixels, one above the other. With `grout`, the last row of pixels is left dark."""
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


def plain_tile(edges: Sequence[Ink], width: int, middle: str = "") -> list[str]:
    top, right, bottom, left = (ink.label for ink in edges)
    inside = left + middle.center(width - len(left) - len(right)) + right
    return [
        f"\\{top.center(width - 4)}/".center(width),
        inside,
        f"/{bottom.center(width - 4)}\\".center(width),
    ]


def _caption(laid: Laid) -> str:
    return f"{laid.tile}r{laid.turns}"


class TerminalPicture:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle, self.inks = puzzle, inks(puzzle.palette)
        self._need = 2 * max(len(ink.label) for ink in self.inks.values()) + len(str(len(puzzle.tiles))) + 4

    def _tiles(self, tiling: Tiling) -> list[list[tuple[list[Ink], str] | None]]:
        faces = iter(tiling.faces)
        return [
            [laid and ([self.inks[edge] for edge in unpack(next(faces))], _caption(laid)) for laid in row]
            for row in tiling.grid
        ]

    def key(self) -> str:
        names = [
            f"{ink.label} = {printable(ink.name)}" for ink in self.inks.values() if ink.label != ink.name
        ]
        return (
            "7r1 = tile 7 of the set, after 1 clockwise quarter turn" + "\n" * bool(names) + ", ".join(names)
        )

    def plain(self, tiling: Tiling) -> str:
        width = max(11, self._need | 1)
        lines = [rule := "+" + ("-" * width + "+") * self.puzzle.board.cols]
        for row in self._tiles(tiling):
            tiles = [plain_tile(tile[0], width, tile[1]) if tile else ["#" * width] * 3 for tile in row]
            lines += ["|" + "|".join(parts) + "|" for parts in zip(*tiles)] + [rule]
        return "\n".join(lines)

    def painted(self, tiling: Tiling) -> Text:
        width, gap = max(11, self._need - 2 | 1), Text(" ", _style(_GROUT, _GROUT))
        hole = [Text(" " * width)] * 5
        lines = []
        for row in self._tiles(tiling):
            tiles = [painted_tile(tile[0], width, 5, tile[1], grout=True) if tile else hole for tile in row]
            lines += [Text().join(piece for part in parts for piece in (part, gap)) for parts in zip(*tiles)]
        return Text("\n").join(lines)
