"""What is left to fill: a part's open cells, the joins between them, and the tiles that are still free."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations

import numpy as np

from squaredeal.puzzle.mesh import Join
from squaredeal.puzzle.parts import Part, transversal
from squaredeal.puzzle.propagation import propagated
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import WILD, Edge, members

MOST_PLACED_WILDS = 4
_MOST_SYMMETRIES = 64


class Opening:
    """What a part leaves to fill: its open cells, their joins and the free tiles.

    The part must be propagated.
    """

    def __init__(self, part: Part, asked: Cell | None) -> None:
        self.part, self.problem, self.catalogue = part, part.problem, part.problem.catalogue
        domains, self.stock = part.problem.domains, list(self.catalogue.stock)
        self.cells = [
            cell for cell in part.problem.board.cells if domains[cell].bit_count() > 1 or cell == asked
        ]
        for cell in set(part.problem.board.cells) - set(self.cells):
            self.stock[self.catalogue.kind[domains[cell].bit_length() - 1]] -= 1
        is_open = set(self.cells)
        self.joins = [
            j for j in part.problem.board.joins if j.cell != j.other and {j.cell, j.other} <= is_open
        ]
        # Symmetries are used by renaming the edges on a cut. Where tiles list corners they rename corners, so
        # they cannot be used.
        has_use = asked is None and len(part.group) <= _MOST_SYMMETRIES and not self.catalogue.at_corners
        self.group = part.group if has_use else part.group[:1]
        self.single_tiles = self.stock.count(1)

    def faces(self, cell: Cell) -> list[int]:
        return [
            face for face in members(self.problem.domains[cell]) if self.stock[self.catalogue.kind[face]] > 0
        ]

    @cached_property
    def _shown(self) -> dict[Cell, list[Counter[Edge]]]:
        """By cell and side: how many of its faces show each edge."""
        edges, sides = self.catalogue.edges, range(self.problem.board.sides)
        by_domain = {self.problem.domains[cell]: cell for cell in self.cells}
        tallies = {
            domain: [Counter(edges[face][side] for face in faces) for side in sides]
            for domain, cell in by_domain.items()
            for faces in [self.faces(cell)]
        }
        return {cell: tallies[self.problem.domains[cell]] for cell in self.cells}

    def states(self, join: Join) -> list[Edge]:
        """What the join's first end may show."""
        return sorted(self._shown[join.cell][join.side])

    # For forecasts.

    @cached_property
    def faces_in_cells(self) -> list[int]:
        return [max(1, self._shown[cell][0].total()) for cell in self.cells]

    @cached_property
    def chances(self) -> list[float]:
        """For each join, the chance that random faces in its two cells match."""
        matching, chances = self.catalogue.palette.matching, []
        for join in self.joins:
            own, other = (self._shown[cell][side] for cell, side in join.ends)
            pairs = sum(faces * other[mate] for edge, faces in own.items() for mate in matching[edge])
            chances.append(max(pairs, 0.5) / max(1, own.total() * other.total()))
        return chances

    @cached_property
    def shortage(self) -> np.ndarray:
        """By a region's size: the share of its choices of faces that the stock of tiles allows."""
        turns = [
            faces.bit_count() * (copies > 0) for faces, copies in zip(self.catalogue.of_kind, self.stock)
        ]
        series = np.ones(1)
        for own, copies in zip(turns, self.stock):
            series = np.convolve(
                series,
                [(own / max(1, sum(turns))) ** n / math.factorial(n) for n in range(max(copies, 0) + 1)],
            )
        return np.array([max(term * math.factorial(n), 1e-300) for n, term in enumerate(series)])

    def sets_of(self, tiles: int) -> int:
        """How many different sets of so many tiles there are."""
        series = np.ones(1, np.int64)
        for copies in self.stock:
            series = np.convolve(series, np.ones(copies + 1, np.int64))
        return int(series[tiles])


def wilds_in(part: Part) -> int:
    """How many tiles are wild all round. Their face is the last, since `*` sorts after every colour."""
    catalogue = part.problem.catalogue
    return catalogue.stock[catalogue.kind[-1]] if set(catalogue.edges[-1]) == {WILD} else 0


def wild_face(part: Part) -> int | None:
    """The face of a tile that is wild all round, if there are few enough to try in every place."""
    return len(part.problem.catalogue.faces) - 1 if 0 < wilds_in(part) <= MOST_PLACED_WILDS else None


def with_wilds_placed(part: Part) -> Iterator[Part]:
    """A part for each way to place the wilds, up to symmetry. A wild is then no more than a hole."""
    problem = part.problem
    if (face := wild_face(part)) is None:
        yield part
        return
    wild, seen = 1 << face, set[frozenset[Cell]]()
    places = [cell for cell in problem.board.cells if problem.domains[cell] & wild]
    for chosen in map(frozenset, combinations(places, problem.catalogue.stock[problem.catalogue.kind[face]])):
        if chosen in seen:
            continue
        orbit = {symmetry: frozenset(symmetry.cells[cell] for cell in chosen) for symmetry in part.group}
        seen.update(orbit.values())
        if placed := propagated(
            problem.restricted({cell: wild if cell in chosen else ~wild for cell in places})
        ):
            moves = [
                first.then(second) for second in part.images for first in transversal(part.group, orbit.get)
            ]
            yield Part(placed, [symmetry for symmetry in part.group if orbit[symmetry] == chosen], moves)
