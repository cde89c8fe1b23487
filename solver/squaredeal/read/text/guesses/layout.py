"""Settles whether a line holds one tile's edges, or several tiles as words."""

import re

from squaredeal.errors import refusal
from squaredeal.findings import Remedy
from squaredeal.puzzle.rules.values import characters, other_shape
from squaredeal.read.draft import Draft, Rules, ambiguity, cells_asked
from squaredeal.read.text.tiles import SIDES_IN_WORDS, Row

_FOUR_LETTER_COLOURS = re.compile(
    "aqua|blue|cyan|gold|gray|grey|jade|lime|mint|navy|pink|plum|rose|ruby|rust|sage|sand|teal|wild",
    re.IGNORECASE,
)


def _settle(rows: list[Row], rules: Rules) -> str:
    """Decide whether a line is one tile or several, when it has a word for each side, each as
    long as a tile.
    """
    items = [item.casefold() for row in rows for item in row.items]
    sides = rows[0].sides
    cells = cells_asked(rules, sides)
    if all(
        _FOUR_LETTER_COLOURS.fullmatch(item) or re.fullmatch(r"\*{4}|#[0-9a-f]{3}", item) for item in items
    ):
        return "edges"
    if all(re.fullmatch(r"\w[-/_.:]\w", item) for item in items):
        return "edges"  # halves such as G-H and G-T
    if (border := rules["border"]) not in ("free", "any"):
        first = border.partition(",")[0].strip() if isinstance(border, str) else border[0]
        return "words" if len(characters(first)) == 1 else "edges"
    if any(row.pinned - {sides - 1} for row in rows) or (cells is not None and cells > len(rows)):
        return "words"
    if cells == len(rows) and (len(set(items)) < len(items) or cells == 1):
        return "edges"
    if cells is None and all(re.fullmatch(r"[-+~][a-z]{3}|[a-z]{3}[-+~'12]", item) for item in items):
        return "edges"  # halves such as owl+ and owl-
    many = SIDES_IN_WORDS[sides]
    raise refusal(
        rows[0].line.where,
        f"this is ambiguous: {many} words on a line could be one tile or {many}, "
        f"so the file could hold {len(rows)} tiles or {len(items)}",
        "ambiguous",
        remedies=(
            Remedy("layout", "edges", "A tile on each line"),
            Remedy("layout", "words", "A tile in each word"),
        ),
        advice=". Say {} for a tile a line or {} for a tile a word, "
        "or add the line 'layout: edges' or 'layout: words'",
    )


def guessed(rows: list[Row], rules: Rules, draft: Draft) -> str:
    full = [row for row in rows if row.has_a_tiles_worth]
    is_word = rows[0].is_word
    if full and all(is_word(item) for row in full for item in row.items):
        if any(not row.has_a_tiles_worth and not row.is_lone_wild for row in rows):
            named = all(_FOUR_LETTER_COLOURS.fullmatch(item) for row in full for item in row.items)
            return "edges" if named else "words"
        layout = _settle(full, rules)
        draft.note("layout", f"each {'line' if layout == 'edges' else 'word'} is read as one tile")
        return layout
    # Colours repeat and tiles seldom do, so a few odd words among many different ones are typing slips.
    items = [item for row in rows for item in row.items]
    different = set(filter(is_word, items))
    letters = set("".join(different))
    if len(different) > 0.75 * len(items) and len(letters) < len(different):
        return "words"
    # `blue pink gray` on every line: a few words, which share few letters, are names and not tiles.
    lengths = {len(row.items) for row in rows}
    if (
        lengths in ({3}, {6})
        and "shape" not in rules
        and all(map(is_word, items))
        and len(letters) > len(different) < 0.75 * len(items)
    ):
        fact = f"each line has {lengths.pop()} names{other_shape(len(rows[0].items))}"
        raise ambiguity(rows[0].line.where, fact, "each word is a tile", "words")
    return "edges"
