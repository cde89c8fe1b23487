"""Writes the search programs of the fixed-order strategies."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.engines.search.compile.program import Choice, Placement, Read, SearchProgram, Write
from squaredeal.errors import OutOfReach
from squaredeal.puzzle.colours import NO_MATE
from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.symmetry import Cell, Symmetry
from squaredeal.puzzle.tiles import least_face, members, pack


class _Layer(NamedTuple):
    """Faces over colours numbered from 0, with `*` last if any tile has one."""

    name: str
    edges: np.ndarray  # [face, side]
    matches: np.ndarray  # [colour, colour]
    counters: np.ndarray  # [face]
    domains: list[np.ndarray]
    scarce: np.ndarray  # [colour]: does the border need it?


def _true_colours(problem: Problem) -> _Layer:
    catalogue, palette = problem.catalogue, problem.catalogue.palette
    star = len(palette)
    edges = np.minimum(catalogue.edge_array, star).astype(np.int64)
    colours = np.arange(edges.max() + 1, dtype=np.int64)
    matches = np.zeros((star + 1, star + 1), bool)
    for edge, others in palette.matching.items():
        matches[min(edge, star), np.minimum(np.array(others, np.int64), star)] = True
    matches = matches[: len(colours), : len(colours)]
    listed = {domain: np.fromiter(members(domain), np.int64) for domain in set(problem.domains)}
    scarce = (colours == problem.border) | (colours == star)
    return _Layer(
        "edge",
        edges,
        matches,
        np.array(catalogue.kind, np.int64),
        [listed[d] for d in problem.domains],
        scarce,
    )


def _choices(problem: Problem, layer: _Layer, order: Sequence[Cell], budgeted: bool) -> Iterator[Choice]:
    rank = {cell: n for n, cell in enumerate(order)}
    # The border's colour, laid on an inner join, forces the neighbour to show it too. So both edges are taken
    # from the budget at once.
    pays_both = (layer.matches[layer.scarce] == layer.scarce).all() and layer.scarce.sum() == 1
    for cell in order:
        clock.check_deadline()
        faces = layer.domains[cell]
        choice = Choice.of(cell, faces, layer.counters[faces])
        edges = layer.edges[faces]
        for _, side, other, other_side in problem.board.joins_of[cell]:
            later = rank[other] > rank[cell]
            if later:
                choice.writes.append(Write((layer.name, cell, side), edges[:, side], len(layer.matches)))
            else:
                choice.reads.append(Read((layer.name, other, other_side), edges[:, side], layer.matches))
            if budgeted and (later or not pays_both):
                choice.spends += layer.scarce[edges[:, side]] * (2 if pays_both else 1)
        yield choice


def _budget(problem: Problem, layer: _Layer) -> int | None:
    """How many edges of the border's colour may lie inside the board; None if no option lays one there."""
    if problem.border is None:
        return None
    needed = Counter(cell for cell, _ in problem.ruled_sides)
    for cell, faces in zip(problem.board.cells, layer.domains):
        if layer.scarce[layer.edges[faces]].sum(1).max() > needed[cell]:
            return problem.border_surplus
    return None


def cell_by_cell(problem: Problem, order: Sequence[Cell], use_budget: bool) -> SearchProgram:
    layer = _true_colours(problem)
    budget = _budget(problem, layer) if use_budget else None
    choices = list(_choices(problem, layer, order, budget is not None))
    return SearchProgram(choices, list(problem.catalogue.stock), not problem.spares, budget)


def one_colour_first(problem: Problem, order: Sequence[Cell], colour: int, use_budget: bool) -> SearchProgram:
    """A search program that first lays a sketch, in which all other colours look alike, and then the true
    faces.
    """
    catalogue, fine = problem.catalogue, _true_colours(problem)
    if not catalogue.has_steady_edges:
        raise OutOfReach("one colour cannot be laid first where tiles flip and corners match")
    kept = sorted({colour, catalogue.palette.mates[colour], len(catalogue.palette)} - {NO_MATE})
    merged = np.array([1 + kept.index(c) if c in kept else 0 for c in range(len(fine.matches))], np.int64)
    matches = np.zeros((merged.max() + 1,) * 2, bool)
    np.logical_or.at(matches, (merged[:, None], merged), fine.matches)
    edges, sketch_of = np.unique(merged[fine.edges], axis=0, return_inverse=True)
    sketch_of = sketch_of.ravel()
    least = np.array([least_face(pack(shown), catalogue.poses) for shown in edges.tolist()], np.int64)
    _, kinds = np.unique(least, return_inverse=True)
    counters = [*catalogue.stock, *[0] * (kinds.max() + 1)]
    kinds += len(catalogue.stock)
    for faces, copies in zip(catalogue.of_kind, catalogue.stock):
        counters[kinds[sketch_of[faces.bit_length() - 1]]] += copies
    scarce = np.isin(np.arange(len(matches)), merged[fine.scarce])
    domains = [np.flatnonzero(np.bincount(sketch_of[faces])) for faces in fine.domains]
    budget = _budget(problem, fine) if use_budget and colour == problem.border else None

    coarse = _Layer("sketch", edges, matches, kinds, domains, scarce)
    sketch = list(_choices(problem, coarse, order, budget is not None))
    filling = list(_choices(problem, fine, order, False))
    sketches: dict[int, dict[int, tuple[int, ...]]] = {}
    for cell, first, second in zip(order, sketch, filling):
        clock.check_deadline()
        if (domain := problem.domains[cell]) not in sketches:
            true_faces = fine.domains[cell]
            sketches[domain] = {
                int(n): tuple(true_faces[sketch_of[true_faces] == n].tolist()) for n in domains[cell]
            }
        first.placements = [placement._replace(sketches=sketches[domain]) for placement in first.placements]
        first.writes.append(Write(("face", cell), np.arange(first.options, dtype=np.int64), first.options))
        lies_over = np.arange(len(edges))[:, None] == domains[cell]
        second.reads.insert(0, Read(("face", cell), sketch_of[fine.domains[cell]], lies_over))
    return SearchProgram(sketch + filling, counters, not problem.spares, budget)


def cycle_by_cycle(problem: Problem, order: Sequence[Cell], symmetry: Symmetry) -> SearchProgram:
    """A search program for the tilings that a symmetry fixes. Each choice fills a whole cycle of cells.

    The symmetry carries matching edges to matching edges, so only a cycle's first cell needs checking.
    It also uses all the kinds in a cycle of kinds equally, so only the least of them needs a counter.
    """
    layer = _true_colours(problem)
    laid: dict[Cell, tuple[Choice, np.ndarray]] = {}
    choices = []
    for first in order:
        if first in laid:
            continue
        clock.check_deadline()
        options = layer.domains[first]
        choice = Choice([], np.zeros(len(options), np.int64))
        for _, side, other, other_side in problem.board.joins_of[first]:
            if other in laid:
                writer, shown = laid[other]
                writer.writes.append(Write((first, side), layer.edges[shown, other_side], len(layer.matches)))
                choice.reads.append(Read((first, side), layer.edges[options, side], layer.matches))
        cell, faces, kinds = first, options, []
        while cell not in laid:
            laid[cell] = choice, faces
            kinds.append(layer.counters[faces])
            cell, faces = symmetry.cells[cell], np.take(problem.catalogue.images(symmetry, cell), faces)
        least = np.min(kinds, axis=0)
        choice.placements.append(
            Placement(first, options, least, (np.array(kinds) == least).sum(0, dtype=np.int64))
        )
        choices.append(choice)
    return SearchProgram(choices, list(problem.catalogue.stock), not problem.spares)
