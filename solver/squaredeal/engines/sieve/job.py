"""The sieve as work units."""

import hashlib
import math
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

from squaredeal.engines.protocol import Outcome, Unit, never
from squaredeal.engines.sieve.sieve import Sieve
from squaredeal.errors import OutOfReach
from squaredeal.model.narrowing import narrowed
from squaredeal.model.parts import parts_of
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.symmetry import IDENTITY, group_of
from squaredeal.model.tiles import kind_of

_OUTPUTS = 1 << 16  # a sum's key is its part times this, plus its output
_YEAR = 31_557_600


def least_seconds(puzzle: Puzzle) -> float:
    """A floor under the sieve's time, found without planning it."""
    left = Counter(puzzle.copies) - Counter(kind_of(face, puzzle.rotate) for _, face in puzzle.pins)
    return 3e-10 * min(math.prod(copies + 1 for copies in left.values()), 10**100)


class SieveJob:
    """Counts the tilings or, if a cell is `asked`, the tilings with each face in that cell.

    A known bound on the count, `at_most`, can save moduli.
    """

    def __init__(
        self, puzzle: Puzzle, use_symmetry: bool = True, asked: int | None = None, at_most: int | None = None
    ) -> None:
        self._arguments = puzzle, use_symmetry, asked, at_most
        group = group_of(puzzle).subgroup()[0] if use_symmetry else [IDENTITY]
        group = [s for s in group if asked is None or s.cells(puzzle.board)[asked] == asked]
        self.sieves, self.images = [], []
        try:
            for part in parts_of(puzzle, group):
                if problem := narrowed(part.problem):
                    sieve = Sieve(problem, part.group, asked, at_most)
                    if sieve.terms.spares >= 0:
                        self.sieves.append(sieve)
                        self.images.append(part.images)
                        sieve.refine()
            if self.seconds() > 10 * _YEAR:
                raise OutOfReach("it would take over ten years")
        except OutOfReach as reason:
            raise OutOfReach(f"{puzzle.name} is beyond the sieve's reach: {reason}") from None

    def recipe(self) -> dict[str, Any]:
        return {"engine": "sieve", "without": [] if self._arguments[1] else ["symmetry"]}

    def __reduce__(self) -> tuple[Any, ...]:
        return SieveJob, self._arguments

    def seconds(self) -> float:
        return sum(sieve.seconds() for sieve in self.sieves)

    def fingerprint(self) -> str:
        shape = [(s.terms.kinds, s.terms.copies, s.terms.shuffles, s.moduli) for s in self.sieves]
        return hashlib.sha256(repr(shape).encode()).hexdigest()

    def _unit(self, part: int, start: int, stop: int) -> Unit:
        sieve = self.sieves[part]
        size = (stop - start) * sieve.terms.share_evaluated(start, stop) * sieve.term_seconds()
        return Unit(part, (start,), (stop,), size)

    def units(self) -> list[Unit]:
        """The upper half of the terms are the negatives of the lower."""
        return [Unit(n, (0,), ((s.terms.total + 1) // 2,), s.seconds()) for n, s in enumerate(self.sieves)]

    def run(self, unit: Unit, seconds: float, recalled: Callable[[], bool] = never) -> Outcome:
        (start,), (stop,) = unit.start, unit.stop
        sums, term = self.sieves[unit.part].add_up(start, stop, seconds, recalled)
        halve = stop - term > term - start or recalled()
        cuts = sorted({term, (term + stop) // 2 if halve else term, stop})
        return Outcome(
            {unit.part * _OUTPUTS + output: total for output, total in enumerate(sums)},
            self._unit(unit.part, start, term).size,
            [self._unit(unit.part, *ends) for ends in pairwise(cuts)],
        )

    def counts(self, sums: Mapping[int, int]) -> Counter[int]:
        """By the asked cell's face. If no cell was asked, only their total has a meaning."""
        counts: Counter[int] = Counter()
        for part, (sieve, images) in enumerate(zip(self.sieves, self.images)):
            outputs = sieve.counts([sums.get(part * _OUTPUTS + n, 0) for n in range(len(sieve.faces))])
            for image in map(sieve.problem.catalogue.images, images):
                counts.update({image[face]: count for face, count in zip(sieve.faces, outputs)})
        return counts
