"""`hint`: help for someone who is laying the tiles by hand."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Unpack

from squaredeal.control import Control
from squaredeal.engines.listing import any_tiling
from squaredeal.progress import Progress
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiling import Tiling, identify
from squaredeal.questions.load import load
from squaredeal.read.sources import RuleOptions, Source, takes_rules
from squaredeal.text import printable


class Step(NamedTuple):
    """A tile in a cell. Rows, columns and tiles count from 1."""

    row: int
    col: int
    edges: tuple[str, ...]
    tile: int
    label: str  # as pictures show it

    def as_dict(self) -> dict[str, Any]:
        return {"row": self.row, "col": self.col, "edges": list(self.edges)}

    def __str__(self) -> str:
        return (
            f"{printable(','.join(self.edges))} (tile {self.tile}, #{self.label}) at row {self.row}, "
            f"column {self.col}"
        )


@dataclass(frozen=True)
class Hint:
    puzzle: Puzzle = field(repr=False)
    tiling: Tiling | None  # one way to finish the board
    cell: Cell | None  # with a tiling, where to lay next; without, which laid tile to take back
    can_take_back: bool = field(default=False, repr=False)

    @property
    def solvable(self) -> bool:
        return self.tiling is not None

    def _step(self) -> Step | None:
        if self.cell is None:
            return None
        faces = dict(self.puzzle.pins) | ({self.cell: self.tiling.faces[self.cell]} if self.tiling else {})
        row, col = self.puzzle.board.addresses[self.cell]
        laid = identify(self.puzzle, faces)[self.cell]
        return Step(row + 1, col + 1, laid.edges, laid.tile, laid.label)

    @property
    def next(self) -> Step | None:
        return self._step() if self.solvable else None

    @property
    def take_back(self) -> Step | None:
        return None if self.solvable else self._step()

    def as_dict(self) -> dict[str, Any]:
        steps = {"next": self.next, "take_back": self.take_back}
        return {"solvable": self.solvable} | {key: step and step.as_dict() for key, step in steps.items()}

    def __str__(self) -> str:
        if self.solvable:
            return (
                f"The board can be finished. Lay {self.next}."
                if self.next
                else "The board is full, and it is a tiling."
            )
        if self.take_back:
            return f"The board cannot be finished. Take back {self.take_back}."
        return "The board cannot be finished" + (
            ", and taking back one tile is not enough." if self.can_take_back else "."
        )


@takes_rules
def hint(
    puzzle: Source,
    *,
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> Hint:
    """How to go on from the tiles laid so far. Give those with `place`, oldest first, here or to `load`."""
    loaded = load(puzzle, time_limit=time_limit, cancel=cancel, **rules)
    with Control(jobs, time_limit, progress, cancel).whole_run() as control:
        return next_step(loaded, loaded.origin.placed, control.aside())


def next_step(puzzle: Puzzle, laid: Sequence[Cell], control: Control) -> Hint:
    """The empty cell with most neighbours, from any tiling; or else the latest tile that is in the way."""
    pins = dict(puzzle.pins)
    if tiling := any_tiling(puzzle, control):
        empty = [cell for cell in puzzle.board.cells if cell not in pins]
        around = puzzle.board.joins_of
        return Hint(
            puzzle,
            tiling,
            max(empty, key=lambda cell: sum(join.other in pins for join in around[cell]), default=None),
        )
    for cell in reversed(laid):
        if any_tiling(puzzle.with_pins({at: face for at, face in pins.items() if at != cell}), control):
            return Hint(puzzle, None, cell, True)
    return Hint(puzzle, None, None, bool(laid))
