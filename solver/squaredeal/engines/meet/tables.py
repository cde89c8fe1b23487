"""One part's tables: its quarters' buckets, and how the colourings of the middle cut lead to them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from squaredeal.engines.jit.bits import SETS
from squaredeal.engines.meet import kernel
from squaredeal.engines.meet.openings import Opening
from squaredeal.engines.meet.quarters import Lister
from squaredeal.engines.meet.sets import TileSets
from squaredeal.errors import OutOfReach
from squaredeal.puzzle.mesh import CellSide, Join
from squaredeal.puzzle.symmetry import Cell, Symmetry
from squaredeal.puzzle.tiles import WILD, Edge

QUOTA = 1 << 20  # about so many layouts are worked in one call of the kernel
_ASKED_QUARTER = 2  # the one that holds the asked cell, if there is one


def joins_between(opening: Opening, cells: Sequence[Cell], others: Sequence[Cell]) -> list[Join]:
    """The joins between two regions, each from its end among `cells`. A checkpoint depends on their order."""
    return [join for cell in cells for join in opening.problem.board.joins_of[cell] if join.other in others]


class Cut:
    """The joins between the halves. A colouring is a number, with a digit for each join, the first least."""

    def __init__(self, opening: Opening, quarters: Sequence[Sequence[Cell]]) -> None:
        self.opening = opening
        self.joins = joins_between(opening, [*quarters[0], *quarters[1]], [*quarters[2], *quarters[3]])
        self.states = [opening.states(join) for join in self.joins]
        self.colourings = math.prod(map(len, self.states))

    def _images(self, symmetry: Symmetry) -> list[tuple[int, list[Edge]]] | None:
        """For each join, where it goes and what its states become. None if the symmetry moves the cut."""
        sides = self.opening.problem.board.sides
        mates = self.opening.catalogue.palette.mates
        images = []
        ends = {end: (n, is_far) for n, join in enumerate(self.joins) for is_far, end in enumerate(join.ends)}
        for (cell, side, *_), states in zip(self.joins, self.states):
            turned = (symmetry.move.turns[cell] + (-side if symmetry.move.flipped else side)) % sides
            if (symmetry.cells[cell], turned) not in ends:
                return None
            target, is_far = ends[symmetry.cells[cell], turned]
            renamed = [symmetry.colours[edge] for edge in states]
            images.append((target, [mates[edge] for edge in renamed] if is_far else renamed))
        return images

    def weights(self) -> np.ndarray:
        """The weight of each colouring.

        The least colouring of each orbit stands for the whole orbit, and the others have no weight.

        That works only if the edge on one end of a join determines the other, so it is not done where an edge
        may be wild.
        """
        numbers, group = np.arange(self.colourings), self.opening.group
        far_states = (self.opening.states(Join(*join[2:], *join[:2])) for join in self.joins)
        if len(group) == 1 or any(WILD in states for states in (*self.states, *far_states)):
            return np.ones(self.colourings, np.int64)
        steps, least = np.cumprod([1, *map(len, self.states)]), numbers
        for images in filter(None, map(self._images, group)):
            if any(sorted(states) != self.states[target] for target, states in images):
                return np.ones(self.colourings, np.int64)
            moved = np.zeros_like(numbers)
            for step, (target, states) in zip(steps, images):
                digits = np.searchsorted(self.states[target], states)
                moved += steps[target] * digits[numbers // step % len(states)]
            least = np.minimum(least, moved)
        return np.bincount(least, minlength=self.colourings).astype(np.int64)


class Tables(NamedTuple):
    """The kernel's arguments, in its order."""

    shape: np.ndarray  # the sizes and offsets that the kernel names
    cut_parts: np.ndarray  # [join of the cut]: its number of states, then what each adds to the four keys
    weights: np.ndarray  # [colouring of the cut]: how many colourings it stands for
    starts: np.ndarray  # [key]: where its bucket begins in `sets`. The quarters' keys follow one another
    filled: np.ndarray  # a bit for each bucket that is not empty
    sets: np.ndarray
    lows: np.ndarray  # [half, a set's low bits]: with `highs`, its place in the tallies
    highs: np.ndarray
    pass_ranks: np.ndarray  # [pass]: where its tallies begin

    @property
    def longest_bucket(self) -> int:
        return int(np.diff(self.starts).max(initial=0))

    @property
    def size(self) -> int:
        return sum(array.nbytes for array in self)


