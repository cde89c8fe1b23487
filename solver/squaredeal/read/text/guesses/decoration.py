"""Takes off what decorates the lines of a plain list: bullets, numbers, labels, brackets and quotes.

One rule serves them all. Of the patterns that most lines have, take off those that leave the most lines
as tiles.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from squaredeal.puzzle.rules.values import other_shape
from squaredeal.read.draft import Draft, Rules, ambiguity
from squaredeal.read.text.lines import Line
from squaredeal.read.text.tiles import could_be_tiles
from squaredeal.text import quoted

_SAMPLE_LINES, _SAMPLE_LENGTH = 40, 500


def _anywhere(_: list[str]) -> bool:
    return True


def _all_differ(taken: list[str]) -> bool:
    return len(set(taken)) >= 0.8 * len(taken)


def _counts_up(taken: list[str]) -> bool:
    numbers = [int(re.findall(r"\d+", each)[0]) for each in taken]
    return (
        len(numbers) > 1 and numbers[0] <= 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    )


def _is_alphabet(taken: list[str]) -> bool:
    letters = "".join(re.findall("[a-z]", "".join(taken).lower()))
    return len(letters) > 2 and ascii_lowercase.startswith(letters)


class Decoration(NamedTuple):
    name: str
    pattern: str  # at the start of a line
    replacement: str = ""
    is_plausible: Callable[[list[str]], bool] = _anywhere  # given what it matches on each line
    only_if_needed: bool = False  # it could as well be part of the colours

    def match(self, text: str) -> re.Match[str] | None:
        return re.match(self.pattern, text, re.IGNORECASE)

    def strip(self, text: str) -> str:
        found = self.match(text)
        return (found.expand(self.replacement) + text[found.end() :]).strip() if found else text


def _joined_by(mark: str, sides: int) -> Decoration:
    """A function that puts commas between edges that have this mark between them, as in B-R-G-R."""
    edge = rf"((?:(?!{re.escape(mark)})[^,;|\t])++)"
    return Decoration(
        f"the {quoted(mark.strip())} between edges",
        re.escape(mark).join([edge] * sides) + "$",
        ",".join(rf"\{n + 1}" for n in range(sides)),
        only_if_needed=True,
    )


# From the outside in.
_DECORATIONS = [
    Decoration("a bullet", r"[-*+>\u2022\u25e6\u25aa\u2023\u00b7\u2013\u2014]\s+|\u2022"),
    Decoration(
        "a number", r"\(?\d{1,4}[.):\]]\s+|\[\d{1,4}\]:?\s+|\d{1,4}[):]|\d{1,4} ?[-\u2013] ", "", _all_differ
    ),
    Decoration("a number", r'"\d{1,4}[.)] +(?=[^\s"])', '"', _all_differ),  # as a spreadsheet saves it
    Decoration(
        "a label", r"(?:tile|piece|card|square|no)\.? ?#?\w{1,4} ?(?:[-\u2013:=.),]\s*|\s)", "", _all_differ
    ),
    Decoration("a label", r"[^:=,;|\t]{1,30}(?::| =) +(?=[^:=]+$)", "", _all_differ),
    Decoration("brackets", r"[\[({<]([^\[\]{}]*)[\])}>]\s*+[,;]?(\s*@)?$", r"\1\2"),
    Decoration("quotation marks", r"""(["'`])([^"'`]*)\1\s*+[,;]?$""", r"\2"),
    Decoration("a full stop", r"([^.]*)\.$", r"\1"),
    Decoration("a number", r'"?[^\W\d]{0,6}\d{1,4}"?[\s,;|]++', "", _counts_up, only_if_needed=True),
    Decoration("a letter", r'"?\(?[a-z][.)]?"?[\s,;|]++', "", _is_alphabet, only_if_needed=True),
]
_MARKS = (" - ", " \u2013 ", " / ", "-", "\u2013", "/", ":", "_", ".")


def _readings(
    texts: list[str], untried: Sequence[Decoration], sides: int
) -> Iterator[tuple[int, list[Decoration]]]:
    """Each set of decorations that most lines have, best first, with how many lines it leaves as tiles."""
    for n, decoration in enumerate(untried):
        matches = list(map(decoration.match, texts))
        taken = [found[0] for found in matches if found]
        plain_tiles = (
            sum(could_be_tiles(text, sides) for text, found in zip(texts, matches) if not found)
            if taken
            else 0
        )
        if len(taken) > plain_tiles and decoration.is_plausible(taken):
            rest = untried[n + 1 :]
            kept = _readings(texts, rest, sides)
            stripped = (
                (tiles, [decoration, *more])
                for tiles, more in _readings(list(map(decoration.strip, texts)), rest, sides)
            )
            for readings in (kept, stripped) if decoration.only_if_needed else (stripped, kept):
                yield from readings
            return
    yield sum(could_be_tiles(text, sides) for text in texts), []


def stripper_for(texts: Sequence[str], sides: int) -> tuple[Callable[[str], str], list[Decoration]]:
    """A function that takes this list's decorations off a line, and those. The first lines show them."""
    sample = [text.strip(" ")[:_SAMPLE_LENGTH] for text in texts[:_SAMPLE_LINES]]
    possible = [*_DECORATIONS, *(_joined_by(mark, sides) for mark in _MARKS)]
    tiles, decorations = max(_readings(sample, possible, sides), key=lambda reading: reading[0])

    decorations = decorations if tiles else []

    def strip(text: str) -> str:
        for decoration in decorations:
            text = decoration.strip(text.strip(" ")) or text
        return text

    return strip, decorations


def _check_not_three_names(lines: list[Line], strip: Callable[[str], str]) -> None:
    """Refuse lines that are three names, and not four edges.

    `G-H B-H R-T` has three hyphens, but they lie within three names, and not between four.
    """
    edges = [strip(line.text).split(",") for line in lines]
    spaces = [[len(edge.split()) for edge in each] for each in edges if len(each) == 4]
    if 2 * spaces.count([1, 2, 2, 1]) > len(spaces) > 1:
        fact = f"each line has three names{other_shape(3)}"
        raise ambiguity(lines[-len(spaces)].where, fact, "each line is four edges with a mark between them")


def stripped(lines: list[Line], draft: Draft, rules: Rules) -> list[Line]:
    strip, decorations = stripper_for([line.text for line in lines], draft.sides)
    if not rules.vouch_for_lines and any(each.replacement.count(",") == 3 for each in decorations):
        _check_not_three_names(lines, strip)
    if decorations:
        draft.note("decoration", f"left out of each line: {', '.join(each.name for each in decorations)}")
    return [line._replace(text=strip(line.text)) for line in lines]
