"""Tilings in their `line` and `json` forms."""

import io
import json
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any
from urllib.parse import quote, unquote

from squaredeal.errors import InputError, quoted
from squaredeal.formats import decode, json_puzzle
from squaredeal.formats.rules import edges_of, whole_number
from squaredeal.model.checker import Claim, Grid
from squaredeal.model.colours import Palette
from squaredeal.model.tiling import Tiling

_LONGEST_LINE = 16_000_000


def _escaped(name: str) -> str:
    if name == "/":
        return "%2F"
    return "".join(
        "%2E" if c == "." else quote(c) if c in ",%" or c.isspace() or not c.isprintable() else c
        for c in name
    )


def face_text(palette: Palette, face: int) -> str:
    joint = "" if all(len(name) == 1 for name in palette.names) else ","
    return joint.join(map(_escaped, palette.spell(face)))


def as_line(tiling: Tiling) -> str:
    board, palette = tiling.puzzle.board, tiling.puzzle.palette
    cells = {square: face_text(palette, face) for square, face in zip(board.squares, tiling.faces)}
    return " / ".join(" ".join(cells.get((r, c), ".") for c in range(board.cols)) for r in range(board.rows))


def as_json(tiling: Tiling) -> str:
    return json.dumps(tiling.as_dict())


def _line_cell(word: str, where: str) -> Claim | None:
    if word == ".":
        return None
    edges = [unquote(name) for name in word.split(",")] if "," in word else list(unquote(word))
    if len(edges) != 4:
        raise InputError(f"{where}: {quoted(word)} is not a cell's four edges")
    return Claim(edges)


def _json_cell(cell: Any, where: str) -> Claim | None:
    if cell is None:
        return None
    if not isinstance(cell, dict) or "edges" not in cell:
        raise InputError(f"{where}: a cell is null or an object with edges, not {quoted(cell)}")
    tile, turns = (whole_number(cell[key], key, where) if key in cell else None for key in ("tile", "turns"))
    return Claim(edges_of(cell["edges"], where), tile, turns)


def grid_of(tiling: Any, where: str) -> Grid:
    """What a line of text, or the data of a JSON tiling, claims."""
    if isinstance(tiling, str):
        rows = re.split(r"\s+/\s+", tiling.strip())
        return [[_line_cell(word, where) for word in row.split()] for row in rows]
    grid = tiling.get("grid") if isinstance(tiling, dict) else None
    if not isinstance(grid, list) or not all(isinstance(row, list) for row in grid):
        raise InputError(f'{where}: a JSON tiling is an object whose "grid" is a list of rows')
    return [[_json_cell(cell, where) for cell in row] for row in grid]


def parse(text: str, name: str, line: int = 1) -> Grid:
    is_json = re.match(r'\s*\{\s*"', text)
    return grid_of(json_puzzle.parse(text, name, line) if is_json else text, f"{name}, line {line}")


def _lines(path: str) -> Iterator[str]:
    name = decode.name_of(path)
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as raw:
            head = raw.peek(400) if isinstance(raw, io.BufferedReader) else b""
            text = io.TextIOWrapper(raw, decode.encoding_of(head) or "utf-8", errors="surrogateescape")
            while line := text.readline(_LONGEST_LINE):
                if len(line) == _LONGEST_LINE:
                    raise InputError(f"{name}: a line is past the limit of {_LONGEST_LINE:,} characters")
                plain = line.isascii() and "\0" not in line
                yield line if plain else decode.decode(line.encode(errors="surrogateescape"), name)
    except (OSError, UnicodeError) as error:
        raise InputError(f"{name}: cannot read it: {getattr(error, 'strerror', error)}") from None


def read(path: str) -> Iterator[tuple[str, Grid]]:
    """Each tiling in a file of any length, and where it stands. Indented JSON is read too."""
    name = decode.name_of(path)
    lines = enumerate(_lines(path), 1)
    for number, line in lines:
        if not line.strip() or line.startswith("# "):
            continue
        if line.strip() == "{":
            while not line.rstrip().endswith("\n}") and len(line) < _LONGEST_LINE:
                if not (more := next(lines, (0, ""))[1]):
                    break
                line += more
        yield f"{name}, line {number}", parse(line, name, number)
