"""The call behind the two-player game. The page sends the deal and all the moves so far."""

from typing import Any

import squaredeal
from squaredeal.game.players import COMPUTERS, dice
from squaredeal.game.rules import FLIP, PASS, Game, Lay, Move, Table, faces_in_turn, shuffled
from squaredeal.page.calls.job import Data, Job
from squaredeal.page.calls.wire import face_named, field, in_hand, puzzle_in


def _move(table: Table, given: Any) -> Move:
    """The move that `stored` wrote."""
    if (kind := field(given, "kind", str)) != "lay":
        return FLIP if kind == FLIP else PASS
    tile = field(given, "tile", int) - 1
    square = (field(given, "row", int), field(given, "col", int))
    return Lay(tile, square, face_named(table.puzzle, tile, field(given, "edges", list)))


def stored(puzzle: "squaredeal.Puzzle", move: Move) -> Data:
    if not isinstance(move, Lay):
        return {"kind": move}
    (row, col), edges = move.square, puzzle.palette.spell(move.face)
    return {"kind": "lay", "tile": move.tile + 1, "row": row, "col": col, "edges": edges}


def _legal(puzzle: "squaredeal.Puzzle", move: Move) -> Data:
    pose = {"pose": faces_in_turn(puzzle, move.tile).index(move.face)} if isinstance(move, Lay) else {}
    return stored(puzzle, move) | pose


def _order(puzzle: "squaredeal.Puzzle", data: Data) -> list[int]:
    """The order in which the tiles are dealt.

    The `deal` lists the tiles' numbers. Without one, the seed shuffles them.
    """
    if not (deal := field(data, "deal", list, [])):
        return shuffled(puzzle, dice(field(data, "seed", int), 0, "deal"))
    if not all(isinstance(n, int) for n in deal) or sorted(deal) != list(range(1, len(puzzle.tiles) + 1)):
        raise squaredeal.InputError("a deal lists each tile once")
    return [number - 1 for number in deal]


def _view(game: Game) -> Data:
    table, puzzle = game.table, game.table.puzzle
    tiles = {(0, 0): table.start} | {turn.laid.square: turn.laid.tile for turn in game.turns if turn.laid}
    next_players = [*(turn.player for turn in game.turns[1:]), table.player]
    return {
        "laid": [
            {"row": row, "col": col, "edges": puzzle.palette.spell(face), "tile": tiles[row, col] + 1}
            for (row, col), face in table.board.items()
        ],
        "open": [{"row": row, "col": col} for row, col in table.open_squares],
        "hands": [[in_hand(puzzle, tile) for tile in held] for held in table.face_up],
        "down": table.face_down,
        "player": table.player,
        "flipped": None if table.flipped is None else table.flipped + 1,
        "legal": [_legal(puzzle, move) for move in table.moves],
        "winner": table.winner,
        "turns": [
            {
                "player": turn.player,
                "flipped": None if turn.flipped is None else turn.flipped + 1,
                "laid": turn.laid and turn.laid.tile + 1,
                "again": turn.player == player,
            }
            for turn, player in zip(game.turns, next_players)
        ],
    }


def dealt(data: Data) -> tuple[Game, list[int]]:
    """The game before its first move, and its deal."""
    puzzle = puzzle_in(data)
    if (hand := field(data, "hand", int)) not in (10, 12):
        raise squaredeal.InputError("a hand has 10 or 12 tiles")
    order = _order(puzzle, data)
    return Game.dealt(puzzle, hand, field(data, "gap", bool), order), [tile + 1 for tile in order]


def duel(data: Data, job: Job) -> Data:
    """The state of a two-player game. With `advance`, the computer makes one more move if it is its turn."""
    game, deal = dealt(data)
    moves = []
    for given in field(data, "moves", list):
        moves.append(_move(game.table, given))
        game = game.after(moves[-1])
    computer = COMPUTERS.get(field(data, "opponent", str))
    if computer and game.table.player == 1 and game.table.moves and data.get("advance"):
        moves.append(computer(game.table, dice(field(data, "seed", int), len(moves), "moves")))
        game = game.after(moves[-1])
    return _view(game) | {"played": [stored(game.table.puzzle, move) for move in moves], "deal": deal}
