"""The steps of format 1's fixed-order trees: each step's options, and the registers that it reads."""

import math
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from squaredeal.puzzle.colours import NO_MATE
from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.rectangle import opposite
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import members

MOST_KEYS = 1 << 15


class Put(NamedTuple):
    """What each option of a step puts in one cell."""

    cell: Cell
    faces: np.ndarray
    counters: np.ndarray
    amounts: np.ndarray
    sketch_of: np.ndarray | None = None  # if its faces are sketches: the sketch of each true face

    def of(self, options: np.ndarray) -> "Put":
        return self._replace(
            faces=self.faces[options], counters=self.counters[options], amounts=self.amounts[options]
        )


class Step(NamedTuple):
    puts: list[Put]
    reads: dict[Hashable, np.ndarray]  # [option, value]: whether they match
    writes: dict[Hashable, np.ndarray]  # [option]


class _Layer(NamedTuple):
    name: str
    edges: np.ndarray
    matches: np.ndarray
    counters: np.ndarray
    domains: list[np.ndarray]


def _true_colours(problem: Problem) -> _Layer:
    catalogue, star = problem.catalogue, len(problem.catalogue.palette)
    edges = np.minimum(np.array([list(shown) for shown in catalogue.edges], np.int64), star)
    colours = np.arange(edges.max() + 1)
    matches = np.array([*catalogue.palette.mates, star])[colours, None] == colours
    matches[star:] = matches[:, star:] = True
    domains = [np.fromiter(members(domain), np.int64) for domain in problem.domains]
    return _Layer("edge", edges, matches, np.array(catalogue.kind, np.int64), domains)


def _steps(problem: Problem, layer: _Layer, order: Sequence[Cell]) -> Iterator[Step]:
    filled = set()
    for cell in order:
        faces = layer.domains[cell]
        step = Step([Put(cell, faces, layer.counters[faces], np.ones_like(faces))], {}, {})
        for _, side, other, _ in problem.board.joins_of[cell]:
            if other in filled:
                step.reads[layer.name, other, opposite(side)] = layer.matches[layer.edges[faces, side]]
            else:
                step.writes[layer.name, cell, side] = layer.edges[faces, side]
        filled.add(cell)
        yield step


def cell_by_cell(problem: Problem, order: Sequence[Cell]) -> tuple[list[Step], list[int]]:
    return list(_steps(problem, _true_colours(problem), order)), list(problem.catalogue.stock)


def one_colour_first(problem: Problem, order: Sequence[Cell]) -> tuple[list[Step], list[int]]:
    catalogue, fine = problem.catalogue, _true_colours(problem)

    def worth(colour: int) -> float:
        if colour == problem.border:
            return math.inf if problem.border_surplus else 0
        return sum(side[colour].bit_count() for side in catalogue.shows)

    colour = max(range(len(catalogue.palette)), key=worth)
    kept = sorted({colour, catalogue.palette.mates[colour], len(catalogue.palette)} - {NO_MATE})
    merged = np.array([1 + kept.index(c) if c in kept else 0 for c in range(len(fine.matches))], np.int64)
    matches = np.zeros((merged.max() + 1,) * 2, bool)
    np.logical_or.at(matches, (merged[:, None], merged), fine.matches)
    edges, sketch_of = np.unique(merged[fine.edges], axis=0, return_inverse=True)
    sketch_of = sketch_of.ravel()
    least = [min(e[n:] + e[:n] for n in range(len(catalogue.poses))) for e in edges.tolist()]
    kinds = len(catalogue.stock) + np.unique(least, axis=0, return_inverse=True)[1].ravel()
    counters = [*catalogue.stock, *[0] * len(kinds)]
    for kind, copies in enumerate(catalogue.stock):
        counters[kinds[sketch_of[catalogue.face_of(kind)]]] += copies
    domains = [np.unique(sketch_of[faces]) for faces in fine.domains]
    sketch = list(_steps(problem, _Layer("sketch", edges, matches, kinds, domains), order))
    filling = []
    for cell, first, second in zip(order, sketch, _steps(problem, fine, order)):
        first.puts[0] = first.puts[0]._replace(sketch_of=sketch_of)
        first.writes["face", cell] = np.arange(len(domains[cell]))
        lies_over = sketch_of[fine.domains[cell], None] == domains[cell]
        filling.append(second._replace(reads={("face", cell): lies_over, **second.reads}))
    return sketch + filling, counters


def cycle_by_cycle(problem: Problem, order: Sequence[Cell]) -> tuple[list[Step], list[int]]:
    assert problem.fixed_by
    layer, next_cell = _true_colours(problem), problem.fixed_by.cells
    next_face = np.array(problem.catalogue.images(problem.fixed_by, 0), np.int64)
    laid: dict[Cell, tuple[Step, np.ndarray]] = {}
    steps = []
    for first in (cell for cell in order if cell not in laid):
        step, options = Step([], {}, {}), layer.domains[first]
        for _, side, other, _ in problem.board.joins_of[first]:
            if other in laid:
                laid[other][0].writes[first, side] = layer.edges[laid[other][1], opposite(side)]
                step.reads[first, side] = layer.matches[layer.edges[options, side]]
        cell, faces, kinds = first, options, []
        while cell not in laid:
            laid[cell] = step, faces
            kinds.append(layer.counters[faces])
            cell, faces = next_cell[cell], next_face[faces]
        least = np.min(kinds, axis=0)
        step.puts.append(Put(first, options, least, (np.array(kinds) == least).sum(0)))
        steps.append(step)
    return steps, list(problem.catalogue.stock)


def _joined(first: Step, second: Step, stock: np.ndarray) -> Step | None:
    inner = [register for register in second.reads if register in first.writes]
    reads = [
        *first.reads.values(),
        *(read for register, read in second.reads.items() if register not in inner),
    ]
    shape = len(first.puts[0].faces), len(second.puts[0].faces)
    if (
        len(first.puts) == 3
        or math.prod(read.shape[1] for read in reads) > MOST_KEYS
        or math.prod(shape) > 10**6
    ):
        return None
    fits = np.ones(shape, bool)
    for register in inner:
        fits &= second.reads[register].T[first.writes[register]]
    if np.count_nonzero(fits) > 4000:
        return None
    a, b = fits.nonzero()
    last = second.puts[0].of(b)
    taken = last.amounts + sum(put.amounts[a] * (put.counters[a] == last.counters) for put in first.puts)
    enough = taken <= stock[last.counters]
    a, b, last = a[enough], b[enough], last._replace(amounts=taken).of(enough)
    puts = [put.of(a) for put in first.puts]
    strip = Step(
        [*(p._replace(amounts=p.amounts * (p.counters != last.counters)) for p in puts), last], {}, {}
    )
    for step, options in ((first, a), (second, b)):
        strip.reads.update({name: read[options] for name, read in step.reads.items() if name not in inner})
        strip.writes.update(
            {name: write[options] for name, write in step.writes.items() if name not in inner}
        )
    return strip


def in_strips(steps: list[Step], counters: list[int]) -> list[Step]:
    strips = steps[:1]
    for step in steps[1:]:
        if strip := _joined(strips[-1], step, np.array(counters, np.int64)):
            strips[-1] = strip
        else:
            strips.append(step)
    return strips
