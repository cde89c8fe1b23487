"""Lays out tiles, boards and sheets of tilings as scenes."""

import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence

from squaredeal import clock
from squaredeal.puzzle.drawing.scene import (
    FAINT,
    PAPER,
    PEN,
    Label,
    Line,
    Point,
    Polygon,
    Scene,
    Shape,
    Speller,
    between,
    centre_of,
    in_rows,
    ring,
    square,
    stacked,
    text_line,
    text_width,
)
from squaredeal.puzzle.drawing.tiles import TILE, TilePainter
from squaredeal.puzzle.mesh import Join
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import WILD, Face, Side
from squaredeal.puzzle.tiling import Tiling, identify
from squaredeal.text import printable

MARGIN, LINE = 20, 24
RIM = 18  # outside a board, for what its sides must show and for where it wraps
_EMPTY, ALARM = (243, 242, 238), (200, 0, 30)


class Painter:
    def __init__(self, puzzle: Puzzle, discreetly: bool = False, spelt: Speller = str) -> None:
        self.puzzle, self.tiles = puzzle, TilePainter(puzzle, discreetly, spelt)
        self.spelt = spelt
        self.inks = self.tiles.inks
        points = [point for outline in puzzle.board.outlines for point in outline]
        left, top = map(min, zip(*points))
        self.corners = [
            [(TILE * (x - left), TILE * (y - top)) for x, y in each] for each in puzzle.board.outlines
        ]
        self.width, self.height = map(max, zip(*(point for corners in self.corners for point in corners)))

    def _side(self, cell: Cell, side: Side, outwards: float = 0) -> tuple[Point, Point]:
        """The ends of a cell's side, moved this far out of the cell."""
        (ax, ay), (bx, by) = (self.corners[cell][n % self.puzzle.board.sides] for n in (side, side + 1))
        across, down = outwards * (by - ay) / TILE, outwards * (ax - bx) / TILE
        return (ax + across, ay + down), (bx + across, by + down)

    def _far_joins(self) -> Iterator[Shape]:
        """Labels for the joins whose two sides are drawn apart. Both sides bear the same number."""
        far = (
            join
            for join in self.puzzle.board.joins
            if math.dist(*(between(*self._side(*end), 0.5) for end in join.ends)) > 1
        )
        for number, join in enumerate(far, 1):
            for end in join.ends:
                yield Label(between(*self._side(*end, RIM / 2), 0.5), str(number), 9, FAINT)

    def _rim(self) -> Iterator[Shape]:
        frame = zip(self.puzzle.board.rim(), self.puzzle.rim) if self.puzzle.rim else ()
        for (cell, side), shown in (
            self.puzzle.demands | {end: (edge,) for end, edge in frame if edge != WILD}
        ).items():
            (a, b), (c, d) = self._side(cell, side, 2), self._side(cell, side, RIM - 3)
            # The outer corners are cut back, so that two strips in one hole do not overlap.
            c, d = between(c, d, 0.2), between(d, c, 0.2)
            # A side that may show several colours has a share of its strip in each.
            inks = list(map(self.inks.get, shown)) or [None]
            for n, ink in enumerate(inks):
                start, end = n / len(inks), (n + 1) / len(inks)
                share = [between(a, b, start), between(a, b, end), between(c, d, end), between(c, d, start)]
                yield Polygon(share, ink.paint if ink else _EMPTY, PEN, 0.5)
                yield Label(
                    centre_of(share),
                    ink.label if ink else "=",
                    7 if ink and len(ink.label) > 1 else 10,
                    ink.pen if ink else PEN,
                )
        yield from self._far_joins()

    def _mismatch(self, join: Join) -> Iterator[Shape]:
        for cell, side in join.ends:
            a, b = self._side(cell, side)
            x, y = middle = between(a, b, 0.5)
            yield from (
                Line([a, b], PAPER, 8),
                Line([a, b], ALARM, 5),
                Polygon(ring(middle, [8] * 20), ALARM, PAPER, 1.5),
            )
            yield from (Line([(x - 3.5, y - n), (x + 3.5, y + n)], PAPER, 2) for n in (3.5, -3.5))

    def board(self, faces: Mapping[Cell, Face], mismatches: Sequence[Join] = ()) -> Scene:
        """The board with some or all of its tiles. Pinned ones are marked as clues."""
        pins, rim = dict(self.puzzle.pins), list(self._rim())
        shapes: list[Shape] = [
            Polygon(each, _EMPTY, FAINT, 1) for cell, each in enumerate(self.corners) if cell not in faces
        ]
        for cell, laid in sorted(identify(self.puzzle, faces).items()):
            clock.check_deadline()
            caption = f"{laid.tile}{'f' if laid.flipped else ''}"
            shapes += self.tiles.at(self.corners[cell], faces[cell], laid.tile, caption, cell in pins)
        shapes += [*rim, *(shape for join in mismatches for shape in self._mismatch(join))]
        return Scene(self.width, self.height, shapes).padded(RIM if rim else 0)

    def tiling(self, tiling: Tiling) -> Scene:
        return self.board(dict(zip(self.puzzle.board.cells, tiling.faces)), tiling.mismatches())

    def loose_tiles(self, across: int) -> Scene:
        """The tiles that are not pinned, as they were written."""
        pinned = {laid.tile for laid in identify(self.puzzle, dict(self.puzzle.pins)).values()}
        numbered = [(n, tile) for n, tile in enumerate(self.puzzle.tiles, 1) if n not in pinned]
        return in_rows([self.tiles.loose(tile, n, str(n)) for n, tile in numbered], across, 12)

    def key(self, width: float) -> Scene:
        """What the labels stand for, where they are not the names themselves."""
        shapes: list[Shape] = []
        x = y = widest = 0.0
        for ink in self.tiles.shortened():
            text = f"{ink.label} = {printable(ink.name)}"
            room = 20 + text_width(self.spelt(text), 12)
            if x and x + room > width:
                x, y = 0, y + LINE
            shapes += [
                Polygon(square(x, y, 14), ink.paint, PEN, 0.5),
                Label((x + 20, y + 7), text, 12, centred=False),
            ]
            x, widest = x + room + 16, max(widest, x + room)
        return Scene(widest, y + 14, shapes)


