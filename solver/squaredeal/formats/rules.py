"""The rules' values, as an option, a setting in a text file or a JSON key gives them."""

import difflib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, NamedTuple

from squaredeal.errors import InputError, quoted
from squaredeal.model import limits

Edges = tuple[str, ...]
_YES_NO = dict.fromkeys(["yes", "true", "on", "1", "y"], True) | dict.fromkeys(
    ["no", "false", "off", "0", "n"], False
)
# Keys that describe a puzzle and cannot change its answer.
REMARKS = frozenset(
    {"id", "name", "title", "author", "source", "date", "created", "url", "licence", "license", "puzzle"}
    | {
        "note",
        "notes",
        "remark",
        "remarks",
        "comment",
        "comments",
        "description",
        "seed",
        "difficulty",
        "version",
        "schema",
    }
)


class Spot(NamedTuple):
    """A hole or, with edges, a pin. Rows and columns count from 1."""

    row: int
    col: int
    edges: Edges
    where: str


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def whole_number(value: object, what: str, where: str) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*[-+]?[0-9]{1,18}([.,]0{1,2})?\s*", value):
        return int(re.split("[.,]", value)[0])
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    raise InputError(f"{where}: {what} must be a whole number, not {quoted(value)}")


def colour_name(value: object, where: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | Integral):
        raise InputError(f"{where}: a colour is a string or an integer, not {quoted(value)}")
    name = str(value).strip()
    if not name:
        raise InputError(f"{where}: an edge has no colour")
    if len(name) > limits.NAME_LENGTH:
        raise InputError(f"{where}: {quoted(name)} is past the limit of {limits.NAME_LENGTH} characters")
    if re.search("[\ud800-\udfff]", name):
        raise InputError(f"{where}: {quoted(name)} is not valid Unicode")
    return name


def edges_of(value: Any, where: str) -> Edges:
    """Four edges from `RGBB`, `red,green,blue,blue` or a list."""
    if isinstance(value, str):
        text = value.strip()
        names: list[Any] = text.split(",") if "," in text else text.split() if " " in text else list(text)
    else:
        names = list(value) if is_list(value) else []
    if len(names) != 4:
        raise InputError(f"{where}: a tile has four edges, such as RGBB or R,G,B,B, not {quoted(value)}")
    return tuple(colour_name(name, where) for name in names)


def _pair(value: Any, separator: str, example: str, where: str) -> tuple[int, int]:
    parts = re.split(separator, value.strip()) if isinstance(value, str) else value
    if not is_list(parts) or len(parts := list(parts)) != 2:
        raise InputError(f"{where}: expected {example}, not {quoted(value)}")
    first, second = (whole_number(part, f"each part of {example}", where) for part in parts)
    return first, second


def _square(value: Any, where: str) -> tuple[int, int]:
    if isinstance(value, Mapping) and set(value) == {"row", "col"}:
        value = value["row"], value["col"]
    return _pair(value, r"\s*[,; ]\s*", "ROW,COLUMN (such as 2,3)", where)


def _pin(value: Any, where: str) -> Spot:
    square: Any
    if isinstance(value, str) and "=" in value:
        square, edges = value.split("=", 1)
    elif isinstance(value, Mapping) and set(value) == {"row", "col", "edges"}:
        square, edges = (value["row"], value["col"]), value["edges"]
    elif isinstance(value, tuple) and len(value) in (2, 3):
        square, edges = value[0] if len(value) == 2 else value[:2], value[-1]
    else:
        raise InputError(f"{where}: a pin has just a row, col and edges, as in 1,2=RGBB, not {quoted(value)}")
    return Spot(*_square(square, where), edges_of(edges, where), where)


def _choice(value: object, choices: Iterable[str], what: str, where: str) -> str:
    text = str(value).strip().lower()
    if text not in choices:
        raise InputError(f"{where}: {what}, not {quoted(value)}")
    return text


def _order(value: object, where: str) -> str:
    words = re.findall("[a-z]+", str(value).lower())
    letters = "".join(word[0] for word in words) if len(words) == 4 else "".join(words)
    letters = letters.translate(str.maketrans("nesw", "trbl"))
    if sorted(letters) != sorted("trbl"):
        raise InputError(f"{where}: the order is an arrangement of t, r, b and l, not {quoted(value)}")
    return letters


def suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word.lower(), list(known), 1, 0.7)
    return f" (did you mean {quoted(close[0])}?)" if close else ""


@dataclass
class Rules:
    """The rules that one source states. `where` remembers who said each, for messages."""

    values: dict[str, Any] = field(default_factory=dict)
    where: dict[str, str] = field(default_factory=dict)
    holes: list[Spot] = field(default_factory=list)
    pins: list[Spot] = field(default_factory=list)

    KEYS = ("board", "rows", "cols", "width", "height", "border", "rotate", "match", "order", "hole", "place")

    def state(self, key: str, value: Any, where: str) -> None:
        """Take one of KEYS."""
        key = {"width": "cols", "height": "rows"}.get(key, key)
        if key == "hole":
            self.holes.append(Spot(*_square(value, where), (), where))
        elif key == "place":
            self.pins.append(_pin(value, where))
        elif key == "board":
            size = _pair(value, r"\s*(?:[xX*\u00d7]|by)\s*", "ROWSxCOLUMNS (such as 4x6)", where)
            self._set("rows", size[0], where)
            self._set("cols", size[1], where)
        elif key in ("rows", "cols"):
            self._set(key, whole_number(value, key, where), where)
        elif key == "border":
            name = colour_name(value, where)
            self._set(key, name.lower() if name.lower() in ("free", "any") else name, where)
        elif key == "rotate":
            self._set(key, _YES_NO[_choice(value, _YES_NO, "rotate is yes or no", where)], where)
        elif key == "match":
            self._set(key, _choice(value, ("same", "halves"), "match is same or halves", where), where)
        else:
            self._set("order", _order(value, where), where)

    def _set(self, key: str, value: object, where: str) -> None:
        if self.values.setdefault(key, value) != value:
            earlier = f"{quoted(self.values[key])} at {self.where[key]}"
            raise InputError(f"{where}: {key} is given twice, as {quoted(value)} here and {earlier}")
        self.where.setdefault(key, where)

    def overridden_by(self, options: "Rules") -> "Rules":
        return Rules(
            self.values | options.values,
            self.where | options.where,
            self.holes + options.holes,
            self.pins + options.pins,
        )
