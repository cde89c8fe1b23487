"""A paint and a short label for each colour."""

import colorsys
import math
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from PIL import ImageColor

from squaredeal.model.colours import Palette, half_of, key_of
from squaredeal.model.tiles import WILD

Rgb = tuple[int, int, int]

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
LONGEST_LABEL = 3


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


def _rgb(text: str) -> Rgb:
    red, green, blue = ImageColor.getrgb(text)[:3]
    return red, green, blue


def _named(name: str) -> Rgb | None:
    plain = "".join(c for c in name.lower() if c not in " _-")
    plain = _INITIALS.get(plain, plain)
    try:
        return None if "(" in plain else _rgb(_BASIC.get(plain, plain))
    except ValueError:
        return None


def _spare_paints(taken: list[Rgb]) -> Iterator[Rgb]:
    yield from (paint for paint in map(_rgb, _SAFE) if all(math.dist(paint, other) > 70 for other in taken))
    for n in count():
        red, green, blue = colorsys.hls_to_rgb(n * 0.618 % 1, 0.3 + n * 0.17 % 0.55, 0.65)
        yield int(255 * red), int(255 * green), int(255 * blue)


def _labels(names: tuple[str, ...]) -> list[str]:
    """Short names stand as they are. Others get their initials or first letters, or failing that a number."""

    def is_plain(text: str) -> bool:
        return text.isascii() and text.isprintable() and 0 < len(text) <= LONGEST_LABEL and text != "*"

    used, labels = set(filter(is_plain, names)), []
    for name in names:
        words = "".join(c if c.isalnum() else " " for c in name).split() or [""]
        ideas = [words[0][:n].capitalize() + "".join(word[0] for word in words[1:]) for n in (1, 2, 3)]
        fresh = (
            idea
            for ideas in (ideas, map(str, count(1)))
            for idea in ideas
            if is_plain(idea) and idea not in used
        )
        labels.append(name if is_plain(name) else next(fresh))
        used.add(labels[-1])
    return labels


def _other_half(paint: Rgb) -> Rgb:
    """Much paler, or much darker if it is pale already."""
    red, green, blue = (int(0.55 * c if sum(paint) > 600 else 0.4 * c + 153) for c in paint)
    return red, green, blue


def inks(palette: Palette) -> dict[int, Ink]:
    """The two halves of a picture share a hue."""
    wholes, halves = [], []
    for name in palette.names:
        half = half_of(key_of(name, True)) if palette.halves else None
        wholes.append(half[0] if half else f"plain {name}")
        halves.append(bool(half) and wholes[-1] in wholes[:-1])
    named = {
        whole: None if whole.startswith("number") else _named(whole.split(" ", 1)[1]) for whole in wholes
    }
    spare = _spare_paints([paint for paint in named.values() if paint])
    paints: dict[str, Rgb] = {}
    for whole, paint in named.items():
        paints[whole] = paint if paint and paint not in paints.values() else next(spare)
    found = {
        colour: Ink(_other_half(paints[whole]) if second else paints[whole], label, name)
        for colour, (whole, label, name, second) in enumerate(
            zip(wholes, _labels(palette.names), palette.names, halves)
        )
    }
    return found | {WILD: Ink(_WILD_PAINT, "*", "*")}
