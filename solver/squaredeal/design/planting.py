"""A tiling with no tiles yet: a colour for every join, and for every free side."""

import random
from dataclasses import dataclass, replace

from squaredeal.model.board import OUTSIDE, Board, Cell
from squaredeal.model.tiles import opposite

Seam = tuple[int, int, Cell]  # a cell, one of its sides, and the cell beyond it


@dataclass(frozen=True)
class Planting:
    """Colour 0 is the frame. With halves, a colour meets its negative."""

    board: Board
    groups: tuple[tuple[Seam, ...], ...]  # seams that draw on the same colours: along the rim, and inside
    colours: dict[Seam, int]
    halves: bool

    @classmethod
    def dealt(
        cls, board: Board, colours: int, rim_colours: int, frame: bool, halves: bool, rng: random.Random
    ) -> "Planting":
        """Colours are dealt evenly, which is what makes a puzzle hard for its size."""
        rim: list[Seam] = []
        inner: list[Seam] = []
        for cell, around in enumerate(board.neighbours):
            for side, other in enumerate(around):
                if other > cell or (other == OUTSIDE and not frame):
                    along_rim = OUTSIDE in (around[side - 1], around[side - 3])
                    (rim if rim_colours and along_rim else inner).append((cell, side, other))
        dealt = {}
        for seams, palette in (
            (rim, range(1, rim_colours + 1)),
            (inner, range(rim_colours + 1, colours + 1)),
        ):
            rng.shuffle(seams)
            for n, seam in enumerate(seams):
                dealt[seam] = palette[n % len(palette)] * (rng.choice((1, -1)) if halves else 1)
        return cls(board, (tuple(rim), tuple(inner)), dealt, halves)

    def tiles(self) -> list[list[int]]:
        tiles = [[0] * 4 for _ in range(self.board.size)]
        for (cell, side, other), colour in self.colours.items():
            tiles[cell][side] = colour
            if other != OUTSIDE:
                tiles[other][opposite(side)] = -colour if self.halves else colour
        return tiles

    def twins(self, rotate: bool) -> list[int]:
        """The cells whose tile is the same as an earlier one."""
        kinds = [min(tuple(t[n:] + t[:n]) for n in range(4 if rotate else 1)) for t in self.tiles()]
        first = {kind: cell for cell, kind in reversed(list(enumerate(kinds)))}
        return [cell for cell, kind in enumerate(kinds) if first[kind] != cell]

    def changed(self, rng: random.Random, at: int | None = None) -> "Planting":
        """Two seams exchange colours, so the deal stays even.

        With `at`, one of them is a side of that cell.
        """
        seams = [seam for seam in self.colours if at in (None, seam[0], seam[2])]
        if not seams:
            return self
        one = rng.choice(seams)
        other = rng.choice(next(group for group in self.groups if one in group))
        sign = rng.choice((1, -1)) if self.halves else 1
        return replace(
            self, colours=self.colours | {one: self.colours[other], other: sign * self.colours[one]}
        )
