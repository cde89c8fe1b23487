"""Branch and bound over the beam's tables: it visits every layout with fewer mismatches than a limit."""

from typing import NamedTuple

import numpy as np

from squaredeal.engines.beam import orders
from squaredeal.engines.beam.kernel import Level, accepting, lay, missing_exactly
from squaredeal.engines.beam.search import Scored, new_level
from squaredeal.engines.beam.tables import Step, Tables, Tiles
from squaredeal.engines.jit.bits import lowest_bit
from squaredeal.engines.jit.kernels import kernel
from squaredeal.engines.jit.marks import helper
from squaredeal.puzzle.tiles import WILD

MISSES, WORD, FACES, FACE = range(4)  # where a depth has got to: FACES are those of the word still to try


class Steps(NamedTuple):
    domains: np.ndarray
    sides: np.ndarray


@helper
def _unmet_demands(tiles: Tiles, counters: np.ndarray) -> int:
    """How many open joins want a colour that has run out. Without a `*`, each will be a mismatch."""
    unmet = 0
    for colour in range(len(tiles.wants)):
        unmet -= min(counters[tiles.free_at + colour], 0)
    return unmet


@kernel
def advance(
    tiles: Tiles,
    steps: Steps,
    path: Level,
    marks: np.ndarray,
    depth: int,
    most: int,
    has_no_wild: bool,
    quota: int,
) -> int:
    """Search on until the quota is spent or a layout is found, and return the depth: -1 once all is seen.

    A layout has at most `most` mismatches, and is found when the depth is the number of cells.
    """
    cells, words = steps.domains.shape
    while 0 <= depth < cells and quota > 0:
        mark, step = marks[depth], Step(steps.domains[depth], steps.sides[depth])
        a, b, c, d = accepting(tiles, step, path.counters[depth])
        room = min(most - path.mismatches[depth], 4)
        while not mark[FACES] and mark[MISSES] <= room:
            word = mark[WORD] = mark[WORD] + 1
            if word == words:
                mark[MISSES], mark[WORD] = mark[MISSES] + 1, -1
            else:
                in_stock = step.domain[word] & path.words[depth, word % tiles.kind_words]
                mark[FACES] = in_stock & missing_exactly(mark[MISSES], a[word], b[word], c[word], d[word])
        if mark[MISSES] > room:
            depth -= 1
            continue
        face = mark[FACE] = 64 * mark[WORD] + lowest_bit(mark[FACES])
        mark[FACES] &= mark[FACES] - 1
        quota -= 1
        lay(tiles, step, path, depth, path, depth + 1, face)
        bad = path.mismatches[depth + 1] = path.mismatches[depth] + mark[MISSES] + tiles.self_mismatches[face]
        if bad + (_unmet_demands(tiles, path.counters[depth + 1]) if has_no_wild else 0) <= most:
            depth += 1
            marks[depth, MISSES], marks[depth, WORD], marks[depth, FACES] = 0, -1, 0
    return depth


class Proof:
    """One branch-and-bound search. It can be put down and taken up again, with a lower limit if need be."""

    def __init__(self, tables: Tables) -> None:
        problem, self.tables = tables.problem, tables
        self.order = orders.pins_first(problem, orders.growing(problem))
        steps, root = tables.steps(self.order, problem.domains)
        self.steps = Steps(*(np.array(column, np.int64) for column in zip(*steps)))
        self.path = new_level(len(steps) + 1, root)
        self.marks = np.zeros((len(steps) + 1, 4), np.int64)
        self.marks[0, WORD], self.depth = -1, 0

    @property
    def is_finished(self) -> bool:
        return self.depth < 0

    def go_on(self, most_mismatches: int, nodes: int) -> Scored | None:
        has_no_wild = not self.tables.problem.catalogue.edge_counts[WILD]
        cells = len(self.order)
        self.depth = advance(
            self.tables.tiles,
            self.steps,
            self.path,
            self.marks,
            self.depth,
            most_mismatches,
            has_no_wild,
            nodes,
        )
        if self.depth < cells:
            return None
        self.depth -= 1
        return Scored.of(
            self.tables, self.order, self.marks[:cells, FACE].tolist(), int(self.path.mismatches[cells])
        )
