"""Reads tilings in their `line` and `json` forms."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import unquote

from squaredeal.errors import InputError, refusal
from squaredeal.findings import Place
from squaredeal.puzzle import limits
from squaredeal.puzzle.checker import Claim, Grid
from squaredeal.puzzle.mesh import SHAPE_NAMES
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.rules.values import edges_of, whole_number
from squaredeal.read import decode, json_puzzle, link
from squaredeal.text import counted, quoted

_BRACKETED_ROW = re.compile(r"[\s|]*(?:(?:[(\[{][^()\[\]{}]*[,\s][^()\[\]{}]*+[)\]}]|\.)[\s,;|]*)++")
_FORM = (
    "Write each cell's edges as RGBB or red,green,blue,blue, with spaces between cells and a row on each line"
)


def _names_in(brackets: str) -> list[str]:
    return [name.strip().strip("\"'") for name in brackets.split("," if "," in brackets else None)]


def _line_cell(word: str, where: Place) -> Claim | None:
    if word == ".":
        return None
    edges = [unquote(name) for name in word.split(",")] if "," in word else list(unquote(word))
    if len(edges) not in SHAPE_NAMES:
        raise refusal(where, f"{quoted(word)} is not a cell's four edges, or three or six")
    return Claim(edges)


def _words(row: str) -> list[str]:
    """A row's cells. Typed by hand, they may stand in brackets, or between bars or commas."""
    if _BRACKETED_ROW.fullmatch(row):
        cells = re.findall(r"[(\[{]([^)\]}]*)|(\.)", row)
        return [hole or ",".join(_names_in(edges)) for edges, hole in cells]
    words = [word for word in row.split() if word not in ("|", ",")]
    parted = [part for word in words for part in re.split("[,;]", word) if part]
    is_of_names = all(word == "." or word.count(",") + 1 in SHAPE_NAMES for word in words)
    is_grid = not is_of_names and all(len(part) in SHAPE_NAMES or part == "." for part in parted)
    return parted if is_grid and "%" not in row else words


def _json_cell(cell: Any, where: Place) -> Claim | None:
    if cell is None:
        return None
    if not isinstance(cell, dict) or "edges" not in cell:
        raise refusal(where, f"a cell is null or an object with edges, not {quoted(cell)}")
    tile, turns = (whole_number(cell[key], key, where) if key in cell else None for key in ("tile", "turns"))
    if not isinstance(flipped := cell.get("flipped", None if turns is None else False), bool | None):
        raise refusal(where, f"flipped is true or false, not {quoted(flipped)}")
    return Claim(edges_of(cell["edges"], where), tile, turns, flipped)


def _check_understood(grid: Grid, text: str, puzzle: Puzzle, where: Place) -> None:
    """Refuse text that was probably misread, so that a valid tiling is never called invalid.

    A wrong colour here and there is the tiling's fault. Punctuation within a name, or cells that are mostly
    of no colour in the set, show a form that is not understood.
    """
    cells = [claim.edges for row in grid for claim in row if claim]
    strange = [[name for name in edges if puzzle.palette.number(name) is None] for edges in cells]
    names = [name for each in strange for name in each]
    if punctuated := [name for name in names if re.search(r"[^\w -]", name)]:
        raise refusal(where, f"{quoted(punctuated[0])} is not a colour of the set. {_FORM}")
    if 2 * len(names) > sum(map(len, cells)):
        raise refusal(
            where, f"most of its edges, such as {quoted(names[0])}, are no colour of the set. {_FORM}"
        )
    are_rows_guessed = len(puzzle.board.grid) > 1 and not re.search(r"\s/\s", text)
    if are_rows_guessed and list(map(len, grid)) != list(map(len, puzzle.board.grid)):
        found = f"{counted(len(cells), 'cell')} in {counted(len(grid), 'row')}"
        raise refusal(where, f"it reads as {found}, but the board is {puzzle.board}. {_FORM}")


def grid_of(tiling: Any, puzzle: Puzzle, where: Place) -> Grid:
    """What a line of text, or the data of a JSON tiling, claims."""
    if isinstance(tiling, str):
        rows = re.split(r"\s+/\s+|\s*\n\s*", tiling.strip().removesuffix(" /"))
        claims = [[_line_cell(word, where) for word in _words(row)] for row in rows]
        _check_understood(claims, tiling, puzzle, where)
        return claims
    grid = tiling.get("grid") if isinstance(tiling, dict) else None
    if not isinstance(grid, list) or not all(isinstance(row, list) for row in grid):
        raise InputError(f'{where}: a JSON tiling is an object whose "grid" is a list of rows')
    return [[_json_cell(cell, where) for cell in row] for row in grid]


def parse(text: str, puzzle: Puzzle, name: str, line: int = 1) -> Grid:
    where = Place(name, line)
    if link.is_link(text):
        return link.grid_of(text, puzzle, where)
    return grid_of(
        json_puzzle.parse(text, name, line) if re.match(r'\s*\{\s*"', text) else text, puzzle, where
    )


def grid_from(tiling: object, puzzle: Puzzle) -> Grid:
    """The grid that a Tiling, a line of text in any form, or the data of a JSON tiling claims."""
    if isinstance(tiling, str):
        return parse(tiling, puzzle, "the tiling")
    return grid_of(tiling.as_dict() if hasattr(tiling, "as_dict") else tiling, puzzle, Place("the tiling"))


def _rows_in(text: str) -> int:
    return len(text.strip().split("\n"))


def read(
    path: str | os.PathLike[str], text: Iterable[str], puzzle: Puzzle
) -> Iterator[tuple[Place, Grid, float]]:
    """Each tiling in a file of any length: where it stands, its grid, and about how much of the file is read.

    `text` is its lines. Indented JSON is read too, and so is a tiling that is typed with a row on each line.
    """
    name, lines = decode.name_of(path), enumerate(text, 1)
    size, passed = os.path.getsize(path) if os.path.isfile(path) else 0, 0
    for number, line in lines:
        if not line.strip() or line.startswith("# "):
            continue
        if line.strip() == "{":
            pieces, length = [line], 0
            while (
                pieces[-1].rstrip() != "}"
                and length < limits.STREAMED_LINE
                and (more := next(lines, (0, ""))[1])
            ):
                pieces.append(more)
                length += len(more)
            line = "".join(pieces)
        elif not re.match(r'\s*\{\s*"', line) and not link.is_link(line):
            while _rows_in(line) < len(puzzle.board.grid) and not re.search(r"\s/\s+\S", line.split("\n")[0]):
                if not (more := next(lines, (0, ""))[1]).strip():
                    break
                line += "" if more.startswith("# ") else more
        passed += len(line)
        yield (
            Place(name, number),
            parse(line, puzzle, name, number),
            min(passed / size, 1) if size else 0,
        )
