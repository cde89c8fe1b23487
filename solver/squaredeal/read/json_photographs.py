"""Reads what a JSON puzzle keeps of the photographs that it was read from."""

import base64
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from squaredeal.errors import refusal
from squaredeal.findings import Doubt, Place
from squaredeal.text import quoted


def image(url: Any, where: Place) -> bytes | None:
    if url is None:
        return None
    with suppress(TypeError, ValueError):
        if start := re.match(r"data:image/(?:png|jpeg|webp);base64,", url):
            return base64.b64decode(url[start.end() :], validate=True)
    raise refusal(where, "each item of art is a PNG, JPEG or WebP image, as a data: URL in base 64, or null")


def doubt(value: Any, where: Place) -> Doubt:
    match value:
        case {"tile": int(tile), "edge": int(edge), "or": str(other)} if tile > 0 and 0 <= edge < 4:
            return Doubt(tile=tile, edge=edge, other=other)
        case {"about": str(about), "text": str(text)} if about != "edge" and text:
            return Doubt(about, text)
    raise refusal(where, f"a doubt has tile, edge and or, or else about and text, not {quoted(value)}")


def _is_point(value: Any) -> bool:
    match value:
        case [int() | float() as x, int() | float() as y]:
            return abs(x) < 1e6 and abs(y) < 1e6
    return False


def _is_outlined(tile: Any, images: int) -> bool:
    match tile:
        case {"image": int(number), "points": [*points], "read": [*names]} if len(points) == len(names) == 4:
            are_names = all(isinstance(name, str | None) for name in names)
            return 1 <= number <= images and are_names and all(map(_is_point, points))
    return tile is None


def photographs(value: Any, where: Place) -> Mapping[str, Any]:
    match value:
        case {"images": [*images], "tiles": [*tiles]} if all(
            _is_outlined(each, len(images)) for each in tiles
        ):
            checked, colours = value.get("checked", []), value.get("colours")
            is_whole = all(image(url, where) for url in images) and isinstance(colours, int | None)
            board = value.get("board")
            is_whole &= board is None or _is_point(board)
            if is_whole and isinstance(checked, list) and all(isinstance(each, str) for each in checked):
                kept = {"images": images, "tiles": tiles, "checked": checked, "colours": colours}
                return kept | ({"board": board} if board else {})
    raise refusal(where, "the key 'photographs' is damaged. Remove it; only the page needs it")
