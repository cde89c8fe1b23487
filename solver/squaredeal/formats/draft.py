"""What a reader found, checked and made into a puzzle."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from squaredeal.errors import InputError, quoted
from squaredeal.formats.rules import Edges, Rules, Spot
from squaredeal.model import limits
from squaredeal.model.board import Board
from squaredeal.model.colours import Palette
from squaredeal.model.puzzle import Border, Puzzle
from squaredeal.model.tiles import WILD, kind_of, pack


class Listed(NamedTuple):
    edges: Edges  # in the file's order
    where: str
    pinned: bool = False


@dataclass
class Draft:
    name: str
    rules: Rules = field(default_factory=Rules)
    tiles: list[Listed] = field(default_factory=list)
    order_is_known: bool = False

    def add(self, tile: Listed, copies: int = 1) -> None:
        if len(self.tiles) + copies > limits.TILES:
            raise InputError(f"{tile.where}: more tiles than the limit of {limits.TILES:,}")
        self.tiles += [tile] * copies

    def finish(self, options: Rules) -> Puzzle:
        if not self.tiles:
            raise InputError(f"{self.name}: there are no tiles in it")
        rules = self.rules.overridden_by(options)
        palette, board = self._palette(rules), self._board(rules)
        order = [rules.values.get("order", "trbl").index(side) for side in "trbl"]
        tiles = [tuple(tile.edges[n] for n in order) for tile in self.tiles]
        marked = {n: divmod(n, board.cols) for n, tile in enumerate(self.tiles) if tile.pinned}
        pins = [Spot(row + 1, col + 1, tiles[n], self.tiles[n].where) for n, (row, col) in marked.items()]
        faces = tuple(_face(palette, edges, self.name) for edges in tiles)
        border, rotate = _border(rules, palette), rules.values.get("rotate", True)
        puzzle = Puzzle(palette, faces, board, border, rotate, name=self.name)
        return replace(
            puzzle.with_pins(_pins(puzzle, pins + rules.pins)),
            order=None if self.order_is_known else rules.values.get("order", "trbl"),
            pinned_tiles=tuple((n, board.cell_at[square]) for n, square in marked.items()),
        )

    def _palette(self, rules: Rules) -> Palette:
        seen: dict[str, str] = {}
        for tile in self.tiles:
            for name in tile.edges:
                seen.setdefault(name, tile.where)
        if "match" not in rules.values:
            for name, where in reversed(seen.items()):
                if len(name) == 1 and name.swapcase() != name and name.swapcase() in seen:
                    raise InputError(
                        f"{where}: both {quoted(name.swapcase())} and {quoted(name)} appear. Say --match "
                        "halves if they are two halves of a picture, or --match same if they are one colour"
                    )
        palette = Palette.of(seen, rules.values.get("match") == "halves")
        if len(palette) > limits.COLOURS:
            raise InputError(f"{self.name}: {len(palette):,} colours, past the limit of {limits.COLOURS}")
        for colours in palette.wholes.values():
            if len(colours) > 2:
                names = sorted((palette.names[colour] for colour in colours), key=list(seen).index)
                raise InputError(
                    f"{seen[names[2]]}: {quoted(names[2])} is a third half, "
                    f"after {quoted(names[0])} and {quoted(names[1])}"
                )
        return palette

    def _board(self, rules: Rules) -> Board:
        tiles, rows, cols = len(self.tiles), rules.values.get("rows"), rules.values.get("cols")
        where = rules.where.get("rows") or rules.where.get("cols") or self.name
        if rows is None and cols is None:
            rows = cols = math.isqrt(tiles)
            if rows * cols != tiles:
                squares = tiles + len({hole[:2] for hole in rules.holes})
                sizes = [f"{r}x{squares // r}" for r in range(math.isqrt(squares), 0, -1) if squares % r == 0]
                raise InputError(
                    f"{where}: {tiles} tiles do not make a square, so give the size with --board, "
                    f"such as {' or '.join(sizes[:3])}"
                )
        if rows is None or cols is None:
            raise InputError(f"{where}: give both rows and cols, or --board")
        if min(rows, cols) < 1:
            raise InputError(f"{where}: a board needs at least one row and one column")
        if rows * cols > limits.BOARD_SQUARES:
            raise InputError(f"{where}: the board is past the limit of {limits.BOARD_SQUARES:,} squares")
        for spot in rules.holes:
            _check_on_board(spot, Board(rows, cols), "hole")
        board = Board(rows, cols, frozenset((spot.row - 1, spot.col - 1) for spot in rules.holes))
        if not board.size:
            raise InputError(f"{rules.holes[-1].where}: the holes leave no cell")
        if board.size > tiles:
            raise InputError(
                f"{self.name}: too few tiles: {tiles}, for a {board} board with {board.size} cells"
                + f" (set by {where})" * (where != self.name)
            )
        return board


def _check_on_board(spot: Spot, board: Board, what: str) -> None:
    if not (1 <= spot.row <= board.rows and 1 <= spot.col <= board.cols):
        raise InputError(
            f"{spot.where}: the {what} at {spot.row},{spot.col} is off the {board} board "
            "(rows and columns count from 1)"
        )


def _colour(palette: Palette, name: str, what: str, where: str) -> int:
    if (colour := palette.number(name)) is None:
        known = ", ".join(map(quoted, palette.names[:12])) + ", ..." * (len(palette) > 12)
        raise InputError(f"{where}: {what} {quoted(name)} is not in the set, whose colours are {known}")
    return colour


def _face(palette: Palette, edges: Edges, where: str) -> int:
    return pack(_colour(palette, name, "the pin's colour", where) for name in edges)


def _border(rules: Rules, palette: Palette) -> Border:
    name = rules.values.get("border", "free")
    if name in ("free", "any"):
        return "free" if name == "free" else "any"
    colour = _colour(palette, name, "the border colour", rules.where["border"])
    if colour == WILD:
        raise InputError(f"{rules.where['border']}: '*' is not a border colour; did you mean 'free'?")
    return colour


def _pins(puzzle: Puzzle, spots: list[Spot]) -> dict[int, int]:
    pins: dict[int, int] = {}
    left = Counter(puzzle.copies)
    for spot in spots:
        _check_on_board(spot, puzzle.board, "pin")
        start = f"{spot.where}: the pin {quoted(','.join(spot.edges))} at {spot.row},{spot.col}"
        cell = puzzle.board.cell_at.get((spot.row - 1, spot.col - 1))
        face = _face(puzzle.palette, spot.edges, spot.where)
        kind = kind_of(face, puzzle.rotate)
        if cell is None:
            raise InputError(f"{start} lies in a hole")
        if pins.get(cell) == face:
            continue
        if cell in pins:
            raise InputError(f"{start} conflicts with {quoted(','.join(puzzle.palette.spell(pins[cell])))}")
        if kind not in puzzle.copies:
            raise InputError(
                f"{start} is not in the set" + " (tiles may not be turned)" * (not puzzle.rotate)
            )
        if not left[kind]:
            raise InputError(f"{start} is not in the set again: every such tile is already pinned")
        left[kind] -= 1
        pins[cell] = face
    return pins
