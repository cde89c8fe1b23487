"""`tally`: for each cell, how many tilings show each face there."""

import threading
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Unpack

import numpy as np

from squaredeal import options
from squaredeal.control import Control
from squaredeal.engines.choosing import budgets
from squaredeal.engines.faces import FaceCounter
from squaredeal.errors import InputError
from squaredeal.findings import Place
from squaredeal.options import Method
from squaredeal.progress import Progress
from squaredeal.puzzle import limits
from squaredeal.puzzle.group import group_of
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.rules.values import square_of
from squaredeal.puzzle.symmetry import Cell, Symmetry
from squaredeal.puzzle.tiles import Face, least_face
from squaredeal.questions.load import load
from squaredeal.read.sources import RuleOptions, Source, takes_rules
from squaredeal.text import digits, option, printable
from squaredeal.write import files
from squaredeal.write.pictures.heat import heat_map
from squaredeal.write.pictures.rendering import rendered, speller

_COLUMNS = 8  # cells in one table


@dataclass(frozen=True)
class Tally:
    puzzle: Puzzle = field(repr=False)
    count: int
    faces: Mapping[Cell, Mapping[Face, int]] = field(repr=False)  # those that never occur are left out

    def as_dict(self) -> dict[str, Any]:
        squares, spell = self.puzzle.board.addresses, self.puzzle.palette.spell
        cells = [
            {
                "row": squares[cell][0] + 1,
                "col": squares[cell][1] + 1,
                "faces": [{"edges": list(spell(face)), "count": digits(n)} for face, n in faces.items()],
            }
            for cell, faces in self.faces.items()
        ]
        return {"count": digits(self.count), "cells": cells}

    def by_tile(self) -> dict[int, Counter[Cell]]:
        """For the first tile of each kind, by its number: the tilings with such a tile in each cell."""
        poses, first = self.puzzle.poses, dict[Face, int]()
        for number, tile in enumerate(self.puzzle.tiles, 1):
            first.setdefault(least_face(tile, poses), number)
        tiles = {number: Counter[Cell]() for number in first.values()}
        for cell, faces in self.faces.items():
            for face, tilings in faces.items():
                tiles[first[least_face(face, poses)]][cell] += tilings
        return tiles

    def _table(self, cells: Sequence[Cell], tiles: Mapping[int, Counter[Cell]]) -> Iterable[str]:
        puzzle, is_exact = self.puzzle, len(self.faces) <= 2
        rows = [["tile", *("{},{}".format(*(n + 1 for n in puzzle.board.addresses[cell])) for cell in cells)]]
        for number, counts in tiles.items():
            shares = (
                f"{digits(counts[cell], True) + '  ' if is_exact else ''}"
                f"{_percent(counts[cell], self.count):>7}"
                for cell in cells
            )
            rows.append(
                [printable(f"{number} {','.join(puzzle.palette.spell(puzzle.tiles[number - 1]))}"), *shares]
            )
        widths = [max(map(len, column)) for column in zip(*rows)]
        return ("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows)

    def __str__(self) -> str:
        lines = [f"Of {digits(self.count, True)} tilings, those with each tile at each row,column:"]
        cells = list(self.faces)
        tiles = self.by_tile()
        for first in range(0, len(cells), _COLUMNS):
            lines += ["", *self._table(cells[first : first + _COLUMNS], tiles)]
        return "\n".join(lines) if self.count else "There are no tilings to tally."


@takes_rules
def tally(
    puzzle: Source = "5x5",
    *,
    cell: Iterable[Any] = (),
    output: files.FilePath | None = None,
    force: bool = False,
    engine: str = "auto",
    memory: int | None = None,
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> Tally:
    """For each cell, or each of these, how many tilings show each face there. `output` gets a heat map."""
    loaded = load(puzzle, time_limit=time_limit, cancel=cancel, **rules)
    method = Method.of(engine, memory=memory)
    cells = _cells(loaded, cell or ())
    if output is not None:
        files.check_picture(output, [loaded], force)
        if len(loaded.copies) * loaded.board.size > 4 * limits.PICTURE_TILES:
            raise InputError(
                f"a heat map holds at most {4 * limits.PICTURE_TILES:,} cells, over all the tiles"
            )
    with Control(jobs, time_limit, progress, cancel).whole_run() as control:
        result = _tallied(loaded, cells, method, control)
        if output is not None:
            suffix = files.suffix_of(output)
            picture = heat_map(loaded, result.count, result.by_tile(), set(cells), speller(suffix))
            files.write(output, rendered([picture], suffix))
    return result


def _cells(puzzle: Puzzle, given: Any) -> list[Cell]:
    is_one = isinstance(given, tuple) and len(given) == 2 and all(isinstance(n, int) for n in given)
    cells = []
    for row, col in (
        square_of(each, Place(rule="cell"))
        for each in ([given] if is_one else options.several(given, "cell"))
    ):
        if (row - 1, col - 1) not in puzzle.board.cell_at:
            raise InputError(
                f"{option('cell')}: the {puzzle.board} board has no cell at {row},{col} (they count from 1)"
            )
        cells.append(puzzle.board.cell_at[row - 1, col - 1])
    return list(dict.fromkeys(cells)) or list(puzzle.board.cells)


def _percent(part: int, whole: int) -> str:
    return f"{10**6 * part // whole / 10**4:.2f}%" if part else "-"


def _tallied(puzzle: Puzzle, cells: Sequence[Cell], method: Method, control: Control) -> Tally:
    """Tally the cells, by one pass for each orbit of them, or by one listing if the tilings are few."""
    counter = FaceCounter(puzzle, method, control)
    symmetries = group_of(puzzle).subgroup()[0]
    source: dict[Cell, tuple[Cell, Symmetry]] = {}
    for cell in cells:
        if cell not in source:
            source |= {symmetry.cells[cell]: (cell, symmetry) for symmetry in reversed(symmetries)}
    passes = list(dict.fromkeys(source[cell][0] for cell in cells))
    counts: dict[Cell, Mapping[int, int]] = {}
    first = (
        None if (rows := counter.listed(None, budgets.QUICK_LISTING)) is not None else counter.job(passes[0])
    )
    if first and first.seconds() * len(passes) > budgets.QUICK_LISTING:
        rows = counter.listed(None, first.seconds() * len(passes))
    for n, cell in enumerate(passes):
        if rows is None:
            job = first if first and not n else counter.job(cell)
            counts[cell] = counter.counts(
                job, f"Tallying {puzzle.board.name_of(cell)}", n / len(passes), (n + 1) / len(passes)
            )
        else:
            counts[cell] = +Counter(dict(enumerate(np.bincount(rows[:, cell]).tolist())))
    if len(totals := {sum(each.values()) for each in counts.values()}) > 1:
        raise ArithmeticError("the tallies of two cells do not add up to the same count")

    def faces_at(cell: Cell) -> dict[Face, int]:
        counted, symmetry = source[cell]
        return dict(
            sorted(
                (symmetry.face(puzzle.faces[face], counted, puzzle.corners), n)
                for face, n in counts[counted].items()
            )
        )

    return Tally(puzzle, totals.pop(), {cell: faces_at(cell) for cell in cells})
