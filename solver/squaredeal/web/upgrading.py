"""Converts what a browser stored in format 1 to the present format. `static/types.js` describes both."""

from contextlib import suppress
from typing import Any

import squaredeal
from squaredeal.web.drafts import draft_from
from squaredeal.web.duel import duel
from squaredeal.web.jobs import Data, Job
from squaredeal.web.playing import placement
from squaredeal.web.wire import field, loaded


def _tiles(puzzle: Data, colours: list[Any]) -> Data:
    """A draft whose rules contradict each other is kept as it is, and the page then says what is wrong."""
    try:
        return draft_from(puzzle, colours) | {"vouched": "match" in puzzle}
    except squaredeal.InputError:
        return {"puzzle": puzzle | {"match": "same"}, "colours": colours, "vouched": False}


def _solitaire(game: Data) -> Data:
    puzzle = loaded(field(game, "puzzle", dict))

    def laid(moves: list[Any]) -> Data:
        placed = (placement(puzzle, move) for move in moves)
        return {"laid": [puzzle.placement(cell, face) | {"tile": tile + 1} for cell, tile, face in placed]}

    source, clues = _tiles(field(game, "source", dict), []), puzzle.rules["place"]
    now = {"source": source, "clues": clues, "level": game.get("level") or ""}
    return {
        "now": now | laid(field(game, "laid", list)),
        "earlier": list(map(laid, field(game, "undo", list))),
    }


def _duel(game: Data, job: Job) -> Data:
    replayed = duel(game, job)
    kept = {key: game[key] for key in ("seed", "hand", "gap", "opponent")}
    return {
        "now": kept
        | {"source": _tiles(game["puzzle"], []), "deal": replayed["deal"], "moves": replayed["played"]}
    }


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
        box["duel"] = _duel(field(work, "duel", dict), job)
    return box
