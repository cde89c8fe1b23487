"""The solitaire. A move makes a new state, so undo is a step back through a list."""

from dataclasses import dataclass, replace

from squaredeal.model.board import OUTSIDE
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiles import SIDE_NAMES, WILD, kind_of, opposite, unpack
from squaredeal.model.tiling import identify


@dataclass(frozen=True)
class Solitaire:
    puzzle: Puzzle
    laid: dict[int, tuple[int, int]]  # cell -> (tile, face), oldest first, the puzzle's own pins included

    @classmethod
    def begin(cls, puzzle: Puzzle) -> "Solitaire":
        tiles = identify(puzzle, dict(puzzle.pins))
        return cls(puzzle, {cell: (tiles[cell].tile - 1, face) for cell, face in puzzle.pins})

    @property
    def hand(self) -> list[int]:
        used = {tile for tile, _ in self.laid.values()}
        return [tile for tile in range(len(self.puzzle.tiles)) if tile not in used]

    @property
    def movable(self) -> list[int]:
        pinned = dict(self.puzzle.pins)
        return [cell for cell in self.laid if cell not in pinned]

    @property
    def is_full(self) -> bool:
        return len(self.laid) == self.puzzle.board.size

    def as_puzzle(self) -> Puzzle:
        return self.puzzle.with_pins({cell: face for cell, (_, face) in self.laid.items()})

    def tile_for(self, face: int) -> int:
        """A tile in hand that can show this face."""
        rotate, tiles = self.puzzle.rotate, self.puzzle.tiles
        return next(tile for tile in self.hand if kind_of(tiles[tile], rotate) == kind_of(face, rotate))

    def objection(self, cell: int, face: int) -> str | None:
        """Why the face may not go in the cell, if it may not."""
        if cell in self.laid:
            return "That cell is taken."
        puzzle, border = self.puzzle, self.puzzle.border
        for side, (edge, other) in enumerate(zip(unpack(face), puzzle.board.neighbours[cell])):
            if edge == WILD:
                continue
            if other in self.laid:
                if unpack(self.laid[other][1])[opposite(side)] not in (WILD, puzzle.palette.mates[edge]):
                    return f"Its {SIDE_NAMES[side]} edge does not match."
            elif other == OUTSIDE and border != "free":
                if border == "any":
                    shown = (
                        unpack(self.laid[at][1])[s] for at, s in puzzle.board.border_sides if at in self.laid
                    )
                    border = next((colour for colour in shown if colour != WILD), edge)
                if edge != border:
                    return f"Its {SIDE_NAMES[side]} edge does not suit the border."
        return None

    def lay(self, cell: int, tile: int, face: int) -> "Solitaire":
        return replace(self, laid=self.laid | {cell: (tile, face)})

    def lift(self, cell: int) -> "Solitaire":
        return replace(self, laid={at: lying for at, lying in self.laid.items() if at != cell})
