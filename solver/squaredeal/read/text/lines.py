"""Lines of text: their comments, the settings among them, and the fields of one line.

A comment runs from `#` or `//` to the end of its line. A colour such as #ff8800 starts none.
"""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from squaredeal.errors import refusal
from squaredeal.findings import Place
from squaredeal.puzzle import limits
from squaredeal.puzzle.rules.table import BY_KEY, RULES
from squaredeal.puzzle.rules.values import suggestion
from squaredeal.read.draft import REMARKS, Rules
from squaredeal.text import quoted

DELIMITERS = ";,|\t"
_KEYS = tuple(BY_KEY)
_MARKDOWN_RULE = re.compile(r"\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?)?\s*")
_SPACES = str.maketrans("\u00a0\u202f\u3000\uff0c\u3001\uff1b", "   ,,;")
_QUOTES = str.maketrans("\u201c\u201d\u201e\u2018\u2019", '"""\'\'')
_QUOTED = re.compile(r'"[^"]*"')
_WORD = re.compile(r"""(?:"[^"]*"|'[^'\n]{0,200}'(?!\S)|\S)+""")
_SETTING = re.compile(r"""["',;\s]*+([A-Za-z][\w ]{0,30}?|as-written)["']? ?\s*+[:=](.*)""")
_END = r"""(?:["'\s,;|\])}@]|$)"""
_HASH = re.compile(r'"[^"#][^"]*"|(?:^|(?<=[\s,;|]))"?#|(?:^|(?<=\s))//')
_LONG_COLOUR = re.compile(rf"#[0-9a-fA-F]{{6}}{_END}")
SHORT_COLOUR = re.compile(rf"#(?:[0-9a-fA-F]{{3,4}}|[0-9a-fA-F]{{8}})(?={_END})")
SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|[A-Z][A-Z/0_]+!|###+)")
_ERROR_CELL = re.compile(rf'(?:^|[,;\t])"?(?!##)({SPREADSHEET_ERROR.pattern})')


class Line(NamedTuple):
    number: int
    text: str
    file: str

    @property
    def where(self) -> Place:
        return Place(self.file, self.number)

    @property
    def is_blank(self) -> bool:
        """Whether the line says nothing, as with empty cells, a ruled line, a code fence or Excel's `sep=`
        line.
        """
        text = self.text.strip()
        is_ruled = ("---" in text or "===" in text or ":-" in text or "-:" in text) and not text.strip(
            "-=|:+ \t"
        )
        return not text.strip(" \t,;|\"'") or is_ruled or bool(re.fullmatch(r"```\w*|sep=.", text))


def split_lines(text: str, name: str) -> list[Line]:
    # Curly quotes stand for straight ones, except within a quoted field, where they are only text.
    pieces = re.split(r'("[^"\n]*")', text.translate(_SPACES))
    text = "".join(piece if n % 2 else piece.translate(_QUOTES) for n, piece in enumerate(pieces))
    lines = [Line(number, line, name) for number, line in enumerate(text.split("\n", limits.LINES + 1), 1)]
    for line in lines:
        if (line.number > limits.LINES and line.text) or len(line.text) > limits.LINE_LENGTH:
            limit = f"{limits.LINES:,} lines of {limits.LINE_LENGTH:,} characters"
            raise refusal(line.where, f"a text file is past the limit of {limit}")
    # In Markdown, a table's second line is its rule, however short the dashes.
    second = next((line.number for line in lines if "|" in line.text), len(lines))
    if second < len(lines) and _MARKDOWN_RULE.fullmatch(lines[second].text):
        del lines[second]
    return lines


def unquoted(field: str) -> str:
    field = field.strip()
    if len(field) > 1 and field[0] == field[-1] and field[0] in "\"'":
        return field[1:-1].strip()
    return field


def delimiter_of(text: str) -> str | None:
    """The mark that most plainly divides the text; None if only spaces do."""
    bare = _QUOTED.sub("q", text)
    inner = bare.strip(" " + DELIMITERS)
    delimiter = max(DELIMITERS, key=lambda mark: (min(inner.count(mark), 3), mark in bare))
    return delimiter if delimiter in bare else None


def fields_of(text: str) -> list[str]:
    """A line's fields. Empty ones are kept, so that columns line up."""
    if (delimiter := delimiter_of(text)) is None:
        return [unquoted(word) for word in _WORD.findall(text)]
    return [unquoted(field) for field in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))]


def words_of(text: str) -> list[str]:
    """The text cut at every kind of separator."""
    return [unquoted(word) for word in re.split(r"[\s,;|]+", text) if word]


def key_and_value(text: str) -> tuple[str, str] | None:
    """The two parts of `key: value`, of `key = value`, or of a setting in two cells."""
    if found := _SETTING.fullmatch(text):
        return found[1].lower().strip(), found[2].strip(" \t,;\"'")
    if not text.lstrip(" \"'" + DELIMITERS).lower().startswith(_KEYS):
        return None
    filled = list(filter(None, fields_of(text)))
    return (filled[0].lower(), filled[1]) if len(filled) == 2 and filled[0].lower() in _KEYS else None


def take_setting(line: Line, rules: Rules) -> bool:
    """Whether the line, which has no comment, is a setting or a remark such as `title: Owls`."""
    key, value = key_and_value(line.text) or ("", "")
    if BY_KEY.get(key) is RULES["pair"]:
        rules.state_all(key, re.split(r"[,;]\s*" if value.count("=") > 1 else "\n", value), line.where)
    elif key in BY_KEY:
        rules.state(key, value, line.where)
    return key in BY_KEY or (key in REMARKS and line.text.count(":") <= 3)


def refuse_unknown_setting(line: Line, only_near_misses: bool) -> None:
    key, _ = key_and_value(line.text) or ("", "")
    if key and line.text.count(":") < 2 and ((hint := suggestion(key, _KEYS)) or not only_near_misses):
        raise refusal(line.where, f"the setting {quoted(key)} is not understood{hint}")


def _hashes(text: str) -> Iterator[tuple[int, bool]]:
    """Each place where a comment could start, and whether a short colour such as #f00 could instead."""
    for found in _HASH.finditer(text):
        if found[0][-1] != '"' and not _LONG_COLOUR.match(text, found.end() - 1):
            yield found.start(), bool(SHORT_COLOUR.match(text, found.end() - 1))


def without_comment(text: str, short_colours: bool = False) -> str:
    return text[: next((at for at, is_short in _hashes(text) if not (is_short and short_colours)), None)]


def setting_without_comment(text: str) -> str:
    """A setting without its comment. `border: #f00` keeps its colour."""
    plain = without_comment(text)
    return without_comment(text, True) if plain.rstrip().endswith((":", "=", ",")) else plain


def uncommented(lines: list[Line]) -> dict[Line, str]:
    """The text of each line of a plain list, without its comment."""
    for line in lines:
        if broken := _ERROR_CELL.search(line.text):
            raise refusal(line.where, f"a cell holds the spreadsheet error {broken[1]}")
    return {
        line: (setting_without_comment if key_and_value(line.text) else without_comment)(line.text)
        for line in lines
    }
