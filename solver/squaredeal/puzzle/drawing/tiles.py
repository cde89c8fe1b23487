"""Draws one tile: in its own picture if it has one, and otherwise in paint, with each edge named."""

import math
import textwrap
from collections.abc import Iterator, Sequence

from squaredeal.puzzle.drawing.inks import Ink, inks, plain_inks
from squaredeal.puzzle.drawing.labels import LONGEST
from squaredeal.puzzle.drawing.scene import (
    PAPER,
    PEN,
    Image,
    Label,
    Point,
    Polygon,
    Scene,
    Shape,
    Speller,
    between,
    centre_of,
    ring,
    square,
    text_width,
)
from squaredeal.puzzle.mesh import polygon
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.tiles import WILD, Face, Pose, unpack
from squaredeal.text import printable

TILE = 80  # the length of a side
_GOLD = (255, 200, 40)
_SMALLEST, _LARGEST = 4.5, 11  # letters of a name that is written along an edge


def name_lines(name: str, sides: int, spelt: Speller) -> tuple[list[str], float] | None:
    """A name in one line or two, and the size of its letters; None if it cannot fit along an edge."""
    room, text = TILE * {3: 0.55, 4: 0.66}.get(sides, 0.75), printable(name)
    ways = []
    for lines in ([text], textwrap.wrap(text, int(0.62 * len(text)) + 1, break_long_words=False)):
        widest = max(text_width(spelt(line), 1) for line in lines)
        ways.append((lines, min(_LARGEST / len(lines) ** 0.7, room / widest / len(lines) ** 0.3)))
    lines, size = max(ways, key=lambda way: way[1] * (len(way[0]) <= 2))
    return (lines, size) if size >= _SMALLEST else None


class TilePainter:
    def __init__(self, puzzle: Puzzle, discreetly: bool, spelt: Speller) -> None:
        """For a player's sheet, `discreetly` keeps the paint from showing which names are partners."""
        self.puzzle = puzzle
        self.inks = (plain_inks if discreetly else inks)(puzzle.palette)
        # Level letters soon cross a triangle's sloping side, so there even a short name goes along the edge.
        longest_level = 1 if puzzle.board.sides == 3 else LONGEST
        self.in_full = {
            edge: fit
            for edge, ink in self.inks.items()
            if (ink.label != ink.name or len(ink.name) > longest_level) and not puzzle.corners
            if (fit := name_lines(ink.name, puzzle.board.sides, spelt))
        }

    def _picture(self, face: Face, number: int | None) -> tuple[bytes, Pose] | None:
        """The image of the tile of this number or, failing that, of any tile that can show the face."""
        tiles, art = self.puzzle.tiles, self.puzzle.origin.art
        if not art or self.puzzle.board.sides != 4:
            return None

        for tile in range(len(art)) if number is None else [number - 1]:
            for pose in self.puzzle.poses:
                if (data := art[tile]) and pose.of(tiles[tile]) == face:
                    return data, pose
        return None

    def _name(self, edge: int, a: Point, b: Point, centre: Point) -> Iterator[Shape]:
        ink, middle = self.inks[edge], between(a, b, 0.5)
        if edge not in self.in_full:
            yield Label(between(middle, centre, 0.37), ink.label, 14 - 1.5 * len(ink.label), ink.pen)
            return
        (lines, size), depth = self.in_full[edge], math.dist(middle, centre)
        angle = math.degrees(math.atan2(b[1] - a[1], b[0] - a[0]))
        if abs(angle) > 90.5:  # it would be upside down
            angle, lines = angle - math.copysign(180, angle), lines[::-1]
        for n, line in enumerate(lines):
            yield Label(
                between(middle, centre, (2 + (0.6 + 1.05 * n) * size) / depth),
                line,
                size,
                ink.pen,
                angle=angle,
            )

    def at(
        self,
        corners: Sequence[Point],
        face: Face,
        number: int | None = None,
        caption: str = "",
        is_clue: bool = False,
    ) -> Iterator[Shape]:
        """Draw one tile. A clue has a dark square at its centre, where other tiles have a pale disc."""
        sides, is_wild, picture = len(corners), set(unpack(face)) == {WILD}, self._picture(face, number)
        centre, scale = centre_of(corners), min(1, sides / 4)
        for side, edge in enumerate(unpack(face)):
            a, b = corners[side], corners[(side + 1) % sides]
            region = [a, b, centre]
            if self.puzzle.corners:
                region = [between(corners[side - 1], a, 0.5), a, between(a, b, 0.5), centre]
                a = b = between(a, centre, 0.15)
            yield Polygon(region, self.inks[edge].paint, None if is_wild else PEN, 0.5)
            if not is_wild and (not picture or edge in self.puzzle.border_colours):
                yield from self._name(edge, a, b, centre)
        if is_wild:
            yield Polygon(ring(centre, [36 * scale**2, 16 * scale**2] * 8), _GOLD, PEN)
        if picture:
            yield Image(picture[0], corners[0], TILE, picture[1])
        if is_clue:
            yield Polygon(square(centre[0] - 12 * scale, centre[1] - 12 * scale, 24 * scale), PEN, PAPER, 1.5)
        elif caption and (picture or not is_wild):
            yield Polygon(ring(centre, [11 * scale] * 24), PAPER, PEN, 0.5)
        if caption:
            yield Label(centre, caption, scale * min(11, 34 / (len(caption) + 1)), PAPER if is_clue else PEN)
        yield Polygon(corners, None, PEN, 2)

    def loose(self, face: Face, number: int | None = None, caption: str = "") -> Scene:
        xs, ys = zip(*polygon(self.puzzle.board.sides))
        corners = [(TILE * (x - min(xs)), TILE * (y - min(ys))) for x, y in zip(xs, ys)]
        return Scene(
            TILE * (max(xs) - min(xs)),
            TILE * (max(ys) - min(ys)),
            list(self.at(corners, face, number, caption)),
        )

    def shortened(self) -> list[Ink]:
        """The colours whose labels need a key."""
        if self.puzzle.origin.art and all(self.puzzle.origin.art):
            return []
        on_rim = {edge for shown in self.puzzle.demands.values() for edge in shown}
        return [
            ink
            for edge, ink in self.inks.items()
            if ink.label != ink.name and (edge not in self.in_full or edge in on_rim)
        ]
