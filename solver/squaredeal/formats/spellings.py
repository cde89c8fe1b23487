"""Names that were probably meant as one colour."""

import re
from collections.abc import Iterator
from itertools import combinations, permutations

from squaredeal.model.colours import Palette
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiles import Edge

_VARIANTS = (("grey", "gray"), ("ochre", "ocher"), ("colour", "color"))


def _shared_start(one: str, other: str) -> int:
    return next((n for n, (a, b) in enumerate(zip(one, other)) if a != b), min(len(one), len(other)))


def is_near(one: str, other: str) -> bool:
    """Whether two names differ by one letter added, dropped or changed, or by two letters exchanged."""
    start = _shared_start(one, other)
    end = _shared_start(one[start:][::-1], other[start:][::-1])
    a, b = one[start : len(one) - end], other[start : len(other) - end]
    if not (max(len(a), len(b)) == 1 or (len(a) == 2 and a == b[::-1])):
        return False
    longest_word = max(map(len, re.findall(r"[^\W\d_]+", f"{one} {other}")), default=0)
    return (a + b).isalpha() and longest_word >= 3 and not one.startswith("#")


def near_spellings(puzzle: Puzzle) -> list[tuple[Edge, Edge]]:
    """Each rare colour, with a commoner one whose name is nearly the same."""
    counts, palette = puzzle.colour_counts, puzzle.palette
    keys = list(map(palette.key, palette.names))

    def is_rare(colour: Edge, beside: Edge) -> bool:
        return 2 * counts[colour] <= counts[beside] or counts[colour] < counts[beside] <= 3

    def is_paired(colour: Edge) -> bool:
        return palette.mates[colour] != colour and counts[palette.mates[colour]] > 0

    return [
        (rare, common)
        for rare, common in permutations((colour for colour in counts if len(keys[colour]) > 1), 2)
        if is_rare(rare, common) and not is_paired(rare) and is_near(keys[rare], keys[common])
    ]


def _gist(name: str) -> str:
    """What is left of a name without the marks that people, and spreadsheets, write in several ways."""
    if number := re.fullmatch(r"(?:\+|(-))?0*(\d+?)(?:\.0*)?", name):
        return (number[1] or "") + number[2]
    return re.sub(r"""(?<=[^\W\d])[ _-]+(?=\w)|(?<=\w)[.,;:]+$|^["`](?=\w)""", "", name)


def look_alikes(palette: Palette) -> Iterator[tuple[Edge, Edge]]:
    """Names such as 1 and 1.0, or grey and gray, which differ only in how they are written."""
    keys, alike = list(map(palette.key, palette.names)), dict[str, list[Edge]]()
    for colour, key in enumerate(keys):
        alike.setdefault(_gist(key), []).append(colour)
    for colours in alike.values():
        yield from ((a, b) for a, b in combinations(colours, 2) if palette.mates[a] != b)
    for spellings in _VARIANTS:
        ones, others = ([n for n, key in enumerate(keys) if word in key] for word in spellings)
        yield from zip(ones, others)


def two_spellings(puzzle: Puzzle) -> Iterator[tuple[Edge, Edge]]:
    """Pairs for which the evidence is good, the rarer first.

    Short words often differ in their first or last letter by chance, as cat, bat and car do.
    """
    counts, names = puzzle.colour_counts, puzzle.palette.names
    for pair in look_alikes(puzzle.palette):
        rare, common = sorted(pair, key=counts.__getitem__)
        yield rare, common
    for rare, common in near_spellings(puzzle):
        one, other = names[rare].casefold(), names[common].casefold()
        changed = [n + 1 for n, (a, b) in enumerate(zip(one, other)) if a != b]
        is_inside_a_word = f" {one} "[changed[0] - 1 : changed[0] + 2].isalpha() if changed else False
        may_be_chance = len(one) == len(other) and len(changed) == 1 and not is_inside_a_word
        if not may_be_chance and (counts[rare] <= 2 or 4 * counts[rare] <= counts[common]):
            yield rare, common
