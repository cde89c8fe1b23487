"""Checks a claimed tiling straight from the rules.

It is the last word on a tiling, so on purpose it shares no geometry, matching or tables with the engines.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from squaredeal.model.board import Square
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiles import SIDE_NAMES, WILD
from squaredeal.text import quoted

Edges = tuple[int, ...]


class Claim(NamedTuple):
    """What a tiling says of one cell. The line form gives no tile or pose."""

    edges: Sequence[str]
    tile: int | None = None
    turns: int | None = None
    flipped: bool | None = None


Grid = Sequence[Sequence[Claim | None]]


class Findings(NamedTuple):
    faults: list[str]  # against the tiles, the pins, the border or the board's shape
    mismatches: list[str]  # joins that do not match
    matched: int


def _where(square: Square) -> str:
    return f"row {square[0] + 1}, column {square[1] + 1}"


def _posed(edges: Edges, flipped: bool, turns: int) -> Edges:
    top, right, bottom, left = edges
    edges = (top, left, bottom, right) if flipped else edges
    return tuple(edges[(side - turns) % 4] for side in range(4))


class Checker:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.tiles = [tuple(tile.to_bytes(4, "big")) for tile in puzzle.tiles]
        self.poses = [
            (flipped, turns) for flipped in {False, puzzle.flip} for turns in range(4 if puzzle.rotate else 1)
        ]
        self.kind: dict[Edges, Edges] = {}
        for tile in self.tiles:
            faces = [_posed(tile, *pose) for pose in self.poses]
            self.kind |= dict.fromkeys(faces, min(faces))
        self.copies = Counter(self.kind[tile] for tile in self.tiles)

    def check(self, grid: Grid) -> Findings:
        if faults := list(self._shape_faults(grid)):
            return Findings(faults, [], 0)
        claims = {(r, c): claim for r, row in enumerate(grid) for c, claim in enumerate(row) if claim}
        shown = {}
        for square, claim in claims.items():
            edges = [self.puzzle.palette.number(name) for name in claim.edges]
            shown[square] = tuple(edge for edge in edges if edge is not None)
            faults += [
                f"{_where(square)}: its {SIDE_NAMES[side]} edge {quoted(name)} is not a colour of the set"
                for side, name in enumerate(claim.edges)
                if edges[side] is None
            ]
        if faults:
            return Findings(faults, [], 0)
        joins = list(self._joins(shown))
        faults = [*self._border_faults(shown), *self._tile_faults(claims, shown)]
        return Findings(faults, list(filter(None, joins)), joins.count(None))

    def _spell(self, *edges: int) -> str:
        return quoted(",".join(self.puzzle.palette.name(edge) for edge in edges))

    def _shape_faults(self, grid: Grid) -> Iterator[str]:
        board = self.puzzle.board
        if len(grid) != board.rows:
            yield f"it has {len(grid)} rows, but the board is {board}"
            return
        for r, row in enumerate(grid):
            if len(row) != board.cols:
                yield f"row {r + 1} has {len(row)} cells, but the board is {board}"
                continue
            for c, claim in enumerate(row):
                if (claim is None) != ((r, c) in board.holes):
                    yield f"{_where((r, c))}: " + ("a tile lies in a hole" if claim else "the cell is empty")

    def _across(self, square: Square, side: int) -> Square:
        board, (r, c) = self.puzzle.board, square
        r, c = [(r - 1, c), (r, c + 1), (r + 1, c), (r, c - 1)][side]
        return r % board.rows if board.wrap == "torus" else r, c if board.wrap == "none" else c % board.cols

    def _joins(self, shown: dict[Square, Edges]) -> Iterator[str | None]:
        """For each join, its fault or None."""
        for square, edges in shown.items():
            for side in (1, 2):
                if (across := self._across(square, side)) not in shown:
                    continue
                edge, other = edges[side], shown[across][(side + 2) % 4]
                if WILD in (edge, other) or self.puzzle.palette.mates[edge] == other:
                    yield None
                else:
                    yield (
                        f"{_where(square)}: its {SIDE_NAMES[side]} edge {self._spell(edge)} "
                        f"does not match {self._spell(other)} at {_where(across)}"
                    )

    def _border_faults(self, shown: dict[Square, Edges]) -> Iterator[str]:
        board, border, sides = self.puzzle.board, self.puzzle.border, dict(self.puzzle.sides)
        for (r, c), edges in shown.items():
            is_outer = [r == 0, c == board.cols - 1, r == board.rows - 1, c == 0]
            for side, edge in enumerate(edges):
                if edge == WILD or self._across((r, c), side) in shown:
                    continue
                if is_outer[side] and side in sides:
                    wanted = sides[side][r if side % 2 else c]
                else:
                    border = edge if border == "any" else border
                    wanted = WILD if isinstance(border, str) else border
                if wanted not in (WILD, edge):
                    yield (
                        f"{_where((r, c))}: its {SIDE_NAMES[side]} edge {self._spell(edge)} "
                        f"is on the border, which must show {self._spell(wanted)}"
                    )

    def _can_show(self, claim: Claim, tile: Edges, edges: Edges) -> bool:
        return any(
            _posed(tile, flipped, turns) == edges
            for flipped, turns in self.poses
            if claim.turns in (None, turns) and claim.flipped in (None, flipped)
        )

    def _tile_faults(self, claims: dict[Square, Claim], shown: dict[Square, Edges]) -> Iterator[str]:
        left, numbers = self.copies.copy(), set()
        for square, edges in shown.items():
            claim = claims[square]
            if edges not in self.kind:
                yield f"{_where(square)}: no tile of the set can show {self._spell(*edges)}"
                continue
            left[self.kind[edges]] -= 1
            if left[self.kind[edges]] < 0:
                yield f"{_where(square)}: {self._spell(*edges)} is used more often than the set holds it"
            elif claim.tile in numbers:
                yield f"{_where(square)}: tile {claim.tile} is used twice"
            elif claim.tile is not None:
                numbers.add(claim.tile)
                if not 1 <= claim.tile <= len(self.tiles):
                    yield f"{_where(square)}: there is no tile {claim.tile}"
                elif not self._can_show(claim, self.tiles[claim.tile - 1], edges):
                    how = " flipped" if claim.flipped else ""
                    how += "" if claim.turns is None else f" with {claim.turns} turns"
                    yield f"{_where(square)}: tile {claim.tile}{how} cannot show {self._spell(*edges)}"
        for cell, face in self.puzzle.pins:
            square, edges = self.puzzle.board.squares[cell], tuple(face.to_bytes(4, "big"))
            if shown[square] != edges:
                yield f"{_where(square)}: it is pinned to {self._spell(*edges)}"
