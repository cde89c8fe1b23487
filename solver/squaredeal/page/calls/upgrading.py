"""Converts what a browser stored in format 1 to the present format. Nothing else depends on this."""

from contextlib import suppress
from typing import Any

import squaredeal
from squaredeal.game.rules import faces_in_turn
from squaredeal.page.calls.drafts import draft_from
from squaredeal.page.calls.duel import dealt, stored
from squaredeal.page.calls.job import Data, Job
from squaredeal.page.calls.wire import chosen, field, loaded


def _tiles(puzzle: Data, colours: list[Any]) -> Data:
    """A draft whose rules contradict each other is kept as it is, and the page then says what is wrong."""
    try:
        return draft_from(puzzle, colours) | {"vouched": "match" in puzzle}
    except squaredeal.InputError:
        return {"puzzle": puzzle | {"match": "same"}, "colours": colours, "vouched": False}


def _solitaire(game: Data) -> Data:
    puzzle = loaded(field(game, "puzzle", dict))

    def placement(move: Any) -> Data:
        """Format 1 gives the cell and the pose as places in lists."""
        tile = chosen(list(range(len(puzzle.tiles))), field(move, "tile", int) - 1)
        face = chosen(faces_in_turn(puzzle, tile), field(move, "pose", int))
        return puzzle.placement(chosen(list(puzzle.board.cells), field(move, "cell", int)), face) | {
            "tile": tile + 1
        }

    def laid(moves: list[Any]) -> Data:
        return {"laid": list(map(placement, moves))}

    source, clues = _tiles(field(game, "source", dict), []), puzzle.rules["place"]
    now = {"source": source, "clues": clues, "level": game.get("level") or ""}
    return {
        "now": now | laid(field(game, "laid", list)),
        "earlier": list(map(laid, field(game, "undo", list))),
    }


def _duel(saved: Data) -> Data:
    """Format 1 gives each move as its place in the list of legal moves, so the game is played again."""
    (game, deal), moves = dealt(saved), []
    for index in field(saved, "moves", list):
        moves.append(stored(game.table.puzzle, move := chosen(game.table.moves, index)))
        game = game.after(move)
    kept = {key: saved[key] for key in ("seed", "hand", "gap", "opponent")}
    return {"now": kept | {"source": _tiles(saved["puzzle"], []), "deal": deal, "moves": moves}}


def upgrade(data: Data, job: Job) -> Data:
    work = field(data, "work", dict)
    *earlier, now = (
        _tiles(field(each, "puzzle", dict), field(each, "colours", list))
        for each in [*field(work, "earlier", list), work]
    )
    box = {"tiles": {"now": now, "earlier": earlier}}
    # Release 0.2.0 stored a game as soon as its screen was seen, even of tiles that could not be played.
    with suppress(squaredeal.InputError):
        box["solitaire"] = _solitaire(field(work, "solitaire", dict))
    with suppress(squaredeal.InputError):
        box["duel"] = _duel(field(work, "duel", dict))
    return box
