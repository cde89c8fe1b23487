"""Reads a table: finds its header, says what each heading means, and takes tiles from the records below."""

import csv
import re
from collections.abc import Iterator, Sequence

from squaredeal import clock
from squaredeal.errors import refusal
from squaredeal.findings import Place
from squaredeal.puzzle import limits
from squaredeal.puzzle.rules.values import colour_name, suggestion, whole_number
from squaredeal.read.draft import REMARKS, Draft, Listed, Rules, ambiguity
from squaredeal.read.text.lines import (
    SHORT_COLOUR,
    SPREADSHEET_ERROR,
    Line,
    delimiter_of,
    fields_of,
    refuse_unknown_setting,
    setting_without_comment,
    take_setting,
    unquoted,
    without_comment,
    words_of,
)
from squaredeal.read.text.tiles import could_be_tiles
from squaredeal.text import counted, quoted

_MEANINGS = {
    "t": ("top", "north", "t", "n", "up"),
    "r": ("right", "east", "r", "e"),
    "b": ("bottom", "south", "b", "s", "down"),
    "l": ("left", "west", "l", "w"),
    "count": (
        "count",
        "copies",
        "quantity",
        "qty",
        "amount",
        "howmany",
        "numberofcopies",
        "numcopies",
        "ofcopies",
    ),
    "remark": (*REMARKS, "", "tile", "piece", "card", "no", "nr", "index", "label", "tileid", "pieceid"),
}
_COLUMNS = {name: meaning for meaning, names in _MEANINGS.items() for name in names}
_NUMBERED = re.compile(r"(?:edge|side|colou?r|face|triangle|corner|e|s|c)[\W_]*([0-6a-f])", re.IGNORECASE)
_MAY_COUNT = ("", "no", "nr", "tile", "piece", "card", "note", "notes")  # remarks that some use for a count
_COUNT = re.compile(
    r"[x\u00d7*]? ?(\d{1,4})(?:[.,]0+)? ?(?:[x\u00d7]|copies|copy|times|pcs\.?)?", re.IGNORECASE
)
_RUNS = [list(run[:sides]) for run in ("123456", "012345", "abcdef") for sides in (3, 4, 6)]
_NUMBER = re.compile(r"#\d")
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum)\b.*", re.IGNORECASE)
_INITIALS = set("trbl"), set("nesw")
_HEADER_WITHIN = 60  # lines that say something


def meaning_of(heading: str) -> str | None:
    return _COLUMNS.get(re.sub(r"edge|side|colou?r|\([^()]*\)|[\W_]", "", heading.lower()))


def _numbered_sides(headings: Sequence[str]) -> list[int]:
    """The columns of a header such as `Edge 1, Edge 2, Edge 3, Edge 4`."""
    found = {
        n: match[1].lower() for n, heading in enumerate(headings) if (match := _NUMBERED.fullmatch(heading))
    }
    return sorted(found, key=found.__getitem__) if sorted(found.values()) in _RUNS else []


def names_the_sides(headings: Sequence[str]) -> bool:
    return set("trbl") <= set(map(meaning_of, headings))


def is_header(headings: Sequence[str]) -> bool:
    return 3 <= len(headings) <= 1000 and (names_the_sides(headings) or bool(_numbered_sides(headings)))


def check_not_half_a_header(headings: Sequence[str], where: Place) -> None:
    sides = {meaning_of(heading) for heading in headings[:20] if len(heading) > 2} & set("trbl")
    if len(sides) == 3:
        raise refusal(
            where, f"this header has no column for the {_MEANINGS[(set('trbl') - sides).pop()][0]} edge"
        )


class Columns:
    """Where a table keeps each edge, and the count. A header that names the sides gives their order."""

    def __init__(self, headings: Sequence[str], where: Place, draft: Draft) -> None:
        numbered = [] if names_the_sides(headings) else _numbered_sides(headings)
        places: dict[str, int] = {}
        self.headings, self.where, self.draft = headings, where, draft
        # The cells of each column that is not read, but might matter.
        self.left_out: dict[int, list[str]] = {}
        for n, heading in enumerate(headings):
            if (meaning := "remark" if n in numbered else meaning_of(heading)) is None:
                column = f"column {quoted(heading)}"
                if hint := suggestion(heading, ["count", "copies", "quantity", "rotate", "pinned", "fixed"]):
                    hint = hint if "count" in hint else ""
                    raise refusal(
                        where, f"the {column} is not understood{hint}, and it might change the answer"
                    )
                self.left_out[n] = []
            elif n not in numbered and re.sub(r"[\W_]", "", heading.lower()) in _MAY_COUNT:
                self.left_out[n] = []
            elif meaning != "remark" and places.setdefault(meaning, n) != n:
                raise refusal(
                    where,
                    f"the columns {quoted(headings[places[meaning]])} and {quoted(heading)} mean the same",
                )
        self.count = places.pop("count", -1)
        self.sides = numbered or sorted(places.values())
        draft.has_count_column = self.count >= 0
        if not numbered:
            draft.state_order("".join(places), where)

    def keep_left_out(self, fields: Sequence[str]) -> None:
        for n, cells in self.left_out.items():
            cells += fields[n : n + 1] or [""]

    def check_left_out(self, rules: Rules) -> None:
        """Refuse a column that is left out but looks like a count, if there is no count column."""
        for n, cells in self.left_out.items():
            column = f"the column {quoted(self.headings[n])}" if self.headings[n] else f"column {n + 1}"
            if self.count < 0 and not rules.vouch_for_lines and _might_be_counts(cells):
                fact = f"{column} is not understood, and might be a number of copies. If so, call it 'count'"
                raise ambiguity(self.where, fact, "each row is just one tile")
            if any(cells) and meaning_of(self.headings[n]) is None:
                self.draft.note(
                    "column", f"has {column}, which is not understood, and is left out", self.where
                )


