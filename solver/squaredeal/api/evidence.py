"""`tally` and `export`"""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Unpack

from squaredeal import options
from squaredeal.api.reading import load
from squaredeal.errors import InputError
from squaredeal.findings import Place
from squaredeal.formats import files
from squaredeal.formats.export.cnf import cnf
from squaredeal.formats.export.dlx import dlx, dlx3
from squaredeal.formats.loading import RuleOptions, Source
from squaredeal.model import limits
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.rules.values import square_of
from squaredeal.model.symmetry import Cell
from squaredeal.options import Method
from squaredeal.pictures.heat import heat_map
from squaredeal.pictures.rendering import rendered
from squaredeal.run.control import Control, Progress
from squaredeal.tasks import tally as tallying
from squaredeal.text import option

_EXPORTS = {"cnf": cnf, "dlx": dlx, "dlx3": dlx3}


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


def tally(
    puzzle: Source = "5x5",
    *,
    cell: Iterable[Any] = (),
    output: files.FilePath | None = None,
    engine: str = "auto",
    memory: int | None = None,
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> tallying.Tally:
    """For each cell, or each of these, how many tilings show each face there. `output` gets a heat map."""
    loaded = load(puzzle, time_limit=time_limit, cancel=cancel, **rules)
    method = Method.of(engine, memory=memory)
    cells = _cells(loaded, cell or ())
    if output is not None:
        files.check_picture(output, [loaded])
        if len(loaded.copies) * loaded.board.size > 4 * limits.PICTURE_TILES:
            raise InputError(
                f"a heat map holds at most {4 * limits.PICTURE_TILES:,} cells, over all the tiles"
            )
    with Control(jobs, time_limit, progress, cancel).whole_run() as control:
        result = tallying.tally(loaded, cells, method, control)
        if output is not None:
            files.write(
                output,
                rendered(
                    heat_map(loaded, result.count, result.by_tile(), set(cells)), files.suffix_of(output)
                ),
            )
    return result


@dataclass(frozen=True)
class Export:
    to: str
    text: str = field(repr=False)

    def as_dict(self) -> dict[str, Any]:
        return {"to": self.to, "text": self.text}

    def __str__(self) -> str:
        return self.text


def export(
    puzzle: Source = "5x5",
    *,
    to: str | None = None,
    output: files.FilePath | None = None,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> Export:
    """The puzzle for a SAT solver (`cnf`) or for Knuth's `dlx` or `dlx3`; by default, as the suffix says."""
    loaded = load(puzzle, time_limit=time_limit, cancel=cancel, **rules)
    if output is not None:
        files.check_output(output, "output", [loaded])
    suffix = files.suffix_of(output)[1:] if output else ""
    to = options.one_of(to or (suffix if suffix in _EXPORTS else "cnf"), _EXPORTS, "to")
    with Control(1, time_limit, progress, cancel).whole_run():
        result = Export(to, "\n".join(_EXPORTS[to](loaded)) + "\n")
    if output is not None:
        files.write(output, result.text.encode())
    return result
