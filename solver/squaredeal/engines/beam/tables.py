"""A problem, and an order of its cells, as arrays for the beam's kernels.

Faces are numbered here by plane and then by kind, a plane being one face of every kind. So one bitset of
the kinds in stock serves each plane of a set of faces.

A state is a row of words. It begins with that bitset, and the rest is read as 16-bit counters: for each
colour the edges `left` on unlaid tiles; for each colour the `free` ones, which no laid edge or border side
is waiting for; the copies left of each kind that has several; and the colour that each open join wants.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.puzzle.colours import NO_MATE
from squaredeal.puzzle.problem import FaceSet, Problem
from squaredeal.puzzle.rectangle import SIDES, opposite, rectangle_of
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import WILD, members

# What each side of a cell does as its tile is laid, and the counter or colour that it does it with.
UNRULED, READS, WRITES, BORDER = range(4)
LOWEST = 4096  # how far below zero a `free` counter can go


class Tiles(NamedTuple):
    edges: np.ndarray  # [face, side]. After the colours come `*`, and a colour that is on no tile
    wants: np.ndarray  # [colour]: what must meet it
    accepts: np.ndarray  # [side, wanted colour, word]
    copies_at: np.ndarray  # [kind]: its counter, or -1 if it has one copy
    self_mismatches: np.ndarray  # [face]: on a board so narrow that a tile meets itself
    kind_words: int
    left_at: int  # the first counter of each sort
    free_at: int


class Step(NamedTuple):
    domain: np.ndarray  # [word]
    sides: np.ndarray  # [side, (UNRULED..., counter or colour)]


class Tables:
    def __init__(self, problem: Problem) -> None:
        self.problem, catalogue = problem, problem.catalogue
        self.board = rectangle_of(problem.board)  # the kernels are written out for four sides
        self.star = star = len(catalogue.palette)
        kind_words = (len(catalogue.stock) + 63) // 64
        self.faces_of_kind = np.array([faces.bit_count() for faces in catalogue.of_kind], np.int64)
        self.face_ids = np.full(int(self.faces_of_kind.max()) * 64 * kind_words, -1, np.int64)
        for kind, faces in enumerate(catalogue.of_kind):
            self.face_ids[kind :: 64 * kind_words][: faces.bit_count()] = list(members(faces))
        edges = np.minimum(catalogue.edge_array, star).astype(np.int16)[self.face_ids]
        wants = np.array(
            [*(star + 1 if m == NO_MATE else m for m in catalogue.palette.mates), star, star], np.int16
        )
        colours = np.arange(star + 2, dtype=np.int16)[:, None]
        accepts = [
            (edges[:, side] == colours) | (edges[:, side] == star) | (colours == star) for side in SIDES
        ]
        self_mismatches = np.zeros(len(edges), np.int16)
        for side in {join.side for join in problem.board.joins if join.cell == join.other}:
            self_mismatches += ~accepts[side][wants[edges[:, opposite(side)]], np.arange(len(edges))]

        left_at, free_at = 4 * kind_words, 4 * kind_words + star + 2
        several = np.array(catalogue.stock, np.int64) > 1
        copies_at = np.where(several, free_at + star + 1 + several.cumsum(), -1).astype(np.int64)
        self.first_register = free_at + star + 2 + int(several.sum())
        self.tiles = Tiles(
            edges, wants, _packed(np.array(accepts)), copies_at, self_mismatches, kind_words, left_at, free_at
        )
        self._domains: dict[FaceSet, np.ndarray] = {}

    def domain(self, faces: FaceSet) -> np.ndarray:
        if (words := self._domains.get(faces)) is None:
            data = faces.to_bytes(len(self.problem.catalogue.faces) // 8 + 1, "little")
            bits = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")
            words = self._domains[faces] = _packed((bits[self.face_ids] > 0) & (self.face_ids >= 0))
        return words

    def steps(self, order: Sequence[Cell], domains: Sequence[FaceSet]) -> tuple[list[Step], np.ndarray]:
        """A step for each cell in the order, and the state before the first."""
        problem, ruled = self.problem, set(self.problem.ruled_sides)
        border = self.star if problem.border in (None, WILD) else problem.border
        open_joins: dict[tuple[Cell, int], int] = {}
        unused: list[int] = []
        counters, steps = self.first_register, []
        for cell in order:
            clock.check_deadline()
            sides = np.zeros((4, 2), np.int64)
            read = {side: open_joins.pop((cell, side)) for side in SIDES if (cell, side) in open_joins}
            for side, beyond in enumerate(self.board.across[cell]):
                if side in read:
                    sides[side] = READS, read[side]
                elif beyond and beyond[0] != cell:
                    register = unused.pop() if unused else (counters := counters + 1) - 1
                    open_joins[beyond] = register
                    sides[side] = WRITES, register
                elif (cell, side) in ruled:
                    sides[side] = BORDER, border
            unused += read.values()
            steps.append(Step(self.domain(domains[cell]), sides))
        return steps, self._root(counters, Counter({border: len(ruled)}))

    def _root(self, counters: int, border_needs: Counter[int | None]) -> np.ndarray:
        catalogue, tiles = self.problem.catalogue, self.tiles
        root = np.zeros((counters + 3) // 4, np.int64)
        root[: tiles.kind_words] = _packed(np.arange(64 * tiles.kind_words) < len(catalogue.stock))
        row = root.view(np.int16)
        # A `*` suits every colour, so it counts as being as plentiful as all of them together.
        left = [*(catalogue.edge_counts[colour] for colour in range(self.star)), 8 * sum(catalogue.stock), 0]
        row[tiles.left_at : tiles.free_at] = left
        row[tiles.free_at : tiles.free_at + len(left)] = [
            n - border_needs[colour] for colour, n in enumerate(left)
        ]
        row[tiles.copies_at[tiles.copies_at >= 0]] = [copies for copies in catalogue.stock if copies > 1]
        return root


def _packed(bits: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(np.packbits(bits, axis=-1, bitorder="little")).view("<i8").astype(np.int64)
