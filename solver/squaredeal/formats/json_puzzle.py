"""Reads and writes JSON puzzles."""

import json
import re
from collections.abc import Mapping
from typing import Any

from squaredeal.errors import InputError, quoted
from squaredeal.formats.draft import Draft, Listed
from squaredeal.formats.rules import REMARKS, Rules, edges_of, is_list, suggestion
from squaredeal.model.puzzle import Puzzle

_LISTS = {"holes": "hole", "hole": "hole", "place": "place"}
_KEYS = ("tiles", "pieces", "holes", *Rules.KEYS)
_TALLY = re.compile(r"(num|n)\w*(colou?rs|pieces|tiles)|\w*(colou?r|piece|tile)count")


def parse(text: str, name: str, first_line: int = 1) -> Any:
    def no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for key, value in pairs:
            if data.setdefault(key, value) != value:
                raise InputError(f"{_line_of(key, text, name, first_line)}: {quoted(key)} is given twice")
        return data

    try:
        return json.loads(text, object_pairs_hook=no_repeats)
    except json.JSONDecodeError as error:
        where = f"{name}, line {first_line + error.lineno - 1}, column {error.colno}"
        raise InputError(f"{where}: broken JSON: {error.msg}") from None
    except RecursionError:
        raise InputError(f"{name}, line {first_line}: the JSON is nested too deeply") from None
    except InputError:
        raise
    except ValueError:
        raise InputError(f"{name}, line {first_line}: a number in the JSON is too long") from None


def _line_of(key: str, text: str, name: str, first_line: int = 1) -> str:
    found = re.search(re.escape(json.dumps(key, ensure_ascii=False)) + r"\s*:", text)
    return f"{name}, line {first_line + text.count(chr(10), 0, found.start())}" if found else name


def read(data: Any, name: str, text: str = "") -> Draft:
    """`data` is a puzzle object or a bare list of tiles; `text`, its source, only serves to name lines."""
    if not isinstance(data, Mapping):
        data = {"tiles": data}
    draft = Draft(name)
    for written, value in data.items():
        key = str(written).strip().lower()
        plain = re.sub(r"[\W_]", "", key)
        if plain in REMARKS or _TALLY.fullmatch(plain) or value is None:
            continue
        if key not in _KEYS and isinstance(value, list | dict) and not value:
            continue
        where = _line_of(str(written), text, name)
        if key not in _KEYS:
            raise InputError(
                f"{where}: the key {quoted(written)} is not understood{suggestion(key, _KEYS)}, and it "
                "might change the answer. Mend it, or remove it"
            )
        if key not in ("tiles", "pieces", *_LISTS):
            draft.rules.state(key, value, where)
        elif not is_list(value):
            raise InputError(f"{where}: {key} must be a list, not {quoted(value)}")
        elif key in _LISTS:
            for item in value:
                draft.rules.state(_LISTS[key], item, where)
        elif draft.tiles:
            raise InputError(f"{where}: give either tiles or pieces, not both")
        else:
            for number, tile in enumerate(value, 1):
                place = f"{where}, tile {number}"
                draft.add(Listed(edges_of(tile, place), place))
    return draft


def write(puzzle: Puzzle) -> str:
    """The puzzle as JSON, a tile a line."""
    data = puzzle.as_dict()
    tiles = ",\n  ".join(map(json.dumps, data.pop("tiles")))
    rules = json.dumps({key: value for key, value in data.items() if value != []})
    return f'{rules[:-1]},\n "tiles": [\n  {tiles}\n ]}}'
