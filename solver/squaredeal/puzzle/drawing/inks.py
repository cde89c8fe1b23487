"""A paint for each colour."""

import colorsys
import functools
import math
import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from squaredeal.puzzle.colours import Palette
from squaredeal.puzzle.drawing.css_colours import CSS_COLOURS
from squaredeal.puzzle.drawing.labels import labels
from squaredeal.puzzle.drawing.scene import PAPER, Rgb
from squaredeal.puzzle.tiles import WILD, Edge

_BASIC = {
    "red": "#e02428", "green": "#22a03c", "blue": "#1f4fd8", "yellow": "#f7d81e", "black": "#141414",
    "white": "#ffffff", "orange": "#f58a1f", "purple": "#8232b4", "cyan": "#28d2e6", "magenta": "#e632c8",
}  # fmt: skip
_INITIALS = dict(zip("rgbykwopcm", _BASIC))
# Okabe and Ito's palette, then Paul Tol's muted one: both stay distinct under colour blindness.
_SAFE = (
    "#e69f00", "#56b4e9", "#009e73", "#f0e442", "#0072b2", "#d55e00", "#cc79a7", "#777777",
    "#332288", "#88ccee", "#44aa99", "#117733", "#999933", "#ddcc77", "#cc6677", "#882255", "#aa4499",
)  # fmt: skip
_WILD_PAINT = (236, 230, 244)


class Ink(NamedTuple):
    paint: Rgb
    label: str
    name: str

    @property
    def pen(self) -> Rgb:
        """Black or white, whichever shows on the paint."""
        red, green, blue = self.paint
        return (0, 0, 0) if 0.3 * red + 0.59 * green + 0.11 * blue > 135 else (255, 255, 255)


def hex_code(rgb: Rgb) -> str:
    return "#" + bytes(rgb).hex()


def _rgb(code: str) -> Rgb:
    """A colour from #rrggbb or #rgb. Any further digits give the opacity, which is ignored."""
    digits = code[1:] if len(code) > 5 else "".join(2 * digit for digit in code[1:])
    red, green, blue = bytes.fromhex(digits[:6])
    return red, green, blue


def _named(name: str) -> Rgb | None:
    plain = "".join(c for c in name.lower() if c not in " _-")
    plain = _INITIALS.get(plain, plain)
    code = _BASIC.get(plain) or CSS_COLOURS.get(plain, plain)
    return _rgb(code) if re.fullmatch("#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})", code) else None


def _spare_paints(taken: list[Rgb]) -> Iterator[Rgb]:
    yield from (paint for paint in map(_rgb, _SAFE) if all(math.dist(paint, other) > 70 for other in taken))
    for n in count():
        red, green, blue = colorsys.hls_to_rgb(n * 0.618 % 1, 0.3 + n * 0.17 % 0.55, 0.65)
        yield int(255 * red), int(255 * green), int(255 * blue)


def _other_half(paint: Rgb) -> Rgb:
    """The paint for a picture's other half: much paler, or much darker if this one is pale already."""
    red, green, blue = (int(0.55 * c if sum(paint) > 600 else 0.4 * c + 153) for c in paint)
    return red, green, blue


def _stem(names: list[str]) -> str:
    """What the names of a picture's halves have in common, which may be a colour's name."""
    words = [re.findall(r"#?[^\W_]+", name.lower()) for name in names]
    return (
        " ".join(word for word in words[0] if all(word in others for others in words))
        if len(names) > 1
        else names[0]
    )


@functools.lru_cache(maxsize=8)
def inks(palette: Palette) -> dict[Edge, Ink]:
    """The paint and label for each colour. The two halves of a picture share a hue."""
    halves = {colour for colours in palette.wholes.values() for colour in colours}
    wholes = sorted([*palette.wholes.values(), *([n] for n in range(len(palette)) if n not in halves)])
    named = [_named(_stem([palette.names[colour] for colour in whole])) for whole in wholes]
    spare = _spare_paints([paint for paint in named if paint])
    label_of = labels(palette)
    found, used = {}, set()
    for (first, *second), wish in zip(wholes, named):
        used.add(paint := wish if wish and wish not in used else next(spare))
        for colour, shade in zip((first, *second), (paint, _other_half(paint))):
            found[colour] = Ink(shade, label_of[colour], palette.names[colour])
    return dict(sorted(found.items())) | {WILD: Ink(_WILD_PAINT, "*", "*")}


def plain_inks(palette: Palette) -> dict[Edge, Ink]:
    """As `inks`, but white for partners whose names have nothing in common, such as a sum and its answer."""
    numbers = ([n for name in pair if (n := palette.number(name)) is not None] for pair in palette.pairs)
    secret = {n for pair in numbers if not _stem(list(map(palette.name, pair))) for n in pair}
    if all(_named(palette.name(n)) for n in secret):
        return inks(palette)
    secret = {n for n, mate in enumerate(palette.mates) if mate != n}
    # Labels such as 4a and 4b would tell which two meet, so every shortened name is numbered afresh.
    shortened = [edge for edge, ink in inks(palette).items() if ink.label != ink.name]
    ranks = {edge: f"#{rank}" for rank, edge in enumerate(shortened, 1)}
    return {
        edge: Ink(PAPER if edge in secret else ink.paint, ranks.get(edge, ink.name), ink.name)
        for edge, ink in inks(palette).items()
    }
