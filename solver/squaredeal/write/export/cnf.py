"""DIMACS CNF whose models match the tilings one to one.

Every variable but the placements is defined by an equivalence, so it adds no models.
"""

import json
from collections.abc import Iterator, Sequence
from itertools import combinations

from squaredeal import clock
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import Edge, Side, members
from squaredeal.write.export.placements import heading, problem_of


class _Formula:
    def __init__(self) -> None:
        self.variables = 0
        self.names: list[str] = []
        self.clauses: list[str] = []

    def variable(self, name: str | None = None) -> int:
        self.variables += 1
        if name:
            self.names.append(f"c {self.variables} {name}")
        return self.variables

    def add(self, *literals: int) -> None:
        if not literals:  # some solvers cannot read an empty clause
            self.clauses += [f"{(false := self.variable())} 0", f"{-false} 0"]
        else:
            self.clauses.append(" ".join(map(str, [*literals, 0])))

    def any_of(self, literals: Sequence[int], name: str | None = None) -> int:
        defined = self.variable(name)
        self.add(-defined, *literals)
        for literal in literals:
            self.add(-literal, defined)
        return defined

    def both(self, one: int, other: int) -> int:
        return -self.any_of([-one, -other])

    def at_most(self, literals: Sequence[int], most: int) -> None:
        """Sinz's sequential counter (2005), with each of its bits defined both ways."""
        if most == 1 and len(literals) <= 5:
            for one, other in combinations(literals, 2):
                self.add(-one, -other)
            return
        at_least: list[int] = []  # the n-th says that more than n of the literals so far are true
        for literal in literals if most < len(literals) else ():
            clock.check_deadline()
            if len(at_least) == most:
                self.add(-literal, -at_least[-1])
            rising = [literal, *(self.both(literal, bit) for bit in at_least[: most - 1])]
            at_least = [
                self.any_of([new, at_least[n]]) if n < len(at_least) else new for n, new in enumerate(rising)
            ]


def cnf(puzzle: Puzzle) -> Iterator[str]:
    problem, formula, board = problem_of(puzzle), _Formula(), puzzle.board
    catalogue, palette = problem.catalogue, problem.catalogue.palette
    where = [f"row {row + 1} col {col + 1}" for row, col in board.addresses]
    placed = [
        {
            face: formula.variable(
                f"{where[cell]} edges {json.dumps(puzzle.palette.spell(catalogue.faces[face]))}"
            )
            for face in members(domain)
        }
        for cell, domain in enumerate(problem.domains)
    ]
    placements = formula.variables
    shows: dict[tuple[Cell, Side], dict[Edge, int]] = {}

    def shown(cell: Cell, side: Side) -> dict[Edge, int]:
        if (cell, side) not in shows:
            clock.check_deadline()
            by_edge: dict[Edge, list[int]] = {}
            for face, variable in placed[cell].items():
                by_edge.setdefault(catalogue.edges[face][side], []).append(variable)
            shows[cell, side] = {
                edge: formula.any_of(
                    those,
                    f"{where[cell]} {board.side_name(side, cell)} shows {json.dumps(palette.name(edge))}",
                )
                for edge, those in by_edge.items()
            }
        return shows[cell, side]

    uses: list[list[int]] = [[] for _ in catalogue.stock]
    for faces in placed:
        formula.add(*faces.values())
        formula.at_most(list(faces.values()), 1)
        by_kind: dict[int, list[int]] = {}
        for face, variable in faces.items():
            by_kind.setdefault(catalogue.kind[face], []).append(variable)
        for kind, those in by_kind.items():
            uses[kind].append(formula.any_of(those))
    for cells, copies in zip(uses, catalogue.stock):
        formula.at_most(cells, copies)
        if not puzzle.spares:  # it follows from the rest, but helps a solver
            formula.add(*cells)
    for join in board.joins:
        ends = [shown(*end) for end in join.ends]
        for own, facing in (ends, ends[::-1]):
            for edge, variable in own.items():
                formula.add(-variable, *(facing[each] for each in palette.matching[edge] if each in facing))
    if puzzle.border == "any":
        on_border = (
            [shown(*place)[c] for place in puzzle.ruled_sides if c in shown(*place)]
            for c in range(len(palette))
        )
        formula.at_most([formula.any_of(those) for those in on_border if those], 1)

    yield from (f"c {line}" for line in heading(puzzle))
    yield (
        f"c Models match tilings one to one. Variables 1 to {placements} place a face in a cell, "
        "and define the rest."
    )
    yield from formula.names
    yield f"p cnf {formula.variables} {len(formula.clauses)}"
    yield from formula.clauses
