"""One way to fill the board."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from squaredeal.puzzle.mesh import Join
from squaredeal.puzzle.problem import catalogue_of
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import Face, Pose


class Laid(NamedTuple):
    """The input's `tile`-th tile (from 1), after `turns` clockwise steps of one side, shows `edges`."""

    tile: int
    turns: int
    edges: tuple[str, ...]

    @property
    def flipped(self) -> bool:
        """Whether its left and right were exchanged before it was turned."""
        return isinstance(self, _Flipped)

    @property
    def label(self) -> str:
        """The tile and pose as pictures show them, and as a pin can name them: `7r1`, or `7f1` if flipped."""
        return f"{self.tile}{Pose(self.flipped, self.turns)}"

    def as_dict(self) -> dict[str, Any]:
        data = {"tile": self.tile, "turns": self.turns, "edges": list(self.edges)}
        return data | {"flipped": True} if self.flipped else data


class _Flipped(Laid):
    """A laid tile that is flipped.

    It is a subclass because programs unpack a cell as three values, not four.
    """


@lru_cache(maxsize=4)
def showing(puzzle: Puzzle) -> dict[Face, list[Laid]]:
    """For each face, every tile that can show it, in its plainest pose."""
    ways: dict[Face, list[Laid]] = {}
    for number, tile in enumerate(puzzle.tiles, 1):
        plainest = {pose.of(tile): pose for pose in reversed(puzzle.poses)}
        for face, pose in plainest.items():
            laid = (_Flipped if pose.flipped else Laid)(number, pose.turns, puzzle.palette.spell(face))
            ways.setdefault(face, []).append(laid)
    return ways


def identify(puzzle: Puzzle, faces: Mapping[Cell, Face]) -> dict[Cell, Laid]:
    """Give the face in each cell a tile of its own.

    Pins choose first: the tile that they name, if they name one, or else one that lies as it was written.
    """
    ways, pinned = showing(puzzle), dict(puzzle.pins)
    named = {cell: tile + 1 for tile, cell in puzzle.origin.marked if cell in pinned}
    laid, used = {}, set()
    for cell in dict.fromkeys([*named, *pinned, *faces]):
        free = (option for option in ways[faces[cell]] if puzzle.repeat or option.tile not in used)
        if cell in pinned:
            laid[cell] = min(free, key=lambda o: (o.tile != named.get(cell), o.flipped, o.turns > 0))
        else:
            laid[cell] = next(free)
        used.add(laid[cell].tile)
    return laid


@dataclass(frozen=True)
class Tiling:
    """A full board. Two tilings are equal when every cell shows the same edges."""

    puzzle: Puzzle = field(repr=False, hash=False)
    faces: tuple[Face, ...]

    @cached_property
    def laid(self) -> dict[Cell, Laid]:
        return identify(self.puzzle, dict(zip(self.puzzle.board.cells, self.faces)))

    @cached_property
    def grid(self) -> list[list[Laid | None]]:
        """The rows of the board, a hole being None."""
        return [[None if cell is None else self.laid[cell] for cell in row] for row in self.puzzle.board.grid]

    def mismatches(self) -> list[Join]:
        """The joins whose edges do not match. Only a closest layout has any."""
        catalogue = catalogue_of(self.puzzle)
        edges = [catalogue.edges[catalogue.id_of[face]] for face in self.faces]
        matches = catalogue.palette.matches
        return [
            join
            for join in self.puzzle.board.joins
            if not matches(edges[join.cell][join.side], edges[join.other][join.other_side])
        ]

    def as_dict(self) -> dict[str, Any]:
        """The tiling as the data of its JSON form."""
        return {"grid": [[cell and cell.as_dict() for cell in row] for row in self.grid]}

    def __str__(self) -> str:
        from squaredeal.puzzle.drawing.terminal import TerminalPicture

        picture = TerminalPicture(self.puzzle)
        return "\n".join([picture.drawn(self), *picture.colour_key()])

    def _repr_svg_(self) -> str:
        from squaredeal.puzzle.drawing import boards, svg

        return svg.svg(boards.sheet([self])).decode()


def tilings_from(puzzle: Puzzle, rows: Iterable[np.ndarray]) -> Iterator[Tiling]:
    """Tilings from batches of the engines' rows, each of which has a FaceId for every cell."""
    faces = np.array(puzzle.faces, np.int64)
    for batch in rows:
        for row in batch:
            yield Tiling(puzzle, tuple(faces[row].tolist()))
