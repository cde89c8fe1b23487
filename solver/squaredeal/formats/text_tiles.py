"""Reads tiles from rows with no header: four edges a line, or four-character words."""

import re
from typing import NamedTuple

from squaredeal.errors import InputError, quoted
from squaredeal.formats.draft import Draft, Listed
from squaredeal.formats.rules import Rules, colour_name
from squaredeal.formats.text_rows import Row, words

LAYOUTS = ("edges", "words")
_FOUR_LETTER_COLOURS = re.compile(
    "aqua|blue|cyan|gold|gray|grey|jade|lime|mint|navy|pink|plum|rose|ruby|rust|sage|sand|teal", re.IGNORECASE
)


class _Line(NamedTuple):
    where: str
    items: list[str]
    pinned: set[int]  # which items have `@` after them

    @property
    def all_words(self) -> bool:
        return all(len(item) == 4 for item in self.items)


def _marked(where: str, fields: list[str]) -> _Line:
    line = _Line(where, [], set())
    for field in fields:
        if item := field.removesuffix("@").strip():
            line.items.append(item)
        if field.endswith("@"):
            line.pinned.add(len(line.items) - 1)
    return line


def _line(row: Row) -> _Line:
    """The row's items. Where its main separator does not give four, every separator counts."""
    line = _marked(row.where, row.filled)
    if len(line.items) == 4:
        return line
    if re.search(r"[^,;\s]\s*[,;]\s*[,;]\s*[^,;\s@]", row.text):
        raise InputError(f"{row.where}: an edge has no colour")
    loose = _marked(row.where, words(" ".join(row.fields)))
    return loose if len(line.items) == 1 or loose.all_words or _is_short(loose) else line


def _is_short(line: _Line) -> bool:
    return all(len(item) == 1 or item.lstrip("-").isdigit() for item in line.items)


def could_be_tiles(row: Row) -> bool:
    line = _marked(row.where, words(" ".join(row.fields)))
    return len(row.filled) == 4 or len(line.items) == 4 or line.all_words


def _settle(lines: list[_Line], rules: Rules) -> str:
    """Every line holds four words of four characters: one tile each, or four?"""
    items = [item.casefold() for line in lines for item in line.items]
    if all(_FOUR_LETTER_COLOURS.fullmatch(item) or item == "****" for item in items):
        return "edges"
    border = rules.values.get("border", "free")
    if border not in ("free", "any"):
        return "words" if len(border) == 1 else "edges"
    if any(line.pinned - {3} for line in lines):
        return "words"
    if "rows" in rules.values and "cols" in rules.values:
        cells = rules.values["rows"] * rules.values["cols"] - len({hole[:2] for hole in rules.holes})
        if cells > len(lines):
            return "words"
        if cells == len(lines) and (len(set(items)) < len(items) or cells == 1):
            return "edges"
    raise InputError(
        f"{lines[0].where}: this is ambiguous: four words on a line could be one tile or four, so the file "
        f"could hold {len(lines)} tiles or {len(items)}. Give a --board that uses them all, or add the line "
        "'layout: edges' (a tile a line) or 'layout: words' (a tile a word)"
    )


def _layout(lines: list[_Line], rules: Rules) -> str:
    fours = [line for line in lines if len(line.items) == 4]
    if fours and all(line.all_words for line in fours):
        if any(len(line.items) != 4 and line.items != ["****"] for line in lines):
            named = all(_FOUR_LETTER_COLOURS.fullmatch(item) for line in fours for item in line.items)
            return "edges" if named else "words"
        return _settle(fours, rules)
    # Colours repeat and tiles seldom do, so a few odd words among many different ones are typing slips.
    items = [item for line in lines for item in line.items]
    different = {item for item in items if len(item) == 4}
    letters = set("".join(different))
    return "words" if len(different) > 0.75 * len(items) and len(letters) < len(different) else "edges"


def read(draft: Draft, body: list[Row], layout: str | None, rules: Rules) -> None:
    lines = [_line(row) for row in body]
    layout = layout or _layout(lines, rules)
    spelt_out = [line for line in lines if len(line.items) == 4] if layout == "edges" else []
    words_allowed = all(map(_is_short, spelt_out))
    for line in lines:
        one_tile = len(line.items) == 4 and (layout == "edges" or all(len(item) == 1 for item in line.items))
        if one_tile and line.pinned <= {3}:
            edges = tuple(colour_name(item, line.where) for item in line.items)
            draft.add(Listed(edges, line.where, bool(line.pinned)))
        elif one_tile or -1 in line.pinned:
            raise InputError(f"{line.where}: '@' belongs after the tile that it pins")
        elif line.all_words and (words_allowed or line.items == ["****"]):
            for n, word in enumerate(line.items):
                edges = tuple(colour_name(letter, line.where) for letter in word)
                draft.add(Listed(edges, line.where, n in line.pinned))
        elif layout == "words" or (len(line.items) == 1 and words_allowed):
            odd = next(item for item in line.items if len(item) != 4)
            raise InputError(f"{line.where}: {quoted(odd)} is not a tile of four characters{_TITLE}")
        else:
            found = f"{len(line.items)} in {quoted(' '.join(line.items))}"
            raise InputError(f"{line.where}: a tile has four edges, but there are {found}{_TITLE}")


_TITLE = " (a remark needs '#' in front; other columns need a header row)"
