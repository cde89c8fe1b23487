"""Plain backtracking behind the engine protocol.

Its one refinement is symmetry: of the first cell's faces that a symmetry maps to each other, a count searches
only one. The other engines answer the same requests by cleverer means. This one needs no planning and runs
well enough uncompiled, so it has solved nine tiles before numba could have loaded.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from squaredeal import clock
from squaredeal.clock import never
from squaredeal.engines import costs, storing
from squaredeal.engines.leaders import leaders_among
from squaredeal.engines.plain.tables import order_for, turns_about_a_cell
from squaredeal.engines.plain.walk import Walk
from squaredeal.engines.protocol import BATCH_CELLS, Effort, Guess, Outcome, Request, Stored, Unit
from squaredeal.options import Method
from squaredeal.puzzle.parts import Part
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import bitset, members

__all__ = ["PlainEngine", "PlainJob", "turns_about_a_cell"]

_FIRST_QUOTA, _LARGEST_QUOTA = 1000, 1_000_000  # nodes in one call of the kernel
_FILTERED_CELLS = 5000  # in the tilings of one call, if each must then be tested, which can be slow


def _orbits(part: Part, first: Cell) -> dict[int, list[int]]:
    """The first cell's faces, by the least of those that a symmetry maps them to."""
    catalogue, orbits = part.problem.catalogue, dict[int, list[int]]()
    images = [catalogue.images(each, first) for each in part.group[1:] if each.cells[first] == first]
    least = list(map(min, range(len(catalogue.faces)), *images)) if images else range(len(catalogue.faces))
    for face in members(part.problem.domains[first]):
        orbits.setdefault(least[face], []).append(face)
    return orbits


class _Task:
    """A unit that is being worked on. Its `start` has a set of faces for each of the first few cells."""

    def __init__(self, job: "PlainJob", unit: Unit) -> None:
        self.job, self.unit, self.part = job, unit, job.parts[unit.part]
        self.walk = Walk(self.part.problem, job.orders[unit.part], unit.start)
        self.found: list[np.ndarray] = []
        self.tilings = 0  # that have passed through `found`

    def advance(self, wanted: int, nodes_to_follow: float = 0) -> None:
        """Search as far again as so far. A listing stops once it has `wanted` tilings."""
        request, problem = self.job.request, self.part.problem
        room = wanted - self.tilings if request.listing else 0
        if self.job.is_filtered:
            room = 1 + _FILTERED_CELLS // problem.board.size
        quota = min(max(self.walk.nodes, _FIRST_QUOTA), _LARGEST_QUOTA)
        rows = self.walk.advance(quota, room, nodes_to_follow)
        if problem.fixed_by and len(rows):
            rows = rows[(rows == problem.catalogue.mover([problem.fixed_by])(rows)).all(1)]
        if request.classes is not None:
            rows = leaders_among(rows, self.part, request.classes)
        self.tilings += len(rows)
        if request.listing:
            self.found.append(rows)

    def _sums(self) -> dict[int, int]:
        asked, part = self.job.request.asked, self.part
        if self.job.is_filtered:
            return {0: self.tilings * len(part.images)}
        tilings, orbits = self.walk.stack.tilings, self.job.orbits[self.unit.part]
        if asked is None:
            return {0: len(part.images) * sum(int(tilings[face]) * len(orbits[face]) for face in orbits)}
        sums = Counter[int]()
        for images in (part.problem.catalogue.images(symmetry, asked) for symmetry in part.images):
            for least, faces in orbits.items():
                sums.update({images[face]: int(tilings[least]) for face in faces})
        return dict(sums)

    def outcome(self) -> Outcome:
        """The outcome so far.

        The work that is left is a unit for each cell with untried faces, the deepest first.
        """
        walk, rest = self.walk, []
        for depth, (faces, nodes) in enumerate([] if walk.is_finished else walk.untried()):
            if faces:
                laid = (1 << int(face) for face in walk.stack.laid[:depth])
                rest.append(Unit(self.unit.part, (*laid, faces), (), self.job.node_seconds * nodes))
        # The unit that was cut up to make this one has already counted the nodes that lead to it.
        nodes_by_depth = [int(n) - (at < len(self.unit.start) - 1) for at, n in enumerate(walk.stack.nodes)]
        found = np.concatenate(self.found) if self.found else None
        return Outcome(self._sums(), walk.nodes * self.job.node_seconds, rest[::-1], nodes_by_depth, found)


