"""Finds halves of pictures whose marks differ from one picture to the next.

`QUEEN_UPPER` goes with `QUEEN_LOWER`, and `BARGE_PORT` with `BARGE_STARBOARD`. No list could hold every such
word, so the evidence is the form alone: most names are a stem and a mark, and most stems have two marks.
"""

from collections.abc import Iterable
from itertools import combinations

from squaredeal.puzzle.drawing.css_colours import CSS_COLOURS
from squaredeal.read.marks import OPPOSITES, SHADES, all_cuts

Stems = list[dict[str, str]]  # for each stem, its name under each of its marks


def _has_usual_marks(marks: Iterable[str]) -> bool:
    return any(frozenset(two) in OPPOSITES for two in combinations(marks, 2))


def _is_a_colour(name: str) -> bool:
    """Whether it is a code such as #ff8800, or has a shade in it."""
    return name.startswith("#") or any(cut.is_plain and cut.mark in SHADES - {""} for cut in all_cuts(name))


def _stems(names: list[str], mark_first: bool) -> Stems:
    by_stem: dict[str, dict[str, str]] = {}
    for name in names:
        for cut in all_cuts(name):
            if cut.is_plain and cut.mark_first == mark_first and cut.mark:
                by_stem.setdefault(cut.stem, {}).setdefault(cut.mark, name)
    # A word before a colour's name is a shade, as in `navy blue`, unless it is a usual mark such as `top`.
    return [
        marks
        for stem, marks in by_stem.items()
        if not (mark_first and stem in CSS_COLOURS) or _has_usual_marks(marks)
    ]


def _merit(stems: Stems) -> tuple[bool, int]:
    return any(map(_has_usual_marks, stems)), sum(len(marks) for marks in stems if len(marks) > 1)


def likeliest_stems(names: list[str]) -> list[Stems]:
    """The best way to sort the names by stem, if the evidence is good.

    There are two ways if the marks could as well come first as last, and none if the evidence is weak.
    """
    found = []
    for mark_first in (False, True):
        stems = _stems([name for name in names if not _is_a_colour(name)], mark_first)
        with_two_marks = sum(len(marks) == 2 for marks in stems)
        # A single stem, as in c1 and c2, shows nothing.
        if 2 * sum(map(len, stems)) > len(names) and 2 * with_two_marks > len(stems) > 1:
            found.append(stems)
    return [stems for stems in found if _merit(stems) == max(map(_merit, found))]
