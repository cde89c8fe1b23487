"""Reads tiles from the records under a header. They are parsed with `csv`, and the header's delimiter."""

import csv
import re
from collections.abc import Iterator
from itertools import chain

from squaredeal import clock
from squaredeal.errors import refusal
from squaredeal.findings import Place
from squaredeal.formats.draft import Draft, Listed
from squaredeal.formats.headings import Columns, is_header
from squaredeal.formats.text.comments import (
    SHORT_COLOUR,
    SPREADSHEET_ERROR,
    setting_without_comment,
    without_comment,
)
from squaredeal.formats.text.lines import (
    Line,
    delimiter_of,
    fields_of,
    refuse_unknown_setting,
    take_setting,
    unquoted,
    words_of,
)
from squaredeal.model.rules.values import colour_name, whole_number
from squaredeal.text import counted

_NUMBER = re.compile(r"#\d")
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum)\b.*", re.IGNORECASE)


def header_text(line: Line) -> str:
    """In a header, a `#` that begins a cell belongs to a heading, as in `# copies`. Others begin comments."""
    start = line.text.lstrip(' \t|"')
    if start.startswith("#") and not re.match(r'#"?\s*[,;\t|]', start):
        return without_comment(line.text)
    masked = re.sub(r'((?:^|[,;\t|])[ "]*)#', r"\1_", line.text)
    return line.text[: len(without_comment(masked))]


class Table:
    def __init__(self, header: Line, draft: Draft) -> None:
        self.draft = draft
        self.headings = fields_of(header_text(header))
        self.delimiter = delimiter_of(header_text(header))
        self.columns = Columns(self.headings, header.where, draft)
        self.width = len(self.headings)

    def _record(self, line: Line, rest: Iterator[Line]) -> list[str]:
        """The record that starts on this line. A quoted cell may run on into the next ones."""

        def unclosed() -> Iterator[str]:
            raise refusal(line.where, "a quotation mark is opened here, and never closed")
            yield

        if self.delimiter and (self.delimiter in line.text or line.text.count('"') % 2):
            source = chain([line.text], (f" {more.text}" for more in rest), unclosed())
            try:
                return list(
                    map(unquoted, next(csv.reader(source, delimiter=self.delimiter, skipinitialspace=True)))
                )
            except csv.Error as error:
                raise refusal(line.where, f"{error}") from None
        # The line was typed with other separators than the header was.
        fields = fields_of(
            without_comment(line.text, short_colours=len(fields_of(without_comment(line.text))) < self.width)
        )
        return words if len(fields) < self.width == len(words := words_of(" ".join(fields))) else fields

    def _is_comment(self, line: Line) -> bool:
        """A tile too may begin with `#`: in its number, a colour such as #f00, or a spreadsheet's error."""
        if not line._replace(text=without_comment(line.text)).is_blank:
            return False
        fields = fields_of(line.text)
        column, first = next(((n, field) for n, field in enumerate(fields) if field), (0, ""))
        start = SHORT_COLOUR if column in self.columns.sides else _NUMBER
        is_data = start.match(first) or (SPREADSHEET_ERROR.fullmatch(first) and not first.startswith("##"))
        return not (is_data and len(fields) > max(self.columns.sides))

    def _uncommented(self, fields: list[str], where: Place) -> list[str]:
        """In a note, `#` is only text. It starts a comment in a cell that matters, or in the last."""
        for n, field in enumerate(fields):
            matters = n in self.columns.sides or n == self.columns.count
            if matters and SPREADSHEET_ERROR.fullmatch(field):
                raise refusal(where, f"a cell holds the spreadsheet error {field}")
            is_colour = n in self.columns.sides and SHORT_COLOUR.match(field)
            kept = field[:1] + without_comment("x" + field[1:])[1:] if is_colour else without_comment(field)
            if kept != field and n == self.columns.count and not kept and not field.startswith("# "):
                return fields  # not a comment, and so a count that will be refused
            if kept != field and (matters or n >= self.width - 1):
                return [*fields[:n], unquoted(kept)]
        return fields

    def _is_total(self, fields: list[str], where: Place) -> bool:
        """A row at the foot that adds up the counts."""
        cells, labelled = dict(enumerate(fields)), any(map(_TOTAL.fullmatch, fields))
        edges = [cells[n] for n in self.columns.sides if cells.get(n) and not _TOTAL.fullmatch(cells[n])]
        total, tiles = cells.get(self.columns.count, ""), len(self.draft.tiles)
        if len(edges) > (1 if labelled else 0) or not (labelled or total == str(tiles)):
            return False
        if total.isdecimal() and len(total) < 10 and int(total) != tiles:
            fact = f"gives a total of {total}, but the rows above it hold {counted(tiles, 'tile')}"
            raise refusal(where, f"{fact}. Mend the rows, or remove this one", "ambiguous", joiner=" ")
        return True

    def _add(self, fields: list[str], line: Line) -> None:
        where, filled = line.where, list(filter(None, fields))
        if pinned := filled[-1].endswith("@"):
            fields = [field.removesuffix("@").strip() for field in fields]
            filled = list(filter(None, fields))
        if any(fields[self.width :]) and len(filled) == self.width:
            fields = filled  # extra tabs, typed to line the columns up
        if len(fields) <= max(self.columns.sides) and len(words := words_of(" ".join(fields))) == self.width:
            fields = words
        if any(fields[self.width :]) or len(fields) <= max(self.columns.sides):
            refuse_unknown_setting(line, only_near_misses=True)
            raise refusal(where, f"{len(filled)} fields, but the header has {self.width}")
        if (
            copies := whole_number(dict(enumerate(fields)).get(self.columns.count) or "1", "the count", where)
        ) < 0:
            raise refusal(where, "the count cannot be negative")
        self.columns.keep_left_out(fields)
        self.draft.add(
            Listed(tuple(colour_name(fields[n], where) for n in self.columns.sides), where, pinned), copies
        )

    def read(self, lines: list[Line]) -> None:
        rest = iter(lines)
        for line in rest:
            clock.heed()
            if line.is_blank or self._is_comment(line):
                continue
            setting = line._replace(text=setting_without_comment(line.text).strip())
            if (len(list(filter(None, fields_of(setting.text)))) < 5 or "=" in setting.text) and take_setting(
                setting, self.draft.rules
            ):
                continue
            fields = self._uncommented(self._record(line, rest), line.where)
            if not any(fields) or fields[: self.width] == self.headings or self._is_total(fields, line.where):
                continue
            if is_header(fields) and min(map(len, filter(None, fields))) > 1:
                raise refusal(line.where, "a second header, which differs from the first")
            self._add(fields, line)
