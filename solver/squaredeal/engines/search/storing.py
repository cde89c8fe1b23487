"""A search's work as plain data: its parts, and each pending unit as the tilings between two cuts."""

from collections.abc import Sequence
from typing import NamedTuple

from squaredeal.engines import storing
from squaredeal.engines.protocol import Request, Stored
from squaredeal.engines.search.cuts import Cut, Decision
from squaredeal.options import Method
from squaredeal.puzzle.parts import Part
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell


class OrderedPart(NamedTuple):
    part: Part
    order: Sequence[Cell]


class StoredUnit(NamedTuple):
    part: int
    start: Cut
    stop: Cut | None
    size: float


def stored_search(
    request: Request,
    recipe: Stored,
    parts: Sequence[OrderedPart],
    pending: Sequence[StoredUnit],
) -> Stored:
    return storing.store_question(request, [each.part for each in parts]) | {
        "recipe": recipe,
        "parts": [storing.store_part(part) | {"order": list(order)} for part, order in parts],
        "pending": [
            {"part": part, "from": start, "to": stop, "size": size} for part, start, stop, size in pending
        ],
    }


def _cut(data: list[list]) -> Cut:
    return [Decision(cell, tuple(fixed), tuple(excluded)) for cell, fixed, excluded in data]


def restored_search(
    work: Stored, puzzle: Puzzle, method: Method
) -> tuple[Request, list[OrderedPart], list[StoredUnit]]:
    parts = [OrderedPart(storing.restore_part(data, puzzle), data["order"]) for data in work["parts"]]
    units = [
        StoredUnit(
            unit["part"], _cut(unit["from"]), None if unit["to"] is None else _cut(unit["to"]), unit["size"]
        )
        for unit in work["pending"]
    ]
    return storing.restore_question(work, [each.part for each in parts], puzzle, method), parts, units
