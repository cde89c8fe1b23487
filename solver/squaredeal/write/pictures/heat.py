"""A heat map: for each tile, how often it lies in each cell."""

import math
from collections.abc import Collection, Mapping

from squaredeal.puzzle.drawing.boards import MARGIN, Painter
from squaredeal.puzzle.drawing.scene import (
    FAINT,
    PAPER,
    PEN,
    Label,
    Polygon,
    Rgb,
    Scene,
    Speller,
    centre_of,
    in_rows,
    stacked,
    text_line,
)
from squaredeal.puzzle.drawing.tiles import TILE
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell
from squaredeal.text import digits

_CELL = 30
_DEEPEST = (8, 48, 107)  # one hue, light to dark, reads the same in grey and to the colour-blind


def _shade(heat: float) -> Rgb:
    red, green, blue = (round(250 + (deep - 250) * heat) for deep in _DEEPEST)
    return red, green, blue


def heat_map(
    puzzle: Puzzle,
    total: int,
    tiles: Mapping[int, Mapping[Cell, int]],
    cells: Collection[Cell],
    spelt: Speller,
) -> Scene:
    painter = Painter(puzzle, spelt=spelt)
    scale = _CELL / TILE * (1.5 if puzzle.board.sides == 3 else 1)
    most = max((n for counts in tiles.values() for n in counts.values()), default=0) or 1
    panels = []
    for number, counts in tiles.items():
        tile = painter.tiles.loose(puzzle.tiles[number - 1], number, str(number))
        shapes, left = tile.placed(0, 0, 0.7), 0.7 * tile.width + 8
        for cell, outline in zip(puzzle.board.cells, painter.corners):
            corners = [(left + scale * x, scale * y) for x, y in outline]
            heat = counts.get(cell, 0) / most
            shapes.append(Polygon(corners, _shade(heat) if cell in cells else None, FAINT, 0.5))
            if cell in cells:
                share = 100 * counts.get(cell, 0) / (total or 1)
                text = f"{share:.0f}" if share >= 9.95 or not heat else f"{share:.1f}"
                shapes.append(Label(centre_of(corners), text, 10, PAPER if heat > 0.5 else PEN))
        panels.append(
            Scene(left + scale * painter.width, max(0.7 * tile.height, scale * painter.height), shapes)
        )
    grid = in_rows(
        panels, math.ceil(math.sqrt(len(panels) * panels[0].height / panels[0].width * 1.4)), MARGIN
    )
    title = text_line(
        f"Percent of the {digits(total, True)} tilings with each tile in each cell", 16, bold=True
    )
    return stacked([title, grid, painter.key(grid.width)], MARGIN).padded(MARGIN)
