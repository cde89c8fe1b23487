"""Removes faces that no tiling can use, and so proves some puzzles impossible without a search.

It uses arc consistency (Mackworth's AC-3), Hall sets, and two counts of edges. Every rule treats all cells
and colours alike, so a propagated problem keeps its symmetries.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from squaredeal import clock
from squaredeal.puzzle.colours import NO_MATE
from squaredeal.puzzle.problem import FaceSet, Problem
from squaredeal.puzzle.tiles import WILD, Edge, Side, members
from squaredeal.text import quoted, some_of


class Impossible(Exception):
    """The problem has no tiling. `fact` is the proof, and it may turn on a rule or on some colours."""

    def __init__(self, kind: str, fact: str, rule: str = "", colours: Iterable[Edge] = ()) -> None:
        super().__init__(fact)
        self.kind, self.fact, self.rule, self.colours = kind, fact, rule, tuple(colours)


def propagate(problem: Problem) -> Problem:
    """The problem with smaller domains and the same tilings. Raises Impossible if it sees that none exist."""
    domains = list(problem.domains)
    _reserve_border_edges(problem, domains)
    _check_parity(problem)
    for cell, domain in enumerate(domains):
        if not domain:
            raise Impossible(
                "empty-cell", f"no tile can lie at {problem.board.name_of(cell)}, given its border sides"
            )
    changed = set(range(len(domains)))
    kinds_in: dict[FaceSet, int] = {}
    while changed:
        _make_arc_consistent(problem, domains, changed)
        changed = _apply_hall_sets(problem, domains, kinds_in)
    return replace(problem, domains=tuple(domains))


def propagated(problem: Problem) -> Problem | None:
    try:
        return propagate(problem)
    except Impossible:
        return None


def with_border_reserved(problem: Problem) -> Problem | None:
    """Propagate by the one rule that costs next to nothing: the border's edges are kept for the border."""
    if problem.border is None:
        return problem
    domains = list(problem.domains)
    try:
        _reserve_border_edges(problem, domains)
    except Impossible:
        return None
    return replace(problem, domains=tuple(domains))


def propagated_without_joins(problem: Problem) -> Problem | None:
    """Propagate by the rules that hold even where joins need not match."""
    domains, kinds_in = list(problem.domains), dict[FaceSet, int]()
    try:
        _reserve_border_edges(problem, domains)
        while all(domains) and _apply_hall_sets(problem, domains, kinds_in):
            pass
    except Impossible:
        return None
    return replace(problem, domains=tuple(domains)) if all(domains) else None


def _reserve_border_edges(problem: Problem, domains: list[FaceSet]) -> None:
    """Keep the border's edges for the border. A cell may show only its own share of them, and the surplus."""
    if problem.border is None:
        return
    catalogue, suitable, surplus = problem.catalogue, {problem.border, WILD}, problem.border_surplus
    if surplus < 0:
        raise Impossible(
            "short-border",
            f"the border needs {len(problem.ruled_sides)} edges of "
            f"{quoted(catalogue.palette.name(problem.border))}, "
            f"but the tiles have only {problem.border_supply}",
            "border",
            [problem.border],
        )
    sides = problem.board.sides
    at_most = [0] * (sides + 1)
    for face, shown in enumerate(catalogue.edges):
        for allowance in range(sum(edge in suitable for edge in shown), sides + 1):
            at_most[allowance] |= 1 << face
    share = Counter(cell for cell, _ in problem.ruled_sides)
    for cell in problem.board.cells:
        domains[cell] &= at_most[min(sides, share[cell] + surplus)]


def _check_parity(problem: Problem) -> None:
    """Raise Impossible if, with no spare tile, the edges off the border cannot all pair with a
    mate or a `*`.
    """
    if problem.spares or not problem.catalogue.has_steady_edges:
        return
    palette, inside = problem.catalogue.palette, problem.catalogue.edge_counts.copy()
    room, wilds = len(problem.board.border_sides), inside[WILD]
    if problem.border is not None and not wilds:
        inside[problem.border] -= len(problem.ruled_sides)
        room -= len(problem.ruled_sides)

    def left_over(colour: int, mate: int) -> int:
        if mate == colour:
            return inside[colour] % 2
        return inside[colour] if mate == NO_MATE else max(0, inside[colour] - inside[mate])

    unpaired = {colour: left_over(colour, mate) for colour, mate in enumerate(palette.mates)}
    if sum(unpaired.values()) > room + wilds:
        listed = some_of((f"{n} of {quoted(palette.name(c))}" for c, n in unpaired.items() if n), 8)
        excess = f", more than the border and `*` edges can take ({room + wilds})" if room else ""
        fact = f"parity: inner edges go in pairs, but some are left over ({listed}){excess}"
        raise Impossible("parity", fact, colours=filter(unpaired.get, unpaired))


