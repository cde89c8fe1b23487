"""Checks a claimed tiling straight from the rules. It uses none of the engines' tables or geometry."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from squaredeal.errors import quoted
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiles import SIDE_NAMES, WILD

Edges = tuple[int, ...]


class Claim(NamedTuple):
    """What a tiling says of one cell. The line form gives no tile or turns."""

    edges: Sequence[str]
    tile: int | None = None
    turns: int | None = None


Grid = Sequence[Sequence[Claim | None]]


def _where(square: tuple[int, int]) -> str:
    return f"row {square[0] + 1}, column {square[1] + 1}"


def _turn(edges: Edges, turns: int) -> Edges:
    return tuple(edges[(side - turns) % 4] for side in range(4))


class Checker:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.tiles = [tuple(tile.to_bytes(4, "big")) for tile in puzzle.tiles]
        self.turns = range(4 if puzzle.rotate else 1)
        self.kind = {
            _turn(tile, turns): min(_turn(tile, t) for t in self.turns)
            for tile in self.tiles
            for turns in self.turns
        }
        self.copies = Counter(self.kind[tile] for tile in self.tiles)

    def faults(self, grid: Grid) -> list[str]:
        """Everything that is wrong with the grid; nothing, if it is a tiling."""
        if faults := list(self._shape_faults(grid)):
            return faults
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
        return faults or [*self._edge_faults(shown), *self._tile_faults(claims, shown)]

    def _spell(self, edges: Edges) -> str:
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

    def _edge_faults(self, shown: dict[tuple[int, int], Edges]) -> Iterator[str]:
        mates, border = self.puzzle.palette.mates, self.puzzle.border
        for (r, c), edges in shown.items():
            for side, across in enumerate([(r - 1, c), (r, c + 1), (r + 1, c), (r, c - 1)]):
                edge = edges[side]
                if edge == WILD:
                    continue
                if across in shown:
                    other = shown[across][(side + 2) % 4]
                    if across < (r, c) or other in (WILD, mates[edge]):
                        continue
                    fault = f"does not match {self._spell((other,))} at {_where(across)}"
                else:
                    border = edge if border == "any" else border
                    if isinstance(border, str) or border == edge:
                        continue
                    fault = f"is on the border, which must show {self._spell((border,))}"
                yield f"{_where((r, c))}: its {SIDE_NAMES[side]} edge {self._spell((edge,))} {fault}"

    def _tile_faults(
        self, claims: dict[tuple[int, int], Claim], shown: dict[tuple[int, int], Edges]
    ) -> Iterator[str]:
        left, numbers = self.copies.copy(), set()
        for square, edges in shown.items():
            _, number, turns = claims[square]
            if edges not in self.kind:
                yield f"{_where(square)}: no tile of the set can show {self._spell(edges)}"
                continue
            left[self.kind[edges]] -= 1
            if left[self.kind[edges]] < 0:
                yield f"{_where(square)}: {self._spell(edges)} is used more often than the set holds it"
            elif number in numbers:
                yield f"{_where(square)}: tile {number} is used twice"
            elif number is not None:
                numbers.add(number)
                allowed = [t for t in self.turns if turns is None or t == turns]
                if not 1 <= number <= len(self.tiles):
                    yield f"{_where(square)}: there is no tile {number}"
                elif edges not in [_turn(self.tiles[number - 1], t) for t in allowed]:
                    how = "" if turns is None else f" with {turns} turns"
                    yield f"{_where(square)}: tile {number}{how} cannot show {self._spell(edges)}"
        for cell, face in self.puzzle.pins:
            square, edges = self.puzzle.board.squares[cell], tuple(face.to_bytes(4, "big"))
            if shown[square] != edges:
                yield f"{_where(square)}: it is pinned to {self._spell(edges)}"
