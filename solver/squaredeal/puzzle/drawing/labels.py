"""A short label for each colour, so that no picture relies on paint alone."""

import re
from collections.abc import Iterator

from squaredeal.puzzle.colours import Palette
from squaredeal.puzzle.tiles import WILD, Edge

LONGEST = 3


def _is_plain(label: str) -> bool:
    return label.isascii() and label.isprintable() and 0 < len(label) <= LONGEST and label != "*"


def _styles(names: tuple[str, ...]) -> Iterator[list[str]]:
    """Ways to shorten every name alike, best first."""
    yield list(names)
    words = [re.findall(r"[^\W_]+", name) or [""] for name in names]
    signs = ["".join(re.findall(r"^[-+~!]|[-+~!']$", name)) for name in names]
    marks = [sign or "".join(word[0] for word in rest) for sign, (_, *rest) in zip(signs, words)]
    for length in (1, 2, 3):
        yield [first[:length].capitalize() + mark for (first, *_), mark in zip(words, marks)]
    yield [(first[:1] + first[1:][-1:]).capitalize() + mark for (first, *_), mark in zip(words, marks)]


def _numbered(palette: Palette) -> list[str]:
    """Labels that are numbers. The two halves of a picture share a number.

    Where names have digits, a key such as "4 = 0" would read as a sum. So there the numbers follow a `#`,
    and a name that is a short number, such as the border's 0, stays as it is.
    """
    prefix = "#" if any(name[0].isdigit() for name in palette.names) else ""
    labels, number = [""] * len(palette), 0
    for colour, (name, mate) in enumerate(zip(palette.names, palette.mates)):
        if mate == colour and name.isdigit() and _is_plain(name):
            labels[colour] = name
        elif not labels[colour]:
            number += 1
            if mate > colour and len(palette) < 100:
                labels[colour], labels[mate] = f"{prefix}{number}a", f"{prefix}{number}b"
            else:
                labels[colour] = f"{prefix}{number}"
    return labels


def labels(palette: Palette) -> dict[Edge, str]:
    """A label for each colour, all in one style: the names themselves, a few letters of each, or else
    numbers.
    """
    fitting = (
        style
        for style in _styles(palette.names)
        if all(map(_is_plain, style)) and len(set(style)) == len(style)
    )
    return dict(enumerate(next(fitting, _numbered(palette)))) | {WILD: "*"}
