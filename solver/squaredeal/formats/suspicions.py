"""Signs that the lines of a list, though they read cleanly, are not all tiles of one puzzle."""

import math
import re
from collections import Counter
from itertools import pairwise

from squaredeal.errors import InputError, refusal
from squaredeal.findings import Place, Remedy
from squaredeal.formats.boards import cells_asked
from squaredeal.formats.draft import Draft
from squaredeal.formats.objections import AS_WRITTEN
from squaredeal.formats.stated import Rules
from squaredeal.model.rules.values import other_shape

_FEWEST_TILES = 5  # with fewer, any column may look like a numbering by chance
_DASHES = re.compile(r":?[-=_\u2013\u2014]+:?")


def ambiguity(
    where: Place, fact: str, otherwise: str, layout: str = "edges", joiner: str = ": "
) -> InputError:
    """A refusal of what could be a sound file. It names the option that reads the file as it stands."""
    remedy = Remedy("layout", layout, f"Read it as it stands: {otherwise}")
    advice = f". If {otherwise}, say {{}}"
    return refusal(where, fact, "ambiguous", rule="layout", remedies=(remedy,), advice=advice, joiner=joiner)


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
    """A row of dashes is no tile, unless a dash is a colour of other tiles too."""
    dashes = [[bool(_DASHES.fullmatch(edge)) for edge in tile.edges] for tile in draft.tiles]
    if all(all(each) or not any(each) for each in dashes) and not all(map(any, dashes)):
        for tile in [tile for tile, each in zip(draft.tiles, dashes) if any(each)]:
            draft.note("ruled-line", "is only dashes, so it is read as a ruled line", tile.where)
            draft.tiles.remove(tile)


def _check_one_puzzle(draft: Draft, rules: Rules) -> None:
    """Several puzzles may stand a line each, or in blocks with something between them."""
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


def several_puzzles(where: Place, number: int, size: int) -> InputError:
    fact = f"the file seems to hold {number} puzzles of {size} tiles each. Put each in a file of its own"
    return refusal(where, fact, "ambiguous", remedies=(AS_WRITTEN,), advice=". If they are one set, say {}")


def check(draft: Draft, rules: Rules) -> None:
    if not rules.vouch_for_lines:
        _drop_ruled_lines(draft)
        if len({len(tile.edges) for tile in draft.tiles}) == 1 and not draft.order_is_known:
            _check_not_numbered(draft)
    if draft.tiles and not rules["as_written"]:
        _check_one_puzzle(draft, rules)
