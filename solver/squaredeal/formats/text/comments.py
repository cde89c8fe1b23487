"""Tells a `#` that starts a comment from one that starts a colour or a tile's number."""

import re
from collections.abc import Iterator

from squaredeal.errors import InputError
from squaredeal.formats.text.decoration import stripper_for
from squaredeal.formats.text.lines import Line, key_and_value
from squaredeal.formats.text.tiles import could_be_tiles, items_of
from squaredeal.text import quoted

_END = r"""(?:["'\s,;|\])}@]|$)"""
_HASH = re.compile(r'"[^"#][^"]*"|(?:^|(?<=[\s,;|]))"?#|(?:^|(?<=\s))//')
_LONG_COLOUR = re.compile(rf"#[0-9a-fA-F]{{6}}{_END}")
SHORT_COLOUR = re.compile(rf"#(?:[0-9a-fA-F]{{3,4}}|[0-9a-fA-F]{{8}})(?={_END})")
_NUMBERED = re.compile(r'\s*"?#\d+"?[\s.:),;]')
SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|[A-Z][A-Z/0_]+!|###+)")
_ERROR_CELL = re.compile(rf'(?:^|[,;\t])"?(?!##)({SPREADSHEET_ERROR.pattern})')


def _hashes(text: str) -> Iterator[tuple[int, bool]]:
    """Each place where a comment could start, and whether a short colour such as #f00 could instead."""
    for found in _HASH.finditer(text):
        if found[0][-1] != '"' and not _LONG_COLOUR.match(text, found.end() - 1):
            yield found.start(), bool(SHORT_COLOUR.match(text, found.end() - 1))


def without_comment(text: str, short_colours: bool = False) -> str:
    return text[: next((at for at, is_short in _hashes(text) if not (is_short and short_colours)), None)]


def setting_without_comment(text: str) -> str:
    """`border: #f00` keeps its colour."""
    plain = without_comment(text)
    return without_comment(text, True) if plain.rstrip().endswith((":", "=", ",")) else plain


def _with_short_colours(plain: dict[Line, str], coloured: dict[Line, str]) -> dict[Line, str]:
    """`#f00` is a colour only where a comment would plainly lose a tile or an edge."""
    strip = stripper_for([text for text in coloured.values() if text.strip()])

    def items(text: str) -> list[str]:
        return items_of(strip(text).lower())[0]

    whole = {line: text for line, text in coloured.items() if text != plain[line] and len(items(text)) == 4}
    # First the lines that a comment would leave with only some of their edges.
    kept = {line: text for line, text in whole.items() if 0 < len(items(plain[line])) < 4}
    known = {item for text in (plain | kept).values() for item in items(text)}
    # Then those that it would take whole.
    for line, text in whole.items():
        if not items(plain[line]):
            first, *others = items(text)
            unknown = [item for item in others if item not in known and not item.startswith("#")]
            if first in known or (not unknown and any(item.startswith("#") for item in others)):
                kept[line] = text
            elif not unknown and first[1:] not in known:
                raise InputError(
                    f"{line.where}: this could be a comment, or a tile with the colour {quoted(first)}. "
                    "Write a colour with six digits, or put a space after the '#' of a comment"
                )
    return kept


def uncommented(lines: list[Line]) -> list[Line]:
    """The lines of a plain list that still say something."""
    for line in lines:
        if broken := _ERROR_CELL.search(line.text):
            raise InputError(f"{line.where}: a cell holds the spreadsheet error {broken[1]}")
    plain = {line: without_comment(line.text) for line in lines}
    coloured = {line: without_comment(line.text, short_colours=True) for line in lines}
    kept = plain | _with_short_colours(plain, coloured) if coloured != plain else plain
    kept |= {
        line: setting_without_comment(line.text)
        for line in lines
        if key_and_value(line.text) and kept[line] == plain[line]
    }
    if not any(could_be_tiles(text) and not key_and_value(text) for text in kept.values()):
        # There is no tile, unless lines such as `#7 ...` are the tiles.
        kept |= {
            line: without_comment(line.text.replace("#", "", 1))
            for line in lines
            if _NUMBERED.match(line.text)
        }
    return [bare for line, text in kept.items() if not (bare := line._replace(text=text.strip(" "))).is_blank]