def _key_parts(
    opening: Opening, join: Join, cells: Sequence[Cell], step: int
) -> dict[CellSide, dict[Edge, list[int]]]:
    """What each edge on this join adds to a quarter's key.

    The join's digit is the edge on its first end, so an edge on the other end is filed under every digit that
    it matches.
    """
    digits = {state: n * step for n, state in enumerate(opening.states(join))}
    if join.cell in cells:
        return {join.ends[0]: {state: [amount] for state, amount in digits.items()}}
    matching = opening.catalogue.palette.matching
    return {
        join.ends[1]: {
            edge: [digits[mate] for mate in mates if mate in digits] for edge, mates in matching.items()
        }
    }


def _filled(starts: np.ndarray) -> np.ndarray:
    """A bitmap of the buckets that hold a layout. Word n has the bits of 64 buckets, from bucket 32n on."""
    bits = np.pad(starts[1:] > starts[:-1], (0, 64 + -(len(starts) - 1) % 32))
    halves = np.packbits(bits, bitorder="little").view("<u4").astype(np.uint64)
    return halves[:-1] | halves[1:] << np.uint64(32)


def build(opening: Opening, quarters: Sequence[Sequence[Cell]], pass_bits: int, asked: Cell | None) -> Tables:
    """Build the kernel's tables.

    From its least digits up, a key has the inner joins, the pass's tiles, the cut, and the asked face.
    """
    cut, tile_sets = Cut(opening, quarters), TileSets(opening.stock)
    faces = 1 if asked is None else len(opening.faces(asked))
    shape = np.zeros(kernel.FIRST_KEYS + 4, np.int64)
    cut_parts = np.zeros((len(cut.joins), 5), np.int64)
    shape[[kernel.PASS_BITS, kernel.LOW_BITS, kernel.STAGES]] = pass_bits, tile_sets.low_bits, 1 + faces
    cut_parts[:, 0] = list(map(len, cut.states))
    all_starts, all_sets = list[np.ndarray](), list[np.ndarray]()
    for n, cells in enumerate(quarters):
        parts, step = dict[CellSide, dict[Edge, list[int]]](), 1
        half, is_second = divmod(n, 2)
        for join in joins_between(opening, quarters[2 * half], quarters[2 * half + 1]):
            parts |= _key_parts(opening, join, cells, step)
            step *= len(opening.states(join))
        inner = shape[kernel.FIRST_INNER + half] = step
        step <<= pass_bits
        for place, join in enumerate(cut.joins):
            if join.cell in cells or join.other in cells:
                parts |= _key_parts(opening, join, cells, step)
                cut_parts[place, 1 + n], step = step, step * len(cut.states[place])
        keys = step
        if n == _ASKED_QUARTER:
            shape[kernel.FACE_STEP] = step
            keys *= faces
        if keys >= 1 << 31:
            raise OutOfReach("its cuts have too many colourings")
        lister = Lister(opening, tile_sets.fields, asked, step)
        starts, sets = lister.buckets(
            cells, parts, keys, bool(is_second), (tile_sets.bits - pass_bits, inner)
        )
        shape[kernel.FIRST_KEYS + n] = sum(map(len, all_starts))
        all_starts.append(starts + sum(map(len, all_sets)))
        all_sets.append(sets)
    low, high, ranks = tile_sets.ranks(len(quarters[0]) + len(quarters[1]))
    starts = np.concatenate(all_starts)
    return Tables(
        shape,
        cut_parts,
        cut.weights(),
        starts,
        _filled(starts),
        np.concatenate([*all_sets, np.zeros(SETS, np.uint32)]),
        np.array([low, low[::-1]]),  # reversed, they rank the tiles that a set leaves
        np.array([high, high[::-1]]),
        np.append(high[:: len(high) >> pass_bits].astype(np.int64), ranks),
    )
