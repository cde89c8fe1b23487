"""A tile set, a board and the rules."""

import hashlib
import json
import math
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from squaredeal.model.board import Board
from squaredeal.model.colours import Palette
from squaredeal.model.tiles import faces_of, kind_of

Border = int | Literal["free", "any"]


@dataclass(frozen=True)
class Puzzle:
    """A checked, immutable puzzle. Make one with `squaredeal.load`, and inspect it with `as_dict`."""

    palette: Palette
    tiles: tuple[int, ...]
    board: Board
    border: Border = "free"
    rotate: bool = True
    pins: tuple[tuple[int, int], ...] = ()  # (cell, face), by cell
    # How it was written, for messages and for finding typing slips.
    name: str = field(default="puzzle", compare=False)
    order: str | None = field(default=None, compare=False)  # None where it cannot be in doubt
    pinned_tiles: tuple[tuple[int, int], ...] = field(default=(), compare=False)  # (tile, cell), from `@`

    @cached_property
    def copies(self) -> dict[int, int]:
        """How many tiles there are of each kind, least kind first."""
        return dict(sorted(Counter(kind_of(tile, self.rotate) for tile in self.tiles).items()))

    @cached_property
    def faces(self) -> tuple[int, ...]:
        """Every face that a tile can show, least first."""
        return tuple(sorted(face for kind in self.copies for face in faces_of(kind, self.rotate)))

    @property
    def spares(self) -> int:
        return len(self.tiles) - self.board.size

    @property
    def labellings(self) -> int | None:
        """The ways to tell identical tiles and turns apart in one tiling; None with spare tiles."""
        if self.spares:
            return None
        turns = 4 if self.rotate else 1
        return math.prod(
            math.factorial(copies) * (turns // len(faces_of(kind, self.rotate))) ** copies
            for kind, copies in self.copies.items()
        )

    @property
    def rules(self) -> dict[str, Any]:
        """The rules in force, under the keys of a JSON puzzle."""
        squares = self.board.squares
        return {
            "rows": self.board.rows,
            "cols": self.board.cols,
            "border": self.border if isinstance(self.border, str) else self.palette.name(self.border),
            "rotate": self.rotate,
            "match": "halves" if self.palette.halves else "same",
            "holes": [[row + 1, col + 1] for row, col in sorted(self.board.holes)],
            "place": [
                {"row": squares[at][0] + 1, "col": squares[at][1] + 1, "edges": [*self.palette.spell(face)]}
                for at, face in self.pins
            ],
        }

    def as_dict(self) -> dict[str, Any]:
        """The puzzle as the data of a JSON puzzle file."""
        return self.rules | {"tiles": [list(self.palette.spell(tile)) for tile in self.tiles]}

    def fingerprint(self) -> str:
        return hashlib.sha256(json.dumps(self.as_dict(), sort_keys=True).encode()).hexdigest()

    def with_pins(self, pins: dict[int, int]) -> "Puzzle":
        return replace(self, pins=tuple(sorted(pins.items())))

    def __repr__(self) -> str:
        return f"<Puzzle {self.name}: {len(self.tiles)} tiles on {self.board}>"
