"""The sampler's two loops: one fills its table of bounds, and one lays a cell in each of many tries.

`sampling.py` has the method, and `states.py` says what a state and a way are. A subset has a bit for each
tracked tile that has been laid.
"""

from typing import Any, NamedTuple

import numpy as np

from squaredeal.engines.jit.kernels import kernel


class Tables(NamedTuple):
    states: Any  # [state, 3]: its first way, the end of its ways, and its own share of the next state
    ways: Any  # [way, 3]: its face, its kind, and its share of the next state
    weights: Any  # [kind]
    bits: Any  # [kind]: its bit in a subset, or 0 if it is not tracked
    shifts: Any  # [cell]: its bounds were divided by 2 to this power, and rounded up
    bounds: Any  # [state, subset]: the weight of all that can follow, scaled by the shifts from there on


class Tries(NamedTuple):
    """A batch of tries. They take each cell together, so the cache need hold only that cell's bounds."""

    # [try, 4]: its row of `faces`, its state, its subset, and a number that is uniform below their bound.
    alive: Any
    faces: Any  # [row, cell]
    kinds: Any  # [row, cell]


@kernel
def fill_bounds(tables: Tables, cell: int, first: int, end: int, sums: Any) -> None:
    """Work out the bounds of a cell's states, from those of the next cell. `sums` is room for one row."""
    states, ways, weights, bits, shifts, bounds = tables
    subsets = len(sums)
    for state in range(first, end):
        sums[:] = (1 << shifts[cell]) - 1
        for way in range(states[state, 0], states[state, 1]):
            kind, after = ways[way, 1], states[state, 2] + ways[way, 2]
            weight, bit = np.uint64(np.uint32(weights[kind])), bits[kind]
            # The subsets that lack the bit come in runs, and a loop over a run can be vectorised.
            run = bit if bit else subsets
            for start in range(0, subsets, run + bit):
                into, later = sums[start : start + run], bounds[after, start + bit :]
                for n in range(run):
                    into[n] += weight * np.uint64(later[n])
        for subset in range(subsets):
            bounds[state, subset] = sums[subset] >> np.uint64(shifts[cell])


@kernel
def lay_cell(tables: Tables, cell: int, stock: Any, tries: Tries, noise: Any) -> int:
    """Lay a face in this cell for as many tries as there are random numbers in `noise`.

    The tries that are not rejected move to the front, in order. Returns how many they are.
    """
    states, ways, weights, bits, shifts, bounds = tables
    alive, faces, kinds = tries
    shift, kept = shifts[cell], 0
    for n in range(len(noise)):
        row, state, subset = alive[n, 0], alive[n, 1], alive[n, 2]
        point = alive[n, 3] << shift | np.int64(noise[n]) & (1 << shift) - 1
        # The ways lie end to end, each as long as its weight. The point falls in one, or past them all.
        for way in range(states[state, 0], states[state, 1]):
            kind, after = ways[way, 1], states[state, 2] + ways[way, 2]
            length = weights[kind] * (subset & bits[kind] == 0) * np.int64(bounds[after, subset | bits[kind]])
            if point < length:
                laid = 0
                for earlier in range(cell):
                    laid += kinds[row, earlier] == kind
                faces[row, cell], kinds[row, cell] = ways[way, 0], kind
                alive[kept, 0], alive[kept, 1], alive[kept, 2] = row, after, subset | bits[kind]
                alive[kept, 3] = point // weights[kind]
                kept += laid < stock[kind]
                break
            point -= length
    return kept
