"""Finds a font on this machine for each character of a text."""

import functools
import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import TypeVar

from PIL import ImageFont

Font = ImageFont.FreeTypeFont
Chosen = TypeVar("Chosen")
_LATIN = ("DejaVuSans.ttf", "Arial.ttf", "arial.ttf")
_BOLD = ("DejaVuSans-Bold.ttf", "Arial Bold.ttf", "arialbd.ttf")
# Chinese, Japanese and Korean, on Linux, macOS and Windows.
_EAST_ASIAN = (
    "wqy-microhei.ttc", "wqy-zenhei.ttc", "DroidSansFallbackFull.ttf", "ipag.ttf", "NotoSansCJK-Regular.ttc",
    "Arial Unicode.ttf", "Hiragino Sans GB.ttc", "PingFang.ttc", "AppleSDGothicNeo.ttc",
    "msyh.ttc", "YuGothR.ttc", "msgothic.ttc", "simsun.ttc", "malgun.ttf",
)  # fmt: skip
_LEFT_TO_RIGHT = ImageFont.Layout.BASIC  # `runs` has put the characters in order already
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]+(?: +[\u0590-\u06ff]+)*")
_NO_CHARACTER = "\U0010fffd"


@functools.cache
def _installed(name: str | None) -> Font | None:
    """An installed font. None names Pillow's own, which is always there but covers few alphabets."""
    try:
        font = (
            ImageFont.load_default(24)
            if name is None
            else ImageFont.truetype(name, 24, layout_engine=_LEFT_TO_RIGHT)
        )
    except OSError:
        return None
    return font if isinstance(font, Font) else None


def fonts_with(character: str, bold: bool = False) -> Iterator[Font]:
    """The fonts that have a character. A font draws the same box for every character that it lacks."""
    for font in filter(None, map(_installed, (*(_BOLD if bold else ()), *_LATIN, None, *_EAST_ASIAN))):
        drawn, box = (font.getmask(each) for each in (character, _NO_CHARACTER))
        if character == " " or drawn.size != box.size or bytes(drawn) != bytes(box):
            yield font


def spelt(text: str, has_font: Callable[[str], object] = lambda character: any(fonts_with(character))) -> str:
    """The text, with each character that no font has spelt by its number, as U+8D64."""
    return "".join(c if c.isascii() or has_font(c) else f"[U+{ord(c):04X}]" for c in text)


def _as_seen(text: str) -> str:
    """The text in the order that it is seen.

    Hebrew and Arabic run from the right, but both PNG and PDF draw from the left.
    """
    return _RIGHT_TO_LEFT.sub(lambda found: found[0][::-1], text)


def runs(text: str, font_for: Callable[[str], Chosen | None]) -> list[tuple[Chosen, str]]:
    """The text, split into runs of one font each."""
    return [
        (font, "".join(characters))
        for font, characters in groupby(spelt(_as_seen(text), font_for), font_for)
        if font
    ]
