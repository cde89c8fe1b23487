"""The edges as they were photographed, in their groups, so that a stranger stands out."""

from squaredeal.puzzle.drawing.boards import ALARM, MARGIN, paragraph
from squaredeal.puzzle.drawing.scene import (
    PAPER,
    PEN,
    Image,
    Label,
    Polygon,
    Scene,
    Shape,
    in_rows,
    stacked,
    text_line,
)
from squaredeal.puzzle.drawing.tiles import TILE
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.tiles import WILD, Edge, Pose, unpack
from squaredeal.text import counted, printable
from squaredeal.write.pictures.art import posed

_DEPTH = 0.48 * TILE  # of a tile that is shown, below the edge
_ACROSS = 10


def _edge(puzzle: Puzzle, tile: int, side: int, is_doubted: bool) -> Scene:
    bottom = _DEPTH + 16
    shapes: list[Shape] = [
        Image(
            posed(puzzle.origin.art[tile] or b"", Pose(turns=-side % 4), depth=_DEPTH / TILE), (0, 0), TILE
        ),
        Polygon([(0, _DEPTH), (TILE, _DEPTH), (TILE, bottom), (0, bottom)], ALARM if is_doubted else PAPER),
        Label(
            (TILE / 2, _DEPTH + 8),
            f"{tile + 1} {puzzle.board.side_name(side)}{' ?' if is_doubted else ''}",
            11,
            PAPER if is_doubted else PEN,
        ),
    ]
    return Scene(TILE, bottom, shapes)


def _group(puzzle: Puzzle, colour: Edge) -> Scene:
    doubted = {(doubt.tile - 1, doubt.edge) for doubt in puzzle.origin.doubts}
    edges = [
        (n, side)
        for n, tile in enumerate(puzzle.tiles)
        for side, edge in enumerate(unpack(tile))
        if edge == colour
    ]
    shown = [
        _edge(puzzle, *edge, edge in doubted) for edge in sorted(edges, key=lambda edge: edge not in doubted)
    ]
    name = "wild" if colour == WILD else printable(puzzle.palette.name(colour))
    title = f"{name}: {counted(len(edges), 'edge')}"
    return stacked([text_line(title, 14, bold=True), in_rows(shown, _ACROSS, 6)] if edges else [], 4)


def review(puzzle: Puzzle) -> Scene:
    """A picture of the edges in their groups.

    Sorting by name puts the two halves of a picture side by side.
    """
    words = [puzzle.summary(), *(f"In doubt: {doubt}." for doubt in puzzle.origin.doubts)]
    heading = stacked([paragraph(printable(text), _ACROSS * TILE, 13) for text in words], 3)
    groups = [_group(puzzle, colour) for colour in [*range(len(puzzle.palette)), WILD]]
    return stacked([heading, *groups], 12).padded(MARGIN)
