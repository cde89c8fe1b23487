"""Tiles to print and cut out."""

import random

from squaredeal import options
from squaredeal.errors import InputError
from squaredeal.puzzle.drawing.boards import Painter, paragraph
from squaredeal.puzzle.drawing.scene import FAINT, Label, Line, Scene, Shape, Speller
from squaredeal.puzzle.drawing.tiles import TILE
from squaredeal.puzzle.mesh import polygon
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.text import option, quoted
from squaredeal.write.pictures.paper import MM, PAPERS, fitted

_MARGIN, _HEAD, _FOOT, _MARK = 12 * MM, 24 * MM, 26 * MM, 4 * MM
_GAP = 7 * MM  # between tiles that are not squares, and so cannot share their cuts


def _cut_marks(left: float, top: float, side: float, across: int, down: int) -> list[Shape]:
    """Tiles abut, so that one cut serves two. Each cut has a mark at both of its ends."""
    right, bottom, marks = left + across * side, top + down * side, list[Shape]()
    for x in (left + n * side for n in range(across + 1)):
        marks += [Line([(x, y), (x, y + _MARK)], thickness=0.4) for y in (top - MM - _MARK, bottom + MM)]
    for y in (top + n * side for n in range(down + 1)):
        marks += [Line([(x, y), (x + _MARK, y)], thickness=0.4) for x in (left - MM - _MARK, right + MM)]
    return marks


def _marks_round(left: float, top: float, side: float, sides: int) -> list[Shape]:
    """Cut marks for a tile that shares no cuts.

    Each side is carried on a little way past both its corners.
    """
    xs, ys = zip(*polygon(sides))
    corners = [complex(left + side * (x - min(xs)), top + side * (y - min(ys))) for x, y in zip(xs, ys)]
    marks = list[Shape]()
    for n, corner in enumerate(corners):
        for other in (corners[n - 1], corners[(n + 1) % sides]):
            ends = (corner + (corner - other) / side * length for length in (MM, 3 * MM))
            marks.append(Line([(end.real, end.imag) for end in ends], thickness=0.4))
    return marks


def tile_width(millimetres: object) -> float:
    """A cut-out tile's width, from the option that gives it."""
    if millimetres is None:
        return 45
    if (
        isinstance(millimetres, bool)
        or not isinstance(millimetres, int | float)
        or not 5 <= millimetres <= 1000
    ):
        raise InputError(
            f"{option('size')} is a width of 5 mm or more that fits the paper, not {quoted(millimetres)}"
        )
    return millimetres


def cut_outs(puzzle: Puzzle, millimetres: float, paper: str, spelt: Speller) -> list[Scene]:
    """Pages of tiles to cut out.

    The tiles are shuffled, turned and unnumbered, since a file may list them as they are solved.
    """
    millimetres = tile_width(millimetres)
    width, height = PAPERS[paper := options.one_of(paper, tuple(PAPERS), "paper")]
    painter = Painter(puzzle, discreetly=True, spelt=spelt)
    is_square, sample = puzzle.board.sides == 4, painter.tiles.loose(puzzle.tiles[0])
    side = millimetres * MM * TILE / sample.width
    wide, high = (round(length / TILE, 6) * side + _GAP * (not is_square) for length in sample[:2])
    across = int((width - 2 * _MARGIN) / wide)
    down = int((height - _HEAD - _FOOT) / high)
    if not across or not down:
        most = (width - 2 * _MARGIN - _GAP * (not is_square)) // MM
        raise InputError(f"{option('size')} is at most {most:.0f} mm on {paper} paper")
    rng = random.Random(puzzle.digest())
    shuffled = rng.sample(list(enumerate(puzzle.tiles, 1)), len(puzzle.tiles))
    faces = [(rng.choice(puzzle.poses).of(tile), number) for number, tile in shuffled]
    starts = range(0, len(faces), across * down)
    left = (width - across * wide) / 2
    room = width - 2 * _MARGIN
    heading = paragraph(f"{puzzle.summary()}. Rules: {puzzle.rules_in_words(discreetly=True)}.", room, 8)
    pages = []
    for number, start in enumerate(starts, 1):
        on_page = faces[start : start + across * down]
        shapes = (
            _cut_marks(left, _HEAD, side, min(across, len(on_page)), -(-len(on_page) // across)) * is_square
        )
        for n, face in enumerate(on_page):
            x, y = left + n % across * wide, _HEAD + n // across * high
            shapes += painter.tiles.loose(*face).placed(x, y, side / TILE)
            shapes += [] if is_square else _marks_round(x, y, side, puzzle.board.sides)
        note = f"Print at 100%: a tile is {millimetres:g} mm wide. Page {number} of {len(starts)}."
        shapes += fitted(heading, _MARGIN, 9 * MM, room, 9 * MM)
        shapes += fitted(painter.key(1.5 * room), _MARGIN, height - 20 * MM, room, 8 * MM, 0.66)
        pages.append(Scene(width, height, [*shapes, Label((width / 2, height - 10 * MM), note, 8, FAINT)]))
    return pages
