"""A puzzle as the engines see it: for each cell, the set of faces that may lie there.

Pins, borders and the poses of tiles all become such sets, so no engine knows of those rules.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NewType

import numpy as np

from squaredeal import clock
from squaredeal.puzzle.colours import Palette
from squaredeal.puzzle.corners import CornerPairs
from squaredeal.puzzle.mesh import CellSide, Mesh
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.renaming import UNCHANGED
from squaredeal.puzzle.symmetry import Cell, Symmetry
from squaredeal.puzzle.tiles import (
    WILD,
    Edge,
    Face,
    Pose,
    Poses,
    Side,
    bitset,
    faces_of,
    members,
    pack,
    unpack,
)

FaceId = NewType("FaceId", int)  # a face's place among all the set's faces, least first
FaceSet = int  # a bit for each FaceId
Kind = int  # a kind's place among the set's kinds, least first


_FEW_FACES = 32  # up to so many are quicker to take one by one than by a pass over all the bits


class Catalogue:
    """Look-up tables over a tile set's faces.

    `palette` and `edges` are what must match across a join. Where tiles list corners, they are derived.
    """

    def __init__(self, palette: Palette, copies: tuple[tuple[Face, int], ...], poses: Poses) -> None:
        self.palette = palette
        self.tile_palette = palette
        self.poses = poses
        self.at_corners = poses[0].at_corners
        kind_of = {face: kind for kind, (tile, _) in enumerate(copies) for face in faces_of(tile, poses)}
        self.faces = tuple(sorted(kind_of))
        self.id_of = {face: FaceId(n) for n, face in enumerate(self.faces)}
        self.edges = [unpack(face) for face in self.faces]
        if self.at_corners:
            self.palette = palette = pairs = CornerPairs.on(palette, self.faces)
            self.edges = list(map(pairs.edges_of, self.faces))
        self.kind = [kind_of[face] for face in self.faces]
        self.stock = tuple(number for _, number in copies)
        self.everything: FaceSet = (1 << len(self.faces)) - 1
        self.of_kind: list[FaceSet] = [0] * len(copies)
        # By side, then by edge: the faces that show that edge there.
        self.shows = [dict.fromkeys([*range(len(palette)), WILD], FaceSet()) for _ in self.edges[0]]
        for face, edges in enumerate(self.edges):
            self.of_kind[self.kind[face]] |= 1 << face
            for side, edge in enumerate(edges):
                self.shows[side][edge] |= 1 << face
        self._images: dict[tuple[Pose, bytes], list[FaceId]] = {}

    @cached_property
    def edge_array(self) -> np.ndarray:
        """The edges, as [face, side]."""
        return np.frombuffer(bytearray().join(self.edges), np.uint8).reshape(len(self.faces), -1)

    @cached_property
    def listed_array(self) -> np.ndarray:
        """As `edge_array`, but with the corners of tiles that list those."""
        return np.frombuffer(bytearray().join(map(unpack, self.faces)), np.uint8).reshape(len(self.faces), -1)

    @property
    def has_steady_edges(self) -> bool:
        """Whether all a tile's faces show the same edges. A flip reverses each pair of corners."""
        return not (self.at_corners and self.poses[-1].flipped)

    @cached_property
    def accepts(self) -> list[dict[Edge, FaceSet]]:
        """By side, then by a neighbour's edge: the faces whose edge on that side matches it."""
        mates = list(enumerate(self.palette.mates))
        return [
            {edge: shows.get(mate, 0) | shows[WILD] for edge, mate in mates} | {WILD: self.everything}
            for shows in self.shows
        ]

    @cached_property
    def edge_counts(self) -> Counter[Edge]:
        """How many edges of each colour the tiles have between them."""
        counts: Counter[Edge] = Counter()
        for kind, copies in enumerate(self.stock):
            for edge in self.edges[self.face_of(kind)]:
                counts[edge] += copies
        return counts

    def face_of(self, kind: Kind) -> FaceId:
        """The kind's least face."""
        faces = self.of_kind[kind]
        return FaceId((faces & -faces).bit_length() - 1)

    def suiting(self, side: Side, *colours: Edge) -> FaceSet:
        """The faces that may lie with this side against a border that takes any of these colours."""
        edges = {*colours, WILD}
        if isinstance(self.palette, CornerPairs):
            edges |= {edge for edge, ends in enumerate(self.palette.ends) if set(ends) <= set(colours)}
        return sum(self.shows[side][edge] for edge in edges)

    def matching_themselves(self, side: Side, other_side: Side) -> FaceSet:
        accepts = self.accepts[other_side]
        return sum(faces & accepts[edge] for edge, faces in self.shows[side].items())

    def edges_shown(self, faces: FaceSet, side: Side) -> Iterable[Edge]:
        if faces.bit_count() <= _FEW_FACES:
            return {self.edges[face][side] for face in members(faces)}
        return (edge for edge, showing in self.shows[side].items() if faces & showing)

    def kinds_in(self, faces: FaceSet) -> int:
        """A bit for each kind that has one of these faces."""
        if faces.bit_count() <= _FEW_FACES:
            return bitset(self.kind[face] for face in members(faces))
        bits = bin(faces)[:1:-1]
        return bitset({kind for kind, bit in zip(self.kind, bits) if bit == "1"})

    def images(self, symmetry: Symmetry, cell: int) -> list[FaceId]:
        """The face that each face becomes, if it lay in this cell."""
        key = symmetry.move.pose(cell), symmetry.colours
        if key not in self._images:
            clock.check_deadline()
            pose = key[0]._replace(at_corners=self.at_corners)
            renamed = (
                self.faces if key[1] == UNCHANGED else (pack(unpack(f).translate(key[1])) for f in self.faces)
            )
            self._images[key] = [self.id_of[pose.of(face)] for face in renamed]
        return self._images[key]

    def mover(self, symmetries: Sequence[Symmetry]) -> Callable[[np.ndarray], np.ndarray]:
        """A function from tilings, as rows of FaceIds, to the images of each under all these symmetries."""
        tables: list[FaceId] = []
        starts, sources = [], []
        for symmetry in symmetries:
            start_for_turn = np.zeros(symmetry.move.sides, np.int64)
            for turns in set(symmetry.move.turns):
                start_for_turn[turns] = len(tables)
                tables += self.images(symmetry, symmetry.move.turns.index(turns))
            sources.append(np.asarray(symmetry.inverse().cells, np.int64))
            starts.append(start_for_turn[np.frombuffer(symmetry.move.turns, np.uint8)[sources[-1]]])
        faces, start, source = np.array(tables, np.uint16), np.concatenate(starts), np.concatenate(sources)
        return lambda rows: faces.take(rows[:, source] + start).reshape(-1, rows.shape[1])

    def kind_images(self, symmetry: Symmetry) -> list[Kind]:
        images = self.images(symmetry, 0)
        return [self.kind[images[faces.bit_length() - 1]] for faces in self.of_kind]

    def spell(self, face: int) -> str:
        return ",".join(self.tile_palette.spell(self.faces[face]))


