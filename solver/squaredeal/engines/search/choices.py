"""Writes the scripts of the fixed-order strategies."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from squaredeal.engines.search.script import NO_CELL, Choice, Lay, Read, Script, Write
from squaredeal.errors import OutOfReach
from squaredeal.model.board import OUTSIDE
from squaredeal.model.colours import NO_MATE
from squaredeal.model.problem import Problem
from squaredeal.model.tiles import WILD, kind_of, members, opposite, pack

_MOST_OPTIONS = 2_000_000


class _Layer(NamedTuple):
    """Faces over colours numbered from 0, with `*` last if any tile has one."""

    name: str
    edges: np.ndarray  # [face, side]
    matches: np.ndarray  # [colour, colour]
    counters: np.ndarray  # [face]
    domains: list[np.ndarray]
    scarce: np.ndarray  # [colour]: does the border need it?


def _true_colours(problem: Problem) -> _Layer:
    catalogue, mates = problem.catalogue, problem.catalogue.palette.mates
    if sum(map(int.bit_count, problem.domains)) > _MOST_OPTIONS:
        raise OutOfReach(f"its cells have more than {_MOST_OPTIONS:,} faces between them")
    star = len(mates)
    edges = np.minimum(np.frombuffer(b"".join(catalogue.edges), np.uint8).reshape(-1, 4), star).astype(int)
    colours = np.arange(edges.max() + 1)
    matches = np.array([*mates, star])[colours, None] == colours
    matches[star:] = matches[:, star:] = True
    listed = {domain: np.fromiter(members(domain), int) for domain in set(problem.domains)}
    scarce = (colours == problem.border) | (colours == star)
    return _Layer(
        "edge", edges, matches, np.array(catalogue.kind), [listed[d] for d in problem.domains], scarce
    )


def spare_border_edges(problem: Problem) -> int | None:
    if problem.border is None:
        return None
    catalogue = problem.catalogue
    supply = sum(
        copies * sum(edge in (problem.border, WILD) for edge in catalogue.edges[faces.bit_length() - 1])
        for faces, copies in zip(catalogue.of_kind, catalogue.stock)
    )
    return supply - len(problem.board.border_sides)


def _lay(problem: Problem, layer: _Layer, order: Sequence[int], budgeted: bool) -> Iterator[Choice]:
    neighbours, rank = problem.board.neighbours, {cell: n for n, cell in enumerate(order)}
    # A scarce colour that only matches itself commits the neighbour too, so both ends are paid for at once.
    pays_both = (layer.matches[layer.scarce] == layer.scarce).all() and layer.scarce.sum() == 1
    for cell in order:
        faces = layer.domains[cell]
        choice, edges = Choice.of(cell, faces, layer.counters[faces]), layer.edges[faces]
        for side, other in enumerate(neighbours[cell]):
            if other == OUTSIDE:
                continue
            later = rank[other] > rank[cell]
            if later:
                choice.writes.append(Write((layer.name, cell, side), edges[:, side], len(layer.matches)))
            else:
                choice.reads.append(Read((layer.name, other, opposite(side)), edges[:, side], layer.matches))
            if budgeted:
                choice.spends += layer.scarce[edges[:, side]] * (2 * later if pays_both else 1)
        yield choice


def _budget(problem: Problem, layer: _Layer) -> int | None:
    """The budget, if any option could spend from it."""
    if problem.border is None:
        return None
    for faces, around in zip(layer.domains, problem.board.neighbours):
        if layer.scarce[layer.edges[faces]].sum(1).max() > around.count(OUTSIDE):
            return spare_border_edges(problem)
    return None


def cell_by_cell(problem: Problem, order: Sequence[int], use_budget: bool) -> Script:
    layer = _true_colours(problem)
    budget = _budget(problem, layer) if use_budget else None
    choices = list(_lay(problem, layer, order, budget is not None))
    return Script(choices, list(problem.catalogue.stock), not problem.spares, budget)


def one_colour_first(problem: Problem, order: Sequence[int], colour: int, use_budget: bool) -> Script:
    """First lay a sketch, in which all other colours look alike; then, over it, the true faces."""
    catalogue, fine = problem.catalogue, _true_colours(problem)
    kept = sorted({colour, catalogue.palette.mates[colour], len(catalogue.palette)} - {NO_MATE})
    merged = np.array([1 + kept.index(c) if c in kept else 0 for c in range(len(fine.matches))])
    matches = np.zeros((merged.max() + 1,) * 2, bool)
    np.logical_or.at(matches, (merged[:, None], merged), fine.matches)
    edges, sketch_of = np.unique(merged[fine.edges], axis=0, return_inverse=True)
    sketch_of = sketch_of.ravel()
    _, kinds = np.unique([kind_of(pack(e), catalogue.rotate) for e in edges.tolist()], return_inverse=True)
    counters = [*catalogue.stock, *[0] * (kinds.max() + 1)]
    kinds += len(catalogue.stock)
    for faces, copies in zip(catalogue.of_kind, catalogue.stock):
        counters[kinds[sketch_of[faces.bit_length() - 1]]] += copies
    scarce = np.isin(np.arange(len(matches)), merged[fine.scarce])
    domains = [np.flatnonzero(np.bincount(sketch_of[faces])) for faces in fine.domains]
    budget = _budget(problem, fine) if use_budget and colour == problem.border else None

    coarse = _Layer("sketch", edges, matches, kinds, domains, scarce)
    sketch = list(_lay(problem, coarse, order, budget is not None))
    filling = list(_lay(problem, fine, order, False))
    for cell, first, second in zip(order, sketch, filling):
        first.lays = [lay._replace(cell=NO_CELL) for lay in first.lays]
        first.writes.append(Write(("face", cell), np.arange(first.options), first.options))
        lies_over = np.arange(len(edges))[:, None] == domains[cell]
        second.reads.insert(0, Read(("face", cell), sketch_of[fine.domains[cell]], lies_over))
    return Script(sketch + filling, counters, not problem.spares, budget)


def cycle_by_cycle(problem: Problem, order: Sequence[int]) -> Script:
    """For tilings that a symmetry fixes: one choice fills a whole cycle of cells.

    The symmetry carries matching edges to matching edges, so only a cycle's first cell needs checking.
    It also uses all the kinds in a cycle of kinds equally, so only the least of them needs a counter.
    """
    layer, neighbours = _true_colours(problem), problem.board.neighbours
    next_cell = problem.fixed_by.cells(problem.board)
    next_face = np.array(problem.catalogue.images(problem.fixed_by))
    laid: dict[int, tuple[Choice, np.ndarray]] = {}
    choices = []
    for first in order:
        if first in laid:
            continue
        options = layer.domains[first]
        choice = Choice([], np.zeros(len(options), int))
        for side, other in enumerate(neighbours[first]):
            if other in laid:
                writer, shown = laid[other]
                writer.writes.append(
                    Write((first, side), layer.edges[shown, opposite(side)], len(layer.matches))
                )
                choice.reads.append(Read((first, side), layer.edges[options, side], layer.matches))
        cell, faces, kinds = first, options, []
        while cell not in laid:
            laid[cell] = choice, faces
            kinds.append(layer.counters[faces])
            cell, faces = next_cell[cell], next_face[faces]
        least = np.min(kinds, axis=0)
        choice.lays.append(Lay(first, options, least, (np.array(kinds) == least).sum(0)))
        choices.append(choice)
    return Script(choices, list(problem.catalogue.stock), not problem.spares)
