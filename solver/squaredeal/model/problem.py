"""A puzzle as the engines see it: for each cell, the set of faces that may lie there.

Here faces and kinds are numbered, and a set of faces is an integer with a bit for each.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from squaredeal.model.board import Board
from squaredeal.model.colours import NO_MATE
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.symmetry import IDENTITY, Symmetry
from squaredeal.model.tiles import SIDES, WILD, faces_of, unpack


class Catalogue:
    """Look-up tables over a tile set's faces."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.palette = puzzle.palette
        self.rotate = puzzle.rotate
        self.faces = puzzle.faces
        self.number = {face: n for n, face in enumerate(self.faces)}
        self.edges = [unpack(face) for face in self.faces]
        self.stock = tuple(puzzle.copies.values())
        self.kind = [0] * len(self.faces)
        self.of_kind = [0] * len(self.stock)
        for kind, tile in enumerate(puzzle.copies):
            for face in faces_of(tile, puzzle.rotate):
                self.kind[self.number[face]] = kind
                self.of_kind[kind] |= 1 << self.number[face]
        self.everything = (1 << len(self.faces)) - 1
        self.shows = [dict.fromkeys([*range(len(self.palette)), WILD], 0) for _ in SIDES]
        for n, edges in enumerate(self.edges):
            for side, edge in enumerate(edges):
                self.shows[side][edge] |= 1 << n
        self._images: dict[Symmetry, list[int]] = {}

    @cached_property
    def accepts(self) -> list[dict[int, int]]:
        """By side, then by a neighbour's edge: the faces whose edge on that side matches it."""
        return [
            {
                colour: shows[WILD] | (0 if mate == NO_MATE else shows[mate])
                for colour, mate in enumerate(self.palette.mates)
            }
            | {WILD: self.everything}
            for shows in self.shows
        ]

    def images(self, symmetry: Symmetry) -> list[int]:
        """The face that each face becomes."""
        if symmetry not in self._images:
            self._images[symmetry] = [self.number[symmetry.face(face)] for face in self.faces]
        return self._images[symmetry]

    def kind_images(self, symmetry: Symmetry) -> list[int]:
        images = self.images(symmetry)
        return [self.kind[images[faces.bit_length() - 1]] for faces in self.of_kind]

    def spell(self, face: int) -> str:
        return ",".join(self.palette.spell(self.faces[face]))


@dataclass(frozen=True)
class Problem:
    catalogue: Catalogue
    board: Board
    domains: tuple[int, ...]
    border: int | None = None  # the colour, or WILD, that the domains already demand of border sides
    fixed_by: Symmetry = IDENTITY  # only tilings that this symmetry leaves as they are count

    @property
    def spares(self) -> int:
        return sum(self.catalogue.stock) - self.board.size

    def restricted(self, allowed: dict[int, int]) -> "Problem":
        return replace(self, domains=tuple(d & allowed.get(cell, d) for cell, d in enumerate(self.domains)))


def wilds_could_fill_border(puzzle: Puzzle) -> bool:
    return sum(unpack(tile).count(WILD) for tile in puzzle.tiles) >= len(puzzle.board.border_sides)


def cases(puzzle: Puzzle) -> Iterator[Problem]:
    """Problems that share out the puzzle's tilings: one, unless the border may be any colour."""
    catalogue, board = Catalogue(puzzle), puzzle.board
    plain = Problem(catalogue, board, (catalogue.everything,) * board.size)
    plain = plain.restricted({cell: 1 << catalogue.number[face] for cell, face in puzzle.pins})

    def bordered(colour: int, exactly: list[int]) -> Problem:
        """Border sides show the colour or `*`, except that the first few show just what `exactly` says."""
        domains = list(plain.domains)
        for n, (cell, side) in enumerate(board.border_sides):
            shows = catalogue.shows[side]
            domains[cell] &= shows[exactly[n]] if n < len(exactly) else shows[colour] | shows[WILD]
        return replace(plain, domains=tuple(domains), border=colour)

    if puzzle.border == "free":
        yield plain
    elif puzzle.border != "any":
        yield bordered(puzzle.border, [])
    elif not wilds_could_fill_border(puzzle):
        yield from (bordered(colour, []) for colour in range(len(puzzle.palette)))
    else:
        # A border of nothing but `*` would suit every colour, so go by the first side that is not `*`.
        yield bordered(WILD, [])
        for colour in range(len(puzzle.palette)):
            yield from (bordered(colour, [WILD] * n + [colour]) for n in range(len(board.border_sides)))
