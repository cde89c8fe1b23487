"""A tile set, a board and the rules."""

import hashlib
import json
import math
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from squaredeal.errors import InputError, OutOfReach
from squaredeal.puzzle.colours import NO_MATE, Palette
from squaredeal.puzzle.mesh import CellSide, Mesh
from squaredeal.puzzle.origin import Origin, data_url
from squaredeal.puzzle.rectangle import Rectangle, rectangle_of
from squaredeal.puzzle.rules.table import in_force
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import WILD, Edge, Face, Poses, Side, allowed_poses, faces_of, least_face, unpack
from squaredeal.text import counted, printable

# The colours that a border side may show, least first. With "any", all show one colour, which may be any.
Border = tuple[Edge, ...] | Literal["free", "any"]


def absent_partner(name: str) -> str:
    return f"the partner of {name.replace('/', ' ')}"


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class Puzzle:
    """A checked, immutable puzzle. Make one with `squaredeal.load`, and inspect it with `as_dict`."""

    palette: Palette
    tiles: tuple[Face, ...]
    board: Mesh
    border: Border = "free"
    rotate: bool = True
    pins: tuple[tuple[Cell, Face], ...] = ()  # by cell
    flip: bool = False
    sides: tuple[tuple[Side, tuple[Edge, ...]], ...] = ()  # an edge for each square; WILD leaves it free
    name: str = field(default="puzzle", compare=False)
    origin: Origin = field(default=Origin(), compare=False)
    rim: tuple[Edge, ...] = ()  # what a printed frame shows at each of `board.rim()`; WILD leaves it free
    corners: bool = False  # tiles list their corners, and not their edges
    repeat: bool = False  # there is no end of copies of each tile

    @property
    def poses(self) -> Poses:
        return allowed_poses(self.board.sides, self.rotate, self.flip, self.corners)

    @property
    def cells(self) -> list[tuple[int, int]]:
        """The cells, each as its row and column from 1, in reading order."""
        return [(row + 1, col + 1) for row, col in self.board.addresses]

    def neighbours(self, cell: tuple[int, int]) -> list[tuple[int, int]]:
        """The cells across a cell's sides, clockwise. A side on the border has none."""
        addresses, (row, col) = self.board.addresses, cell
        if (own := self.board.cell_at.get((row - 1, col - 1))) is None:
            raise InputError(f"the {self.board} board has no cell in row {row}, column {col}")
        beyond = (addresses[other] for other, _ in filter(None, self.board.across[own]))
        return [(row + 1, col + 1) for row, col in beyond]

    @property
    def rectangle(self) -> Rectangle:
        """The board, for code that needs rows and columns. Any other board is refused."""
        return rectangle_of(self.board)

    @cached_property
    def copies(self) -> dict[Face, int]:
        """How many tiles there are of each kind, by the kind's least face, least first.

        No end of copies is as many as there are cells.
        """
        poses = self.poses
        listed = sorted(Counter(least_face(tile, poses) for tile in self.tiles).items())
        return {kind: self.board.size if self.repeat else copies for kind, copies in listed}

    @cached_property
    def faces(self) -> tuple[Face, ...]:
        """Every face that a tile can show, least first."""
        return tuple(sorted(face for kind in self.copies for face in faces_of(kind, self.poses)))

    @cached_property
    def colour_counts(self) -> Counter[Edge]:
        """How many edges of the listed tiles have each colour."""
        return Counter(edge for tile in self.tiles for edge in unpack(tile) if edge != WILD)

    def edges_with(self, *colours: Edge) -> tuple[tuple[int, Side], ...]:
        """The edges that have one of these colours, each as its tile, from 1, and its side."""
        tiles = enumerate(map(unpack, self.tiles), 1)
        return tuple((n, side) for n, tile in tiles for side, edge in enumerate(tile) if edge in colours)

    @property
    def spares(self) -> int:
        return sum(self.copies.values()) - self.board.size

    def place_name(self, side: Side, cell: int | None = None) -> str:
        """The name of a place on a tile, such as "top edge"."""
        return f"corner {side + 1}" if self.corners else f"{self.board.side_name(side, cell)} edge"

    def meeting_rim(self, shown: Edge) -> Edge:
        """What a tile must show against the frame.

        A half with no partner on any tile has a colour for one.
        """
        if shown == WILD or (mate := self.palette.mates[shown]) != NO_MATE:
            return shown if shown == WILD else mate
        return self.palette.names.index(absent_partner(self.palette.name(shown)))

    @cached_property
    def named_sides(self) -> dict[CellSide, Edge]:
        """The border sides that `sides` or `rim` governs, with what each must show. WILD means anything."""
        if self.rim:
            return dict(zip(self.board.rim(), map(self.meeting_rim, self.rim)))
        return {
            (self.board.cell_at[square], side): edge
            for side, edges in self.sides
            for square, edge in zip(self.rectangle.outer_side(side), edges)
            if square in self.board.cell_at
        }

    @cached_property
    def ruled_sides(self) -> tuple[CellSide, ...]:
        """The border sides that `border` governs. There are none if it is free."""
        if self.border == "free":
            return ()
        return tuple(place for place in self.board.border_sides if place not in self.named_sides)

    @cached_property
    def demands(self) -> dict[CellSide, tuple[Edge, ...]]:
        """The colours that each border side may show, unless it is free. None are listed for "any"."""
        named = {place: (edge,) for place, edge in self.named_sides.items() if edge != WILD}
        return named | dict.fromkeys(self.ruled_sides, self.border_colours)

    @property
    def border_colours(self) -> tuple[Edge, ...]:
        """The colours that the border rule names."""
        return () if isinstance(self.border, str) else self.border

    @property
    def labellings(self) -> int | None:
        """The ways to tell identical tiles and poses apart in one tiling; None with spare tiles."""
        if self.spares or self.repeat:
            return None
        return math.prod(
            math.factorial(copies) * (len(self.poses) // len(faces_of(kind, self.poses))) ** copies
            for kind, copies in self.copies.items()
        )

    def placement(self, cell: Cell, face: Face) -> dict[str, Any]:
        """A face in a cell, as JSON gives it."""
        row, col = self.board.addresses[cell]
        return {"row": row + 1, "col": col + 1, "edges": list(self.palette.spell(face))}

    @property
    def rules(self) -> dict[str, Any]:
        """The rules in force, under the keys of a JSON puzzle. Rarer ones appear only if they are used."""
        return {rule.key: value for rule, value in in_force(self)}

    def as_dict(self) -> dict[str, Any]:
        """The puzzle as the data of a JSON puzzle file."""
        return self.rules | {"tiles": [list(self.palette.spell(tile)) for tile in self.tiles]}

    def as_json(self, with_art: bool = False) -> str:
        """The text of a JSON puzzle file, with a tile on each line, and any doubts about the tiles."""
        data = self.as_dict()
        tiles = ",\n  ".join(map(json.dumps, data.pop("tiles")))
        rules = json.dumps({key: value for key, value in data.items() if value != []})
        more = {
            "unsettled": sorted({each.kind for each in self.origin.objections} - {"photograph"}),
            "doubts": [doubt.as_dict() for doubt in self.origin.doubts],
            "art": with_art and self.art_as_urls(),
            "photographs": with_art and self.origin.photographs,
        }
        ending = "".join(f',\n "{key}": {json.dumps(value)}' for key, value in more.items() if value)
        return f'{rules[:-1]},\n "tiles": [\n  {tiles}\n ]{ending}}}'

    def art_as_urls(self) -> list[str | None]:
        """The value of a JSON puzzle's `art`. It is no rule, so `as_dict` leaves it out."""
        return [data_url(data) if data else None for data in self.origin.art]

    def digest(self) -> str:
        """A hash that tells a checkpoint's puzzle from any other.

        The tiles' order counts, as it does in a listing.
        """
        return _digest(self.as_dict())

    def fingerprint(self) -> str:
        """A digest of the tiles and rules, however they were ordered, turned or saved.

        People quote it, so what goes into it must never change.
        """
        palette, board = self.palette, self.board
        shape: list[Any] = [board.across, board.addresses]
        if isinstance(board, Rectangle):
            shape = [board.rows, board.cols, sorted(board.holes), board.wrap]
        key = dict(enumerate(map(palette.key, palette.names))) | {WILD: "*"}

        def spelt(face: Face) -> list[str]:
            return [key[edge] for edge in unpack(face)]

        return _digest(
            {
                "board": shape,
                **{rule: True for rule in ("corners", "repeat") if getattr(self, rule)},
                "tiles": [[spelt(kind), copies] for kind, copies in self.copies.items()],
                "poses": [self.rotate, self.flip],
                "mates": {
                    key[n]: None if mate == NO_MATE else key[mate] for n, mate in enumerate(palette.mates)
                },
                "border": [
                    [*place, *map(key.get, shown)] if shown else [*place, None]
                    for place, shown in sorted(self.demands.items())
                ],
                "pins": [[cell, spelt(face)] for cell, face in self.pins],
            }
        )

    def with_pins(self, pins: dict[Cell, Face]) -> "Puzzle":
        return replace(self, pins=tuple(sorted(pins.items())))

    def summary(self) -> str:
        spare = "no end of each" if self.repeat else f"{self.spares or 'none'} spare"
        tiles = counted(len(self.tiles), "tile")
        colours = counted(len(self.palette), "colour")
        return f"{self.name}: board {self.board}, {tiles} ({spare}), {colours}"

    def rules_in_words(self, discreetly: bool = False) -> str:
        """The rules as a sentence.

        `discreetly` hides which edges are partners, as that is part of a player's answer.
        """
        words = (
            "an edge meets its partner" if discreetly and rule.name == "pair" else rule.words(value, self)
            for rule, value in in_force(self)
        )
        return printable("; ".join(filter(None, words)))

    def __repr__(self) -> str:
        return f"<Puzzle {self.name}: {len(self.tiles)} tiles on {self.board}>"

    def __str__(self) -> str:
        width = len(str(len(self.tiles)))
        tiles = (
            f"{number:>{width}}. {printable(', '.join(self.palette.spell(tile)))}"
            for number, tile in enumerate(self.tiles, 1)
        )
        return "\n".join([self.summary(), f"Rules: {self.rules_in_words()}", *tiles])

    def _repr_svg_(self) -> str:
        from squaredeal.puzzle.drawing import boards, svg

        return svg.svg(boards.unsolved(self)).decode()


def check_plain_squares(puzzle: Puzzle, what: str) -> None:
    if not isinstance(puzzle.board, Rectangle) or puzzle.corners:
        raise OutOfReach(f"{what} works only with square tiles that match at their edges, on a rectangle")
