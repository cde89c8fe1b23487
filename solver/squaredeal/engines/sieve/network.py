"""A problem as a tensor network: a tensor of weights for each open cell, joined by a leg for each join.

Contracting it gives the total weight of all matching boards, if tiles may repeat. Sides that face the
border or a settled cell get no leg, as the propagated domains already account for them.

A leg's state is the colour that its owner shows. A `*` becomes a state of its own only where it could meet
another `*`; elsewhere the neighbour's colour settles the state, and the `*` accepts them all. Either way
each tiling is counted once.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from squaredeal import clock
from squaredeal.puzzle.colours import NO_MATE
from squaredeal.puzzle.mesh import Join
from squaredeal.puzzle.problem import FaceSet, Problem
from squaredeal.puzzle.symmetry import Cell, Move, Symmetry
from squaredeal.puzzle.tiles import WILD, Edge, Pose, Side, bitset, members

Region = int  # a bit for each of some open cells
Legs = int  # a bit for each of some legs
_ODD_HALF = 256  # a colour that has no mate is faced by the state with this number added to it
_MOST_SLID_CELLS = 64


class Leg(NamedTuple):
    owner: Cell
    side: Side  # of the owner
    other: Cell
    states: tuple[int, ...]


class Motion(NamedTuple):
    """A move of the board. `keeps` has the cells that it carries onto cells with the same tensor, so a region
    of those has the same tensor as its image.
    """

    cells: Sequence[Cell]
    legs: dict[int, int]
    keeps: Region

    def moved(self, region: Region) -> Region | None:
        return None if region & ~self.keeps else bitset(self.cells[cell] for cell in members(region))


def open_cells(problem: Problem, asked: Cell | None) -> list[Cell]:
    return [
        cell
        for cell, faces in zip(problem.board.cells, problem.domains)
        if faces.bit_count() > 1 or cell == asked
    ]


def usable_stock(problem: Problem, cells: Sequence[Cell]) -> list[int]:
    """For each kind, the copies that no settled cell has taken, up to the number of cells that it fits."""
    catalogue, stock = problem.catalogue, list(problem.catalogue.stock)
    for cell in set(problem.board.cells) - set(cells):
        stock[catalogue.kind[problem.domains[cell].bit_length() - 1]] -= 1
    places = [0] * len(stock)
    for domain, times in Counter(problem.domains[cell] for cell in cells).items():
        clock.check_deadline()
        for kind in members(catalogue.kinds_in(domain)):
            places[kind] += times
    return list(map(min, stock, places))


def state_facing(problem: Problem, colour: Edge) -> int:
    mate = problem.catalogue.palette.mates[colour]
    return _ODD_HALF + colour if mate == NO_MATE else mate


def _leg(problem: Problem, join: Join, stock: Sequence[int]) -> Leg:
    # A leg belongs to its cell on the black squares of a chequerboard, so most turns of the board keep the
    # owners.
    if sum(problem.board.coordinates[join.cell]) % 2:
        join = Join(*join[2:], *join[:2])
    catalogue = problem.catalogue
    shown = [
        {
            edge: found
            for edge, faces in catalogue.shows[side].items()
            if (found := faces & problem.domains[cell])
        }
        for cell, side in join.ends
    ]
    own_stars, other_stars = (edges.pop(WILD, 0) for edges in shown)
    if (
        own_stars
        and other_stars
        and sum(stock[k] for k in members(catalogue.kinds_in(own_stars | other_stars))) > 1
    ):
        return Leg(*join[:3], (*shown[0], WILD))
    own, wanted = set(shown[0]), {state_facing(problem, colour) for colour in shown[1]}
    states = own & wanted | (wanted if own_stars else set()) | (own if other_stars else set())
    return Leg(*join[:3], tuple(sorted(states or [0])))


class Network:
    def __init__(self, problem: Problem, cells: Sequence[Cell], legs: Sequence[Leg]) -> None:
        self.problem, self.cells, self.legs = problem, cells, legs
        self.sides: dict[Cell, dict[Side, int]] = {cell: {} for cell in cells}  # each side's leg
        self._by_states: Counter[int] = Counter()
        for n, leg in enumerate(legs):
            for cell, side in filter(
                None, [(leg.owner, leg.side), problem.board.across[leg.owner][leg.side]]
            ):
                self.sides[cell][side] = n
            self._by_states[len(leg.states)] += 1 << n
        self.legs_of: dict[Cell, Legs] = {cell: bitset(sides.values()) for cell, sides in self.sides.items()}
        self._sizes: dict[Legs, int] = {}

    @classmethod
    def of(cls, problem: Problem, cells: Sequence[Cell], stock: Sequence[int]) -> "Network":
        is_open, legs = set(cells), []
        for join in problem.board.joins:
            if join.cell != join.other and join.cell in is_open and join.other in is_open:
                clock.check_deadline()
                legs.append(_leg(problem, join, stock))
        return cls(problem, cells, legs)

    def size(self, legs: Legs) -> int:
        """The number of entries in a tensor with these legs."""
        if legs not in self._sizes:
            self._sizes[legs] = math.prod(
                n ** (legs & those).bit_count() for n, those in self._by_states.items()
            )
        return self._sizes[legs]

    def accepted(self, cell: Cell, face: int) -> dict[int, tuple[int, ...]]:
        """For each of the cell's legs, the places of those states that let the face lie there."""
        edges, places = self.problem.catalogue.edges[face], {}
        for side, n in self.sides[cell].items():
            leg, edge = self.legs[n], edges[side]
            allowed: tuple[int, ...]
            if edge == WILD:
                allowed = (WILD,) if leg.owner == cell and WILD in leg.states else leg.states
            else:
                allowed = (edge,) if leg.owner == cell else (state_facing(self.problem, edge), WILD)
            places[n] = tuple(place for place, state in enumerate(leg.states) if state in allowed)
        return places

    def likeness(self, cell: Cell, side: Side) -> object:
        """A key that is equal for two sides whose legs treat every face alike."""
        if side not in self.sides[cell]:
            return None
        leg = self.legs[self.sides[cell][side]]
        mates = self.problem.catalogue.palette.mates
        either_way = all(state < len(mates) and mates[state] == state for state in leg.states)
        return leg.states, either_way or leg.owner == cell

    @cached_property
    def motions(self) -> list[Motion]:
        """The network's motions.

        A motion need not be a symmetry of the whole problem, as a pin spoils only the regions near it.
        """
        # A flip would reverse an edge's pair of corners, and so change a leg's states.
        board = self.problem.board
        poses = [
            Pose(*pose[:2]) for pose in self.problem.catalogue.poses if not (pose.flipped and pose.at_corners)
        ]
        names = (
            name
            for name in islice(board.move_names(), 1, None)
            if Pose(name.flipped, name.turns) in poses
            and (board.size <= _MOST_SLID_CELLS or not any(name.shift))
        )
        motions = map(self._motion, filter(None, map(board.move_named, names)))
        return [motion for motion in motions if motion.keeps]

    def _motion(self, move: Move) -> Motion:
        clock.check_deadline()
        domains, keeps, legs = self.problem.domains, 0, dict[int, int]()
        moved: dict[tuple[int, FaceSet], FaceSet] = {}
        for cell in self.cells:
            image, sources = move.cells[cell], move.pose(cell).sources(move.sides)
            if (key := (move.turns[cell], domains[cell])) not in moved:
                images = self.problem.catalogue.images(Symmetry(move), cell)
                moved[key] = bitset(images[face] for face in members(domains[cell]))
            if image not in self.sides or moved[key] != domains[image]:
                continue
            if all(
                self.likeness(cell, source) == self.likeness(image, side)
                for side, source in enumerate(sources)
            ):
                keeps |= 1 << cell
                legs |= {self.sides[cell][sources[side]]: leg for side, leg in self.sides[image].items()}
        return Motion(tuple(move.cells), legs, keeps)
