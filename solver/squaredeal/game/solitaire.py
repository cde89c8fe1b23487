"""The solitaire. A move makes a new state, so undo is a step back through a list."""

from dataclasses import dataclass, replace

from squaredeal.puzzle.problem import catalogue_of
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import WILD, Edge, Face, least_face
from squaredeal.puzzle.tiling import identify


@dataclass(frozen=True)
class Solitaire:
    puzzle: Puzzle
    laid: dict[Cell, tuple[int, Face]]  # cell -> (tile, face), oldest first, the puzzle's own pins included

    @classmethod
    def begin(cls, puzzle: Puzzle) -> "Solitaire":
        tiles = identify(puzzle, dict(puzzle.pins))
        return cls(puzzle, {cell: (tiles[cell].tile - 1, face) for cell, face in puzzle.pins})

    @property
    def hand(self) -> list[int]:
        used = {tile for tile, _ in self.laid.values()}
        return [tile for tile in range(len(self.puzzle.tiles)) if self.puzzle.repeat or tile not in used]

    @property
    def movable(self) -> list[Cell]:
        pinned = dict(self.puzzle.pins)
        return [cell for cell in self.laid if cell not in pinned]

    @property
    def is_full(self) -> bool:
        return len(self.laid) == self.puzzle.board.size

    def as_puzzle(self) -> Puzzle:
        return self.puzzle.with_pins({cell: face for cell, (_, face) in self.laid.items()})

    def tile_for(self, face: Face) -> int:
        """A tile in hand that can show this face."""
        poses, tiles = self.puzzle.poses, self.puzzle.tiles
        return next(tile for tile in self.hand if least_face(tiles[tile], poses) == least_face(face, poses))

    def objection(self, cell: Cell, face: Face) -> str | None:
        """Why the face may not go in the cell, if it may not."""
        if cell in self.laid:
            return "That cell is taken."
        puzzle, catalogue = self.puzzle, catalogue_of(self.puzzle)
        faces = {at: lying for at, (_, lying) in self.laid.items()} | {cell: face}
        shown = {at: catalogue.edges[catalogue.id_of[lying]] for at, lying in faces.items()}
        edges = shown[cell]
        for side, (edge, beyond) in enumerate(zip(edges, puzzle.board.across[cell])):
            if (
                beyond
                and beyond[0] in shown
                and not catalogue.palette.matches(edge, shown[beyond[0]][beyond[1]])
            ):
                return f"Its {puzzle.board.side_name(side, cell)} edge does not match."
            if (wanted := puzzle.demands.get((cell, side))) is None:
                continue
            is_mixed = not wanted and len(puzzle.palette) <= edge != WILD  # its corners differ
            suiting = catalogue.suiting(side, *(wanted or [self._border_colour(shown)]))
            if is_mixed or not suiting >> catalogue.id_of[face] & 1:
                return f"Its {puzzle.board.side_name(side, cell)} edge does not suit the border."
        return None

    def _border_colour(self, shown: dict[Cell, bytes]) -> Edge:
        """The first colour laid against a border that may be of any one colour."""
        ruled = set(self.puzzle.ruled_sides)
        colours = (
            edge for at, edges in shown.items() for side, edge in enumerate(edges) if (at, side) in ruled
        )
        return next((edge for edge in colours if edge != WILD), WILD)

    def lay(self, cell: Cell, tile: int, face: Face) -> "Solitaire":
        return replace(self, laid=self.laid | {cell: (tile, face)})

    def lift(self, cell: Cell) -> "Solitaire":
        return replace(self, laid={at: lying for at, lying in self.laid.items() if at != cell})
