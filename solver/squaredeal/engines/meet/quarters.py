"""Lists every layout of a quarter as a set of tiles, in buckets by the edges on the joins that leave it.

The layouts grow a cell at a time. Each carries its set, its key so far, and the edges that cells still to
come must match, six bits for each.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.engines.jit.kernels import kernel
from squaredeal.engines.meet.openings import Opening
from squaredeal.errors import OutOfReach
from squaredeal.puzzle.mesh import CellSide
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import WILD, Edge

MOST_COLOURS = 63
_SLOTS = 10  # open edges that one word holds
_QUOTA = 1 << 21  # layouts that one call makes, or sorts

# For each side on a cut, and each edge that it may show there: the amounts that this may add to the key.
KeyParts = Mapping[CellSide, Mapping[Edge, Sequence[int]]]


class Buckets(NamedTuple):
    starts: np.ndarray  # by key, where its sets begin
    sets: np.ndarray


@kernel
def extend(
    layouts: np.ndarray,
    first: int,
    slots: np.ndarray,
    edges: int,
    starts: np.ndarray,
    options: np.ndarray,
    from_top: bool,
    out: np.ndarray,
) -> tuple[int, int]:
    """Lays one more cell on layouts from `first`, until `out` may be full.

    Returns the next layout to extend, and how many it made. `slots` are the shifts of the open edges that the
    cell meets. A tile takes its kind's highest free bit if `from_top`, and otherwise the lowest.
    """
    made, kept = 0, -1
    for slot in slots:
        kept &= ~(63 << slot)
    for n in range(first, len(layouts)):
        used, key, open_edges = layouts[n, 0], layouts[n, 1], layouts[n, 2]
        need = 0
        for slot in slots:
            need = need * edges + (open_edges >> slot & 63)
        if made + starts[need + 1] - starts[need] > len(out):
            return n, made
        for option in range(starts[need], starts[need + 1]):
            free = options[option, 0] & ~used
            out[made, 0] = used | free & (~(free >> 1) if from_top else -free)
            out[made, 1] = key + options[option, 1]
            out[made, 2] = open_edges & kept | options[option, 2]
            made += free != 0
    return len(layouts), made


@kernel
def deal_out(keys: np.ndarray, sets: np.ndarray, places: np.ndarray, out: np.ndarray) -> None:
    for n in range(len(keys)):
        out[places[keys[n]]] = sets[n]
        places[keys[n]] += 1


def _in_order(opening: Opening, cells: Sequence[Cell]) -> list[Cell]:
    """The cells in an order where each has most joins with those before, so that few layouts are made in
    vain.
    """
    order, joins_of = list[Cell](), opening.problem.board.joins_of
    while left := [cell for cell in cells if cell not in order]:
        order.append(max(left, key=lambda cell: sum(join.other in order for join in joins_of[cell])))
    return order


class Lister:
    def __init__(
        self, opening: Opening, fields: Mapping[int, int], asked: Cell | None, face_step: int
    ) -> None:
        """Set up the builder. `fields` has the bits that stand for each kind in a set of tiles.

        The asked cell adds its face's place times `face_step` to the key.
        """
        self.opening, self.fields, self.asked, self.face_step = opening, fields, asked, face_step
        self.colours = len(opening.catalogue.palette)

    def _number(self, edge: Edge) -> int:
        return self.colours if edge == WILD else edge

    def _options(
        self, cell: Cell, behind: list[int], ahead: dict[int, int], parts: KeyParts
    ) -> tuple[np.ndarray, np.ndarray]:
        """The ways to fill a cell, sorted by the edges behind it, and where those for each begin.

        A way has its kind's bits, what it adds to the key, and the edges that it leaves for later cells.
        """
        catalogue, rows, edges = self.opening.catalogue, [], self.colours + 1
        if edges ** len(behind) > 4 * _QUOTA:
            raise OutOfReach("it has too many colours")
        for place, face in enumerate(self.opening.faces(cell)):
            shown = catalogue.edges[face]
            opened = sum(self._number(shown[side]) << slot for side, slot in ahead.items())
            amounts = [
                parts[cell, side].get(edge, ()) for side, edge in enumerate(shown) if (cell, side) in parts
            ]
            keys = [sum(each) + place * self.face_step * (cell == self.asked) for each in product(*amounts)]
            needs = [0]
            for side in behind:
                needs = [
                    need * edges + self._number(mate)
                    for need in needs
                    for mate in catalogue.palette.matching[shown[side]]
                ]
            rows += [(need, self.fields[catalogue.kind[face]], key, opened) for need in needs for key in keys]
        table = np.array(sorted(rows), np.int64).reshape(-1, 4)
        return np.searchsorted(table[:, 0], np.arange(edges ** len(behind) + 1)).astype(np.int64), table[
            :, 1:
        ].copy()

    def _layouts(self, cells: Sequence[Cell], parts: KeyParts, from_top: bool) -> list[np.ndarray]:
        board = self.opening.problem.board
        pieces = [np.zeros((1, 3), np.int64)]
        slot_of = dict[CellSide, int]()
        order = _in_order(self.opening, cells)
        for n, cell in enumerate(order):
            behind = [join.side for join in board.joins_of[cell] if join.other in order[:n]]
            slots = np.array([slot_of.pop((cell, side)) for side in behind], np.int64)
            ahead = {}
            for join in (join for join in board.joins_of[cell] if join.other in order[n + 1 :]):
                if not (free := set(range(0, 6 * _SLOTS, 6)) - set(slot_of.values())):
                    raise OutOfReach("a quarter of its board has too many joins")
                ahead[join.side] = slot_of[join.other, join.other_side] = min(free)
            starts, options = self._options(cell, behind, ahead, parts)
            before = pieces
            pieces = []
            room = min(_QUOTA // 8, len(options) * sum(map(len, before)))
            out = np.empty((max(len(options), room) + 1, 3), np.int64)
            for layouts in before:
                first = 0
                while first < len(layouts):
                    clock.check_deadline()
                    first, made = extend(
                        layouts, first, slots, self.colours + 1, starts, options, from_top, out
                    )
                    # Once the last cell is laid, only the set and the key are needed.
                    pieces.append(
                        out[:made].copy() if n + 1 < len(order) else out[:made, :2].astype(np.uint32)
                    )
        return pieces

    def buckets(
        self, cells: Sequence[Cell], parts: KeyParts, keys: int, from_top: bool, passes: tuple[int, int]
    ) -> Buckets:
        """A quarter's layouts, sorted into buckets by key.

        `passes` has the shift that leaves only a set's highest bits, and their place value in the key.
        """
        pieces = [np.zeros((0, 2), np.uint32), *self._layouts(cells, parts, from_top)]
        all_sets, all_keys = (
            np.concatenate([piece[:, n] for piece in pieces]).astype(np.uint32, copy=False) for n in (0, 1)
        )
        shift, place_value = map(np.uint32, passes)
        all_keys += (all_sets >> shift) * place_value
        starts = np.concatenate([[0], np.bincount(all_keys, minlength=keys).cumsum(dtype=np.int64)])
        sets, places = np.zeros(len(all_sets), np.uint32), starts.copy()
        for first in range(0, len(sets), _QUOTA):
            clock.check_deadline()
            deal_out(all_keys[first : first + _QUOTA], all_sets[first : first + _QUOTA], places, sets)
        return Buckets(starts, sets)
