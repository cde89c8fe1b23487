"""The call that chooses the joins which an owner is asked to check, in a reading of a photograph.

First come those of a layout. Then each edge that is still unsure, as one on the rim may be, is set against a
typical edge that it should meet. If all of those fit, every edge is in its right group.
"""

from dataclasses import replace

import squaredeal
from squaredeal.page.calls.job import Data, Job
from squaredeal.page.calls.solving import solutions
from squaredeal.page.calls.wire import field, pairs_of_edges, puzzle_in, tiling_view
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import WILD, Pose, unpack

Join = tuple[int, int]  # two edges; an edge is four times its tile, plus its side
_CLEAR_MARGIN = 0.5  # an edge that was read with a wider margin is checked only where a layout joins it
_MOST_ASKED = 24  # joins outside a layout, at one time
_CLOSEST_SECONDS = 2


class _Ties:
    """Which edges are linked by chains of joins that fit, so that their own join would tell nothing."""

    def __init__(self, edges: int, fits: list[Join]) -> None:
        self.sets = list(range(edges))
        for join in fits:
            self.link(*join)

    def link(self, one: int, other: int) -> bool:
        """Tie two edges together, and return whether they were apart."""
        kept, gone = self.sets[one], self.sets[other]
        self.sets = [kept if each == gone else each for each in self.sets]
        return kept != gone


def _joins_of(layout: "squaredeal.Tiling") -> list[Join]:
    def edge(cell: Cell, side: int) -> int:
        laid = layout.laid[cell]
        return 4 * (laid.tile - 1) + Pose(laid.flipped, laid.turns).sources(4)[side]

    return [(edge(*one), edge(*other)) for one, other in (join.ends for join in layout.puzzle.board.joins)]


def _layout(puzzle: "squaredeal.Puzzle", job: Job) -> "squaredeal.Tiling | None":
    if tilings := solutions(puzzle, 1, job)[0]:
        return tilings[0]
    closest = squaredeal.best(puzzle, time_limit=_CLOSEST_SECONDS, cancel=job.cancel)
    return closest.tiling if closest else None


def _for_unsure_edges(
    colours: list[int], mates: tuple[int, ...], margins: list[float], ties: _Ties
) -> list[Join]:
    """A join for each unsure edge that is not yet tied to the typical edges, the least sure first."""
    surest = sorted(
        (edge for edge, colour in enumerate(colours) if colour != WILD), key=lambda e: -margins[e]
    )
    asked = []
    for edge in reversed(surest):
        partners = [other for other in surest if colours[other] == mates[colours[edge]] and other != edge]
        if partners and margins[edge] < _CLEAR_MARGIN and ties.link(edge, partners[0]):
            asked.append((edge, partners[0]))
    return asked[:_MOST_ASKED]


def joins(data: Data, job: Job) -> Data:
    """The joins to check next, with any layout that they are from. If none is left, the reading stands.

    The owner has seen that some joins are `fits` and some `misfits`. `margins` say how surely each edge was
    read. A join is `denied` if the reading still goes against what the owner said of it.
    """
    puzzle = puzzle_in(data)
    puzzle = replace(puzzle, origin=replace(puzzle.origin, doubts=(), objections=()))
    colours = [colour for tile in puzzle.tiles for colour in unpack(tile)]
    margins = [each if isinstance(each, int | float) else 0 for each in field(data, "margins", list)]
    if puzzle.board.sides != 4 or puzzle.corners or len(margins) != len(colours):
        raise squaredeal.InputError("Only the joins of square tiles can be checked.")
    fits, misfits = (pairs_of_edges(data, key, len(colours)) for key in ("fits", "misfits"))

    def is_read_to_fit(join: Join) -> bool:
        return puzzle.palette.matches(colours[join[0]], colours[join[1]])

    def listed(some: list[Join]) -> list[Data]:
        return [{"edges": join, "fits": is_read_to_fit(join)} for join in some]

    denied = [*(join for join in fits if not is_read_to_fit(join)), *filter(is_read_to_fit, misfits)]
    if denied:
        return {"joins": [], "denied": listed(denied)}
    ties, seen = _Ties(len(colours), fits), set(map(frozenset, misfits))
    if layout := _layout(puzzle, job):
        unwild = (join for join in _joins_of(layout) if WILD not in (colours[join[0]], colours[join[1]]))
        new = [
            join for join in unwild if (ties.link(*join) if is_read_to_fit(join) else set(join) not in seen)
        ]
        if new:
            return {"joins": listed(new), "layout": tiling_view(layout), "denied": []}
    return {"joins": listed(_for_unsure_edges(colours, puzzle.palette.mates, margins, ties)), "denied": []}
