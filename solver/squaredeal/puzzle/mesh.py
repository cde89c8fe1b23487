"""A board of any shape: its cells, their sides, and what lies across each side."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from squaredeal.puzzle.symmetry import Cell, Move, Symmetry
from squaredeal.puzzle.tiles import Side

Address = tuple[int, int]  # how people name a cell: its row, and its place in that row, from 0
CellSide = tuple[Cell, Side]
Point = tuple[float, float]  # across and down, in lengths of a side


SHAPES = {"square": 4, "triangle": 3, "hexagon": 6}  # and their numbers of sides
SHAPE_NAMES = {sides: name for name, sides in SHAPES.items()}
SIDE_NAMES = {
    3: ("bottom", "left", "right"),
    4: ("top", "right", "bottom", "left"),
    6: ("upper right", "right", "lower right", "lower left", "left", "upper left"),
}


def polygon(sides: int, centre: Point = (0, 0), is_inverted: bool = False) -> list[Point]:
    """The corners of a loose tile, clockwise from where its first edge starts. A triangle points up."""
    radius = 0.5 / math.sin(math.pi / sides)
    first = math.radians({3: 120, 4: -45, 6: 0}[sides] + 180 * is_inverted)
    angles = (first + 2 * math.pi * n / sides for n in range(sides))
    return [(centre[0] + radius * math.sin(a), centre[1] - radius * math.cos(a)) for a in angles]


class Join(NamedTuple):
    """Two sides that touch."""

    cell: Cell
    side: Side
    other: Cell
    other_side: Side

    @property
    def ends(self) -> tuple[CellSide, CellSide]:
        return (self.cell, self.side), (self.other, self.other_side)


class MoveName(NamedTuple):
    """A few numbers that tell a move from all others of its board. Checkpoints store them."""

    flipped: bool
    turns: int  # of the first cell's tile
    shift: tuple[int, ...]  # where that tile goes; all zeros in the plainest move of its pose


class Mesh:
    """A board, as cells and joins.

    It must be connected, unless a subclass supplies its moves and coordinates.
    """

    holes: frozenset[Address] = frozenset()
    wrap = "none"

    def __init__(self, across: Sequence[Sequence[CellSide | None]]) -> None:
        """`across` has, for each side of each cell, the side that it touches, or None on the border."""
        self.across = tuple(map(tuple, across))
        self.size, self.sides = len(across), len(across[0])
        self.cells = tuple(map(Cell, range(self.size)))
        self.identity = Symmetry(Move.of(self.cells, [0] * self.size, False, self.sides))

    @cached_property
    def _ends(self) -> list[Join]:
        """Each join twice, once from either end."""
        sides = ((cell, *each) for cell in self.cells for each in enumerate(self.across[cell]))
        return [Join(cell, side, *beyond) for cell, side, beyond in sides if beyond]

    @cached_property
    def joins(self) -> tuple[Join, ...]:
        """Each join once. On a narrow wrapped board, a cell may meet itself."""
        return tuple(join for join in self._ends if join[:2] < join[2:])

    @cached_property
    def joins_of(self) -> list[list[Join]]:
        """For each cell, its joins with other cells. One neighbour may lie across two sides."""
        joins: list[list[Join]] = [[] for _ in self.cells]
        for join in self._ends:
            if join.cell != join.other:
                joins[join.cell].append(join)
        return joins

    @cached_property
    def border_sides(self) -> tuple[CellSide, ...]:
        return tuple(
            (cell, side) for cell in self.cells for side in range(self.sides) if not self.across[cell][side]
        )

    # Ways through the board, for the engines. They affect speed, and never an answer.

    def distances(self, start: Cell) -> dict[Cell, int]:
        """The steps to each cell, nearest first."""
        distances, reached = {start: 0}, [start]
        for cell in reached:
            for other in (join.other for join in self.joins_of[cell] if join.other not in distances):
                distances[other] = distances[cell] + 1
                reached.append(other)
        return distances

    @cached_property
    def coordinates(self) -> Sequence[tuple[int, ...]]:
        """Where each cell lies along two or more axes. Cells with the same value on an axis make a line."""
        one = self.distances(list(self.distances(Cell(0)))[-1])
        other = self.distances(list(one)[-1])
        return [(one[cell], other[cell]) for cell in self.cells]

    def along(self, axis: int) -> list[Cell]:
        """The cells, line by line."""
        places = self.coordinates
        return sorted(self.cells, key=lambda cell: places[cell][axis:] + places[cell][:axis])

    def narrow_order(self) -> list[Cell]:
        """The cells in an order that leaves few joins open at any one time."""
        return self.along(0)

    # The moves that map the board onto itself.

    def move_names(self) -> Iterator[MoveName]:
        """The names of all its moves, the identity first, and perhaps of some that do not fit."""
        for flipped, turns, cell in product((False, True), range(self.sides), self.cells):
            yield MoveName(flipped, turns, (cell,))

    def move_named(self, name: MoveName) -> Move | None:
        """The move of this name, or None if it does not fit.

        The first tile's place settles those of its neighbours.
        """
        sense = -1 if name.flipped else 1
        landings, reached = {0: (name.shift[0], name.turns)}, [0]
        for cell in reached:
            target, turns = landings[cell]
            for side, beyond in enumerate(self.across[cell]):
                image = self.across[target][(turns + sense * side) % self.sides]
                if beyond and image:
                    landing = image[0], (image[1] - sense * beyond[1]) % self.sides
                    if beyond[0] not in landings:
                        reached.append(beyond[0])
                    if landings.setdefault(beyond[0], landing) != landing:
                        return None
                elif beyond or image:
                    return None
        targets, all_turns = zip(*(landings[cell] for cell in self.cells))
        return Move.of(targets, all_turns, name.flipped, self.sides)

    def name_of_move(self, move: Move) -> MoveName:
        return MoveName(move.flipped, move.turns[0], (move.cells[0],))

    def move_in_words(self, move: Move) -> list[str]:
        target = f"{self.name_of(move.cells[0])}, side {move.turns[0] + 1}"
        return (
            [] if move.is_identity else [f"{'flip' if move.flipped else 'turn'} the first side to {target}"]
        )

    # Names, for files and for people.

    @cached_property
    def grid(self) -> Sequence[Sequence[Cell | None]]:
        """The cells in rows. A hole is None."""
        return [self.cells]

    @cached_property
    def cell_at(self) -> dict[Address, Cell]:
        return {
            (r, c): cell for r, row in enumerate(self.grid) for c, cell in enumerate(row) if cell is not None
        }

    @cached_property
    def addresses(self) -> tuple[Address, ...]:
        return tuple(self.cell_at)

    @cached_property
    def outlines(self) -> list[list[Point]]:
        """Each cell's corners in a picture. With no plan of the board, the cells lie apart in rows."""
        across = math.isqrt(self.size - 1) + 1
        step = 0.4 + 1 / math.sin(math.pi / self.sides)
        return [polygon(self.sides, (cell % across * step, cell // across * step)) for cell in self.cells]

    def name_of(self, cell: int) -> str:
        row, col = self.addresses[cell]
        return f"row {row + 1}, column {col + 1}"

    def side_name(self, side: Side, cell: int | None = None) -> str:
        """A side's name, in a cell or else on a loose tile."""
        return SIDE_NAMES[self.sides][side]

    def rim(self) -> list[CellSide]:
        """The border sides, clockwise from the leftmost of the topmost corners. There must be no hole."""
        at = min(
            self.border_sides, key=lambda end: [round(n, 3) for n in self.outlines[end[0]][end[1]][::-1]]
        )
        found: list[CellSide] = []
        while len(found) < len(self.border_sides):
            found.append(at)
            at = at[0], (at[1] + 1) % self.sides
            while beyond := self.across[at[0]][at[1]]:
                at = beyond[0], (beyond[1] + 1) % self.sides
        return found

    def __str__(self) -> str:
        return f"of {self.size} cells"
