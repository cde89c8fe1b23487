"""Help for someone who is laying the tiles by hand."""

from collections.abc import Sequence
from typing import NamedTuple

from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiling import Tiling
from squaredeal.run.control import Control
from squaredeal.tasks.solve import any_tiling


class Hint(NamedTuple):
    tiling: Tiling | None  # one way to finish the board
    cell: int | None  # with a tiling, where to lay next; without, which laid tile to take back


def hint(puzzle: Puzzle, laid: Sequence[int], control: Control) -> Hint:
    """`laid` are the pinned cells whose tiles may be taken back, oldest first."""
    pins = dict(puzzle.pins)
    if tiling := any_tiling(puzzle, control):
        empty = [cell for cell in range(puzzle.board.size) if cell not in pins]
        around = puzzle.board.neighbours
        return Hint(
            tiling, max(empty, key=lambda cell: sum(other in pins for other in around[cell]), default=None)
        )
    for cell in reversed(laid):
        if any_tiling(puzzle.with_pins({at: face for at, face in pins.items() if at != cell}), control):
            return Hint(None, cell)
    return Hint(None, None)
