"""Runs the steps that read a text, in order, and checks that what they found is a set of tiles."""

import math
import re
from collections import Counter
from contextlib import suppress
from itertools import pairwise

from squaredeal.errors import InputError, refusal
from squaredeal.puzzle import limits
from squaredeal.puzzle.mesh import SHAPE_NAMES
from squaredeal.puzzle.rules.values import other_shape
from squaredeal.read.draft import Draft, Rules, ambiguity, cells_asked, several_puzzles, sides_stated
from squaredeal.read.text import tiles
from squaredeal.read.text.guesses import decoration, hashes, layout, pasted
from squaredeal.read.text.guesses.first_lines import (
    FirstLines,
    check_named_sides,
    check_not_pairs,
    check_title,
    title_above,
)
from squaredeal.read.text.lines import (
    Line,
    fields_of,
    key_and_value,
    setting_without_comment,
    split_lines,
    take_setting,
    uncommented,
    without_comment,
)
from squaredeal.read.text.table import Table, check_not_half_a_header, find_header

_FEWEST_TILES = 5  # with fewer, any column may look like a numbering by chance
_DASHES = re.compile(r":?[-=_\u2013\u2014]+:?")


def read(text: str, name: str, options: Rules) -> Draft:
    """Read a text or CSV puzzle.

    Unless the shape is stated, it is the square; or another, if the text can be read in no other way.
    """
    lines = split_lines(text, name)
    if sides := _stated_sides(lines, options):
        return _read(lines, name, options, sides)
    try:
        return _read(lines, name, options, 4)
    except InputError as error:
        drafts = []
        # One line that could be squares is enough to say that the others are slips.
        has_squares = any(tiles.could_be_tiles(without_comment(line.text), 4) for line in lines)
        for sides in (3, 6) if error.finding.kind == "unreadable" and not has_squares else ():
            with suppress(InputError):
                drafts.append(_read(lines, name, options, sides))
        if (
            len(drafts := [each for each in drafts if len(each.tiles) > 1 and len(each.tiles[0].edges) != 4])
            != 1
        ):
            raise
    drafts[0].note("shape", f"the tiles are read as {SHAPE_NAMES[len(drafts[0].tiles[0].edges)]}s")
    return drafts[0]


def _read_list(lines: list[Line], draft: Draft, rules: Rules) -> None:
    if len(lines) > 2 * limits.TILES:
        raise refusal(
            lines[2 * limits.TILES].where, f"more tiles than the limit of {limits.TILES:,}", "limit"
        )
    check_not_half_a_header(fields_of(lines[0].text), lines[0].where)
    first_lines = FirstLines(
        draft, [tiles.row_of(line, draft.sides) for line in decoration.stripped(lines, draft, rules)], rules
    )
    rows = first_lines.skipped()
    check_not_pairs(rows)
    rules = first_lines.rules
    tiles.add_tiles(draft, rows, rules["layout"] or layout.guessed(rows, rules, draft))
    first_lines.check(rows[0].line)


def _read(lines: list[Line], name: str, options: Rules, sides: int) -> Draft:
    draft = Draft(name, sides=sides)
    if (at := find_header(lines, options["as_written"])) is not None:
        title = title_above(lines[:at], draft) if at else []
        (table := Table(lines[at], draft)).read(lines[at + 1 :])
        if title:
            check_title(title, draft, draft.rules.overridden_by(options))
        table.columns.check_left_out(draft.rules.overridden_by(options))
    else:
        texts = hashes.restored(uncommented([line for line in lines if not line.is_blank]), draft)
        bare = (line._replace(text=text.strip(" ")) for line, text in texts.items())
        body = [line for line in bare if not line.is_blank and not take_setting(line, draft.rules)]
        if pasted.is_pasted(body):
            pasted.read(body, draft)
        elif body:
            _read_list(body, draft, draft.rules.overridden_by(options))
        check_named_sides(lines, draft, draft.rules.overridden_by(options))
    check_lines_are_tiles(draft, draft.rules.overridden_by(options))
    return draft


def _stated_sides(lines: list[Line], options: Rules) -> int | None:
    settings = Rules()
    for line in lines:
        if (key_and_value(line.text) or [""])[0] in ("shape", "board"):
            take_setting(line._replace(text=setting_without_comment(line.text).strip()), settings)
    return sides_stated(settings.overridden_by(options))


def _is_numbering(own: list[str], others: list[str]) -> bool:
    """Whether a column counts up, or has names of its own while the other columns share theirs."""
    numbers = [int(found[1]) for name in own if (found := re.fullmatch(r"\D*(\d{1,4})", name))]
    counts_up = len(own) > 2 and any(numbers == list(range(first, first + len(own))) for first in (0, 1))
    if (
        counts_up
        and set(own) - set(others)
        and (len(own) > _FEWEST_TILES or not any(map(str.isdigit, others)))
    ):
        return True
    is_apart = len(set(own) - set(others)) == len(own) >= _FEWEST_TILES
    return is_apart and 2 * len(set(others)) <= len(others)


def _check_not_numbered(draft: Draft) -> None:
    for column, name in ((0, "first"), (len(draft.tiles[0].edges) - 1, "last")):
        own = [tile.edges[column] for tile in draft.tiles]
        others = [edge for tile in draft.tiles for n, edge in enumerate(tile.edges) if n != column]
        if _is_numbering(own, others):
            left = len(draft.tiles[0].edges) - 1
            fact = f"the {name} item of each tile looks like its number, which leaves {left} edges"
            raise ambiguity(draft.tiles[0].where, fact + other_shape(left), "all the items are edges")


def _drop_ruled_lines(draft: Draft) -> None:
    """Remove rows of dashes from the tiles, unless a dash is a colour of other tiles too."""
    dashes = [[bool(_DASHES.fullmatch(edge)) for edge in tile.edges] for tile in draft.tiles]
    if all(all(each) or not any(each) for each in dashes) and not all(map(any, dashes)):
        for tile in [tile for tile, each in zip(draft.tiles, dashes) if any(each)]:
            draft.note("ruled-line", "is only dashes, so it is read as a ruled line", tile.where)
            draft.tiles.remove(tile)


def _check_one_puzzle(draft: Draft, rules: Rules) -> None:
    """Refuse a file of several puzzles, which may stand a line each, or in blocks with something between
    them.
    """
    lines = [tile.where.line for tile in draft.tiles]
    by_line = list(Counter(lines).values())
    starts = [n for n, line in enumerate(lines) if not n or line > lines[n - 1] + 1]
    by_block = [end - start for start, end in pairwise([*starts, len(lines)])]
    cells = cells_asked(rules, len(draft.tiles[0].edges))
    for sizes, fewest in ((by_block, 4), (by_line, 9)):
        size, number = sizes[0], len(sizes)
        # Without a board, as many blocks as there are tiles in each are the rows of one square.
        fills_a_board = size == cells if cells else math.isqrt(size) ** 2 == size != number and size >= 9
        if number > 1 and size >= fewest and set(sizes) == {size} and fills_a_board and not rules["repeat"]:
            raise several_puzzles(draft.tiles[size].where, number, size)


def check_lines_are_tiles(draft: Draft, rules: Rules) -> None:
    """Refuse lines that read cleanly, but are not all tiles, or not those of one puzzle."""
    if not rules.vouch_for_lines:
        _drop_ruled_lines(draft)
        if len({len(tile.edges) for tile in draft.tiles}) == 1 and not draft.order_is_known:
            _check_not_numbered(draft)
    if draft.tiles and not rules["as_written"]:
        _check_one_puzzle(draft, rules)
