"""One way to fill the board."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiles import kind_of, turned


class Laid(NamedTuple):
    """The input's `tile`-th tile (from 1), after `turns` clockwise quarter turns, shows `edges`."""

    tile: int
    turns: int
    edges: tuple[str, ...]


def identify(puzzle: Puzzle, faces: dict[int, int]) -> dict[int, Laid]:
    """Give the face in each cell a tile of its own. Pins choose first, and prefer a tile as written."""
    unused: dict[int, list[int]] = {}
    for number, tile in enumerate(puzzle.tiles):
        unused.setdefault(kind_of(tile, puzzle.rotate), []).append(number)
    pinned = dict(puzzle.pins)
    laid = {}
    for cell in sorted(faces, key=lambda cell: (cell not in pinned, cell)):
        face = faces[cell]
        copies = unused[kind_of(face, puzzle.rotate)]
        number = min(copies, key=lambda n: puzzle.tiles[n] != face) if cell in pinned else copies[0]
        copies.remove(number)
        turns = next(t for t in range(4) if turned(puzzle.tiles[number], t) == face)
        laid[cell] = Laid(number + 1, turns, puzzle.palette.spell(face))
    return laid


@dataclass(frozen=True)
class Tiling:
    """Tilings are equal when every cell shows the same edges."""

    puzzle: Puzzle = field(repr=False, hash=False)
    faces: tuple[int, ...]

    @cached_property
    def grid(self) -> list[list[Laid | None]]:
        """The rows of the board, a hole being None."""
        board = self.puzzle.board
        laid = identify(self.puzzle, dict(enumerate(self.faces)))
        return [
            [None if (r, c) in board.holes else laid[board.cell_at[r, c]] for c in range(board.cols)]
            for r in range(board.rows)
        ]

    def as_dict(self) -> dict[str, Any]:
        """The tiling as the data of its JSON form."""
        return {
            "grid": [
                [cell and {"tile": cell.tile, "turns": cell.turns, "edges": list(cell.edges)} for cell in row]
                for row in self.grid
            ]
        }
