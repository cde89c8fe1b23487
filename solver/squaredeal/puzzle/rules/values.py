"""Reads the values of rules, as an option, a setting in a text file or a JSON key gives them."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any, NamedTuple

from squaredeal.errors import refusal
from squaredeal.findings import Place
from squaredeal.puzzle import limits
from squaredeal.puzzle.mesh import SHAPE_NAMES, SHAPES, Mesh
from squaredeal.puzzle.polygons import Outline, sides_across
from squaredeal.puzzle.rectangle import SIDE_NAMES, WRAPPED_SIDES
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import Pose, Side
from squaredeal.text import option, quoted

Edges = tuple[str, ...]
_TILE_LABEL = re.compile(r"#\s*([0-9]{1,9})\s*(?:([rf])\s*([0-9]))?", re.IGNORECASE)
# Joiners, the later parts of a Korean syllable, skin tones, and the tags of a region's flag.
_EXTENDING = re.compile("[\u200c\u200d\u1160-\u11ff\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")
_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}")
_COMPASS = ("north", "east", "south", "west")
_YES_NO = dict.fromkeys(["yes", "true", "on", "1", "y"], True) | dict.fromkeys(
    ["no", "false", "off", "0", "n"], False
)


class Pin(NamedTuple):
    """A tile fixed in a cell, given by its edges, its number, or both.

    Rows, columns and tiles count from 1.
    """

    row: int
    col: int
    edges: Edges = ()
    tile: int | None = None
    pose: Pose = Pose()


def is_list(value: object) -> bool:
    if type(value) in (list, str):  # the usual cases, for which the abstract classes are slow
        return type(value) is list
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def whole_number(value: object, what: str, where: Place) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*[-+]?[0-9]{1,18}([.,]0{1,2})?\s*", value):
        return int(re.split("[.,]", value)[0])
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    raise refusal(where, f"{what} must be a whole number, not {quoted(value)}")


def colour_name(value: object, where: Place) -> str:
    if isinstance(value, bool) or not isinstance(value, str | Integral):
        raise refusal(where, f"a colour is a string or an integer, not {quoted(value)}")
    name = str(value).strip()
    if not name:
        raise refusal(where, "an edge has no colour")
    if len(name) > limits.NAME_LENGTH:
        raise refusal(where, f"{quoted(name)} is past the limit of {limits.NAME_LENGTH} characters")
    if not name.isascii() and re.search("[\ud800-\udfff]", name):
        raise refusal(where, f"{quoted(name)} is not valid Unicode")
    return name


def characters(word: str) -> list[str]:
    """A word's characters as a reader sees them.

    An emoji or an accented letter may be several code points.
    """
    if word.isascii():
        return list(word)
    found: list[str] = []
    for point in word:
        last = found[-1] if found else ""
        extends = unicodedata.category(point).startswith("M") or _EXTENDING.match(point)
        if last and (extends or last.endswith("\u200d") or _FLAG.fullmatch(last + point)):
            found[-1] += point
        else:
            found.append(point)
    return found


def other_shape(edges: int) -> str:
    """What to add to a refusal, if so many edges suggest another shape of tile."""
    return (
        f". If the tiles are {SHAPE_NAMES[edges]}s, set {option('shape', SHAPE_NAMES[edges])}"
        if edges in (3, 6)
        else ""
    )


def edges_of(value: Any, where: Place) -> Edges:
    """A tile's edges from `RGBB`, `red,green,blue,blue` or a list."""
    if isinstance(value, str):
        text = value.strip()
        names: list[Any] = (
            text.split(",") if "," in text else text.split() if " " in text else characters(text)
        )
    else:
        names = list(value) if is_list(value) else []
    if len(names) not in SHAPE_NAMES:
        raise refusal(
            where, f"a tile has four edges, such as RGBB or R,G,B,B, or three or six, not {quoted(value)}"
        )
    return tuple(colour_name(name, where) for name in names)


def _two_numbers(value: Any, separator: str, example: str, where: Place) -> tuple[int, int]:
    parts = re.split(separator, value.strip()) if isinstance(value, str) else value
    if not is_list(parts) or len(parts := list(parts)) != 2:
        raise refusal(where, f"expected {example}, not {quoted(value)}")
    first, second = (whole_number(part, f"each part of {example}", where) for part in parts)
    return first, second


def square_of(value: Any, where: Place) -> tuple[int, int]:
    if isinstance(value, Mapping) and set(value) == {"row", "col"}:
        value = value["row"], value["col"]
    return _two_numbers(value, r"\s*[,; ]\s*", "ROW,COLUMN (such as 2,3)", where)


def size(value: Any, where: Place) -> tuple[int | None, int | None, Outline | None]:
    """Rows and columns, or else an outline."""
    if isinstance(value, str) and (
        found := re.fullmatch(r"\s*(triangle|hexagon|cube)\s*:(.*)", value.lower())
    ):
        if not 1 <= (along := whole_number(found[2], "a side's length", where)) <= limits.BOARD_SQUARES:
            raise refusal(
                where, f"a side's length is from 1, and within the limit of {limits.BOARD_SQUARES:,} cells"
            )
        return None, None, Outline(found[1], along)
    example = "ROWSxCOLUMNS (such as 4x6), triangle:N, hexagon:N or cube:N"
    return *_two_numbers(value, r"\s*(?:[xX*\u00d7]|by)\s*", example, where), None


def shape(value: Any, where: Place) -> str:
    return _choice(
        str(value).strip().lower().removesuffix("s"),
        SHAPES,
        "the shape is square, triangle or hexagon",
        where,
    )


