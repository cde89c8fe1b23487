"""The terms of the inclusion-exclusion sum: their numbering, symmetries and factors.

A kind with m copies takes the weights m - 2j, for a digit j from 0 to m, with the factor (-1)^j C(m, j).
That is Glynn's formula (2010) with like terms gathered, and the sum is the count times 2^m m! for each
kind. With s spare tiles the factor also has the complete homogeneous polynomial of degree s in the weights.
A term's number is its digits in mixed radix.

One wild may be placed and not weighed: only the boards that have it exactly once are added up. It then has no
digit, which halves the terms, and the tensors' entries are far smaller.

Ryser's formula (1963) is the same with the weights m - j. It has twice the terms, so it serves only as a
check.

Factors can be huge, so the kernel never sees them. It applies the sign (-1)^j itself, and keeps a sum for
each code. Terms get the same code only if the rest of their factors are the same.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from squaredeal.engines import costs
from squaredeal.engines.sieve.kernel import Numbering
from squaredeal.puzzle.problem import Catalogue, Kind
from squaredeal.puzzle.symmetry import Symmetry

_BLOCK = 256


class Terms:
    def __init__(
        self,
        kinds: Sequence[Kind],
        copies: Sequence[int],
        shuffles: Sequence[Sequence[int]],
        cells: int,
        ryser: bool = False,
    ) -> None:
        """`shuffles` are the ways in which symmetries permute the digits, the identity first."""
        self.kinds, self.copies, self.shuffles = kinds, copies, shuffles
        self.spares = sum(copies) - cells
        self.total = math.prod(m + 1 for m in copies)
        self.ryser = ryser
        self.symmetries = len(shuffles) if ryser else 2 * len(shuffles)  # negating every weight is one more
        self._step = 1 if ryser else 2  # from one digit's weight to the next
        self._factors: dict[int, int] = {}

    @classmethod
    def of(cls, catalogue: Catalogue, stock: Sequence[int], group: Sequence[Symmetry], cells: int) -> "Terms":
        images = [catalogue.kind_images(symmetry) for symmetry in group]
        orbit = [{image[kind] for image in images} for kind in range(len(stock))]
        moving = Counter(kind for image in images for kind in range(len(image)) if image[kind] != kind)
        # The most mobile kinds come first, so that a block's leading digits settle most comparisons.
        kinds = sorted((k for k, m in enumerate(stock) if m), key=lambda k: (-moving[k], min(orbit[k]), k))
        place = {kind: n for n, kind in enumerate(kinds)}
        shuffles = sorted({tuple(place[image[kind]] for kind in kinds) for image in images})
        return cls(kinds, [stock[kind] for kind in kinds], shuffles, cells)

    def by_ryser(self) -> "Terms":
        return Terms(self.kinds, self.copies, self.shuffles, sum(self.copies) - self.spares, ryser=True)

    @property
    def divisor(self) -> int:
        return math.prod(self._step**m * math.factorial(m) for m in self.copies)

    @property
    def evaluated(self) -> float:
        """About how many terms are the least of their orbits, and so are evaluated."""
        return self.total / self.symmetries

    @property
    def half(self) -> int:
        """The number of the middle term. The terms from there on are the negatives of earlier ones."""
        return self.total if self.ryser else (self.total + 1) // 2

    @cached_property
    def _codes(self) -> tuple[np.ndarray, int]:
        """What each digit of each kind adds to a term's code, and how many different codes there are.

        Kinds with as many copies as each other give the same factors, so they may share codes.
        """
        codes = np.zeros((len(self.copies), max(self.copies, default=0) + 1), np.int64)
        radix = 1
        distinct = 1
        for copies, kinds in Counter(self.copies).items():
            places = [n for n, m in enumerate(self.copies) if m == copies]
            # Without spare tiles, the digits j and m - j have the same factor, so they count as one.
            levels = np.arange(copies + 1, dtype=np.int64)
            if not self.spares:
                levels = np.minimum(levels, copies - levels)
            top = int(levels.max())
            if (kinds + 1) ** top <= (top + 1) ** kinds:  # tally the digits
                codes[places, : copies + 1] = radix * ((kinds + 1) ** levels // (kinds + 1))
                radix *= (kinds + 1) ** top
                distinct *= math.comb(kinds + top, top)
            else:
                for n in places:
                    codes[n, : copies + 1] = radix * levels
                    radix *= top + 1
                distinct *= (top + 1) ** kinds
        return codes, distinct

    def overhead(self) -> costs.Steps:
        """The steps of the whole sum, apart from contracting the network."""
        kinds, factors = len(self.copies), min(self._codes[1], self.half)
        return {
            "sieve term": min(self.half, 4 * self.evaluated),
            "sieve weight": kinds * self.evaluated,
            "sieve factor": factors,
            "sieve factor kind": factors * kinds,
            "sieve factor spare": factors * kinds * self.spares,
        }

    @cached_property
    def numbering(self) -> Numbering:
        fast, block = len(self.copies), 1
        while fast and block * (self.copies[fast - 1] + 1) <= _BLOCK:
            fast -= 1
            block *= self.copies[fast] + 1
        shuffles = np.array(self.shuffles, np.int64).reshape(len(self.shuffles), len(self.copies))
        return Numbering(np.array(self.copies, np.int64), self._codes[0], shuffles, fast, block, self._step)

    def factor(self, code: int, term: int) -> int:
        """The factor of any term with this code, without the sign that the kernel has already applied."""
        if (factor := self._factors.get(code)) is None:
            factor, homogeneous = 1, [1] + [0] * self.spares
            for copies in reversed(self.copies):
                term, digit = divmod(term, copies + 1)
                factor *= math.comb(copies, digit)
                for degree in range(1, self.spares + 1):
                    homogeneous[degree] += (copies - self._step * digit) * homogeneous[degree - 1]
            factor *= homogeneous[-1]
            if len(self._factors) < 200_000:
                self._factors[code] = factor
        return factor

    @cached_property
    def _place_values(self) -> np.ndarray:
        return np.array(
            [math.prod(m + 1 for m in self.copies[n + 1 :]) for n in range(len(self.copies))], np.int64
        )

    def _digits(self, terms: np.ndarray) -> np.ndarray:
        return terms[:, None] // self._place_values % (self.numbering.copies + 1)

    def weights(self, terms: np.ndarray) -> np.ndarray:
        """The weights of these terms, as [term, kind]."""
        return self.numbering.copies - self._step * self._digits(terms)

    def orbit_sizes(self, terms: np.ndarray) -> np.ndarray:
        """How many terms each stands for. Only the least of an orbit is evaluated, and the others get 0."""
        images = self._digits(terms)[:, self.numbering.shuffles] @ self._place_values
        if not self.ryser:
            images = np.hstack([images, self.total - 1 - images])
        return (images.min(1) == terms) * (self.symmetries // (images == terms[:, None]).sum(1))

    def share_evaluated(self, start: int, stop: int) -> float:
        """About what share of these terms are the least of their orbits."""
        if stop - start < 1000:
            return 1 / self.symmetries
        sample = np.random.default_rng(0).integers(start, stop, 128, np.int64)
        return float((self.orbit_sizes(sample) > 0).mean()) + 1e-4
