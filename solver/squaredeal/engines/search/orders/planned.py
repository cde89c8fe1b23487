"""Plans the order of cells that should give the smallest tree.

`puzzle.odds` guesses the nodes at each depth. A beam search looks for the order in which they sum to least.
"""

import numpy as np

from squaredeal import clock
from squaredeal.puzzle import odds
from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.symmetry import Cell

_EFFORT = 250_000  # beam width x cells^2


def planned(problem: Problem) -> list[Cell]:
    cells = problem.board.size
    width = max(1, min(100, _EFFORT // cells**2))
    chances, (pool, tiles) = np.zeros((cells, cells), np.float64), odds.pools(problem)
    for (one, _, other, _), chance in odds.log_match_chances(problem).items():
        chances[[one, other], [other, one]] += chance
    # Each cell has a random hash, and an order has the sum of its cells'. So orders of the same cells are
    # recognised as duplicates.
    labels = np.random.default_rng(0).integers(1 << 62, size=cells) >> 12

    # One row for each order in the beam. A filled cell's `gain` is infinite.
    gain = np.log([[float(domain.bit_count()) for domain in problem.domains]])
    spent, size, cost, label = np.zeros((1, cells)), np.zeros(1), np.zeros(1), np.zeros(1, np.int64)
    history = []
    for _ in range(cells):
        clock.check_deadline()
        sizes = size[:, None] + gain + odds.log_in_stock(problem, spent)
        costs = np.maximum(cost[:, None], sizes) + np.log1p(np.exp(-np.abs(cost[:, None] - sizes)))
        # Look a little ahead: a large last level makes the next ones large too.
        scores = np.round(costs + sizes, 6).ravel()
        best = np.flatnonzero(scores <= np.partition(scores, k := min(3 * width, len(scores) - 1))[k])
        best = best[scores[best].argsort(kind="stable")]
        best = best[np.isfinite(scores[best])]
        best = best[
            np.sort(np.unique(label[best // cells] + labels[best % cells], return_index=True)[1])[:width]
        ]
        row, cell = np.divmod(best, cells)
        gain, spent = gain[row] + chances[cell], spent[row] + (pool[cell, None] == pool) / tiles
        gain[np.arange(len(row)), cell] = np.inf
        size, cost, label = sizes[row, cell], costs[row, cell], label[row] + labels[cell]
        history.append((row, cell))

    order, at = [], int(cost.argmin())
    for row, cell in reversed(history):
        order.append(Cell(int(cell[at])))
        at = row[at]
    return order[::-1]
