"""What stands above the tiles of a plain list: a title, the board's size, or a header that names no sides."""

import math
import re
from collections import Counter

from squaredeal.errors import refusal
from squaredeal.findings import Remedy
from squaredeal.puzzle.colours import WILD_WORDS
from squaredeal.puzzle.rules.values import characters
from squaredeal.read.draft import AS_WRITTEN, Draft, Rules, ambiguity, cells_asked, several_puzzles
from squaredeal.read.text import table
from squaredeal.read.text.lines import (
    Line,
    fields_of,
    refuse_unknown_setting,
    setting_without_comment,
    take_setting,
    without_comment,
    words_of,
)
from squaredeal.read.text.table import cells_of
from squaredeal.read.text.tiles import Row, could_be_tiles
from squaredeal.text import counted, quoted

_MOST_LINES = 10
_UNLIKELY = 1e-5  # it is so low because a small set shows only some of the colours that it was dealt from
_SIZE = re.compile(
    r"(?:(?:size|board|grid)[:\s]*)?([0-9]{1,3})\s*(?:[x*\u00d7]|by)\s*([0-9]{1,3})", re.IGNORECASE
)
_NUMBER = re.compile(r"([0-9]{1,3})[,;\s]*|([0-9]{1,4}) (?:tiles|pieces|cards)", re.IGNORECASE)
# A word such as "turn" or "border" may be part of any title, so it takes a second word to state a rule.
_VERBS = r"(?:rotat|turn|flip|mirror|wrap|repeat|reus|orientation)\w*"
_RULE_IN_WORDS = re.compile(
    rf"\b(?:no|not|never|without|cannot|can|may|must|allow\w*|fixed|\w+n.t)\b(?:\W+\w+){{0,2}}\W+{_VERBS}"
    rf"|\b{_VERBS}\W+(?:\w+\W+){{0,2}}(?:allowed|permitted|forbidden|fixed|off|ok|yes|no)\b"
    r"|\b(?:borders?|frame|outside|outer edges)\W+(?:is|are|must|should|all|colou?r)\b"
    r"|\bwraps?\W*a?round|\b(?:anti|counter)-?clockwise"
    r"|\bheads?\W+(?:must\W+)?(?:match|meet|to)\w*\W+tails?",
    re.IGNORECASE,
)
_ORDER_WITHIN = 60  # lines, in which a comment may name the sides


def take_size(line: Line, draft: Draft) -> bool:
    """Read a line that gives the board's size.

    `3x4` is rows by columns. `4 3` is width and height, as Eternity files have it.
    """
    words = words_of(line.text)
    if found := _SIZE.fullmatch(" ".join(words)):
        draft.rules.state("board", found.groups(), line.where)
    elif len(words) == 2 and all(re.fullmatch("[0-9]{1,3}", word) for word in words):
        draft.rules.state("board", words[::-1], line.where)
    else:
        return False
    return True


def _symbols(row: Row) -> list[str]:
    """The colours that a row would have, were it tiles."""
    items = row.items if row.has_a_tiles_worth else [each for item in row.items for each in characters(item)]
    return [item.casefold() for item in items]


def _order_word(row: Row) -> str | None:
    """A header such as TRBL or NESW."""
    word = row.items[0].lower() if len(row.items) == 1 else ""
    return word if sorted(word) in (sorted("trbl"), sorted("nesw")) else None


def _is_title(row: Row, below: list[Row]) -> bool:
    """Whether a row is a title.

    A tile with a slip in it must not pass for one, so a title has few of the set's colours.
    """
    edges = [item for other in below if other.has_a_tiles_worth for item in other.items]
    has_long_names = any(len(characters(item)) not in (1, row.sides) and not item.isdigit() for item in edges)
    if (
        row.has_a_tiles_worth
        or row.is_lone_wild
        or (could_be_tiles(row.line.text, row.sides) and not has_long_names)
    ):
        return False
    names = {item.casefold() for other in below for item in other.items}
    letters = set() if has_long_names else {letter for name in names for letter in characters(name)}

    def is_of_the_set(word: str) -> bool:
        known = [letter in letters for letter in characters(word)]
        return word in names or all(known) or (len(known) <= 5 and sum(known) >= 3)

    words = words_of(row.line.text.casefold())
    return 2 * sum(map(is_of_the_set, words)) < len(words)