def sheet(tilings: Sequence[Tiling], captions: Sequence[str] = (), spelt: Speller = str) -> Scene:
    painter = Painter(tilings[0].puzzle, spelt=spelt)
    captions = captions or [str(n) if len(tilings) > 1 else "" for n in range(1, len(tilings) + 1)]
    panels = [
        stacked([painter.tiling(tiling), *([text_line(caption, 13)] if caption else [])], 7)
        for tiling, caption in zip(tilings, captions)
    ]
    across = math.ceil(math.sqrt(len(panels) * panels[0].height / panels[0].width))
    grid = in_rows(panels, across, MARGIN)
    return stacked([grid, painter.key(grid.width)], MARGIN).padded(MARGIN)


def paragraph(text: str, width: float, size: float) -> Scene:
    lines = textwrap.wrap(text, max(20, int(width / (0.55 * size))))
    return stacked((text_line(line, size)._replace(width=width) for line in lines), 0.15 * size)


def unsolved(puzzle: Puzzle, spelt: Speller = str) -> Scene:
    """The puzzle as it was read: its rules, the board with its pins, and the loose tiles by number."""
    painter = Painter(puzzle, discreetly=True, spelt=spelt)
    board = painter.board(dict(puzzle.pins))
    loose = painter.loose_tiles(max(5, int(board.width + 12) // (TILE + 12), math.isqrt(len(puzzle.tiles))))
    width = max(board.width, loose.width, 440)
    words = stacked(
        [
            paragraph(text, width, 13)
            for text in (puzzle.summary(), f"Rules: {puzzle.rules_in_words(discreetly=True)}")
        ],
        3,
    )
    return stacked([words, board, loose, painter.key(width)], MARGIN).padded(MARGIN)
