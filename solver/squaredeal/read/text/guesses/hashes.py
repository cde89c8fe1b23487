"""Takes a `#` for the start of a colour or of a tile's number, where a comment would plainly lose tiles."""

import re

from squaredeal.errors import refusal
from squaredeal.read.draft import Draft
from squaredeal.read.text.guesses.decoration import stripper_for
from squaredeal.read.text.lines import Line, key_and_value, without_comment
from squaredeal.read.text.tiles import could_be_tiles, items_of
from squaredeal.text import quoted

_NUMBERED = re.compile(r'\s*"?#\d+"?[\s.:),;]')


def _with_short_colours(plain: dict[Line, str], coloured: dict[Line, str], sides: int) -> dict[Line, str]:
    strip, _ = stripper_for([text for text in coloured.values() if text.strip()], sides)

    def items(text: str) -> list[str]:
        return items_of(strip(text).lower(), sides)[0]

    whole = {
        line: text for line, text in coloured.items() if text != plain[line] and len(items(text)) == sides
    }
    # First the lines that a comment would leave with only some of their edges.
    kept = {line: text for line, text in whole.items() if 0 < len(items(plain[line])) < sides}
    known = {item for text in (plain | kept).values() for item in items(text)}
    # Then those that it would take whole.
    for line, text in whole.items():
        if not items(plain[line]):
            first, *others = items(text)
            unknown = [item for item in others if item not in known and not item.startswith("#")]
            if first in known or (not unknown and any(item.startswith("#") for item in others)):
                kept[line] = text
            elif not unknown and first[1:] not in known:
                raise refusal(
                    line.where,
                    f"this could be a comment, or a tile with the colour {quoted(first)}. "
                    "Write a colour with six digits, or put a space after the '#' of a comment",
                )
    return kept


def restored(plain: dict[Line, str], draft: Draft) -> dict[Line, str]:
    """The lines, with any colour given back that was taken for a comment.

    `plain` has them without comments.
    """
    coloured = {line: without_comment(line.text, short_colours=True) for line in plain}
    if any(coloured[line] != plain[line] for line in plain) and (
        kept := _with_short_colours(plain, coloured, draft.sides)
    ):
        draft.note("short-colours", "names such as #f00 are read as colours, and not as comments")
        plain = plain | kept
    numbered = {
        line: without_comment(line.text.replace("#", "", 1)) for line in plain if _NUMBERED.match(line.text)
    }
    if numbered and not any(
        could_be_tiles(text, draft.sides) and not key_and_value(text) for text in plain.values()
    ):
        draft.note("numbers", "lines such as '#7 ...' are read as numbered tiles, and not as comments")
        return plain | numbered
    return plain
