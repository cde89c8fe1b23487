"""Reads JSON puzzles."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from squaredeal.errors import InputError, refusal
from squaredeal.findings import Place
from squaredeal.puzzle.rules.table import BY_KEY
from squaredeal.puzzle.rules.values import is_list, suggestion, whole_number
from squaredeal.read import json_photographs
from squaredeal.read.draft import REMARKS, TOPICS, Draft, Hint
from squaredeal.read.json_tiles import add_tile
from squaredeal.text import counted, quoted, some_of

_ALIASES = {"pieces": "tiles", "cards": "tiles", "n": "rows", "m": "cols", "columns": "cols"}
_KEYS = ("tiles", "hints", "art", "doubts", "photographs", "unsettled", *BY_KEY)
_TALLY = re.compile(r"(num|n)\w*(colou?rs|pieces|tiles)|\w*(colou?r|piece|tile)count")


class NotJson(InputError):
    """The text does not follow JSON's grammar."""


class _RepeatedKey(Exception):
    """An object gives one key two values."""


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    for key, value in pairs if len(data) < len(pairs) else ():
        if data[key] != value:
            raise _RepeatedKey(key)
    return data


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


def parse(text: str, name: str, first_line: int = 1) -> Any:
    try:
        return _DECODER.decode(text)
    except _RepeatedKey as error:
        (key,) = error.args
        raise refusal(_line_of(key, text, name, first_line), f"{quoted(key)} is given twice") from None
    except json.JSONDecodeError as error:
        where = Place(name, first_line + error.lineno - 1, f"column {error.colno}")
        raise NotJson(refusal(where, f"broken JSON: {error.msg}").finding) from None
    except RecursionError:
        raise refusal(Place(name, first_line), "the JSON is nested too deeply") from None
    except ValueError:
        raise refusal(Place(name, first_line), "a number in the JSON is too long") from None


def _line_of(key: str, text: str, name: str, first_line: int = 1) -> Place:
    found = re.search(re.escape(json.dumps(key, ensure_ascii=False)) + r"\s*:", text)
    return Place(name, first_line + text.count("\n", 0, found.start()) if found else 0)


def _key(written: object) -> str:
    key = str(written).strip().lower()
    return _ALIASES.get(key, key)


def _says_nothing(key: object, value: Any) -> bool:
    plain = re.sub(r"[\W_]", "", str(key).lower())[:100]
    is_empty = isinstance(value, list | dict) and not value
    return plain in REMARKS or bool(_TALLY.fullmatch(plain)) or value is None or is_empty


def _check_keys(data: Mapping[Any, Any], name: str, text: str) -> None:
    if unknown := [str(key) for key in data if _key(key) not in _KEYS]:
        listed = some_of((f"{quoted(key)}{suggestion(key[:100], _KEYS)}" for key in unknown[:50]), 20)
        subject, them = (
            (f"the key {listed} is", "it") if len(unknown) == 1 else (f"the keys {listed} are", "them")
        )
        raise refusal(
            _line_of(unknown[0], text, name),
            f"{subject} not understood, and might change the answer. Mend or remove {them}",
        )


def _hint(value: Any, where: Place) -> Hint:
    if not isinstance(value, Mapping) or not {"pos", "piece"} <= set(value) <= {"pos", "piece", "rot"}:
        raise refusal(where, f"the key 'hints' holds objects with pos, piece and rot, not {quoted(value)}")
    square, tile, turns = (whole_number(value.get(key, 0), key, where) for key in ("pos", "piece", "rot"))
    if min(square, tile, turns) < 0 or turns > 3:
        raise refusal(where, "a hint's pos and piece count from 0, and its rot is 0 to 3")
    return Hint(square, tile, turns, where)


def _topics(value: Any, where: Place) -> set[str]:
    if not (topics := set(map(str, value))) <= TOPICS:
        raise refusal(where, f"unsettled lists some of {', '.join(sorted(TOPICS))}, not {quoted(value)}")
    return topics


def _is_saved(data: Mapping[Any, Any]) -> bool:
    """Whether it has the keys that the page, `scan` or `generate` writes.

    Those spell out even the defaults.
    """
    has_board = any(key in data for key in ("rows", "board", "mesh"))
    return data.keys() >= {"rotate", "holes", "place"} or (
        has_board and data.keys() >= {"border", "rotate", "match"}
    )


def _check_painted(data: Mapping[Any, Any], name: str) -> None:
    """Refuse a puzzle that has unpainted edges, which the page saves as ""."""
    tiles = data["tiles"] if isinstance(data.get("tiles"), list) else []
    if blanks := sum(tile.count("") for tile in tiles if isinstance(tile, list)):
        raise refusal(
            name, f"{counted(blanks, 'edge')} still to paint. Open this file on the page to finish it"
        )


def _add_tiles(draft: Draft, tiles: Any, where: Place) -> None:
    if draft.tiles:
        raise refusal(where, "give either tiles or pieces, not both")
    for number, tile in enumerate(tiles.values() if isinstance(tiles, Mapping) else tiles, 1):
        add_tile(draft, tile, where._replace(part=f"tile {number}", tile=len(draft.tiles) + 1))


def read(data: Any, name: str, text: str = "") -> Draft:
    """Read a JSON puzzle.

    `data` is a puzzle object or a bare list of tiles; `text`, its source, only serves to name lines.
    """
    if not isinstance(data, Mapping):
        data = {"tiles": data}
    if is_saved := _is_saved(data):
        _check_painted(data, name)
    data = {key: value for key, value in data.items() if not _says_nothing(key, value)}
    _check_keys(data, name, text)
    if "n" in data and not {"cols", "width", "board"} & set(map(_key, data)):
        data["m"] = data["n"]
    draft = Draft(name, unsettled=frozenset() if is_saved else TOPICS, is_saved=is_saved)
    for written, value in data.items():
        key, where = _key(written), _line_of(str(written), text, name)
        rule = BY_KEY.get(key)
        if rule and (not rule.plural or rule.name == "side"):
            draft.rules.state_all(key, value, where)
        elif key == "photographs":
            draft.origin = replace(draft.origin, photographs=json_photographs.photographs(value, where))
        elif not is_list(value) and not (key in ("tiles", "pair", "pairs") and isinstance(value, Mapping)):
            raise refusal(where, f"{str(written).lower()} must be a list, not {quoted(value)}")
        elif key == "tiles":
            _add_tiles(draft, value, where)
        elif key == "art":
            draft.origin = replace(
                draft.origin, art=tuple(json_photographs.image(url, where) for url in value)
            )
        elif key == "doubts":
            draft.origin = replace(
                draft.origin, doubts=tuple(json_photographs.doubt(each, where) for each in value)
            )
        elif key == "unsettled":
            draft.unsettled |= _topics(value, where)
        elif key == "hints":
            draft.hints += [_hint(each, where) for each in value]
        else:
            draft.rules.state_all(key, value, where)
    if len(draft.origin.art) not in (0, len(draft.tiles)):
        fact = f"art has {len(draft.origin.art)} images for {len(draft.tiles)} tiles; give one each, or null"
        raise refusal(_line_of("art", text, name), fact)
    return draft
