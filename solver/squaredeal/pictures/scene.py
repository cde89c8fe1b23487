"""Lays out one tiling, or a sheet of them, as shapes that SVG and PNG both draw."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from squaredeal.errors import printable
from squaredeal.model.tiles import WILD, unpack
from squaredeal.model.tiling import Tiling
from squaredeal.pictures.inks import Ink, Rgb, inks

MOST_TILES = 10_000  # on one sheet
TILE, MARGIN, LINE = 80, 20, 24
PAPER, PEN = (255, 255, 255), (30, 30, 34)
_GOLD = (255, 200, 40)
_CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))

Point = tuple[float, float]


class Polygon(NamedTuple):
    points: Sequence[Point]
    fill: Rgb | None
    outline: Rgb | None = None
    thickness: float = 1


class Label(NamedTuple):
    at: Point  # its middle, or the middle of its left end
    text: str
    size: float
    pen: Rgb = PEN
    centred: bool = True


class Scene(NamedTuple):
    width: int
    height: int
    shapes: list[Polygon | Label]


def _between(a: Point, b: Point, share: float) -> Point:
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])


def _ring(centre: Point, radii: Sequence[float]) -> list[Point]:
    step = 2 * math.pi / len(radii)
    return [
        (centre[0] + r * math.sin(n * step), centre[1] - r * math.cos(n * step)) for n, r in enumerate(radii)
    ]


def _square(x: float, y: float, side: float) -> list[Point]:
    return [(x + side * across, y + side * down) for across, down in _CORNERS]


def _tile(x: float, y: float, edges: Sequence[Ink], number: int, wild: bool) -> Iterator[Polygon | Label]:
    corners, centre = _square(x, y, TILE), (x + TILE / 2, y + TILE / 2)
    for ink, a, b in zip(edges, corners, corners[1:]):
        yield Polygon([a, b, centre], ink.paint, None if wild else PEN, 0.5)
        if not wild:
            yield Label(
                _between(_between(a, b, 0.5), centre, 0.37), ink.label, 14 - 1.5 * len(ink.label), ink.pen
            )
    yield (
        Polygon(_ring(centre, [36, 16] * 8), _GOLD, PEN)
        if wild
        else Polygon(_ring(centre, [11] * 24), PAPER, PEN, 0.5)
    )
    yield Label(centre, str(number), 11 if number < 100 else 8)
    yield Polygon(corners[:4], None, PEN, 2)


def _key(palette_inks: Sequence[Ink], top: float, width: float) -> Iterator[Polygon | Label]:
    x, y = float(MARGIN), top
    for ink in palette_inks:
        text = f"{ink.label} = {printable(ink.name)}"
        room = 36 + 7.5 * len(text)
        if x > MARGIN and x + room > width:
            x, y = MARGIN, y + LINE
        yield Polygon(_square(x, y, 14)[:4], ink.paint, PEN, 0.5)
        yield Label((x + 20, y + 7), text, 12, centred=False)
        x += room


def scene(tilings: Sequence[Tiling], captions: Sequence[str] = ()) -> Scene:
    puzzle = tilings[0].puzzle
    board, palette_inks = puzzle.board, inks(puzzle.palette)
    captions = captions or [f"{n}" for n in range(1, len(tilings) + 1) if len(tilings) > 1]
    panel_width = max(board.cols * TILE, 8 * max(map(len, captions), default=0)) + MARGIN
    panel_height = board.rows * TILE + MARGIN + LINE * bool(captions)
    across = min(len(tilings), math.ceil(math.sqrt(len(tilings) * panel_height / panel_width)))
    shapes: list[Polygon | Label] = []
    for n, tiling in enumerate(tilings):
        left, top = MARGIN + n % across * panel_width, MARGIN + n // across * panel_height
        numbers = (laid.tile for row in tiling.grid for laid in row if laid)
        for (row, col), face, number in zip(board.squares, tiling.faces, numbers):
            edges = [palette_inks[edge] for edge in unpack(face)]
            shapes += _tile(left + col * TILE, top + row * TILE, edges, number, set(unpack(face)) == {WILD})
        if captions:
            shapes.append(Label((left, top + board.rows * TILE + 16), captions[n], 13, centred=False))
    width, height = MARGIN + across * panel_width, MARGIN + -(-len(tilings) // across) * panel_height
    if keyed := [ink for ink in palette_inks.values() if ink.label != ink.name]:
        width = max(width, 2 * MARGIN + 60 + 8 * max(len(printable(ink.name)) for ink in keyed))
        shapes += _key(keyed, height, width)
        height = int(max(shape.at[1] for shape in shapes if isinstance(shape, Label))) + MARGIN + 7
    return Scene(width, height, shapes)
