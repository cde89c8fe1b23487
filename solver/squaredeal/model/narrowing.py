"""Removes faces that no tiling can use, and so proves some puzzles impossible without a search.

Every rule treats all cells and colours alike, so a narrowed problem keeps its symmetries.
"""

from collections import Counter
from dataclasses import replace

from squaredeal.errors import quoted
from squaredeal.model.board import OUTSIDE
from squaredeal.model.colours import NO_MATE
from squaredeal.model.problem import Problem
from squaredeal.model.tiles import SIDE_NAMES, WILD, members, opposite


class Impossible(Exception):
    """The problem has no tiling. The message is the proof."""


def narrow(problem: Problem) -> Problem:
    """The problem with smaller domains and the same tilings. Raises Impossible if it sees that none exist."""
    edges = _edge_counts(problem)
    domains = list(problem.domains)
    _spend_border_colour(problem, domains, edges)
    _check_pairing(problem, edges)
    for cell, domain in enumerate(domains):
        if not domain:
            raise Impossible(f"no tile can lie at {problem.board.name_of(cell)}, given its border sides")
    changed = set(range(len(domains)))
    while changed:
        _match_neighbours(problem, domains, changed)
        changed = _share_out_tiles(problem, domains)
    return replace(problem, domains=tuple(domains))


def narrowed(problem: Problem) -> Problem | None:
    try:
        return narrow(problem)
    except Impossible:
        return None


def _edge_counts(problem: Problem) -> Counter[int]:
    catalogue = problem.catalogue
    counts: Counter[int] = Counter()
    for faces, copies in zip(catalogue.of_kind, catalogue.stock):
        for edge in catalogue.edges[faces.bit_length() - 1]:
            counts[edge] += copies
    return counts


def _spend_border_colour(problem: Problem, domains: list[int], edges: Counter[int]) -> None:
    """The border needs its edges; only those left over may lie inside."""
    if problem.border is None:
        return
    catalogue, suitable = problem.catalogue, {problem.border, WILD}
    supply, demand = sum(edges[edge] for edge in suitable), len(problem.board.border_sides)
    if supply < demand:
        name = quoted(catalogue.palette.name(problem.border))
        raise Impossible(f"the border needs {demand} edges of {name}, but the tiles have only {supply}")
    at_most = [0] * 5
    for face, shown in enumerate(catalogue.edges):
        for allowance in range(sum(edge in suitable for edge in shown), 5):
            at_most[allowance] |= 1 << face
    for cell, around in enumerate(problem.board.neighbours):
        domains[cell] &= at_most[min(4, around.count(OUTSIDE) + supply - demand)]


def _check_pairing(problem: Problem, edges: Counter[int]) -> None:
    """With no spare tile, an edge off the border must pair with its mate or a `*`."""
    if problem.spares:
        return
    palette, inside = problem.catalogue.palette, edges.copy()
    room = len(problem.board.border_sides)
    if problem.border is not None and not edges[WILD]:
        inside[problem.border] -= room
        room = 0
    unpaired = {
        colour: inside[colour] % 2 if mate == colour else inside[colour] - (mate != NO_MATE) * inside[mate]
        for colour, mate in enumerate(palette.mates)
    }
    unpaired = {colour: extra for colour, extra in unpaired.items() if extra > 0}
    if sum(unpaired.values()) > room + edges[WILD]:
        listed = ", ".join(f"{n} of {quoted(palette.name(c))}" for c, n in list(unpaired.items())[:8])
        listed += ", ..." * (len(unpaired) > 8)
        excess = f", more than the border and `*` edges can take ({room + edges[WILD]})" * (room > 0)
        raise Impossible(f"parity: inner edges go in pairs, but some are left over ({listed}){excess}")


def _match_neighbours(problem: Problem, domains: list[int], changed: set[int]) -> None:
    """A face stays only if each neighbour still has a face to match it."""
    catalogue, board = problem.catalogue, problem.board
    matches: dict[tuple[int, int], int] = {}
    while changed:
        cell = changed.pop()
        domain = domains[cell]
        for side, other in enumerate(board.neighbours[cell]):
            if other == OUTSIDE:
                continue
            if (side, domain) not in matches:
                accepts, allowed = catalogue.accepts[opposite(side)], 0
                for edge, faces in catalogue.shows[side].items():
                    if domain & faces:
                        allowed |= accepts[edge]
                matches[side, domain] = allowed
            if (left := domains[other] & matches[side, domain]) != domains[other]:
                if not left:
                    raise Impossible(
                        f"nothing that can lie at {board.name_of(other)} matches "
                        f"the {SIDE_NAMES[side]} edge of {board.name_of(cell)}"
                    )
                domains[other] = left
                changed.add(other)


def _share_out_tiles(problem: Problem, domains: list[int]) -> set[int]:
    """Cells that between them need all the tiles of some kinds keep those tiles from other cells."""
    catalogue, stock = problem.catalogue, problem.catalogue.stock
    kinds_in = {
        domain: sum(1 << kind for kind, faces in enumerate(catalogue.of_kind) if faces & domain)
        for domain in set(domains)
    }
    cells_taking: dict[int, int] = {}
    for cell, domain in enumerate(domains):
        cells_taking[kinds_in[domain]] = cells_taking.get(kinds_in[domain], 0) | 1 << cell
    places = [0] * len(stock)
    changed = set()
    for kinds, own_cells in cells_taking.items():
        cells = sum(those for taken, those in cells_taking.items() if not taken & ~kinds)
        supply = faces = 0
        for kind in members(kinds):
            supply += stock[kind]
            faces |= catalogue.of_kind[kind]
            places[kind] |= own_cells
        if cells.bit_count() > supply:
            first = problem.board.name_of(next(members(own_cells)))
            raise Impossible(f"{cells.bit_count()} cells, such as {first}, have only {supply} tiles that fit")
        if cells.bit_count() == supply:
            for cell, domain in enumerate(domains):
                if domain & faces and not cells >> cell & 1:
                    domains[cell] &= ~faces
                    changed.add(cell)
    if not problem.spares:
        _check_places(problem, places)
    return changed


def _check_places(problem: Problem, places: list[int]) -> None:
    """With no spare tile, tiles confined to some cells cannot outnumber them."""
    catalogue = problem.catalogue
    confined: Counter[int] = Counter()
    for cells, copies in zip(places, catalogue.stock):
        confined[cells] += copies
    for cells in confined:
        tiles = sum(copies for those, copies in confined.items() if not those & ~cells)
        if tiles > cells.bit_count():
            name = quoted(catalogue.spell(next(members(catalogue.of_kind[places.index(cells)]))))
            raise Impossible(
                f"{tiles} tiles, such as {name}, fit only {cells.bit_count()} cells between them"
                if cells
                else f"the tile {name} fits nowhere, and no tile is spare"
            )
