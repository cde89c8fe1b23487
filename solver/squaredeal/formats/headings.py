"""What the headings of a table, or the keys of a tile in JSON, mean."""

import re
from collections.abc import Sequence

from squaredeal.errors import refusal
from squaredeal.findings import Place
from squaredeal.formats.draft import Draft
from squaredeal.formats.stated import REMARKS, Rules
from squaredeal.formats.suspicions import ambiguity
from squaredeal.model.rules.values import suggestion
from squaredeal.text import quoted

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
        """Once the rows are read. Without a count column, one that is left out must not look like one."""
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
    """Small numbers, not all of them 1, that do not number the rows."""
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
