"""Shares the tiles out among the cells that they fit, by augmenting paths in a bipartite matching."""

from squaredeal import clock
from squaredeal.puzzle.problem import Kind, Problem
from squaredeal.puzzle.tiles import members


def any_layout(problem: Problem) -> tuple[int, ...] | None:
    """A face for every cell from its domain, whatever the joins. None proves that there is no such layout."""
    catalogue, domains = problem.catalogue, problem.domains
    kinds_in = {domain: catalogue.kinds_in(domain) for domain in set(domains)}
    kind_of: dict[int, Kind] = {}
    holders: list[list[int]] = [[] for _ in catalogue.stock]  # for each kind, the cells that have one
    spare = (1 << len(holders)) - 1  # the kinds that have a copy left
    for start in sorted(problem.board.cells, key=lambda cell: kinds_in[domains[cell]].bit_count()):
        clock.check_deadline()
        # Go from cell to cell, each of which could take the next one's tile, until one can take a spare tile.
        taker, reached, seen = dict[int, int](), list[int]([start]), 0
        for cell in reached:
            if fitting := kinds_in[domains[cell]] & spare:
                break
            for kind in members(kinds_in[domains[cell]] & ~seen):
                taker |= dict.fromkeys(holders[kind], cell)
                reached += holders[kind]
            seen |= kinds_in[domains[cell]]
        else:
            return None
        kind = next(members(fitting))
        if len(holders[kind]) + 1 == catalogue.stock[kind]:
            spare ^= 1 << kind
        while cell != start:
            holders[kind].append(cell)
            kind, kind_of[cell] = kind_of[cell], kind
            holders[kind].remove(cell)
            cell = taker[cell]
        holders[kind].append(cell)
        kind_of[cell] = kind
    return tuple(
        next(members(domains[cell] & catalogue.of_kind[kind_of[cell]])) for cell in problem.board.cells
    )