class PlainJob:
    """A job for the plain backtracker. It is forecast by a trial, whose work is kept for the real run."""

    batch_cells = BATCH_CELLS

    def __init__(self, request: Request, orders: Sequence[Sequence[Cell]]) -> None:
        self.request, self.orders, self.parts = request, list(map(tuple, orders)), request.parts
        if request.classes is not None:  # the images of a part have the same classes as it has
            self.parts = [replace(part, images=part.group[:1]) for part in self.parts]
        self.is_filtered = request.classes is not None or any(part.problem.fixed_by for part in self.parts)
        self.orbits = [
            _orbits(Part.of(part.problem) if self.is_filtered or request.listing else part, order[0])
            for part, order in zip(self.parts, self.orders)
        ]
        faces = len(self.parts[0].problem.catalogue.faces) if self.parts else 0
        self.node_seconds = costs.seconds({"plain node": 1, "plain word": faces // 64})
        self._trials: list[_Task] = []

    def _whole(self, part: int, size: float) -> Unit:
        return Unit(part, (bitset(self.orbits[part]),), (), size)

    @property
    def is_finished(self) -> bool:
        """Whether the trial has seen the whole tree."""
        return len(self._trials) == len(self.parts) and all(each.walk.is_finished for each in self._trials)

    @property
    def tilings_met(self) -> int:
        """How many tilings the trial of a listing has found."""
        return sum(each.tilings * len(each.part.images) for each in self._trials) * self.request.listing

    @property
    def seconds_tried(self) -> float:
        return self.node_seconds * sum(each.walk.nodes for each in self._trials)

    def _batch_of(self, part: Part) -> int:
        return 1 + self.batch_cells // (part.problem.board.size * len(part.images))

    @property
    def is_full(self) -> bool:
        """Whether the trial of a listing holds as many tilings as a slice may return."""
        return self.request.listing and any(
            each.tilings >= self._batch_of(each.part) for each in self._trials
        )

    def try_further(self, wanted: float = 1, seconds_to_follow: float = 0) -> None:
        """Go on with the trial, for about as long again. A listing stops once it has `wanted` tilings.

        `seconds_to_follow` is how much more of it the caller expects. Half of that is taken to be sure.
        """
        if not self._trials or self._trials[-1].walk.is_finished:
            self._trials.append(_Task(self, self._whole(len(self._trials), 0)))
        trial = self._trials[-1]
        trial.advance(int(min(wanted, self._batch_of(trial.part))), seconds_to_follow / self.node_seconds / 2)

    def start_at_random(self, rng: np.random.Generator) -> None:
        """Once the trial has listed every tiling, move the place where each part's list starts."""
        for trial in self._trials:
            rows = np.concatenate(trial.found)
            trial.found = [np.roll(rows, rng.integers(len(rows) + 1), axis=0)]

    def units(self) -> list[Unit]:
        """The work that the trial has left.

        A part that has not been tried is taken to be as large as the largest that has.
        """
        sizes = [
            walk.nodes + (0 if walk.is_finished else sum(nodes for _, nodes in walk.untried()))
            for walk in (each.walk for each in self._trials)
        ]
        sizes += [max(sizes, default=1)] * (len(self.parts) - len(sizes))
        return [self._whole(part, self.node_seconds * nodes) for part, nodes in enumerate(sizes)]

    def seconds(self) -> float:
        return sum(unit.size for unit in self.units())

    def run(self, unit: Unit, seconds: float, is_preempted: Callable[[], bool] = never) -> Outcome:
        if unit.part < len(self._trials) and unit.start == self._trials[unit.part].unit.start:
            return self._trials[unit.part].outcome()
        task, until = _Task(self, unit), clock.now() + seconds
        wanted = self._batch_of(task.part)
        # A slice must get past the faces that its unit prescribes, or it would make no progress.
        while task.walk.nodes <= len(unit.start) or (clock.now() < until and not is_preempted()):
            task.advance(wanted)
            if task.walk.is_finished or (self.request.listing and task.tilings >= wanted):
                break
        return task.outcome()

    def recipe(self) -> Stored:
        return {"engine": "plain"}

    def counts(self, sums: Mapping[int, int]) -> Counter[int]:
        return Counter(sums)

    def store(self, pending: Sequence[Unit] | None) -> Stored:
        return storing.store_question(self.request, self.parts) | {
            "recipe": self.recipe(),
            "parts": [
                storing.store_part(part) | {"order": own} for part, own in zip(self.parts, self.orders)
            ],
            "pending": [
                {"part": unit.part, "faces": list(map(hex, unit.start)), "size": unit.size}
                for unit in pending or ()
            ],
        }


class PlainEngine:
    def guess(self, request: Request) -> Guess:
        """The plain backtracker's guess at its cost.

        It costs nothing to plan, and only a trial can tell how long it will take.
        """
        return Guess(0, 0)

    def plan(self, request: Request, effort: Effort) -> PlainJob:
        job = PlainJob(request, [order_for(part.problem, request.asked) for part in request.parts])
        if request.method.engine == "plain" and request.parts:  # otherwise the chooser runs the trial
            job.try_further(math.inf)
        return job

    def restore(
        self, work: Stored, puzzle: Puzzle, method: Method, effort: Effort
    ) -> tuple[PlainJob, list[Unit]]:
        parts = [storing.restore_part(data, puzzle) for data in work["parts"]]
        units = [
            Unit(unit["part"], tuple(int(faces, 16) for faces in unit["faces"]), (), unit["size"])
            for unit in work["pending"]
        ]
        request = storing.restore_question(work, parts, puzzle, method)
        return PlainJob(request, [data["order"] for data in work["parts"]]), units