def _might_be_counts(cells: list[str]) -> bool:
    """Whether a column has small numbers, not all of them 1, that do not number the rows."""
    found = [_COUNT.fullmatch(cell) for cell in cells if cell]
    if not all(found):
        return False
    numbers = sorted(int(each[1]) for each in found if each)
    is_run = (
        len(numbers) == len(cells) and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
        if numbers
        else True
    )
    is_numbering = (is_run and len(numbers) > 1) or len(set(numbers)) == len(numbers) >= 6
    return bool(set(numbers) - {1}) and not is_numbering


def header_text(line: Line) -> str:
    """A header without its comment.

    In a header, a `#` that begins a cell belongs to a heading, as in `# copies`. Others begin comments.
    """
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

        def source() -> Iterator[str]:
            yield line.text
            yield from (f" {more.text}" for more in rest)
            raise refusal(line.where, "a quotation mark is opened here, and never closed")

        if self.delimiter and (self.delimiter in line.text or line.text.count('"') % 2):
            try:
                return list(
                    map(unquoted, next(csv.reader(source(), delimiter=self.delimiter, skipinitialspace=True)))
                )
            except csv.Error as error:
                raise refusal(line.where, f"{error}") from None
        # The line was typed with other separators than the header was.
        fields = fields_of(
            without_comment(line.text, short_colours=len(fields_of(without_comment(line.text))) < self.width)
        )
        return words if len(fields) < self.width == len(words := words_of(" ".join(fields))) else fields

    def _is_comment(self, line: Line) -> bool:
        """Whether a line is a comment.

        A tile too may begin with `#`: in its number, a colour such as #f00, or a spreadsheet's error.
        """
        if not line._replace(text=without_comment(line.text)).is_blank:
            return False
        fields = fields_of(line.text)
        column, first = next(((n, field) for n, field in enumerate(fields) if field), (0, ""))
        start = SHORT_COLOUR if column in self.columns.sides else _NUMBER
        is_data = start.match(first) or (SPREADSHEET_ERROR.fullmatch(first) and not first.startswith("##"))
        return not (is_data and len(fields) > max(self.columns.sides))

    def _uncommented(self, fields: list[str], where: Place) -> list[str]:
        """A record's fields without any comment.

        In a note, `#` is only text. It starts a comment in a cell that matters, or in the last.
        """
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
        """Whether a row stands at the foot and adds up the counts."""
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
            clock.check_deadline()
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


def cells_of(line: Line) -> list[str]:
    return [field.lower() for field in fields_of(without_comment(line.text)) if field]


def _are_four_letters(cells: Sequence[str]) -> bool:
    return [len(cell) for cell in cells if cell] == [1] * 4


def find_header(lines: list[Line], as_written: bool) -> int | None:
    """Find a table's header. Headings that are also colours of the set may be just a tile."""
    said = [n for n, line in enumerate(lines) if not line._replace(text=header_text(line)).is_blank]
    colours: dict[str, set[tuple[str, ...]]] | None = None
    for n in said[:_HEADER_WITHIN]:
        if not is_header(fields := fields_of(header_text(lines[n]))):
            continue
        if colours is None:
            colours = {}
            for cells in (tuple(cells_of(lines[other])) for other in said[: 4 * limits.TILES]):
                for cell in cells:
                    colours.setdefault(cell, set()).add(cells)
        own = tuple(field.lower() for field in fields if field)
        elsewhere = [bool(colours.get(cell, set()) - {own}) for cell in own]
        # In a set whose colours are letters, a tile such as `T E S L` names the sides by chance.
        is_below_a_tile = any(_are_four_letters(cells_of(lines[m])) for m in said if m < n)
        if _are_four_letters(own) and (is_below_a_tile or (any(elsewhere) and set(own) not in _INITIALS)):
            continue
        if len(own) > 4 or not (all if names_the_sides(fields) else any)(elsewhere):
            return n
        is_first = not any(could_be_tiles(lines[m].text, 4) for m in said if m < n)
        if names_the_sides(fields) and is_first and not as_written:
            raise refusal(
                lines[n].where,
                "this is ambiguous: it could be a header or a tile, as these are colours too. "
                "Put the header 'top,right,bottom,left', in your order, as the first line",
            )
    return None
