"""Plans the order of cells that should give the smallest tree.

The model treats edges as independent. The partial tilings of a set of cells then number the product of
each cell's faces, the chance that a tile is still in stock, and each inner edge's chance of a match. A
beam search looks for the order whose prefixes sum to least.
"""

import math

import numpy as np

from squaredeal.model.board import OUTSIDE
from squaredeal.model.problem import Problem
from squaredeal.model.tiles import opposite

_EFFORT = 250_000  # beam width x cells^2


def _match_chances(problem: Problem) -> np.ndarray:
    """[cell, cell]: the log of the chance that two neighbours' faces match."""
    catalogue, domains = problem.catalogue, problem.domains
    chances = np.zeros((len(domains), len(domains)))
    known: dict[tuple[int, int, int], float] = {}
    for cell, around in enumerate(problem.board.neighbours):
        for side, other in enumerate(around):
            if other == OUTSIDE or other < cell:
                continue
            key = own, theirs, _ = domains[cell], domains[other], side
            if key not in known:
                accepts = catalogue.accepts[opposite(side)]
                pairs = sum(
                    (own & faces).bit_count() * (theirs & accepts[edge]).bit_count()
                    for edge, faces in catalogue.shows[side].items()
                )
                known[key] = math.log(max(pairs, 0.5) / max(own.bit_count() * theirs.bit_count(), 1))
            chances[cell, other] = chances[other, cell] = known[key]
    return chances


def _pools(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    """Cells that draw on the same tiles share a pool. Returns each cell's pool and that pool's tiles."""
    catalogue = problem.catalogue
    pools: list[int] = []
    for domain in set(problem.domains):
        faces = sum(kind for kind in catalogue.of_kind if kind & domain)
        pools = [p for p in pools if not p & faces] + [faces | sum(p for p in pools if p & faces)]
    tiles = [sum(n for kind, n in zip(catalogue.of_kind, catalogue.stock) if kind & pool) for pool in pools]
    pool_of = np.array([next(n for n, pool in enumerate(pools) if pool & d) for d in problem.domains])
    return pool_of, np.array(tiles)[pool_of]


def log_tilings(problem: Problem) -> float:
    """The model's guess at the log of the count."""
    pool, tiles = _pools(problem)
    copies = sum(problem.catalogue.stock) / len(problem.catalogue.stock)
    taken = np.tril(pool[:, None] == pool, -1).sum(1) / tiles
    faces = sum(math.log(domain.bit_count()) for domain in problem.domains)
    return float(
        faces + _match_chances(problem).sum() / 2 + np.log(np.maximum(1 - taken**copies, 1e-3)).sum()
    )


def planned(problem: Problem) -> list[int]:
    cells = problem.board.size
    width = max(1, min(100, _EFFORT // cells**2))
    chances, (pool, tiles) = _match_chances(problem), _pools(problem)
    same_pool = (pool[:, None] == pool) / tiles
    copies = sum(problem.catalogue.stock) / len(problem.catalogue.stock)
    labels = np.random.default_rng(0).integers(1 << 62, size=cells) >> 12

    # One row for each order in the beam. A filled cell's `gain` is infinite.
    gain = np.log([[float(domain.bit_count()) for domain in problem.domains]])
    spent, size, cost, label = np.zeros((1, cells)), np.zeros(1), np.zeros(1), np.zeros(1, int)
    history = []
    for _ in range(cells):
        sizes = size[:, None] + gain + np.log(np.maximum(1 - spent**copies, 1e-3))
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
        gain, spent = gain[row] + chances[cell], spent[row] + same_pool[cell]
        gain[np.arange(len(row)), cell] = np.inf
        size, cost, label = sizes[row, cell], costs[row, cell], label[row] + labels[cell]
        history.append((row, cell))

    order, at = [], int(cost.argmin())
    for row, cell in reversed(history):
        order.append(int(cell[at]))
        at = row[at]
    return order[::-1]
