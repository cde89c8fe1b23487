"""Reads tiles from rows under a header that names the columns."""

import logging
import re

from squaredeal.errors import InputError, quoted
from squaredeal.formats.draft import Draft, Listed
from squaredeal.formats.rules import REMARKS, colour_name, suggestion, whole_number
from squaredeal.formats.text_rows import Row, words

_MEANINGS = {
    "t": ("top", "north", "t", "n", "up"),
    "r": ("right", "east", "r", "e"),
    "b": ("bottom", "south", "b", "s", "down"),
    "l": ("left", "west", "l", "w"),
    "count": ("count", "copies", "quantity", "qty", "amount"),
    "remark": (*REMARKS, "", "tile", "piece", "card", "no", "nr", "index", "label", "tileid", "pieceid"),
}
_COLUMNS = {name: meaning for meaning, names in _MEANINGS.items() for name in names}


def _meaning(heading: str) -> str | None:
    plain = re.sub(r"edge|side|colou?r|\(.*\)|[\W_]", "", heading.lower())
    return _COLUMNS.get(plain)


def is_header(row: Row) -> bool:
    return 4 <= len(row.fields) <= 1000 and set("trbl") <= set(map(_meaning, row.fields))


def check_not_half_a_header(row: Row) -> None:
    sides = {_meaning(field) for field in row.filled[:20] if len(field) > 2} & set("trbl")
    if len(sides) == 3:
        missing = _MEANINGS[(set("trbl") - sides).pop()][0]
        raise InputError(f"{row.where}: this header has no column for the {missing} edge")


def order_of(header: Row) -> str:
    return "".join(meaning for meaning in map(_meaning, header.fields) if meaning in tuple("trbl"))


def _columns(header: Row) -> dict[str, int]:
    columns: dict[str, int] = {}
    for n, heading in enumerate(header.fields):
        meaning = _meaning(heading)
        if meaning is None:
            message = f"{header.where}: the column {quoted(heading)} is not understood"
            if hint := suggestion(heading, ["count", "copies", "quantity", "rotate", "pinned", "fixed"]):
                raise InputError(f"{message}{hint * ('count' in hint)}, and it might change the answer")
            logging.getLogger("squaredeal").warning("%s, and is left out", message)
        elif meaning != "remark" and columns.setdefault(meaning, n) != n:
            other = quoted(header.fields[columns[meaning]])
            raise InputError(f"{header.where}: the columns {other} and {quoted(heading)} mean the same")
    return columns


def read(draft: Draft, header: Row, body: list[Row]) -> None:
    columns = _columns(header)
    width = len(header.fields)
    sides = sorted(columns[side] for side in "trbl")
    for row in body:
        if row.fields == header.fields or (row.numbered and sides[0] == 0):
            continue
        if is_header(row) and min(map(len, row.filled)) > 1:
            raise InputError(f"{row.where}: a second header, which differs from the first")
        pinned = row.text.rstrip(" \t,;|\"'").endswith("@")
        fields = [field.removesuffix("@").strip() for field in row.fields] if pinned else row.fields
        if len(fields) <= sides[-1] and len(loose := words(" ".join(fields))) == width:
            fields = loose
        if any(fields[width:]) and len(filled := list(filter(None, fields))) == width:
            fields = filled  # extra tabs, typed to line the columns up
        if any(fields[width:]) or len(fields) <= sides[-1]:
            if row.numbered:
                continue
            raise InputError(f"{row.where}: {len(row.filled)} fields, but the header has {width}")
        count = dict(enumerate(fields)).get(columns.get("count", -1)) or "1"
        if (copies := whole_number(count, "the count", row.where)) < 0:
            raise InputError(f"{row.where}: the count cannot be negative")
        draft.add(Listed(tuple(colour_name(fields[n], row.where) for n in sides), row.where, pinned), copies)
