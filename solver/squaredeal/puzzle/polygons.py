"""Boards that are given by their cells' corners: of triangles or hexagons, a cube, or a user's own mesh."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from squaredeal import clock
from squaredeal.puzzle.mesh import Address, CellSide, Mesh, MoveName, Point, polygon
from squaredeal.puzzle.symmetry import Cell, Move
from squaredeal.puzzle.tiles import Side

_HEIGHT = math.sqrt(3) / 2  # of a triangle of side 1
# For each face of a cube's net: its column and row there; and its top left corner, and the ways across and
# down.
_FACES = (
    ((1, 0), (0, 1, 0), (1, 0, 0), (0, 0, 1)),
    ((0, 1), (0, 1, 0), (0, 0, 1), (0, -1, 0)),
    ((1, 1), (0, 1, 1), (1, 0, 0), (0, -1, 0)),
    ((2, 1), (1, 1, 1), (0, 0, -1), (0, -1, 0)),
    ((3, 1), (1, 1, 0), (-1, 0, 0), (0, -1, 0)),
    ((1, 2), (0, 0, 1), (1, 0, 0), (0, 0, -1)),
)


class Outline(NamedTuple):
    """A board's name, as in hexagon:2."""

    form: str  # triangle, hexagon or cube
    length: int  # cells along a side

    def cells(self, sides: int) -> int:
        n = self.length
        if self.form == "cube":
            return 6 * n * n
        if sides == 3:
            return n * n * (1 if self.form == "triangle" else 6)
        return n * (n + 1) // 2 if self.form == "triangle" else 3 * n * (n - 1) + 1

    def __str__(self) -> str:
        return f"{self.form}:{self.length}"


class Patch(NamedTuple):
    """One cell of a whole board."""

    corners: tuple[Hashable, ...]  # their names, clockwise
    points: tuple[Point, ...] = ()  # where they are drawn, if that is known


def sides_across(cells: Sequence[Sequence[Hashable]]) -> list[list[CellSide | None]]:
    """Two sides touch if they run between the same corners, in opposite directions."""
    ends = [list(zip(corners, [*corners[1:], corners[0]])) for corners in cells]
    owner = {pair: (Cell(cell), side) for cell, pairs in enumerate(ends) for side, pair in enumerate(pairs)}
    return [[owner.get((b, a)) for a, b in pairs] for pairs in ends]


class Polygons(Mesh):
    """A board of any one shape of tile. Its moves are those of the whole board that keep the holes."""

    def __init__(
        self, rows: Sequence[Sequence[Patch]], holes: frozenset[Address], outline: Outline | None
    ) -> None:
        self.outline = outline
        self.holes = holes
        self.patches = [patch for row in rows for patch in row]
        places = [(r, c) for r, row in enumerate(rows) for c in range(len(row))]
        numbers = map(Cell, range(len(self.patches)))
        self.grid = [
            [None if (r, c) in holes else next(numbers) for c in range(len(row))]
            for r, row in enumerate(rows)
        ]
        self._kept = [n for n, place in enumerate(places) if place not in holes]
        self._whole = Mesh(sides_across([patch.corners for patch in self.patches]))
        self._shape = outline, tuple(self.patches), holes
        super().__init__(sides_across([self.patches[n].corners for n in self._kept]))

    @cached_property
    def outlines(self) -> list[list[Point]]:
        return [list(self.patches[n].points) for n in self._kept] if self.outline else super().outlines

    @cached_property
    def coordinates(self) -> Sequence[tuple[int, ...]]:
        if not self.outline or self.outline.form == "cube":
            return [self._whole.coordinates[n] for n in self._kept]
        # Lines of cells run three ways.
        spacing = _HEIGHT if self.sides == 3 else 1.5
        centres = [[sum(axis) / self.sides for axis in zip(*each)] for each in self.outlines]
        offset = 0 if self.sides == 3 else 0.5
        return [
            tuple(
                math.floor((y * down + x * across) / spacing + offset)
                for down, across in ((1, 0), (0.5, _HEIGHT), (0.5, -_HEIGHT))
            )
            for x, y in centres
        ]

    @cached_property
    def _moves(self) -> dict[MoveName, Move]:
        whole = self._whole
        cell_of = {n: cell for cell, n in enumerate(self._kept)}
        moves = {}
        meeting = Counter(corner for patch in self.patches for corner in patch.corners)
        kinds = [sorted(meeting[corner] for corner in patch.corners) for patch in self.patches]
        for name in (name for name in whole.move_names() if kinds[name.shift[0]] == kinds[0]):
            clock.check_deadline()
            if (move := whole.move_named(name)) and all(move.cells[n] in cell_of for n in self._kept):
                cells, turns = zip(*((cell_of[move.cells[n]], move.turns[n]) for n in self._kept))
                moves[name] = Move.of(cells, turns, move.flipped, self.sides)
        return moves

    @cached_property
    def _names(self) -> dict[Move, MoveName]:
        return {move: name for name, move in self._moves.items()}

    def move_names(self) -> Iterator[MoveName]:
        return iter(self._moves)

    def move_named(self, name: MoveName) -> Move | None:
        return self._moves.get(name)

    def name_of_move(self, move: Move) -> MoveName:
        return self._names[move]

    def is_inverted(self, cell: int) -> bool:
        """Whether it is a triangle that points down."""
        return self.sides == 3 and self.outlines[cell][2][1] > self.outlines[cell][0][1]

    def side_name(self, side: Side, cell: int | None = None) -> str:
        return (
            ("top", "right", "left")[side]
            if cell is not None and self.is_inverted(cell)
            else super().side_name(side)
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polygons) and self._shape == other._shape

    def __hash__(self) -> int:
        return hash((self.outline, self.size, self.holes))

    def __str__(self) -> str:
        return str(self.outline or f"mesh of {len(self.patches)} cells")


