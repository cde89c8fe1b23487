"""A tile in JSON, or in the data of a program: a word, a list of edges, or an object that names its sides."""

from collections.abc import Mapping
from typing import Any

from squaredeal.errors import refusal
from squaredeal.findings import Place
from squaredeal.puzzle.rules.values import Edges, colour_name, edges_of, is_list, whole_number
from squaredeal.read.draft import Draft, Listed
from squaredeal.read.text.table import meaning_of
from squaredeal.text import quoted, some_of

_EDGE_LISTS = ("edges", "sides", "colours", "colors")


def _edge(value: Any, where: Place) -> Any:
    """An edge's name. A half may come as its picture and which half it is: ["owl", "head"]."""
    parts = (
        [value[key] for key in sorted(value, key=_names_the_half)] if isinstance(value, Mapping) else value
    )
    if is_list(parts) and len(parts := list(parts)) == 2:
        return "/".join(
            colour_name(str(part).lower() if isinstance(part, bool) else part, where) for part in parts
        )
    return value


def _names_the_half(key: object) -> bool:
    return str(key).lower() in ("half", "part", "end", "side", "sign", "polarity")


def edges_in(value: Any, where: Place) -> Edges:
    return edges_of([_edge(edge, where) for edge in value] if is_list(value) else value, where)


def add_tile(draft: Draft, value: Any, where: Place) -> None:
    if not isinstance(value, Mapping):
        draft.add(Listed(edges_in(value, where), where))
        return
    fields: dict[str | None, Any] = {}
    for key, given in value.items():
        meaning = "edges" if str(key).lower() in _EDGE_LISTS else meaning_of(str(key))
        if meaning == "edges" and isinstance(given, Mapping):
            add_tile(draft, {**{k: v for k, v in value.items() if k != key}, **given}, where)
            return
        if meaning not in (None, "remark") and fields.setdefault(meaning, given) is not given:
            raise refusal(where, f"the key {quoted(key)} says again what another key has said")
    if unknown := [
        quoted(key) for key in value if str(key).lower() not in _EDGE_LISTS and meaning_of(str(key)) is None
    ]:
        raise refusal(
            where, f"{some_of(unknown)} is not understood in a tile, and it might change the answer"
        )
    if (copies := whole_number(fields.pop("count", 1), "the count", where)) < 0:
        raise refusal(where, "the count cannot be negative")
    if set(fields) == set("trbl"):
        draft.state_order("trbl", where)
        draft.add(Listed(edges_in([fields[side] for side in "trbl"], where), where), copies)
    elif set(fields) == {"edges"}:
        draft.add(Listed(edges_in(fields["edges"], where), where), copies)
    else:
        raise refusal(where, "a tile's object has edges, or else top, right, bottom and left")
