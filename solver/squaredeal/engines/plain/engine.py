"""Plain backtracking behind the engine protocol.

Its one refinement is symmetry: of the first cell's faces that a symmetry maps to each other, only one is
searched, and its tilings are counted for all of them. The other engines answer the same requests by cleverer
means. This one needs no planning and runs well enough uncompiled, so it has counted nine tiles before numba
could have loaded.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from squaredeal import clock
from squaredeal.clock import never
from squaredeal.engines import costs, storing
from squaredeal.engines.jit.kernels import DISABLED
from squaredeal.engines.plain.backtracking import WORD, Stack, Tables, backtrack, compiled_backtrack
from squaredeal.engines.protocol import Effort, Outcome, Request, Stored, Unit
from squaredeal.errors import OutOfReach
from squaredeal.options import Method
from squaredeal.puzzle.mesh import Mesh
from squaredeal.puzzle.parts import Part
from squaredeal.puzzle.problem import FaceSet
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell, Symmetry
from squaredeal.puzzle.tiles import WILD, bitset, members

TRIAL_NODES = 2500  # that are searched uncompiled as a plan is made. Nine tiles seldom need more
_QUOTA = 1_000_000  # nodes in one call of the kernel
_LONGEST = 1e30  # seconds. No forecast says more


def for_kernel(record: Any) -> Any:
    """The same record with arrays for its lists. Python itself is quicker with lists."""
    if DISABLED:
        return record
    return type(record)(
        *(
            np.array([n % 2**64 for n in each], np.uint64).view(np.int64) if isinstance(each, list) else each
            for each in record
        )
    )


@lru_cache(maxsize=16)
def turns_about_a_cell(board: Mesh) -> tuple[Cell, list[Symmetry]]:
    """The cell that the most turns of the board leave in its place, such as a square's centre, and those
    turns.
    """
    names = (name for name in board.move_names() if not name.flipped)
    turns = [Symmetry(move) for move in map(board.move_named, names) if move]
    about = {cell: [turn for turn in turns if turn.cells[cell] == cell] for cell in board.cells}
    return max(about.items(), key=lambda item: len(item[1]))


@lru_cache(maxsize=16)
def filling_order(board: Mesh, first: Cell) -> list[Cell]:
    """Each next cell has the most neighbours among those before it, so it has the fewest candidates."""
    order, neighbours = [first], {cell: 0 for cell in board.cells if cell != first}
    while neighbours:
        clock.heed()
        for join in board.joins_of[order[-1]]:
            if join.other in neighbours:
                neighbours[join.other] += 1
        order.append(max(neighbours, key=neighbours.__getitem__))
        del neighbours[order[-1]]
    return order


def joins_behind(board: Mesh, order: Sequence[Cell]) -> list[int]:
    """The table `Tables.behind`."""
    depth = {cell: n for n, cell in enumerate(order)}
    return [
        depth[end[0]] << 3 | end[1] if end and depth[end[0]] < depth[cell] else -1
        for cell in order
        for end in board.across[cell]
    ]


class _PartSearch:
    """Translates between a part's FaceSets and the words that `backtrack` takes."""

    def __init__(self, part: Part, order: Sequence[Cell]) -> None:
        self.part, self.order, catalogue = part, order, part.problem.catalogue
        self.face_at: dict[int, int] = {}  # the FaceId of each bit
        kind_faces, place = [], 0
        for faces in catalogue.of_kind:
            if place % WORD + faces.bit_count() > WORD:
                place += WORD - place % WORD
            kind_faces.append((1 << faces.bit_count()) - 1 << place % WORD)
            self.face_at |= enumerate(members(faces), place)
            place += faces.bit_count()
        self.words = (place - 1) // WORD + 1
        self._bit_of = {face: bit for bit, face in self.face_at.items()}
        self._in_words = lru_cache(maxsize=None)(self._words_of)
        self.weights = self._weights()
        colours, faces_at = len(catalogue.palette) + 1, [self.face_at.get(bit, 0) for bit in range(place)]
        wild_last = bytes.maketrans(bytes([WILD]), bytes([colours - 1]))
        self.tables = Tables(
            part.problem.board.sides,
            colours,
            self.words,
            joins_behind(part.problem.board, order),
            [],
            [word for side in catalogue.accepts for faces in side.values() for word in self._in_words(faces)],
            [int.from_bytes(catalogue.edges[face].translate(wild_last), "little") for face in faces_at],
            [catalogue.kind[face] for face in faces_at],
            kind_faces,
            [self.weights[face] for face in faces_at],
        )

    def _words_of(self, faces: FaceSet) -> list[int]:
        bits = bitset(map(self._bit_of.__getitem__, members(faces)))
        return [bits >> WORD * word & (1 << WORD) - 1 for word in range(self.words)]

    def _weights(self) -> Counter[int]:
        """For the least face of each orbit in the first cell, the size of that orbit."""
        first, problem = self.order[0], self.part.problem
        keeping = (symmetry for symmetry in self.part.group[1:] if symmetry.cells[first] == first)
        images = [problem.catalogue.images(symmetry, first) for symmetry in keeping]
        return Counter(
            min([face, *(each[face] for each in images)]) for face in members(problem.domains[first])
        )

    def begin(self, narrowed: Sequence[FaceSet]) -> tuple[Tables, Stack]:
        """For the tilings whose first few cells have faces from these sets."""
        problem, cells = self.part.problem, len(self.order)
        domains = [*narrowed, *(problem.domains[cell] for cell in self.order[len(narrowed) :])]
        tables = self.tables._replace(domains=[word for faces in domains for word in self._in_words(faces)])
        in_stock = list(self._in_words(problem.catalogue.everything))
        return tables, Stack(
            [0], list(problem.catalogue.stock), in_stock, [-1] * cells, [0] * cells, [0] * cells
        )

    def unfinished(self, tables: Tables, stack: Stack) -> Iterator[tuple[tuple[FaceSet, ...], float]]:
        """What a paused search has left, the deepest first: each as the sets for `begin`, and its rough
        nodes.
        """
        laid, nodes = [1 << self.face_at[int(bit)] for bit in stack.laid[: stack.depth[0]]], 1.0
        for depth in reversed(range(stack.depth[0] + 1)):
            word, untried = int(stack.word[depth]), int(stack.untried[depth]) % 2**WORD
            later = (
                (n, int(tables.domains[depth * self.words + n]) % 2**WORD)
                for n in range(word + 1, self.words)
            )
            bits = sum(faces << WORD * n for n, faces in [(max(word, 0), untried), *later])
            branches = (untried.bit_count() + 0.5) * (self.words - word)
            if bits:
                yield (*laid[:depth], bitset(self.face_at[bit] for bit in members(bits))), nodes * branches
            nodes = min(nodes * (branches + 1), _LONGEST)


