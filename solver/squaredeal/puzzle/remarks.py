"""What an owner should know about a tile set before quoting its count."""

from collections import defaultdict
from itertools import product

from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.tiles import WILD, Face, least_face, pack, unpack
from squaredeal.text import printable, some_of

_MOST_MISSING = 2
_SMALLEST_COMPLETE_SET = 10  # a smaller one is often nearly complete by chance
_ASSUMED = (
    "These tiles are our assumption: we found no list of Square Deal's, so yours may differ.\n"
    "To count your own, run `squaredeal export --to text -o mine.txt`, edit that file, and count it."
)


def _identical(puzzle: Puzzle) -> str:
    numbers: dict[Face, list[int]] = defaultdict(list)
    for number, tile in enumerate(puzzle.tiles, 1):
        numbers[least_face(tile, puzzle.poses)].append(number)
    groups = [
        " = ".join(map(str, each)) if len(each) <= 4 else f"{each[0]} and {len(each) - 1} others"
        for each in numbers.values()
        if len(each) > 1
    ]
    return f"Some tiles are identical: {some_of(groups, 8)}." if groups else ""


def _nearly_complete(puzzle: Puzzle) -> str:
    """A remark if the set has every way to colour a tile but one or two, which is probably a slip."""
    colours, sides = len(puzzle.palette), puzzle.board.sides
    kinds = {kind for kind in puzzle.copies if WILD not in unpack(kind)}
    if colours**sides > (len(kinds) + _MOST_MISSING) * len(puzzle.poses):
        return ""
    complete = {least_face(pack(edges), puzzle.poses) for edges in product(range(colours), repeat=sides)}
    if not 0 < len(missing := sorted(complete - kinds)) <= _MOST_MISSING:
        return ""
    if len(complete) < _SMALLEST_COMPLETE_SET:
        return ""
    names = printable(" and ".join(",".join(puzzle.palette.spell(kind)) for kind in missing))
    return f"This is the complete set of {len(complete)} tiles in {colours} colours, but it lacks {names}."


def remarks(puzzle: Puzzle) -> str:
    """A line or two for each remark. Most sets have none."""
    found = [_ASSUMED if puzzle.origin.is_assumed else "", _identical(puzzle), _nearly_complete(puzzle)]
    return "\n".join(filter(None, found))
