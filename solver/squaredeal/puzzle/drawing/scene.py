"""Shapes that SVG, PNG and PDF all draw. The origin is at the top left."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from squaredeal.puzzle.tiles import Pose

UNTURNED = Pose()
Speller = Callable[[str], str]  # gives a text as it will be shown, which may take more room than the text
Rgb = tuple[int, int, int]
Point = tuple[float, float]
PAPER, PEN, FAINT = (255, 255, 255), (30, 30, 34), (130, 130, 138)


class Polygon(NamedTuple):
    points: Sequence[Point]
    fill: Rgb | None
    outline: Rgb | None = None
    thickness: float = 1


class Line(NamedTuple):
    points: Sequence[Point]
    pen: Rgb = PEN
    thickness: float = 1


class Label(NamedTuple):
    at: Point  # its middle, or the middle of its left end
    text: str
    size: float
    pen: Rgb = PEN
    centred: bool = True
    bold: bool = False
    angle: float = 0  # degrees clockwise, about `at`


class Image(NamedTuple):
    data: bytes  # a PNG, JPEG or WebP file
    at: Point  # its top left corner
    side: float
    pose: Pose = UNTURNED


Shape = Polygon | Line | Label | Image


class Scene(NamedTuple):
    width: float
    height: float
    shapes: list[Shape]

    def placed(self, x: float, y: float, scale: float = 1) -> list[Shape]:
        """The scene's shapes, scaled and then moved, to go in a larger scene."""

        def moved(point: Point) -> Point:
            return x + scale * point[0], y + scale * point[1]

        def shifted(shape: Shape) -> Shape:
            if isinstance(shape, Label):
                return shape._replace(at=moved(shape.at), size=scale * shape.size)
            if isinstance(shape, Image):
                return shape._replace(at=moved(shape.at), side=scale * shape.side)
            return shape._replace(points=list(map(moved, shape.points)), thickness=scale * shape.thickness)

        return list(map(shifted, self.shapes))

    def padded(self, margin: float) -> "Scene":
        return Scene(self.width + 2 * margin, self.height + 2 * margin, self.placed(margin, margin))


def stacked(scenes: Iterable[Scene], gap: float) -> Scene:
    """The scenes one below another, aligned at the left."""
    shapes: list[Shape] = []
    width = top = 0.0
    for scene in (scene for scene in scenes if scene.shapes):
        shapes += scene.placed(0, top)
        width, top = max(width, scene.width), top + scene.height + gap
    return Scene(width, max(0, top - gap), shapes)


def in_rows(scenes: Sequence[Scene], across: int, gap: float) -> Scene:
    """The scenes in a grid whose cells all fit the largest."""
    if not scenes:
        return Scene(0, 0, [])
    width = max(scene.width for scene in scenes) + gap
    height = max(scene.height for scene in scenes) + gap
    shapes = [
        shape
        for n, scene in enumerate(scenes)
        for shape in scene.placed(n % across * width, n // across * height)
    ]
    return Scene(
        min(across, len(scenes)) * width - gap, math.ceil(len(scenes) / across) * height - gap, shapes
    )


def text_width(text: str, size: float) -> float:
    """A generous guess at a text's width, since the font is not known here."""
    return size * sum(1.0 if ord(character) > 0x2E7F else 0.6 for character in text)


def text_line(text: str, size: float, pen: Rgb = PEN, bold: bool = False) -> Scene:
    return Scene(text_width(text, size), 1.3 * size, [Label((0, 0.65 * size), text, size, pen, False, bold)])


def square(x: float, y: float, side: float) -> list[Point]:
    """A square's corners, clockwise from the top left."""
    return [(x, y), (x + side, y), (x + side, y + side), (x, y + side)]


def centre_of(points: Sequence[Point]) -> Point:
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)


def between(a: Point, b: Point, share: float) -> Point:
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])


def ring(centre: Point, radii: Sequence[float]) -> list[Point]:
    step = 2 * math.pi / len(radii)
    return [
        (centre[0] + r * math.sin(n * step), centre[1] - r * math.cos(n * step)) for n, r in enumerate(radii)
    ]