def check_states_no_rule(line: Line, rules: Rules) -> None:
    """Refuse a line that is about to be skipped as a title, if it states a rule."""
    if _RULE_IN_WORDS.search(line.text[:500]) and not rules["as_written"]:
        fact = (
            f"{quoted(line.text)} seems to state a rule, but rules are not read from sentences. "
            "Write a setting in its place, such as 'rotate: no' or 'border: grey', or put '#' in front of it"
        )
        raise refusal(
            line.where, fact, "ambiguous", remedies=(AS_WRITTEN,), advice=". If it is a title, say {}"
        )


def check_not_pairs(rows: list[Row]) -> None:
    """Refuse a list of questions and answers.

    Questions with their answers can split into four items a line, as `3 x 4,12` does.
    """
    cells = [list(filter(None, fields_of(row.line.text))) for row in rows]
    has_tiles = 2 * sum(could_be_tiles(cell, rows[0].sides) for two in cells for cell in two) >= len(rows)
    if len(rows) > 2 and all(len(two) == 2 for two in cells) and not has_tiles:
        fact = "each line has two cells, so this is a list of pairs, such as questions and their answers"
        raise refusal(
            rows[0].line.where, f"{fact}. A puzzle lists its tiles, each with all its edges", "pairs"
        )


class FirstLines:
    def __init__(self, draft: Draft, rows: list[Row], options: Rules) -> None:
        self.draft, self.rows, self.options = draft, rows, options
        self.numbers: list[Line] = []

    @property
    def rules(self) -> Rules:
        """The rules so far. They change as the first lines are read, since one of those may give the size."""
        return self.draft.rules.overridden_by(self.options)

    def _take(self, row: Row, below: list[Row]) -> bool:
        line, draft = row.line, self.draft
        if row.sides == 3 and all(len(item) == 3 and item.isdigit() for item in row.items):
            return False  # these are triangles, and not a size
        if take_size(line, draft):
            return True
        if _NUMBER.fullmatch(line.text):
            self.numbers.append(line)
            return True
        if (order := _order_word(row)) and not self.rules["as_written"]:
            used = {each for other in below for each in (*_symbols(other), *"".join(other.items).casefold())}
            if not set(order) <= used:
                draft.state_order(order, line.where)
                return True
        refuse_unknown_setting(line, only_near_misses=True)
        if _is_title(row, below):
            if not re.fullmatch(r"(?i:tiles|pieces|cards):?", line.text):
                refuse_unknown_setting(
                    line, only_near_misses=not re.fullmatch(r"\w+\s*[:=]\s*\w+", line.text)
                )
                self._skip_title(line)
            return True
        return False

    def _skip_title(self, line: Line) -> None:
        check_states_no_rule(line, self.rules)
        self.draft.note("title", f"is read as a title: {quoted(line.text)}", line.where)

    def skipped(self) -> list[Row]:
        """The rows from the first tile on."""
        rows = self.rows
        for _ in range(_MOST_LINES):
            if len(rows) < 2 or not self._take(rows[0], rows[1:]):
                break
            rows = rows[1:]
        return rows

    def check(self, first_line: Line) -> None:
        """Check the lines above the tiles, once the tiles are made. The first tile came from `first_line`."""
        rules, tiles = self.rules, self.draft.tiles
        cells = cells_asked(rules, self.draft.sides)
        if rules["as_written"]:
            return
        for line in self.numbers:
            self._check_number(line, cells)
        if len(tiles) > 3 and tiles[0].where.line != tiles[1].where.line and not tiles[0].pinned:
            if not rules.vouch_for_lines and self.draft.sides == 4 and not rules["repeat"]:
                self._check_not_a_size(cells)
            self._check_first_tile(first_line, cells)

    def _check_not_a_size(self, cells: int | None) -> None:
        """Refuse a first line that may be a size.

        Some programs begin with four numbers, such as the width, the height and the numbers of colours.
        """
        first, rest = self.draft.tiles[0], len(self.draft.tiles) - 1
        if not all(re.fullmatch("[0-9]{1,4}", edge) for edge in first.edges):
            return
        a, b, c, _ = map(int, first.edges)
        fact = "has four numbers, and the board is full without it. If it is a header, put '#' in front of it"
        if cells is None and (side := math.isqrt(rest)) ** 2 == rest:
            spare = Remedy("board", f"{side}x{side}", f"It is a tile: {side}x{side} with 1 spare tile")
            advice = f". If it is a tile, say {{}}, for {side}x{side} with 1 spare tile"
            raise refusal(first.where, fact, "no-board", remedies=(spare,), advice=advice, joiner=" ")
        if cells == rest and (a * b == rest or a == b * c == rest):
            raise ambiguity(first.where, fact, "it is a tile", joiner=" ")

    def _check_number(self, line: Line, cells: int | None) -> None:
        """Check a number that stands alone above the tiles.

        A number alone may count the tiles, a square's side, the colours, or the puzzles in the file.
        """
        found, tiles = _NUMBER.fullmatch(line.text), len(self.draft.tiles)
        assert found
        number = int(found[1] or found[2])
        if tiles in (number, number * number):
            return
        if found[2]:
            fact = f"says {quoted(line.text)}, but the file lists {tiles}. Mend one or the other"
            raise refusal(line.where, fact, "ambiguous", joiner=" ")
        each, left_over = divmod(tiles, max(number, 1))
        if number > 1 and not left_over and (each == cells if cells else math.isqrt(each) ** 2 == each >= 4):
            raise several_puzzles(line.where, number, each)
        self.draft.note("lone-number", f"holds only the number {number}, so it is skipped", line.where)

    def _check_first_tile(self, line: Line, cells: int | None) -> None:
        """Refuse a first tile that may be a title.

        A title or a header can have as many words as a tile has edges.

        Those words are on no other tile.
        """
        colours = [[name.casefold() for name in tile.edges if name != "*"] for tile in self.draft.tiles]
        bearers = Counter(name for names in colours for name in set(names))
        lone = {name for name, tiles in bearers.items() if tiles == 1} - {*WILD_WORDS}
        first, *others = (sum(name in lone for name in names) for names in colours)
        is_extra = len(others) == (math.isqrt(len(others)) ** 2 if cells is None else cells)
        is_all_new = first == self.draft.sides and len(set(colours[0])) > 1
        if sum(others) > len(others) or not (is_all_new or (is_extra and first >= 2 and first > max(others))):
            return
        # It is plainly a title if the tiles fit no board with it, or if they are not written in words.
        has_words = [any(len(re.findall(r"[^\W\d_]", name)) > 2 for name in names) for names in colours]
        if is_all_new and is_extra and has_words[0] and (cells is None or not any(has_words[1:])):
            self._skip_title(line)
            del self.draft.tiles[0]
            return
        # In a small set of many colours, the other tiles may lack these by chance.
        chance = (1 - len(lone & set(colours[0])) / len(bearers)) ** sum(map(len, colours[1:]))
        if chance > _UNLIKELY and not (is_extra and cells is None):
            return
        fact = (
            f"has {counted(first, 'edge')} in colours that no other tile has. "
            "If it is a title or a header, put '#' in front of it"
        )
        advice = ". If it is a tile, say {}"
        raise refusal(line.where, fact, "ambiguous", remedies=(AS_WRITTEN,), advice=advice, joiner=" ")


