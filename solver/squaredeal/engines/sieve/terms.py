"""The terms of the inclusion-exclusion sum: their numbering, symmetries and factors.

A kind with m copies takes the weights m - 2j, for a digit j from 0 to m, with the factor (-1)^j C(m, j).
That is Glynn's formula with like terms gathered, and the sum is the count times 2^m m! for each kind.
With s spare tiles the factor also has the complete homogeneous polynomial of degree s in the weights.
A term's number is its digits in mixed radix.

Factors can be huge, so the kernel never sees them. It keeps a sum for each code, and terms get the same
code only if they have the same factor.
"""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from squaredeal.engines.sieve.kernel import Numbering
from squaredeal.engines.sieve.network import Network
from squaredeal.model.symmetry import Symmetry

_BLOCK = 256


class Terms:
    def __init__(self, network: Network, group: Sequence[Symmetry]) -> None:
        images = [network.problem.catalogue.kind_images(symmetry) for symmetry in group]
        orbit = [{image[kind] for image in images} for kind in range(len(network.stock))]
        moving = Counter(kind for image in images for kind in range(len(image)) if image[kind] != kind)
        # The most mobile kinds come first, so that a block's leading digits settle most comparisons.
        self.kinds = sorted(
            (k for k, m in enumerate(network.stock) if m), key=lambda k: (-moving[k], min(orbit[k]), k)
        )
        self.copies = [network.stock[kind] for kind in self.kinds]
        self.spares = sum(self.copies) - len(network.cells)
        self.total = math.prod(copies + 1 for copies in self.copies)
        self.divisor = math.prod(2**copies * math.factorial(copies) for copies in self.copies)
        slot = {kind: n for n, kind in enumerate(self.kinds)}
        self.shuffles = sorted({tuple(slot[image[kind]] for kind in self.kinds) for image in images})
        self.symmetries = 2 * len(self.shuffles)  # negating every weight is one more
        self._factors: dict[int, int] = {}

    def _codes(self) -> tuple[np.ndarray, int]:
        """[kind, digit], and how many codes there can be. Kinds with equal copies are interchangeable."""
        codes, radix, distinct = np.zeros((len(self.copies), max(self.copies, default=0) + 1), np.int64), 1, 1
        for copies, kinds in Counter(self.copies).items():
            slots = [n for n, m in enumerate(self.copies) if m == copies]
            if (kinds + 1) ** copies <= (copies + 1) ** kinds:  # tally the digits
                codes[slots, 1 : copies + 1] = radix * (kinds + 1) ** np.arange(copies)
                radix *= (kinds + 1) ** copies
                distinct *= math.comb(kinds + copies, copies)
            else:
                for n in slots:
                    codes[n, : copies + 1] = radix * np.arange(copies + 1)
                    radix *= copies + 1
                distinct *= (copies + 1) ** kinds
        return codes, distinct

    def factor_seconds(self) -> float:
        """The predicted time to work out the factors."""
        each = 4e-6 + len(self.copies) * (0.5e-6 + 1.5e-7 * self.spares)
        return each * min(self._codes()[1], self.total / 2)

    def numbering(self) -> Numbering:
        fast, block = len(self.copies), 1
        while fast and block * (self.copies[fast - 1] + 1) <= _BLOCK:
            fast -= 1
            block *= self.copies[fast] + 1
        shuffles = np.array(self.shuffles, np.int64).reshape(len(self.shuffles), -1)
        return Numbering(np.array(self.copies, np.int64), self._codes()[0], shuffles, fast, block)

    def factor(self, code: int, term: int) -> int:
        if (factor := self._factors.get(code)) is None:
            factor, homogeneous = 1, [1] + [0] * self.spares
            for copies in reversed(self.copies):
                term, digit = divmod(term, copies + 1)
                factor *= (-1) ** digit * math.comb(copies, digit)
                for degree in range(1, self.spares + 1):
                    homogeneous[degree] += (copies - 2 * digit) * homogeneous[degree - 1]
            factor *= homogeneous[-1]
            if len(self._factors) < 200_000:
                self._factors[code] = factor
        return factor

    def share_evaluated(self, start: int, stop: int) -> float:
        """About what share of these terms are the least of their orbits, and so get evaluated."""
        if stop - start < 1000:
            return 1 / self.symmetries
        copies = np.array(self.copies)
        radices = np.append(np.cumprod(copies[::-1] + 1)[-2::-1], 1)
        sample = np.random.default_rng(0).integers(start, stop, 128)
        images = (sample[:, None] // radices % (copies + 1))[:, self.shuffles] @ radices
        least = np.minimum(images, self.total - 1 - images).min(1)
        return float((least == sample).mean()) + 1e-4
