"""Cuts typed or exported text into rows of fields, without its comments."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from squaredeal.errors import InputError
from squaredeal.model import limits

_QUOTES = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u00a0\u202f", '"""\'\'  ')
_QUOTED = re.compile(r'"[^"]*"')
_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'(?!\S)|\S)+""")
# `#` starts a comment, except in a colour such as #ff8800.
_COMMENT = re.compile(r'"[^"#][^"]*"|(?:^|(?<=[\s,;|]))"?#(?![0-9a-fA-F]{6}(?:["\s,;|]|$))')
_RECORD = re.compile(r'((?:(?!#)[^"\n]*(?<![^,;\t\n])"[^"\n]*(?:\n[^"\n]*){1,5}"(?![^,;\t\n]))?.*)\n?')
_SPREADSHEET_ERROR = re.compile(r'(?:^|[,;\t])"?(#(?:N/A|NAME\?|DIV/0!|REF!|VALUE!|NUM!|NULL!))')
_NUMBER_COLUMN = re.compile(r'"?#\d*"?\s*[,;\t]')
_RULED = re.compile(r"(?=.*(?:---|===))[-=|:+\s]*|```\w*|sep=.")


class Row(NamedTuple):
    where: str
    text: str
    fields: list[str]  # empty ones included, so that columns line up
    numbered: bool = False  # starts with `#,` or `#7,`: a comment, unless a header says otherwise

    @property
    def filled(self) -> list[str]:
        return [field for field in self.fields if field]


def _unquoted(field: str) -> str:
    field = field.strip()
    if len(field) > 1 and field[0] == field[-1] and field[0] in "\"'":
        return field[1:-1].strip()
    return field


def _without_comment(line: str) -> str:
    return next((line[: found.start()] for found in _COMMENT.finditer(line) if found[0][-1] == "#"), line)


def _fields(line: str, where: str) -> list[str]:
    bare = _QUOTED.sub("q", line)
    inner = bare.strip(" \t,;|")
    delimiter = max(";,|\t", key=lambda mark: (min(inner.count(mark), 3), mark in bare))
    if delimiter not in bare:
        return [_unquoted(word) for word in _WORD.findall(line)]
    try:
        fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{where}: {error}") from None
    return [_unquoted(field) for field in fields]


def words(field: str) -> list[str]:
    """A field cut at every kind of separator."""
    return [_unquoted(word) for word in re.split(r"[\s,;|]+", field) if word]


def _records(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines, except that a quoted field may run on over a few."""
    number = 1
    for record in _RECORD.finditer(text.translate(_QUOTES)):
        yield number, record[1].replace("\n", " ")
        number += record[0].count("\n")


def rows(text: str, name: str) -> Iterator[Row]:
    for number, line in _records(text):
        if number > limits.LINES or len(line) > limits.LINE_LENGTH:
            limit = f"{limits.LINES:,} lines of {limits.LINE_LENGTH:,} characters"
            raise InputError(f"{name}, line {number}: a text file is past the limit of {limit}")
        if broken := _SPREADSHEET_ERROR.search(line):
            raise InputError(f"{name}, line {number}: a cell holds the spreadsheet error {broken[1]}")
        numbered = bool(_NUMBER_COLUMN.match(line))
        line = line if numbered else _without_comment(line)
        if line.strip(" \t,;|\"'") and not _RULED.fullmatch(line.strip()):
            where = f"{name}, line {number}"
            yield Row(where, line.strip(), _fields(line, where), numbered)
