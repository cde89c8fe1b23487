"""Makes tiles from the lines of a plain list: a tile's edges on each line, or a tile in each word."""

import re
from typing import NamedTuple

from squaredeal.errors import InputError, refusal
from squaredeal.puzzle.rules.values import characters, colour_name, other_shape
from squaredeal.read.draft import Draft, Listed
from squaredeal.read.text.lines import Line, fields_of, refuse_unknown_setting, words_of
from squaredeal.text import quoted

SIDES_IN_WORDS = {3: "three", 4: "four", 6: "six"}
_REMARK = " (a remark needs '#' in front; other columns need a header row)"


class Row(NamedTuple):
    line: Line
    items: list[str]
    pinned: set[int]  # which items have `@` after them
    sides: int

    def is_word(self, item: str) -> bool:
        return is_word(item, self.sides)

    @property
    def has_a_tiles_worth(self) -> bool:
        return len(self.items) == self.sides

    @property
    def is_lone_wild(self) -> bool:
        return len(self.items) == 1 and self.items[0].lower() in ("*" * self.sides, "wild", "joker")


def is_word(item: str, sides: int) -> bool:
    return len(characters(item)) == sides


def _are_short(items: list[str]) -> bool:
    return all(len(characters(item)) == 1 or item.lstrip("-").isdigit() for item in items)


def _without_pins(fields: list[str]) -> tuple[list[str], set[int]]:
    items, pinned = [], set()
    for field in fields:
        if item := field.removesuffix("@").strip():
            items.append(item)
        if field.endswith("@"):
            pinned.add(len(items) - 1)
    return items, pinned


def items_of(text: str, sides: int) -> tuple[list[str], set[int]]:
    """A line's items, and which are pinned.

    Where its main separator does not give one for each side, every separator counts.
    """
    fields = fields_of(text)
    items, pinned = _without_pins(fields)
    if len(items) == sides:
        return items, pinned
    loose = _without_pins(words_of(" ".join(fields)))
    return (
        loose
        if len(items) == 1 or all(is_word(item, sides) for item in loose[0]) or _are_short(loose[0])
        else (items, pinned)
    )


def could_be_tiles(text: str, sides: int) -> bool:
    items, _ = items_of(text, sides)
    return len(items) == sides or (bool(items) and all(is_word(item, sides) for item in items))


def row_of(line: Line, sides: int) -> Row:
    return Row(line, *items_of(line.text, sides), sides)


def _refusal(row: Row, expects_words: bool) -> InputError:
    refuse_unknown_setting(row.line, only_near_misses=False)
    if re.search(r"[^,;\s]\s*[,;]\s*[,;]\s*[^,;\s@]", row.line.text):
        return refusal(row.line.where, "an edge has no colour")
    if all(len(item) == 2 * row.sides for item in row.items):
        fact = f"{quoted(row.items[0])} may be a tile with two characters for each edge"
        return refusal(
            row.line.where, f"{fact}. Put a space between its edges, and each tile on its own line"
        )
    if expects_words:
        odd = next(item for item in row.items if not row.is_word(item))
        fact = f"{quoted(odd)} is not a tile of {SIDES_IN_WORDS[row.sides]} characters"
        return refusal(row.line.where, fact + _REMARK + other_shape(len(characters(odd))))
    found = f"{len(row.items)} in {quoted(' '.join(row.items))}"
    fact = f"a tile has {SIDES_IN_WORDS[row.sides]} edges, but there are {found}"
    return refusal(row.line.where, fact + _REMARK + other_shape(len(row.items)))


def add_tiles(draft: Draft, rows: list[Row], layout: str) -> None:
    words_allowed = layout == "words" or all(_are_short(row.items) for row in rows if row.has_a_tiles_worth)
    for row in rows:
        where = row.line.where
        one_tile = row.has_a_tiles_worth and (
            layout == "edges" or all(len(characters(item)) == 1 for item in row.items)
        )
        if re.match(r"[^\W\d][\w ]*(: |\s=)", row.line.text):
            refuse_unknown_setting(row.line, only_near_misses=False)
        if one_tile and row.pinned <= {row.sides - 1}:
            draft.add(Listed(tuple(colour_name(item, where) for item in row.items), where, bool(row.pinned)))
        elif one_tile or -1 in row.pinned:
            raise refusal(where, "'@' belongs after the tile that it pins")
        elif row.is_lone_wild and not (
            words_allowed and row.items[0].isupper() and row.is_word(row.items[0])
        ):
            draft.add(Listed(("*",) * row.sides, where, bool(row.pinned)))
        elif (
            words_allowed
            and all(map(row.is_word, row.items))
            and not re.search(r"\w\s*,\s*,\s*\w", row.line.text)
        ):
            for n, word in enumerate(row.items):
                draft.add(
                    Listed(
                        tuple(colour_name(edge, where) for edge in characters(word)), where, n in row.pinned
                    )
                )
        else:
            is_misspelt_word = not all(map(row.is_word, row.items))
            raise _refusal(
                row, is_misspelt_word and (layout == "words" or (len(row.items) == 1 and words_allowed))
            )
