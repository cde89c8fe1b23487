"""Puzzles as xcover and CP-SAT take them.

Both get the problems that our own search starts from: the same symmetry breaking and propagated domains.
A count's time includes making those problems and building the model, but no compiling. Tiles must all
differ, with none spare and no `*`.
"""

import time
import warnings
from collections import defaultdict

from harness import forget_puzzles
from squaredeal.engines.choosing import requests
from squaredeal.engines.search.engine import Tactics, job_for
from squaredeal.options import Method
from squaredeal.puzzle.tiles import members


def parts(puzzle, symmetry=True):
    """(placements, the tilings that a solution stands for). A placement is (cell, tile, {edge: colour})."""
    assert max(puzzle.copies.values()) == 1
    assert not puzzle.spares
    request = requests.for_tilings(puzzle, Method.of(without=[] if symmetry else ["symmetry"]))
    for part in job_for(request, Tactics("rows")).parts:
        catalogue, around = part.problem.catalogue, puzzle.board.joins_of
        placements = [
            (
                cell,
                catalogue.kind[face],
                {
                    (min(cell, other), max(cell, other)): catalogue.edges[face][side]
                    for _, side, other, _ in around[cell]
                },
            )
            for cell, domain in enumerate(part.problem.domains)
            for face in members(domain)
        ]
        yield placements, len(part.images)


def xcover(placements, seconds):
    """Exact cover with colours: cells and tiles are primary items, inner edges coloured secondary ones."""
    from xcover import covers

    warnings.filterwarnings("ignore", module="xcover")

    options = [
        [f"c{cell}", f"t{tile}", *(f"e{a}_{b}:{e}" for (a, b), e in edges.items())]
        for cell, tile, edges in placements
    ]
    items = sorted({item.partition(":")[0] for option in options for item in option})
    primary = [i for i in items if i[0] != "e"]
    secondary = [i for i in items if i[0] == "e"]
    began, found = time.perf_counter(), 0
    for found, _ in enumerate(covers(options, primary=primary, secondary=secondary, colored=True), 1):
        if not found % 1024 and time.perf_counter() > began + seconds:
            return found, False, time.perf_counter() - began
    return found, True, time.perf_counter() - began


def cp_sat(placements, seconds):
    """A Boolean for each placement, and one for each colour of each edge, tied to both its cells."""
    from ortools.sat.python import cp_model

    model, exactly_one, showing = cp_model.CpModel(), defaultdict(list), defaultdict(list)
    for cell, tile, edges in placements:
        placed = model.new_bool_var("")
        exactly_one["cell", cell].append(placed)
        exactly_one["tile", tile].append(placed)
        for edge, colour in edges.items():
            showing[edge, colour, cell].append(placed)
    for edge, colour in {key[:2] for key in showing}:
        shown = model.new_bool_var("")
        for cell in edge:
            model.add_exactly_one([*showing[edge, colour, cell], ~shown])
    for group in exactly_one.values():
        model.add_exactly_one(group)

    class Tally(cp_model.CpSolverSolutionCallback):
        found = 0

        def on_solution_callback(self):
            self.found += 1

    solver, tally = cp_model.CpSolver(), Tally()
    solver.parameters.enumerate_all_solutions, solver.parameters.num_workers = True, 1
    solver.parameters.linearization_level, solver.parameters.max_time_in_seconds = 0, seconds
    status = solver.solve(model, tally)
    return tally.found, status in (cp_model.OPTIMAL, cp_model.INFEASIBLE), solver.wall_time


def count(peer, puzzle, seconds):
    forget_puzzles()
    total, began = 0, time.perf_counter()
    for placements, weight in parts(puzzle):
        found, complete, _ = peer(placements, max(began + seconds - time.perf_counter(), 0.1))
        total += found * weight
        if not complete:
            return {"count": None, "seconds": seconds}
    return {"count": total, "seconds": time.perf_counter() - began}