def _flat(points: Sequence[Point]) -> Patch:
    """The corners' names on a flat board, where each is named by its place."""
    return Patch(
        tuple(
            (
                round(2 * x / (1 if len(points) == 3 else 2 * _HEIGHT)),
                round(y / (_HEIGHT if len(points) == 3 else 0.5)),
            )
            for x, y in points
        ),
        tuple(points),
    )


def _triangles(outline: Outline) -> list[list[Patch]]:
    n, rows = outline.length, []
    widths = range(n + 1) if outline.form == "triangle" else [*range(n, 2 * n), *range(2 * n, n - 1, -1)]
    shift = 0 if outline.form == "triangle" else n % 2 / 2  # so that the corners lie on the lines of cells
    for row, (top, bottom) in enumerate(pairwise(widths)):
        inverted = [(place % 2 == 1) == (bottom > top) for place in range(top + bottom)]
        centres = [
            ((place + 1 - max(top, bottom)) / 2 + shift, (row + (1 if down else 2) / 3) * _HEIGHT)
            for place, down in enumerate(inverted)
        ]
        rows.append([_flat(polygon(3, centre, down)) for centre, down in zip(centres, inverted)])
    return rows


def _hexagons(outline: Outline) -> list[list[Patch]]:
    n = outline.length
    widths = (
        range(1, n + 1) if outline.form == "triangle" else [*range(n, 2 * n), *range(2 * n - 2, n - 1, -1)]
    )
    return [
        [_flat(polygon(6, ((2 * place + widths[0] - width) * _HEIGHT, 1.5 * row))) for place in range(width)]
        for row, width in enumerate(widths)
    ]


def _cube(n: int) -> list[list[Patch]]:
    rows = []
    for (left, top), start, across, down in _FACES:
        squares = ([(c, r), (c + 1, r), (c + 1, r + 1), (c, r + 1)] for r, c in product(range(n), repeat=2))
        rows.append(
            [
                Patch(
                    tuple(
                        tuple(n * s + x * a + y * d for s, a, d in zip(start, across, down))
                        for x, y in square
                    ),
                    tuple((n * left + x, n * top + y) for x, y in square),
                )
                for square in squares
            ]
        )
    return rows


@lru_cache(maxsize=8)
def outlined(outline: Outline, sides: int, holes: frozenset[Address] = frozenset()) -> Polygons:
    rows = (
        _cube(outline.length)
        if outline.form == "cube"
        else (_triangles if sides == 3 else _hexagons)(outline)
    )
    return Polygons(rows, holes, outline)


@lru_cache(maxsize=8)
def meshed(cells: tuple[tuple[str, ...], ...], holes: frozenset[Address] = frozenset()) -> Polygons:
    return Polygons([list(map(Patch, cells))], holes, None)