def _make_arc_consistent(problem: Problem, domains: list[FaceSet], changed: set[int]) -> None:
    """Remove each face for which some neighbour has no face left to match it."""
    catalogue, board = problem.catalogue, problem.board
    supported: dict[tuple[Side, Side, FaceSet], FaceSet] = {}
    while changed:
        cell = changed.pop()
        domain = domains[cell]
        for _, side, other, other_side in board.joins_of[cell]:
            if (key := (side, other_side, domain)) not in supported:
                clock.check_deadline()
                accepts, allowed = catalogue.accepts[other_side], 0
                for edge in catalogue.edges_shown(domain, side):
                    allowed |= accepts[edge]
                supported[key] = allowed
            if (left := domains[other] & supported[key]) != domains[other]:
                if not left:
                    raise Impossible(
                        "no-neighbour",
                        f"nothing that can lie at {board.name_of(other)} matches "
                        f"the {board.side_name(side, cell)} edge of {board.name_of(cell)}",
                    )
                domains[other] = left
                changed.add(other)


def _within(amounts: Mapping[int, int], bits: int) -> int:
    """The sum of the amounts whose keys are subsets of these bits."""
    if bits.bit_count() == 1:  # as for each pin, of which there may be thousands
        return amounts.get(bits, 0) + amounts.get(0, 0)
    return sum(amount for key, amount in amounts.items() if not key & ~bits)


def _apply_hall_sets(problem: Problem, domains: list[FaceSet], kinds_in: dict[FaceSet, int]) -> set[int]:
    """Apply Hall's condition: cells that need all the tiles of some kinds keep those tiles from other cells.

    Returns the cells that lost faces. Sets of kinds and of cells are bitsets here.
    """
    catalogue, stock = problem.catalogue, problem.catalogue.stock
    cells_taking: dict[int, int] = {}
    for cell, domain in enumerate(domains):
        if domain not in kinds_in:
            clock.check_deadline()
            kinds_in[domain] = catalogue.kinds_in(domain)
        cells_taking[kinds_in[domain]] = cells_taking.get(kinds_in[domain], 0) | 1 << cell
    undecided = sum(cells for kinds, cells in cells_taking.items() if kinds.bit_count() > 1)
    places = [0] * len(stock)
    changed = set()
    for kinds, own_cells in cells_taking.items():
        clock.check_deadline()
        cells = _within(cells_taking, kinds)
        supply = faces = 0
        for kind in members(kinds):
            supply += stock[kind]
            faces |= catalogue.of_kind[kind]
            places[kind] |= own_cells
        if cells.bit_count() > supply:
            first = problem.board.name_of(next(members(own_cells)))
            raise Impossible(
                "too-few-fit",
                f"{cells.bit_count()} cells, such as {first}, have only {supply} tiles that fit",
            )
        if cells.bit_count() == supply:
            # Only a cell with a choice of kinds can lie outside the set and yet take one of them.
            for cell in members(undecided & ~cells):
                if domains[cell] & faces:
                    domains[cell] &= ~faces
                    changed.add(cell)
    if not problem.spares:
        _check_places(problem, places)
    return changed


def _check_places(problem: Problem, places: list[int]) -> None:
    """Raise Impossible if, with no spare tile, the tiles that are confined to some cells outnumber them."""
    catalogue = problem.catalogue
    confined: Counter[int] = Counter()
    for cells, copies in zip(places, catalogue.stock):
        confined[cells] += copies
    for cells in confined:
        clock.check_deadline()
        tiles = _within(confined, cells)
        if tiles > cells.bit_count():
            name = quoted(catalogue.spell(catalogue.face_of(places.index(cells))))
            raise Impossible(
                "too-few-cells",
                f"{tiles} tiles, such as {name}, fit only {cells.bit_count()} cells between them"
                if cells
                else f"the tile {name} fits nowhere, and no tile is spare",
            )