def title_above(lines: list[Line], draft: Draft) -> list[Line]:
    """The lines that are neither settings nor a size."""
    above = [line._replace(text=setting_without_comment(line.text).strip()) for line in lines]
    title = [
        line
        for line in above
        if not (line.is_blank or take_setting(line, draft.rules) or take_size(line, draft))
    ]
    for line in title:
        refuse_unknown_setting(line, only_near_misses=True)
    return title


def check_title(title: list[Line], draft: Draft, rules: Rules) -> None:
    known = {name.lower() for tile in draft.tiles for name in tile.edges}
    for line in title:
        check_states_no_rule(line, rules)
        if sum(cell in known for cell in cells_of(line)) >= 4:
            raise refusal(line.where, "this looks like a tile, but it stands above the header")
    draft.note("title", "is read as a title, as is all else above the header", title[0].where)


def check_named_sides(lines: list[Line], draft: Draft, rules: Rules) -> None:
    """Refuse an order of edges that goes against a comment such as `# left top right bottom`."""
    for line in lines[:_ORDER_WITHIN]:
        words = re.findall(r"[a-z]{2,}", line.text[len(without_comment(line.text)) :].lower())
        order = "".join(side for side in map(table.meaning_of, words) if side in ("t", "r", "b", "l"))
        if sorted(order) == sorted("trbl") and not draft.order_is_known:
            # Tiles that turn may be listed from any side.
            draft.order_is_known = order == rules["order"] or (
                rules["rotate"] and order in rules["order"] * 2
            )
            if not draft.order_is_known and "order" not in rules:
                fact = (
                    "names the sides in another order than top, right, bottom, left, but it is only a comment"
                )
                remedies = (
                    Remedy("order", order, "Read the edges in that order"),
                    Remedy("order", "trbl", "Read them clockwise from the top"),
                )
                advice = ". Say {} to heed it, or {} not to"
                raise refusal(line.where, fact, "ambiguous", remedies=remedies, advice=advice, joiner=" ")
            return
