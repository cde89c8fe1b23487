"""The two-player game. A move makes a new state. Players are 0 and 1; the start tile lies at (0, 0)."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from squaredeal.errors import InputError
from squaredeal.puzzle.mesh import Address
from squaredeal.puzzle.puzzle import Puzzle, check_plain_squares
from squaredeal.puzzle.rectangle import STEPS, opposite
from squaredeal.puzzle.tiles import Face, faces_of, unpack

SPAN = 5  # all laid tiles fit in a square of this side
MOST_TILES = 31
FLIP: Literal["flip"] = "flip"
PASS: Literal["pass"] = "pass"


class Lay(NamedTuple):
    tile: int  # its place in the set
    square: Address
    face: Face


Move = Lay | Literal["flip", "pass"]


class Turn(NamedTuple):
    player: int
    flipped: int | None
    laid: Lay | None


def faces_in_turn(puzzle: Puzzle, tile: int) -> list[Face]:
    """The faces that a tile shows as a player turns it."""
    return list(dict.fromkeys(pose.of(puzzle.tiles[tile]) for pose in puzzle.poses))


def next_face(puzzle: Puzzle, tile: int, face: Face) -> Face:
    """A tile in hand after a quarter turn. Once it has been right round, it is flipped, if it may be."""
    faces = faces_in_turn(puzzle, tile)
    return faces[(faces.index(face) + 1) % len(faces)]


@dataclass(frozen=True)
class Table:
    """All that both players can see. Players are given this and no more, so they cannot peek."""

    puzzle: Puzzle
    gap_turn: bool
    start: int
    board: Mapping[Address, Face]  # faces, in the order laid
    face_up: tuple[tuple[int, ...], ...]
    face_down: tuple[int, ...]  # how many
    unseen: frozenset[int]  # face down, or left in the box
    player: int = 0
    flipped: int | None = None  # just turned up, and must be laid

    @cached_property
    def open_squares(self) -> dict[Address, list[tuple[int, int]]]:
        """Where a tile could go, with the (side, neighbour's edge) that it must match there."""
        rows, cols = zip(*self.board)
        squares: dict[Address, list[tuple[int, int]]] = {}
        for (row, col), face in self.board.items():
            for side, (down, across) in enumerate(STEPS):
                r, c = row + down, col + across
                fits = max(rows) - SPAN < r < min(rows) + SPAN and max(cols) - SPAN < c < min(cols) + SPAN
                if fits and (r, c) not in self.board:
                    squares.setdefault((r, c), []).append((opposite(side), unpack(face)[side]))
        return dict(sorted(squares.items()))

    def places(self, tile: int) -> list[Lay]:
        matches = self.puzzle.palette.matches
        faces = [(face, unpack(face)) for face in faces_of(self.puzzle.tiles[tile], self.puzzle.poses)]
        return [
            Lay(tile, square, face)
            for square, demands in self.open_squares.items()
            for face, edges in faces
            if all(matches(edges[side], edge) for side, edge in demands)
        ]

    def _can_play(self, player: int) -> bool:
        return bool(self.face_down[player]) or any(map(self.places, self.face_up[player]))

    @cached_property
    def moves(self) -> list[Move]:
        """The legal moves. There are none once the game is over."""
        if self.flipped is not None:
            return [*self.places(self.flipped)]
        if not all(self.left):
            return []
        moves: list[Move] = [lay for tile in self.face_up[self.player] for lay in self.places(tile)]
        moves += [FLIP] * bool(self.face_down[self.player])
        return moves or [PASS] * self._can_play(1 - self.player)

    @property
    def left(self) -> list[int]:
        return [len(up) + down for up, down in zip(self.face_up, self.face_down)]

    @property
    def winner(self) -> int | None:
        """The winner of a game that is over, or None for a draw."""
        first, second = self.left
        return None if first == second else int(second < first)


def shuffled(puzzle: Puzzle, rng: random.Random) -> list[int]:
    return rng.sample(range(len(puzzle.tiles)), len(puzzle.tiles))


def _with(pair: tuple[Any, ...], player: int, value: Any) -> tuple[Any, ...]:
    return (value, pair[1]) if player == 0 else (pair[0], value)


@dataclass(frozen=True)
class Game:
    table: Table
    hidden: tuple[tuple[int, ...], ...]
    turns: tuple[Turn, ...] = ()

    @classmethod
    def deal(cls, puzzle: Puzzle, hand: int, gap_turn: bool, rng: random.Random) -> "Game":
        return cls.dealt(puzzle, hand, gap_turn, shuffled(puzzle, rng))

    @classmethod
    def dealt(cls, puzzle: Puzzle, hand: int, gap_turn: bool, order: Sequence[int]) -> "Game":
        """A new game. The first tile of the order starts the board, and the two hands follow it."""
        check_plain_squares(puzzle, "the two-player game")
        if not 2 * hand < len(puzzle.tiles) <= MOST_TILES:
            raise InputError(
                f"{puzzle.name} has {len(puzzle.tiles)} tiles, but a game with hands of {hand} "
                f"takes from {2 * hand + 1} to {MOST_TILES}"
            )
        if puzzle.flip:
            raise InputError("in the two-player game a tile has a back, so it cannot be laid flipped")
        start, *rest = order
        table = Table(
            puzzle, gap_turn, start, {(0, 0): puzzle.tiles[start]}, ((), ()), (hand, hand), frozenset(rest)
        )
        return cls(table, (tuple(rest[:hand]), tuple(rest[hand : 2 * hand])))

    def after(self, move: Move) -> "Game":
        table, player = self.table, self.table.player
        if move not in table.moves:
            raise InputError("that move is against the rules")
        if isinstance(move, Lay):
            again = table.gap_turn and len(table.open_squares[move.square]) >= 3
            kept = tuple(tile for tile in table.face_up[player] if tile != move.tile)
            laid = replace(
                table,
                board={**table.board, move.square: move.face},
                face_up=_with(table.face_up, player, kept),
            )
            return self._ended(laid, Turn(player, table.flipped, move), again)
        if move == PASS:
            return self._ended(table, Turn(player, None, None))
        tile, *rest = self.hidden[player]
        table = replace(
            table,
            face_up=_with(table.face_up, player, (*table.face_up[player], tile)),
            face_down=_with(table.face_down, player, len(rest)),
            unseen=table.unseen - {tile},
            flipped=tile,
        )
        game = replace(self, table=table, hidden=_with(self.hidden, player, tuple(rest)))
        return game if table.moves else game._ended(table, Turn(player, tile, None))

    def _ended(self, table: Table, turn: Turn, again: bool = False) -> "Game":
        player = turn.player if again else 1 - turn.player
        return Game(replace(table, player=player, flipped=None), self.hidden, (*self.turns, turn))

    def record(self) -> dict[str, Any]:
        table = self.table
        spell, tiles = table.puzzle.palette.spell, table.puzzle.tiles
        return {
            "start": spell(tiles[table.start]),
            "turns": [
                {
                    "player": player + 1,
                    "flipped": None if flipped is None else spell(tiles[flipped]),
                    "placed": lay and {"row": lay.square[0], "col": lay.square[1], "edges": spell(lay.face)},
                }
                for player, flipped, lay in self.turns
            ],
            "left": table.left,
            "winner": None if table.winner is None else table.winner + 1,
        }
