"""One pass of the beam search (Lowerre, 1976): fill cell after cell, keeping the best partial layouts."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.engines.beam import kernel
from squaredeal.engines.beam.kernel import Children, Level, Offer
from squaredeal.engines.beam.scoring import Scoring
from squaredeal.engines.beam.tables import READS, Step, Tables
from squaredeal.puzzle.problem import FaceSet
from squaredeal.puzzle.symmetry import Cell

_SAMPLE = 600  # states
_LIKELY_GAIN = 1.0  # standard deviations above the mean. A parent that would need to gain more is skipped
_PARENTS_AT_ONCE = 50_000  # between looks at the clock
_SPARE = 200_000  # room for a sample's children
_PRUNE_EVERY = 6  # levels
_ANY = 30_000  # mismatches


class Scored(NamedTuple):
    """A layout, and how many of its joins do not match."""

    mismatches: int
    faces: tuple[int, ...]  # a FaceId for each cell

    @classmethod
    def of(cls, tables: Tables, order: Sequence[Cell], faces: list[int], mismatches: int) -> "Scored":
        """Make one from the beam's own numbers for the faces, given in the order that they were laid."""
        laid = dict(zip(order, tables.face_ids[faces].tolist()))
        return cls(mismatches, tuple(laid[cell] for cell in tables.problem.board.cells))


def new_level(states: int, root: np.ndarray) -> Level:
    words = np.empty((states, len(root)), np.int64)
    words[0] = root
    return Level(words, words.view(np.int16), np.zeros(states, np.float32), np.zeros(states, np.int16))


def widest_for(tables: Tables, memory: int) -> int:
    """The widest beam that fits the memory.

    Each state takes room in two levels, among the children, and in the history that is not yet pruned.
    """
    board = tables.board
    counters = tables.first_register + (board.rows + board.cols) * (2 if board.wrap == "torus" else 1)
    return max(1, memory // (5 * counters + 130))


class _History:
    """Each level's parents and faces. Few early states have descendants, so the others are dropped."""

    def __init__(self) -> None:
        self.levels: list[tuple[np.ndarray, np.ndarray]] = []

    def add(self, parents: np.ndarray, faces: np.ndarray) -> None:
        self.levels.append((parents.copy(), faces.copy()))
        if len(self.levels) % _PRUNE_EVERY == 0 and len(parents) > _SAMPLE:
            self._prune()

    def _prune(self) -> None:
        for n in range(len(self.levels) - 1, 0, -1):
            (parents, faces), (grandparents, earlier) = self.levels[n], self.levels[n - 1]
            alive = np.zeros(len(earlier), bool)
            alive[parents] = True
            if n < len(self.levels) - _PRUNE_EVERY and (len(alive) < 100 or alive.all()):
                break
            self.levels[n] = (alive.cumsum(dtype=np.int32) - 1)[parents], faces
            self.levels[n - 1] = grandparents[alive], earlier[alive]

    def faces_to(self, state: int) -> list[int]:
        faces = []
        for parents, laid in reversed(self.levels):
            faces.append(int(laid[state]))
            state = parents[state]
        return faces[::-1]


class Beam:
    def __init__(self, tables: Tables, scoring: Scoring, widest: int, rng: np.random.Generator) -> None:
        self.tables, self.scoring, self.widest, self.rng = tables, scoring, widest, rng
        self.capacity = widest + widest // 8 + 16
        self.levels = self.states = 0  # made so far
        room = 2 * self.capacity + _SPARE + 2 * len(tables.face_ids)
        self.children = Children(
            *(np.empty(room, kind) for kind in (np.int32, np.int16, np.float32, np.int16))
        )

    def full_width(self, depth: int) -> int:
        return self.widest

    def _keep_best(self, size: int, most: int) -> tuple[int, float]:
        """Keep the best `most` children, in their order.

        Returns how many are left, and their lowest score.
        """
        scores = self.children.scores[:size]
        threshold = np.partition(scores, size - most)[size - most]
        kept = np.flatnonzero(scores >= threshold)[:most] if most > 1 else [scores.argmax()]
        for column in self.children:
            column[: len(kept)] = column[kept]
        return len(kept), float(threshold)

    def _gather(
        self, step: Step, level: Level, parents: range, wanted: Offer, size: int, most: int
    ) -> tuple[int, float]:
        """Add children, keeping no more than the best `most`. Returns the new size and threshold."""
        parent, threshold = parents.start, wanted.threshold
        while parent < parents.stop:
            clock.check_deadline()
            lot = parent, min(parents.stop, parent + _PARENTS_AT_ONCE * parents.step), parents.step
            wanted = wanted._replace(threshold=threshold)
            parent, size = kernel.offer(
                self.tables.tiles, step, self.scoring, level, lot, wanted, self.children, size
            )
            if size > most and (parent >= parents.stop or size > self.capacity):
                size, threshold = self._keep_best(size, most)
        return size, threshold

    def _best_children(self, step: Step, level: Level, states: int, width: int, most_mismatches: int) -> int:
        """Find the best children of a level's states.

        On a wide level a sample goes first, and shows which children are worth scoring.
        """
        luck = int(self.rng.integers(1 << 60))
        stride = states // min(_SAMPLE, 24 + states // 32) | 1
        top = float(level.scores[:states].max())
        threshold, size, gains = -np.inf, 0, list[float]()
        for misses in range(min(most_mismatches, int((step.sides[:, 0] == READS).sum())) + 1):
            # The best gain seen among children with fewer mismatches serves as a bound for those with more.
            if gains and top + gains[-1] + self.scoring.mismatch < threshold:
                break
            wanted, first = Offer(misses, most_mismatches, -np.inf, -np.inf, luck), size
            size, _ = self._gather(
                step, level, range(0, states, stride), wanted, size, self.capacity + _SPARE
            )
            own = slice(first, size)
            gained = self.children.scores[own] - level.scores[self.children.parents[own]]
            gains.append(float(gained.mean() + _LIKELY_GAIN * gained.std()) if size > first else np.inf)
            if size > (most := -(-width // stride)):
                size, threshold = self._keep_best(size, most)
        if stride == 1:
            return size
        size = 0
        for misses, gain in enumerate(gains):
            wanted = Offer(misses, most_mismatches, threshold - gain if misses else -np.inf, threshold, luck)
            size, threshold = self._gather(step, level, range(states), wanted, size, width + width // 8)
        return size

    def run(
        self,
        order: Sequence[Cell],
        domains: Sequence[FaceSet],
        width_at: Callable[[int], int],
        most_mismatches: int = _ANY,
    ) -> Scored | None:
        """The best layout found; None if every state came to a dead end. A width of 0 gives up."""
        steps, root = self.tables.steps(order, domains)
        level = new_level(self.capacity, root)
        following = new_level(self.capacity, root)
        history = _History()
        states = 1
        for depth, step in enumerate(steps):
            if not (width := width_at(depth)) or not (
                states := self._best_children(step, level, states, width, most_mismatches)
            ):
                return None
            kernel.descend(
                self.tables.tiles,
                step,
                level,
                self.children,
                states,
                following,
                float(self.children.scores[0]),
            )
            history.add(self.children.parents[:states], self.children.faces[:states])
            level, following = following, level
            self.levels, self.states = self.levels + 1, self.states + states
        best = int(level.mismatches[:states].argmin())
        return Scored.of(self.tables, order, history.faces_to(best), int(level.mismatches[best]))
