"""A tiling with no tiles yet: a colour for every join, and for every free side."""

import random
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import cycle

from squaredeal.puzzle.mesh import CellSide, Mesh
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import allowed_poses, least_face, pack

Seam = tuple[CellSide, ...]  # the two sides of a join, or one side on the border


@dataclass(frozen=True)
class Planting:
    """A board's colours, from which a solvable set is cut.

    Colour 0 is the frame. A half meets its negative.
    """

    board: Mesh
    groups: tuple[tuple[Seam, ...], ...]  # seams that draw on the same colours: along the rim, and inside
    colours: dict[Seam, int]
    halves: bool
    corners: bool = False  # then a seam is all the corners that meet at one point

    @classmethod
    def at_corners(cls, board: Mesh, colours: int, frame: bool, rng: random.Random) -> "Planting":
        """Plant colours at the corners. With a frame, the points on the border keep the colour 0."""
        points = {
            (cell, side): frozenset([(cell, side)]) for cell in board.cells for side in range(board.sides)
        }
        for cell, side, other, other_side in (
            end for join in board.joins for end in (join, (*join[2:], *join[:2]))
        ):
            joined = points[Cell(cell), side] | points[Cell(other), (other_side + 1) % board.sides]
            points |= dict.fromkeys(joined, joined)
        seams = sorted(
            {
                tuple(sorted(point))
                for point in points.values()
                if not (frame and point & set(board.border_sides))
            }
        )
        rng.shuffle(seams)
        return cls(
            board, (tuple(seams),), {seam: 1 + n % colours for n, seam in enumerate(seams)}, False, True
        )

    @classmethod
    def dealt(
        cls, board: Mesh, colours: int, rim_colours: int, frame: bool, halves: bool, rng: random.Random
    ) -> "Planting":
        """Plant colours on the joins.

        They are dealt evenly, which is what makes a puzzle hard for its size.
        """
        rim: list[Seam] = []
        inner: list[Seam] = []
        for cell, around in zip(board.cells, board.across):
            for side, beyond in enumerate(around):
                if beyond > (cell, side) if beyond else not frame:
                    along_rim = None in (around[side - 1], around[(side + 1) % board.sides])
                    (rim if rim_colours and along_rim else inner).append(
                        ((cell, side), *filter(None, [beyond]))
                    )
        dealt = {}
        for seams, palette in (
            (rim, range(1, rim_colours + 1)),
            (inner, range(rim_colours + 1, colours + 1)),
        ):
            rng.shuffle(seams)
            for n, seam in enumerate(seams):
                dealt[seam] = palette[n % len(palette)] * (rng.choice((1, -1)) if halves else 1)
        return cls(board, (tuple(rim), tuple(inner)), dealt, halves)

    def scattered(self, rng: random.Random, rotate: bool) -> "Planting":
        """The same edges, dealt again at random, so that there may be no tiling.

        An edge goes only to a side that lies as its own did: next to the frame or not, and facing the same
        way if tiles cannot turn. Otherwise merely counting the colours would rule out nearly every puzzle.
        """
        tiles, alike = self.tiles(), defaultdict(list)
        for cell, side in sorted(end for seam in self.colours for end in seam):
            before, after = (tiles[cell][(side + step) % self.board.sides] for step in (-1, 1))
            alike[before == 0, after == 0, 0 if rotate else side].append((cell, side))
        colours: dict[Seam, int] = {}
        for sides in alike.values():
            for end, (cell, side) in zip(sides, rng.sample(sides, len(sides))):
                colours[(end,)] = tiles[cell][side]
        groups = tuple(tuple((end,) for end in sides) for sides in alike.values())
        return replace(self, groups=groups, colours=colours, halves=False)

    def tiles(self) -> list[list[int]]:
        tiles = [[0] * self.board.sides for _ in self.board.cells]
        for seam, colour in self.colours.items():
            for (cell, side), shown in zip(seam, cycle((colour, -colour if self.halves else colour))):
                tiles[cell][side] = shown
        return tiles

    def twins(self, rotate: bool) -> list[int]:
        """The cells whose tile is the same as an earlier one."""
        poses = allowed_poses(self.board.sides, rotate, flip=False)
        kinds = [least_face(pack(colour % 256 for colour in tile), poses) for tile in self.tiles()]
        first = {kind: cell for cell, kind in reversed(list(enumerate(kinds)))}
        return [cell for cell, kind in enumerate(kinds) if first[kind] != cell]

    def changed(self, rng: random.Random, at: int | None = None) -> "Planting":
        """The planting with the colours of two joins exchanged, so that the deal stays even.

        With `at`, one of them is a side of that cell.
        """
        seams = [seam for seam in self.colours if at is None or at in dict(seam)]
        if not seams:
            return self
        one = rng.choice(seams)
        other = rng.choice(next(group for group in self.groups if one in group))
        sign = rng.choice((1, -1)) if self.halves else 1
        return replace(
            self, colours=self.colours | {one: self.colours[other], other: sign * self.colours[one]}
        )
