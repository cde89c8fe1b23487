"""What the page sends, checked; and puzzles and tilings as the page draws them."""

import base64
import json
from dataclasses import replace
from typing import Any, TypeVar

import squaredeal
from squaredeal.game.rules import faces_in_turn
from squaredeal.page.calls.job import Data
from squaredeal.questions.load import load_to_check

Value = TypeVar("Value")


def field(data: Any, key: str, kind: type[Value], default: Value | None = None) -> Value:
    if not isinstance(data, dict) or not isinstance(value := data.get(key, default), kind):
        raise squaredeal.InputError(f"the request has no valid {key}")
    return value


def chosen(options: list[Value], index: Any) -> Value:
    if not isinstance(index, int) or not 0 <= index < len(options):
        raise squaredeal.InputError("the request names a choice that is not on offer")
    return options[index]


def pairs_of_edges(data: Data, key: str, edges: int) -> list[tuple[int, int]]:
    """Joins, if the request has any. An edge is four times its tile, from 0, plus its side."""
    pairs = field(data, key, list, [])
    if not all(
        isinstance(pair, list) and len(pair) == 2 and all(type(n) is int and 0 <= n < edges for n in pair)
        for pair in pairs
    ):
        raise squaredeal.InputError(f"the request has no valid {key}")
    return [(one, other) for one, other in pairs]


def loaded(data: Data) -> "squaredeal.Puzzle":
    """The page's puzzle. It is read as bytes, which can never be taken for the name of a file."""
    return load_to_check(json.dumps(data).encode())


def puzzle_in(data: Data) -> "squaredeal.Puzzle":
    puzzle = loaded(field(data, "puzzle", dict))
    return replace(puzzle, name=field(data, "title", str, "")[:100] or puzzle.name)


def content_of(text: Any) -> bytes:
    try:
        return base64.b64decode(text, validate=True)
    except (ValueError, TypeError):
        raise squaredeal.InputError("the file did not arrive whole") from None


def face_named(puzzle: "squaredeal.Puzzle", tile: int, edges: list[Any]) -> Any:
    """The face of a tile that shows these edges."""
    faces = faces_in_turn(puzzle, chosen(list(range(len(puzzle.tiles))), tile))
    numbers = [puzzle.palette.number(str(name)) for name in edges]
    for face in faces:
        if list(map(puzzle.palette.number, puzzle.palette.spell(face))) == numbers:
            return face
    raise squaredeal.InputError("That tile does not have those edges.")


def in_hand(puzzle: "squaredeal.Puzzle", tile: int) -> Data:
    return {"tile": tile + 1, "faces": [puzzle.palette.spell(face) for face in faces_in_turn(puzzle, tile)]}


def board_view(puzzle: "squaredeal.Puzzle") -> Data:
    """Rows and columns count from 1. A cell's `border` has the colours that each side may show."""

    def demand(cell: Any, side: int) -> list[str]:
        return list(map(puzzle.palette.name, puzzle.demands.get((cell, side), ())))

    board, pins = puzzle.board, dict(puzzle.pins)
    cells = [
        {
            "row": row + 1,
            "col": col + 1,
            "clue": cell in pins,
            "border": [demand(cell, side) for side in range(board.sides)],
            "outline": [[round(x, 4), round(y, 4)] for x, y in board.outlines[cell]],
        }
        for cell, (row, col) in enumerate(board.addresses)
    ]
    return {"rows": len(board.grid), "cols": max(map(len, board.grid)), "cells": cells}


def tiling_view(tiling: "squaredeal.Tiling") -> Data:
    view = board_view(tiling.puzzle)
    for cell, laid in tiling.laid.items():
        view["cells"][cell] |= laid.as_dict()
    for join in tiling.mismatches():
        view["cells"][join.cell].setdefault("bad", []).append(join.side)
    return view
