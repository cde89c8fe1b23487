"""Breaks symmetry before the search starts, by reducing domains.

A pivot is a set of placements of which every tiling has just one: the faces of a cell, or the places of
a tile that must be used. The symmetries that keep the pivot sort its placements into orbits. Allowing one
placement per orbit leaves a smaller problem, whose images are the tilings left out. Placements that some
symmetries fix form their own part, where those symmetries are broken next.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from squaredeal import clock
from squaredeal.puzzle.parts import Part, transversal
from squaredeal.puzzle.problem import FaceSet, Problem
from squaredeal.puzzle.symmetry import Cell, Symmetry
from squaredeal.puzzle.tiles import members

_DEPTH = 3  # deeper parts are too small to repay their tables
_MOST_PARTS = 4  # from one pivot

Pivot = tuple[dict[Cell, FaceSet], list[Symmetry]]  # its faces by cell, and the symmetries that keep it


def _tile_pivot(
    problem: Problem, group: Sequence[Symmetry], order: Sequence[Cell], variant: int
) -> Pivot | None:
    """The pivot tile: the one that most symmetries keep, and then with fewest places, since that prunes
    soonest.
    """
    catalogue = problem.catalogue
    if problem.spares or all(symmetry.move.is_identity for symmetry in group):
        return None
    images = [catalogue.kind_images(symmetry) for symmetry in group]
    domains = Counter(problem.domains)
    tied: dict[tuple[int, int], list[tuple[int, list[Symmetry]]]] = {}
    for kind, faces in enumerate(catalogue.of_kind):
        clock.check_deadline()
        keeping = [symmetry for symmetry, image in zip(group, images) if image[kind] == kind]
        shown = [((domain & faces).bit_count(), cells) for domain, cells in domains.items() if domain & faces]
        roams = sum(cells for _, cells in shown) > 1
        if (
            catalogue.stock[kind] == 1
            and roams
            and not all(symmetry.move.is_identity for symmetry in keeping)
        ):
            score = len(keeping), -sum(turns * cells for turns, cells in shown)
            tied.setdefault(score, []).append((faces, keeping))
    if not tied:
        return None
    best = tied[max(tied)]
    faces, keeping = best[variant % len(best)]
    return {cell: problem.domains[cell] & faces for cell in order if problem.domains[cell] & faces}, keeping


def _cell_pivot(problem: Problem, group: Sequence[Symmetry], order: Sequence[Cell]) -> Pivot | None:
    moves = [symmetry.cells for symmetry in group]
    open_cells = [cell for cell in order if problem.domains[cell].bit_count() > 1]
    if not open_cells:
        return None
    cell = max(open_cells, key=lambda cell: sum(cells[cell] == cell for cells in moves))
    return {cell: problem.domains[cell]}, [s for s, cells in zip(group, moves) if cells[cell] == cell]


def _split(part: Part, pivot: Pivot) -> list[Part]:
    problem, (places, group) = part.problem, pivot
    seen: set[tuple[int, int]] = set()
    allowed: dict[tuple[Symmetry, ...], dict[Cell, FaceSet]] = {}
    images = {}
    for cell, faces in places.items():
        actions = {s: (s.cells[cell], problem.catalogue.images(s, cell)) for s in group if faces}
        for face in members(faces):
            if (cell, face) in seen:
                continue
            clock.check_deadline()
            orbit = {s: (target, turned[face]) for s, (target, turned) in actions.items()}
            seen.update(orbit.values())
            fixing = tuple(s for s in group if orbit[s] == (cell, face))
            allowed.setdefault(fixing, dict.fromkeys(places, 0))[cell] |= 1 << face
            if fixing not in images:
                images[fixing] = transversal(group, orbit.get)
    parts = []
    for fixing, chosen in allowed.items():
        domains = {cell: ~places[cell] | faces for cell, faces in chosen.items()}
        cells = [cell for cell, faces in chosen.items() if faces]
        if len(cells) == 1:
            domains[cells[0]] = chosen[cells[0]]
        moves = [first.then(second) for second in part.images for first in images[fixing]]
        parts.append(Part(problem.restricted(domains), fixing, moves))
    return parts


def broken(
    part: Part, order: Sequence[Cell], by_class: bool, variant: int, depth: int = _DEPTH
) -> Iterator[Part]:
    """Smaller parts that stand for the same tilings. `variant` chooses among equally good pivots.

    With `by_class`, only pivots that the whole group keeps are used. Then each class of the part's tilings
    becomes just one class, in one of the new parts, under the group that is left to it.
    """
    pivots = []
    if len(part.group) > 1 and depth:
        pivots = [
            _tile_pivot(part.problem, part.group, order, variant),
            _cell_pivot(part.problem, part.group, order),
        ]
    for pivot in sorted(filter(None, pivots), key=lambda pivot: -len(pivot[1])):
        if len(pivot[1]) < (len(part.group) if by_class else 2):
            break
        parts = _split(part, pivot)
        if len(parts) <= _MOST_PARTS * depth and any(len(p.images) > len(part.images) for p in parts):
            for smaller in parts:
                yield from broken(smaller, order, by_class, variant, depth - 1)
            return
    yield part if by_class else replace(part, group=part.group[:1])


def by_face(part: Part, cell: Cell) -> Iterator[Part]:
    """A part for each orbit of the cell's faces. The part's group must keep the cell in its place."""
    problem, seen = part.problem, set[int]()
    for face in members(problem.domains[cell]):
        if face not in seen:
            orbit = {symmetry: problem.catalogue.images(symmetry, cell)[face] for symmetry in part.group}
            seen.update(orbit.values())
            fixing = [symmetry for symmetry in part.group if orbit[symmetry] == face]
            moves = [
                first.then(second) for second in part.images for first in transversal(part.group, orbit.get)
            ]
            yield Part(problem.restricted({cell: 1 << face}), fixing, moves)