_catalogue = lru_cache(maxsize=4)(Catalogue)
forget_catalogues = _catalogue.cache_clear


def catalogue_of(puzzle: Puzzle) -> Catalogue:
    """A puzzle's catalogue. Puzzles that differ only in their board, border or pins share one."""
    return _catalogue(puzzle.palette, tuple(puzzle.copies.items()), puzzle.poses)


@dataclass(frozen=True)
class Problem:
    catalogue: Catalogue
    board: Mesh
    domains: tuple[FaceSet, ...]
    # The domains already make `ruled_sides` show the colour `border`, or `*`. Knowing so helps to prune.
    border: Edge | None = None
    ruled_sides: tuple[CellSide, ...] = ()
    fixed_by: Symmetry | None = None  # only tilings that this symmetry leaves as they are count

    @property
    def spares(self) -> int:
        return sum(self.catalogue.stock) - self.board.size

    @property
    def has_endless_stock(self) -> bool:
        """Whether no kind of tile can run out."""
        return min(self.catalogue.stock) >= self.board.size

    @property
    def border_supply(self) -> int:
        """How many of the tiles' edges suit the border."""
        return sum(self.catalogue.edge_counts[edge] for edge in {self.border, WILD} if edge is not None)

    @property
    def border_surplus(self) -> int:
        """How many edges suit the border, beyond those that the border needs."""
        return self.border_supply - len(self.ruled_sides)

    def restricted(self, allowed: Mapping[Cell, FaceSet]) -> "Problem":
        domains = zip(self.board.cells, self.domains)
        return replace(
            self, domains=tuple(d & allowed[cell] if cell in allowed else d for cell, d in domains)
        )


def wilds_could_fill_border(puzzle: Puzzle) -> bool:
    return sum(unpack(kind).count(WILD) * copies for kind, copies in puzzle.copies.items()) >= len(
        puzzle.ruled_sides
    )


def cases(puzzle: Puzzle, with_self_joins: bool = True) -> Iterator[Problem]:
    """Problems that share out the puzzle's tilings: one, unless the border may be any colour."""
    catalogue, board, ruled = catalogue_of(puzzle), puzzle.board, puzzle.ruled_sides
    plain = [catalogue.everything] * board.size
    for cell, face in puzzle.pins:
        plain[cell] = 1 << catalogue.id_of[face]
    for (cell, side), colour in puzzle.named_sides.items():
        if colour != WILD:
            plain[cell] &= catalogue.suiting(side, colour)
    for join in board.joins if with_self_joins else ():
        if join.cell == join.other:
            plain[join.cell] &= catalogue.matching_themselves(join.side, join.other_side)

    def bordered(colour: Edge, exactly: list[Edge]) -> Problem:
        """The problem with its ruled sides held to a colour, except that the first few show just what
        `exactly` says.
        """
        clock.check_deadline()
        domains = list(plain)
        for n, (cell, side) in enumerate(ruled):
            domains[cell] &= (
                catalogue.shows[side][exactly[n]] if n < len(exactly) else catalogue.suiting(side, colour)
            )
        return Problem(catalogue, board, tuple(domains), colour, ruled)

    if puzzle.border == "free" or not ruled:
        yield Problem(catalogue, board, tuple(plain))
    elif len(puzzle.border_colours) == 1:
        yield bordered(puzzle.border_colours[0], [])
    elif puzzle.border_colours:
        for cell, side in ruled:
            plain[cell] &= catalogue.suiting(side, *puzzle.border_colours)
        yield Problem(catalogue, board, tuple(plain))
    elif not wilds_could_fill_border(puzzle):
        yield from (bordered(colour, []) for colour in range(len(puzzle.palette)))
    else:
        # A border of nothing but `*` would suit every colour, so go by the first side that is not `*`.
        yield bordered(WILD, [])
        for colour in range(len(puzzle.palette)):
            yield from (bordered(colour, [WILD] * n + [colour]) for n in range(len(ruled)))
