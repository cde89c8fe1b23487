"""One way to fill the board."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiles import turned


class Laid(NamedTuple):
    """The input's `tile`-th tile (from 1), after `turns` clockwise quarter turns, shows `edges`."""

    tile: int
    turns: int
    edges: tuple[str, ...]


@lru_cache(maxsize=4)
def _showing(puzzle: Puzzle) -> dict[int, list[Laid]]:
    """For each face, every tile that can show it."""
    showing: dict[int, list[Laid]] = {}
    for number, tile in enumerate(puzzle.tiles, 1):
        turns = {turned(tile, n): n for n in reversed(range(4 if puzzle.rotate else 1))}
        for face, n in turns.items():
            showing.setdefault(face, []).append(Laid(number, n, puzzle.palette.spell(face)))
    return showing


def identify(puzzle: Puzzle, faces: dict[int, int]) -> dict[int, Laid]:
    """Give the face in each cell a tile of its own. Pins choose first, and prefer a tile as written."""
    showing, pinned = _showing(puzzle), dict(puzzle.pins)
    laid, used = {}, set()
    for cell in [*pinned, *(cell for cell in faces if cell not in pinned)]:
        free = (option for option in showing[faces[cell]] if option.tile not in used)
        laid[cell] = min(free, key=lambda option: option.turns > 0) if cell in pinned else next(free)
        used.add(laid[cell].tile)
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
