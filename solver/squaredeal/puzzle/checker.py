"""Checks a claimed tiling straight from the rules.

It is the last word on a tiling, so it takes only the mesh, and shares no matching or tables with the engines.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.tiles import WILD, unpack
from squaredeal.text import quoted

Edges = tuple[int, ...]


class Claim(NamedTuple):
    """What a tiling says of one cell. The line form gives no tile or pose."""

    edges: Sequence[str]
    tile: int | None = None
    turns: int | None = None
    flipped: bool | None = None


Grid = Sequence[Sequence[Claim | None]]


class Faults(NamedTuple):
    faults: list[str]  # against the tiles, the pins, the border or the board's shape
    mismatches: list[str]  # joins that do not match
    matched: int


def _posed(edges: Edges, flipped: bool, turns: int, at_corners: bool) -> Edges:
    axis = turns + at_corners
    return tuple(edges[(axis - side if flipped else side - turns) % len(edges)] for side in range(len(edges)))


class Checker:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle, self.board = puzzle, puzzle.board
        self.tiles = [tuple(unpack(tile)) for tile in puzzle.tiles]
        self.kind: dict[Edges, Edges] = {}
        for tile in self.tiles:
            faces = [_posed(tile, *pose) for pose in puzzle.poses]
            self.kind |= dict.fromkeys(faces, min(faces))
        self.copies = Counter(
            self.kind[tile] for tile in self.tiles * (self.board.size if puzzle.repeat else 1)
        )

    def check(self, grid: Grid) -> Faults:
        if faults := list(self._shape_faults(grid)):
            return Faults(faults, [], 0)
        claims, shown = [claim for row in grid for claim in row if claim], []
        for cell, claim in enumerate(claims):
            edges = [self.puzzle.palette.number(name) for name in claim.edges]
            shown.append(tuple(edge for edge in edges if edge is not None))
            faults += [
                f"{self._edge(cell, side)} {quoted(name)} is not a colour of the set"
                for side, name in enumerate(claim.edges)
                if edges[side] is None
            ]
        if faults:
            return Faults(faults, [], 0)
        mismatches = list(self._mismatches(shown))
        faults = [*self._border_faults(shown), *self._tile_faults(claims, shown)]
        return Faults(faults, mismatches, len(self.board.joins) - len(mismatches))

    def _edge(self, cell: int, side: int) -> str:
        return f"{self.board.name_of(cell)}: its {self.puzzle.place_name(side % self.board.sides, cell)}"

    def _spell(self, *edges: int) -> str:
        return quoted(",".join(self.puzzle.palette.name(edge) for edge in edges))

    def _shape_faults(self, grid: Grid) -> Iterator[str]:
        if len(grid) != len(self.board.grid):
            yield f"it has {len(grid)} rows, but the board is {self.board}"
            return
        for r, (row, cells) in enumerate(zip(grid, self.board.grid), 1):
            if len(row) != len(cells):
                yield f"row {r} has {len(row)} cells, but the board is {self.board}"
                continue
            for c, (claim, cell) in enumerate(zip(row, cells), 1):
                if (claim is None) != (cell is None):
                    yield f"row {r}, column {c}: " + (
                        "a tile lies in a hole" if claim else "the cell is empty"
                    )
                elif claim and len(claim.edges) != self.board.sides:
                    yield f"row {r}, column {c}: it has {len(claim.edges)} edges, and not {self.board.sides}"

    def _mismatches(self, shown: list[Edges]) -> Iterator[str]:
        for cell, side, other, other_side in self.board.joins:
            for own, far in self._meeting(side, other_side):
                edge, facing = shown[cell][own], shown[other][far]
                if WILD not in (edge, facing) and self.puzzle.palette.mates[edge] != facing:
                    yield (
                        f"{self._edge(cell, own)} {self._spell(edge)} "
                        f"does not match {self._spell(facing)} at {self.board.name_of(other)}"
                    )
                    break

    def _meeting(self, side: int, other_side: int) -> list[tuple[int, int]]:
        """Which of two tiles' colours meet across a join: one pair of edges, or two pairs of corners."""
        after, other_after = ((each + 1) % self.board.sides for each in (side, other_side))
        return [(side, other_after), (after, other_side)] if self.puzzle.corners else [(side, other_side)]

    def _border_faults(self, shown: list[Edges]) -> Iterator[str]:
        border = self.puzzle.border_colours
        places = [
            (cell, side, own) for cell, side in self.board.border_sides for own, _ in self._meeting(side, 0)
        ]
        for cell, side, own in places:
            if (edge := shown[cell][own]) == WILD:
                continue
            if (wanted := self.puzzle.demands.get((cell, side), (edge,))) == ():
                wanted = border = border or (edge,)  # the first colour that is seen settles "any"
            if edge not in wanted:
                yield (
                    f"{self._edge(cell, own)} {self._spell(edge)} "
                    f"is on the border, which must show {' or '.join(map(self._spell, wanted))}"
                )

    def _can_show(self, claim: Claim, tile: Edges, edges: Edges) -> bool:
        return any(
            _posed(tile, flipped, turns, at_corners) == edges
            for flipped, turns, at_corners in self.puzzle.poses
            if claim.turns in (None, turns) and claim.flipped in (None, flipped)
        )

    def _tile_faults(self, claims: list[Claim], shown: list[Edges]) -> Iterator[str]:
        left, numbers = self.copies.copy(), set()
        for cell, (claim, edges) in enumerate(zip(claims, shown)):
            where = self.board.name_of(cell)
            if edges not in self.kind:
                yield f"{where}: no tile of the set can show {self._spell(*edges)}"
                continue
            left[self.kind[edges]] -= 1
            if left[self.kind[edges]] < 0:
                yield f"{where}: {self._spell(*edges)} is used more often than the set holds it"
            elif claim.tile in numbers and not self.puzzle.repeat:
                yield f"{where}: tile {claim.tile} is used twice"
            elif claim.tile is not None:
                numbers.add(claim.tile)
                if not 1 <= claim.tile <= len(self.tiles):
                    yield f"{where}: there is no tile {claim.tile}"
                elif not self._can_show(claim, self.tiles[claim.tile - 1], edges):
                    how = " flipped" if claim.flipped else ""
                    how += "" if claim.turns is None else f" with {claim.turns} turns"
                    yield f"{where}: tile {claim.tile}{how} cannot show {self._spell(*edges)}"
        for cell, face in self.puzzle.pins:
            if shown[cell] != tuple(unpack(face)):
                yield f"{self.board.name_of(cell)}: it is pinned to {self._spell(*unpack(face))}"
