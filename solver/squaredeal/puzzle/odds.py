"""Guesses at the number of tilings, from a model that treats all edges as independent.

The ways to fill some cells then number the product of each cell's faces, the chance that a tile is still
in stock, and each join's chance of a match. It is the first-moment estimate of random constraint problems.
"""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from squaredeal import clock
from squaredeal.puzzle.mesh import Join
from squaredeal.puzzle.problem import FaceSet, Problem
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import Side


def log_match_chances(problem: Problem) -> dict[Join, float]:
    """For each join of two cells, the log of the chance that random faces of theirs match."""
    catalogue, domains = problem.catalogue, problem.domains
    known: dict[tuple[FaceSet, FaceSet, Side, Side], float] = {}
    chances = {}
    for join in problem.board.joins:
        if join.cell == join.other:
            continue
        key = own, theirs, side, other_side = (
            domains[join.cell],
            domains[join.other],
            join.side,
            join.other_side,
        )
        if key not in known:
            clock.check_deadline()
            accepts = catalogue.accepts[other_side]
            pairs = sum(
                (own & faces).bit_count() * (theirs & accepts[edge]).bit_count()
                for edge, faces in catalogue.shows[side].items()
            )
            known[key] = math.log(max(pairs, 0.5) / max(own.bit_count() * theirs.bit_count(), 1))
        chances[join] = known[key]
    return chances


def pools(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    """Cells that draw on the same tiles share a pool. Returns each cell's pool, and that pool's tiles."""
    catalogue = problem.catalogue
    kinds_in = {}
    found: list[int] = []
    for domain in dict.fromkeys(problem.domains):
        clock.check_deadline()
        kinds = kinds_in[domain] = catalogue.kinds_in(domain)
        found = [p for p in found if not p & kinds] + [kinds | sum(p for p in found if p & kinds)]
    tiles = [sum(n for kind, n in enumerate(catalogue.stock) if pool >> kind & 1) for pool in found]
    pool_of = [next(n for n, pool in enumerate(found) if pool & kinds_in[d]) for d in problem.domains]
    return np.array(pool_of, np.int64), np.array(tiles, np.int64)[pool_of]


def log_in_stock(problem: Problem, share_taken: np.ndarray) -> np.ndarray:
    """The log of the chance that a kind has a copy left, once this share of its pool has been laid."""
    copies = sum(problem.catalogue.stock) / len(problem.catalogue.stock)
    return np.log(np.maximum(1 - share_taken**copies, 1e-3))


def log_nodes(problem: Problem, order: Sequence[Cell]) -> np.ndarray:
    """The log of the ways to fill the first cell, the first two, and so on. The last is of the tilings."""
    pool, tiles = (each.tolist() for each in pools(problem))
    depth, laid, taken = {cell: n for n, cell in enumerate(order)}, Counter[int](), []
    gains = [math.log(problem.domains[cell].bit_count()) for cell in order]
    for join, chance in log_match_chances(problem).items():
        gains[max(depth[join.cell], depth[join.other])] += chance
    for cell in order:
        taken.append(laid[pool[cell]] / tiles[cell])
        laid[pool[cell]] += 1
    return (gains + log_in_stock(problem, np.array(taken))).cumsum()
