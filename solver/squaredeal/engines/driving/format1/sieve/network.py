"""The network of format 1. An edge's state is the colour that its dark cell shows."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from squaredeal.puzzle.colours import NO_MATE
from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.rectangle import opposite
from squaredeal.puzzle.symmetry import Symmetry
from squaredeal.puzzle.tiles import WILD, members

Edge = tuple[int, int]  # the dark cell, then the light one
_ODD_HALF = 256  # plus a colour: the state that stands in for its missing mate


class Network:
    """The board as a tensor network.

    A region is a set of open cells, as bits. Its legs are the edges that leave it.
    """

    def __init__(self, problem: Problem, group: Sequence[Symmetry]) -> None:
        self.problem = problem
        catalogue, board = problem.catalogue, problem.board
        self.stock = list(catalogue.stock)
        self.cells = []
        for cell, domain in enumerate(problem.domains):
            if domain.bit_count() > 1:
                self.cells.append(cell)
            else:
                self.stock[catalogue.kind[domain.bit_length() - 1]] -= 1
        for kind, faces in enumerate(catalogue.of_kind):
            places = sum(bool(problem.domains[cell] & faces) for cell in self.cells)
            self.stock[kind] = min(self.stock[kind], places)

        self.states: dict[Edge, list[int]] = {}
        self.sides: dict[int, dict[int, Edge]] = {cell: {} for cell in self.cells}
        for cell in filter(self._is_dark, self.cells):
            for _, side, other, _ in board.joins_of[cell]:
                if other in self.sides:
                    self.sides[cell][side] = self.sides[other][opposite(side)] = cell, other
                    self.states[cell, other] = self._states(cell, side, other)
        self.edges = list(self.states)
        bit = {edge: 1 << n for n, edge in enumerate(self.edges)}
        self.legs_of = {cell: sum(bit[edge] for edge in sides.values()) for cell, sides in self.sides.items()}
        self._by_size: Counter[int] = Counter()
        for edge, states in self.states.items():
            self._by_size[len(states)] += bit[edge]
        self.turns = [tuple(symmetry.cells) for symmetry in group if self._keeps_tables(symmetry)]

    def _is_dark(self, cell: int) -> bool:
        return sum(self.problem.board.addresses[cell]) % 2 == 0

    def _mate(self, colour: int) -> int:
        mate = self.problem.catalogue.palette.mates[colour]
        return _ODD_HALF + colour if mate == NO_MATE else mate

    def _states(self, dark: int, side: int, light: int) -> list[int]:
        catalogue, domains = self.problem.catalogue, self.problem.domains
        shown = [
            {
                edge: found
                for edge, faces in catalogue.shows[facing].items()
                if (found := faces & domains[cell])
            }
            for cell, facing in ((dark, side), (light, opposite(side)))
        ]
        dark_stars, light_stars = (edges.pop(WILD, 0) for edges in shown)
        starred = {catalogue.kind[face] for face in members(dark_stars | light_stars)}
        if dark_stars and light_stars and sum(self.stock[kind] for kind in starred) > 1:
            return [*shown[0], WILD]
        own, wanted = set(shown[0]), set(map(self._mate, shown[1]))
        states = own & wanted | (wanted if dark_stars else set()) | (own if light_stars else set())
        return sorted(states or [0])

    def _keeps_tables(self, symmetry: Symmetry) -> bool:
        """Whether a region and its image have the same table, whatever the weights."""
        catalogue, cells = self.problem.catalogue, symmetry.cells
        is_turn = symmetry == Symmetry(symmetry.move) and not symmetry.move.flipped and symmetry.move.turns[0]
        if not is_turn or len(catalogue.poses) == 1:
            return False
        plain = not catalogue.palette.halves and not any(WILD in states for states in self.states.values())
        return plain or self._is_dark(cells[0]) == self._is_dark(0)

    def size(self, legs: int) -> int:
        """The number of entries in a table with these legs."""
        return math.prod(states ** (legs & edges).bit_count() for states, edges in self._by_size.items())

    def entries(self, cell: int, strides: Mapping[Edge, int]) -> Iterator[tuple[int, int]]:
        """Each face of the cell, with each entry of a table over its legs at which the face can lie there."""
        catalogue = self.problem.catalogue
        offsets = [
            (side, {shown: [n * strides[leg] for n in fits] for shown, fits in self._fits(cell, leg).items()})
            for side, leg in self.sides[cell].items()
        ]
        for face in members(self.problem.domains[cell]):
            edges = catalogue.edges[face]
            for parts in product(*[by_edge.get(edges[side], ()) for side, by_edge in offsets]):
                yield face, sum(parts)

    def _fits(self, cell: int, leg: Edge) -> dict[int, list[int]]:
        """For each edge that the cell could show on a leg, the places of the states that allow it."""
        place = {state: n for n, state in enumerate(self.states[leg])}
        if self._is_dark(cell):
            return {WILD: list(place.values())} | {state: [n] for state, n in place.items()}
        return {WILD: list(place.values())} | {
            colour: [place[state] for state in (self._mate(colour), WILD) if state in place]
            for colour in range(len(self.problem.catalogue.palette))
        }
