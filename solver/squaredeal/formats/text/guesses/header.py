"""Finds a table's header, and skips the title above it."""

import re

from squaredeal.errors import refusal
from squaredeal.findings import Remedy
from squaredeal.formats import headings
from squaredeal.formats.draft import Draft
from squaredeal.formats.stated import Rules
from squaredeal.formats.text.comments import setting_without_comment, without_comment
from squaredeal.formats.text.guesses.first_lines import check_states_no_rule, take_size
from squaredeal.formats.text.lines import Line, fields_of, refuse_unknown_setting, take_setting
from squaredeal.formats.text.table import header_text
from squaredeal.formats.text.tiles import could_be_tiles
from squaredeal.model import limits

_WITHIN = 60  # lines that say something


def _cells(line: Line) -> list[str]:
    return [field.lower() for field in fields_of(without_comment(line.text)) if field]


def find(lines: list[Line], as_written: bool) -> int | None:
    """Headings that are also colours of the set may be just a tile."""
    said = [n for n, line in enumerate(lines) if not line._replace(text=header_text(line)).is_blank]
    colours: dict[str, set[tuple[str, ...]]] | None = None
    for n in said[:_WITHIN]:
        if not headings.is_header(fields := fields_of(header_text(lines[n]))):
            continue
        if colours is None:
            colours = {}
            for cells in (tuple(_cells(lines[other])) for other in said[: 4 * limits.TILES]):
                for cell in cells:
                    colours.setdefault(cell, set()).add(cells)
        own = tuple(field.lower() for field in fields if field)
        elsewhere = [bool(colours.get(cell, set()) - {own}) for cell in own]
        if len(own) > 4 or not (all if headings.names_the_sides(fields) else any)(elsewhere):
            return n
        is_first = not any(could_be_tiles(lines[m].text, 4) for m in said if m < n)
        if headings.names_the_sides(fields) and is_first and not as_written:
            raise refusal(
                lines[n].where,
                "this is ambiguous: it could be a header or a tile, as these are colours too. "
                "Put the header 'top,right,bottom,left', in your order, as the first line",
            )
    return None


def title_above(lines: list[Line], draft: Draft) -> list[Line]:
    """The lines that are neither settings nor a size."""
    above = [line._replace(text=setting_without_comment(line.text).strip()) for line in lines]
    title = [
        line
        for line in above
        if not (line.is_blank or take_setting(line, draft.rules) or take_size(line, draft))
    ]
    for line in title:
        refuse_unknown_setting(line, only_near_misses=True)
    return title


def check_title(title: list[Line], draft: Draft, rules: Rules) -> None:
    known = {name.lower() for tile in draft.tiles for name in tile.edges}
    for line in title:
        check_states_no_rule(line, rules)
        if sum(cell in known for cell in _cells(line)) >= 4:
            raise refusal(line.where, "this looks like a tile, but it stands above the header")
    if title:
        draft.note("title", "is read as a title, as is all else above the header", title[0].where)


def heed_named_sides(lines: list[Line], draft: Draft, rules: Rules) -> None:
    """A comment such as `# left top right bottom` is no header, but the order should not go against it."""
    for line in lines[:_WITHIN]:
        words = re.findall(r"[a-z]{2,}", line.text[len(without_comment(line.text)) :].lower())
        order = "".join(side for side in map(headings.meaning_of, words) if side in ("t", "r", "b", "l"))
        if sorted(order) == sorted("trbl") and not draft.order_is_known:
            # Tiles that turn may be listed from any side.
            draft.order_is_known = order == rules["order"] or (
                rules["rotate"] and order in rules["order"] * 2
            )
            if not draft.order_is_known and "order" not in rules:
                fact = (
                    "names the sides in another order than top, right, bottom, left, but it is only a comment"
                )
                remedies = (
                    Remedy("order", order, "Read the edges in that order"),
                    Remedy("order", "trbl", "Read them clockwise from the top"),
                )
                advice = ". Say {} to heed it, or {} not to"
                raise refusal(line.where, fact, "ambiguous", remedies=remedies, advice=advice, joiner=" ")
            return