class PlainJob:
    """A unit's `start` has a set of faces for each of the first few cells.

    It is all the tilings that begin so.
    """

    def __init__(self, parts: Sequence[Part], orders: Sequence[Sequence[Cell]], asked: Cell | None) -> None:
        self.searches, self.asked = list(map(_PartSearch, parts, orders)), asked
        self._tried: dict[Unit, Outcome] = {}

    @classmethod
    def tried(
        cls, parts: Sequence[Part], first: Cell, asked: Cell | None, nodes: int = TRIAL_NODES
    ) -> "PlainJob":
        """A plan. Its forecast comes from searching so many nodes, and that work is kept for the real run."""
        if asked is not None:  # the first cell is the asked one, so each of its faces needs its own count
            parts = [Part(part.problem, part.group[:1], part.images) for part in parts]
        job = cls(parts, [filling_order(part.problem.board, first) for part in parts], asked)
        for part, search in enumerate(job.searches):
            for faces in (
                [bitset(search.weights)] if asked is None else [1 << face for face in search.weights]
            ):
                unit = Unit(part, (faces,), (), 0)
                tables, stack = search.begin(unit.start)
                tilings, taken = backtrack(tables, stack, nodes)
                # Starting counts as a node. So a tried unit is larger than what it leaves, and never equal to
                # it.
                outcome, nodes = job._outcome(unit, tables, stack, tilings, taken + 1), nodes - taken
                job._tried[unit._replace(size=outcome.size + sum(each.size for each in outcome.rest))] = (
                    outcome
                )
        return job

    @property
    def is_finished(self) -> bool:
        """Whether the trial saw the whole tree."""
        return not any(outcome.rest for outcome in self._tried.values())

    def recipe(self) -> Stored:
        return {"engine": "plain"}

    def units(self) -> list[Unit]:
        return list(self._tried)

    def seconds(self) -> float:
        return sum(unit.size for unit in self._tried)

    def _outcome(self, unit: Unit, tables: Tables, stack: Stack, tilings: int, nodes: int) -> Outcome:
        search, cost = self.searches[unit.part], costs.SECONDS["plain node"]
        sums, first_face = Counter[int](), unit.start[0].bit_length() - 1
        for symmetry in search.part.images:
            images = (
                None if self.asked is None else search.part.problem.catalogue.images(symmetry, self.asked)
            )
            sums[images[first_face] if images else 0] += int(tilings)
        rest = [Unit(unit.part, start, (), size * cost) for start, size in search.unfinished(tables, stack)]
        return Outcome(dict(sums), nodes * cost, rest)

    def run(self, unit: Unit, seconds: float, recalled: Callable[[], bool] = never) -> Outcome:
        if unit in self._tried:
            return self._tried[unit]
        tables, stack = map(for_kernel, self.searches[unit.part].begin(unit.start))
        tilings, nodes, until = 0, 0, clock.now() + seconds
        while not nodes or (stack.depth[0] >= 0 and clock.now() < until and not recalled()):
            found, taken = compiled_backtrack(tables, stack, _QUOTA)
            tilings, nodes = tilings + found, nodes + taken + 1
        return self._outcome(unit, tables, stack, tilings, nodes)

    def counts(self, sums: Mapping[int, int]) -> Counter[int]:
        return Counter(sums)

    def store(self, pending: Sequence[Unit] | None) -> Stored:
        return {
            "recipe": self.recipe(),
            "asked": self.asked,
            "parts": [storing.store_part(each.part) | {"order": each.order} for each in self.searches],
            "pending": [
                {"part": unit.part, "faces": list(map(hex, unit.start)), "size": unit.size}
                for unit in pending or ()
            ],
        }


class PlainEngine:
    def optimistic_seconds(self, request: Request) -> float:
        """Beyond its trial the search is always quicker, so the chooser need not consider it again."""
        return float("inf")

    def plan(self, request: Request, effort: Effort) -> PlainJob:
        if (
            request.listing
            or request.classes is not None
            or any(part.problem.fixed_by for part in request.parts)
        ):
            raise OutOfReach("the plain backtracker can only count")
        first = request.asked
        if first is None:
            first = turns_about_a_cell(request.parts[0].problem.board)[0] if request.parts else Cell(0)
        return PlainJob.tried(request.parts, first, request.asked)

    def restore(
        self, work: Stored, puzzle: Puzzle, method: Method, effort: Effort
    ) -> tuple[PlainJob, list[Unit]]:
        parts = [storing.restore_part(data, puzzle) for data in work["parts"]]
        units = [
            Unit(unit["part"], tuple(int(faces, 16) for faces in unit["faces"]), (), unit["size"])
            for unit in work["pending"]
        ]
        return PlainJob(parts, [data["order"] for data in work["parts"]], work["asked"]), units
