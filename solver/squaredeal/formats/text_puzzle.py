"""Reads text and CSV puzzles: sorts the lines into settings, title, header and tiles."""

import re

from squaredeal.errors import InputError, quoted
from squaredeal.formats import text_table, text_tiles
from squaredeal.formats.draft import Draft
from squaredeal.formats.rules import REMARKS, Rules, suggestion
from squaredeal.formats.text_rows import Row, rows, words
from squaredeal.model import limits

_SETTING = re.compile(r"""["',;\s]*([A-Za-z][\w ]{0,30}?)["']?\s*[:=](.*)""")
_KEYS = (*Rules.KEYS, "layout")


def _setting(row: Row) -> tuple[str, str] | None:
    if found := _SETTING.fullmatch(row.text):
        return found[1].lower(), found[2].strip(" \t,;\"'")
    filled = row.filled
    return (filled[0].lower(), filled[1]) if len(filled) == 2 and filled[0].lower() in _KEYS else None


def _size(row: Row) -> list[str] | None:
    numbers = words(" ".join(row.fields))
    return numbers if len(numbers) == 2 and all(re.fullmatch("[0-9]{1,3}", n) for n in numbers) else None


def _find_header(body: list[Row]) -> int | None:
    for n, row in enumerate(body[:50]):
        if not text_table.is_header(row):
            continue
        others = {field.lower() for other in body if other.fields != row.fields for field in other.filled}
        headings = {field.lower() for field in row.filled}
        if len(row.filled) > 4 or not headings <= others:
            return n
        if n == 0:
            raise InputError(
                f"{row.where}: this is ambiguous: it could be a header or a tile, as these are colours too. "
                "Put the header 'top,right,bottom,left', in your order, as the first line"
            )
    return None


def _check_title(title: list[Row], below: list[Row]) -> None:
    """Lines above a header are passed over, unless they look like tiles."""
    known = {field for row in below for field in row.filled}
    for row in title:
        if sum(field in known for field in row.filled) >= 4 and not row.numbered:
            raise InputError(f"{row.where}: this looks like a tile, but it stands above the header")


def read(text: str, name: str, options: Rules) -> Draft:
    draft = Draft(name)
    layout = None
    body = []
    for row in rows(text, name):
        key, value = _setting(row) or ("", "")
        key = key.removesuffix("s") if key == "holes" else key
        if key == "layout":
            if (layout := value.lower()) not in text_tiles.LAYOUTS:
                raise InputError(f"{row.where}: the layout is edges or words, not {quoted(value)}")
        elif key in _KEYS:
            draft.rules.state(key, value, row.where)
        elif key not in REMARKS or row.text.count(":") > 3:
            body.append(row)
        if len(body) > 2 * limits.TILES:
            raise InputError(f"{row.where}: more tiles than the limit of {limits.TILES:,}")

    header = _find_header(body)
    if header is None:
        body = [row for row in body if not row.numbered]
        for row in body[:1]:
            text_table.check_not_half_a_header(row)
    size = next((n for n, row in enumerate(body[: 10 if header is None else header]) if _size(row)), None)
    if header is None and size is not None and any(map(text_tiles.could_be_tiles, body[:size])):
        size = None
    start = next((n + 1 for n in (header, size) if n is not None), 0)
    for n, row in enumerate(body):
        key = (_setting(row) or [""])[0]
        hint = suggestion(key, _KEYS)
        if key and row.text.count(":") < 2 and (hint or (n >= start and header is None)):
            raise InputError(f"{row.where}: the setting {quoted(key)} is not understood{hint}")
    if size is not None:
        for key, value in zip(("width", "height"), _size(body[size]) or ()):
            draft.rules.state(key, value, body[size].where)

    if header is None:
        text_tiles.read(draft, body[start:], layout, draft.rules.overridden_by(options))
        return draft
    _check_title(body[:header], body[start:])
    order = text_table.order_of(body[header])
    if options.values.get("order", order) != order:
        raise InputError(f"{body[header].where}: the header gives the order {order}, so leave out --order")
    draft.rules.state("order", order, body[header].where)
    draft.order_is_known = True
    text_table.read(draft, body[header], body[start:])
    return draft