def rim(value: Any, where: Place) -> Edges:
    names = (
        re.split(r"\s*,\s*" if "," in value else r"\s+", value.strip()) if isinstance(value, str) else value
    )
    if not is_list(names):
        raise refusal(where, f"a rim is a list of colours, as in A,B,*, not {quoted(value)}")
    return tuple(colour_name(name, where) for name in names)


def mesh(value: Any, where: Place) -> tuple[Edges, ...]:
    """Each cell's corners. It must be connected, and no side may be listed twice in one direction."""
    if not is_list(value) or not (cells := list(value)) or not all(map(is_list, cells)):
        raise refusal(where, "a mesh is a list of cells, each a list of its corners' names")
    if len(cells) > limits.BOARD_SQUARES:
        raise refusal(where, f"the mesh is past the limit of {limits.BOARD_SQUARES:,} cells", "limit")
    named = tuple(tuple(map(str, cell)) for cell in cells)
    owners = dict[tuple[str, str], int]()
    for number, corners in enumerate(named, 1):
        if len(corners) != len(named[0]) or len(corners) not in SHAPE_NAMES:
            raise refusal(
                where, f"cell {number} of the mesh has {len(corners)} corners; all must have 3, or 4, or 6"
            )
        if len(set(corners)) < len(corners):
            raise refusal(where, f"cell {number} of the mesh names a corner twice")
        for a, b in zip(corners, corners[1:] + corners[:1]):
            if (first := owners.setdefault((a, b), number)) != number:
                both = f"cells {first} and {number} of the mesh both run from {quoted(a)} to {quoted(b)}"
                raise refusal(where, f"{both}; list every cell's corners clockwise")
    if apart := set(range(len(named))) - set(Mesh(sides_across(named)).distances(Cell(0))):
        raise refusal(where, f"the mesh is not connected: no path leads from cell 1 to cell {min(apart) + 1}")
    return named


def length(value: Any, where: Place) -> int:
    return whole_number(value, where.rule, where)


def border(value: Any, where: Place) -> str | Edges:
    """`free`, `any`, or the border's colours. Only the tiles can tell whether a comma divides those."""
    if is_list(value) and (names := tuple(colour_name(name, where) for name in value)):
        return names
    name = colour_name(value, where)
    return name.lower() if name.lower() in ("free", "any") else name


def pin(value: Any, where: Place) -> Pin:
    square: Any
    if isinstance(value, str) and "=" in value:
        square, edges = value.split("=", 1)
    elif isinstance(value, Mapping) and set(value) == {"row", "col", "edges"}:
        square, edges = (value["row"], value["col"]), value["edges"]
    elif isinstance(value, tuple) and len(value) in (2, 3):
        square, edges = value[0] if len(value) == 2 else value[:2], value[-1]
    else:
        raise refusal(where, f"a pin has just a row, col and edges, as in 1,2=RGBB, not {quoted(value)}")
    if isinstance(edges, str) and (label := _TILE_LABEL.fullmatch(edges.strip())):
        pose = Pose((label[2] or "").lower() == "f", int(label[3] or 0))
        return Pin(*square_of(square, where), (), int(label[1]), pose)
    return Pin(*square_of(square, where), edges_of(edges, where))


def pair(value: Any, where: Place) -> tuple[str, ...]:
    names = value.split("=") if isinstance(value, str) else list(value) if is_list(value) else []
    if len(names) != 2:
        raise refusal(where, f"a pair is two colours, as in 1=8, not {quoted(value)}")
    return tuple(colour_name(name, where) for name in names)


def side(value: Any, where: Place) -> tuple[Side, Edges]:
    parts = value.split("=", 1) if isinstance(value, str) else list(value) if is_list(value) else []
    if len(parts) != 2:
        raise refusal(where, f"a side is given as top=R, or as left=R,*,G, not {quoted(value)}")
    name = _choice(parts[0], SIDE_NAMES + _COMPASS, "a side is top, right, bottom or left", where)
    shown = parts[1]
    if isinstance(shown, str):
        shown = ["*"] if shown.strip().lower() == "free" else shown.split(",")
    names = tuple(colour_name(each, where) for each in (shown if is_list(shown) else [shown]))
    return (SIDE_NAMES + _COMPASS).index(name) % 4, names


def _choice(value: object, choices: Iterable[str], what: str, where: Place) -> str:
    text = str(value).strip().lower()
    if text not in choices:
        raise refusal(where, f"{what}, not {quoted(value)}")
    return text


def yes_or_no(value: Any, where: Place) -> bool:
    return _YES_NO[_choice(value, _YES_NO, f"{where.rule} is yes or no", where)]


def match(value: Any, where: Place) -> str:
    return _choice(value, ("same", "halves", "corners"), "match is same or halves, or corners", where)


def layout(value: Any, where: Place) -> str:
    return _choice(value, ("edges", "words"), "the layout is edges or words", where)


def wrap(value: Any, where: Place) -> str:
    return _choice(
        "none" if value is False else value, WRAPPED_SIDES, "wrap is none, cylinder or torus", where
    )


def order(value: object, where: Place) -> str:
    if str(value).strip().lower() in ("anticlockwise", "counterclockwise"):
        return "anticlockwise"
    words = re.findall("[a-z]+", str(value).lower())
    letters = "".join(word[0] for word in words) if len(words) == 4 else "".join(words)
    letters = letters.translate(str.maketrans("nesw", "trbl"))
    if sorted(letters) != sorted("trbl"):
        raise refusal(
            where, f"the order is an arrangement of t, r, b and l, or anticlockwise, not {quoted(value)}"
        )
    return letters


def suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word.lower(), list(known), 1, 0.7)
    return f" (did you mean {quoted(close[0])}?)" if close else ""
