"""The calls behind the solitaire. The page sends all the moves so far, so the server keeps no state."""

from typing import Any

import squaredeal
from squaredeal.game.rules import faces_in_turn
from squaredeal.game.solitaire import Solitaire
from squaredeal.page.calls.job import Data, Job
from squaredeal.page.calls.wire import board_view, face_named, field, in_hand, puzzle_in
from squaredeal.text import digits


def _placement(puzzle: "squaredeal.Puzzle", move: Any) -> tuple[Any, int, Any]:
    """The cell, tile and face of a move, which has a `row`, `col`, `tile` and `edges`."""
    if (cell := puzzle.board.cell_at.get((field(move, "row", int) - 1, field(move, "col", int) - 1))) is None:
        raise squaredeal.InputError("That cell is not on the board.")
    tile = field(move, "tile", int) - 1
    return cell, tile, face_named(puzzle, tile, field(move, "edges", list))


def _solitaire(data: Data) -> Solitaire:
    state = Solitaire.begin(puzzle := puzzle_in(data))
    for move in field(data, "laid", list):
        cell, tile, face = _placement(puzzle, move)
        if tile not in state.hand:
            raise squaredeal.InputError("That tile is not in your hand.")
        if objection := state.objection(cell, face):
            raise squaredeal.InputError(objection)
        state = state.lay(cell, tile, face)
    return state


def position(data: Data, job: Job) -> Data:
    state = _solitaire(data)
    puzzle, board = state.puzzle, board_view(state.puzzle)
    for cell, (tile, face) in state.laid.items():
        board["cells"][cell] |= {"tile": tile + 1, "edges": puzzle.palette.spell(face)}
    hand = [in_hand(puzzle, tile) for tile in state.hand]
    return {"board": board, "hand": hand, "full": state.is_full, "rules": puzzle.rules_in_words()}


def ways(data: Data, job: Job) -> Data:
    puzzle = _solitaire(data).as_puzzle()
    if next(squaredeal.solve(puzzle, limit=1, cancel=job.cancel), None) is None:
        return {"count": "0"}
    job.tell(partial={"solvable": True})
    return {"count": digits(job.count(puzzle))}


def hint(data: Data, job: Job) -> Data:
    state = _solitaire(data)
    puzzle = state.puzzle
    place = [
        (*(n + 1 for n in puzzle.board.addresses[cell]), puzzle.palette.spell(state.laid[cell][1]))
        for cell in state.movable
    ]
    found = squaredeal.hint(puzzle, place=place, cancel=job.cancel)
    if found.tiling is None or found.cell is None:
        text = "Lift the tile that has the ring: it stands in the way." if found.take_back else str(found)
        return {"text": text, "cell": found.cell}
    face = found.tiling.faces[found.cell]
    tile = state.tile_for(face)
    text = f"Tile {tile + 1} is turned ready. Lay it in the ring."
    return {
        "text": text,
        "cell": found.cell,
        "tile": tile + 1,
        "pose": faces_in_turn(puzzle, tile).index(face),
    }


def challenge(data: Data, job: Job) -> Data:
    if not (made := squaredeal.challenge(puzzle_in(data), level=field(data, "level", str), **job.watched)):
        raise squaredeal.InputError("This puzzle has no tiling, so it has no challenge.")
    return {"puzzle": made[0].puzzle.as_dict(), "level": made[0].level}
