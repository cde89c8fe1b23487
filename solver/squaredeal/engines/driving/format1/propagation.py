"""Propagation, as format 1 did it."""

from collections import Counter
from dataclasses import replace

from squaredeal.puzzle.colours import NO_MATE
from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.rectangle import opposite
from squaredeal.puzzle.tiles import WILD, members


def propagated(problem: Problem) -> Problem | None:
    domains = list(problem.domains)
    if problem.border is not None:
        allowed = [_showing_at_most(problem, sides + problem.border_surplus) for sides in range(5)]
        domains = [d & allowed[around.count(None)] for d, around in zip(domains, problem.board.across)]
    if problem.border_surplus < 0 or not all(domains) or not _edges_pair_up(problem):
        return None
    while True:
        before = list(domains)
        if not _match_neighbours(problem, domains) or not _share_out_tiles(problem, domains):
            return None
        if domains == before:
            return replace(problem, domains=tuple(domains))


def _showing_at_most(problem: Problem, allowance: int) -> int:
    edges, suitable = problem.catalogue.edges, (problem.border, WILD)
    return sum(1 << n for n, shown in enumerate(edges) if sum(e in suitable for e in shown) <= allowance)


def _edges_pair_up(problem: Problem) -> bool:
    inside, room = problem.catalogue.edge_counts.copy(), len(problem.board.border_sides)
    if problem.border is not None and not inside[WILD]:
        inside[problem.border] -= room
        room = 0
    unpaired = sum(
        inside[colour] % 2
        if mate == colour
        else max(0, inside[colour] - (0 if mate == NO_MATE else inside[mate]))
        for colour, mate in enumerate(problem.catalogue.palette.mates)
    )
    return bool(problem.spares) or unpaired <= room + inside[WILD]


def _match_neighbours(problem: Problem, domains: list[int]) -> bool:
    catalogue, changed = problem.catalogue, set(range(len(domains)))
    while changed:
        cell = changed.pop()
        for _, side, other, _ in problem.board.joins_of[cell]:
            allowed = 0
            for edge, faces in catalogue.shows[side].items():
                allowed |= catalogue.accepts[opposite(side)][edge] if domains[cell] & faces else 0
            if domains[other] & ~allowed:
                domains[other] &= allowed
                changed.add(other)
    return all(domains)


def _share_out_tiles(problem: Problem, domains: list[int]) -> bool:
    catalogue, cells_taking = problem.catalogue, Counter[int]()
    for cell, domain in enumerate(domains):
        cells_taking[catalogue.kinds_in(domain)] |= 1 << cell
    places = [0] * len(catalogue.stock)
    for kinds, own_cells in cells_taking.items():
        cells = sum(those for taken, those in cells_taking.items() if not taken & ~kinds)
        slack = sum(catalogue.stock[kind] for kind in members(kinds)) - cells.bit_count()
        if slack < 0:
            return False
        for kind in members(kinds):
            places[kind] |= own_cells
        if not slack:
            faces = sum(catalogue.of_kind[kind] for kind in members(kinds))
            domains[:] = [d if cells >> cell & 1 else d & ~faces for cell, d in enumerate(domains)]
    return bool(problem.spares) or all(
        sum(copies for those, copies in zip(places, catalogue.stock) if not those & ~cells)
        <= cells.bit_count()
        for cells in set(places)
    )
