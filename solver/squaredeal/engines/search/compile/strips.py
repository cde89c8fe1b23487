"""Joins a search program's consecutive choices, so that one step lays a strip of several tiles.

The kernel tests a vector of candidates as quickly as one. So it pays to work out every matching strip
beforehand, and never to build the states in the middle of one.
"""

import math
from dataclasses import replace

import numpy as np

from squaredeal import clock
from squaredeal.engines.search.compile.program import Choice, SearchProgram
from squaredeal.engines.search.compile.tables import MOST_KEYS, OPTION_BYTES, check_room

_LONGEST = 3  # tiles
_MOST_STRIPS = 4000  # for one step; a larger table loses more to the cache than it saves
_MOST_TRIALS = 1_000_000


def _joined(first: Choice, second: Choice, stock: np.ndarray) -> Choice | None:
    """Both choices as one, unless its table would be too large. The second lays a single tile."""
    written = {write.register: write.values for write in first.writes}
    inner = {read.register: read for read in second.reads if read.register in written}
    outer = [read for read in second.reads if read.register not in inner]
    keys = math.prod(read.matches.shape[1] for read in first.reads + outer)
    if len(first.placements) == _LONGEST or keys > MOST_KEYS or first.options * second.options > _MOST_TRIALS:
        return None
    fits = np.ones((first.options, second.options), bool)
    for register, read in inner.items():
        fits &= read.matches[read.shown].T[written[register]]
    if np.count_nonzero(fits) > _MOST_STRIPS:
        return None
    a, b = fits.nonzero()
    (last,) = second.placements
    taken = last.amounts[b]
    for earlier in first.placements:
        taken += earlier.amounts[a] * (earlier.counters[a] == last.counters[b])
    enough = taken <= stock[last.counters[b]]
    a, b = a[enough], b[enough]
    counters = last.counters[b]
    # Where a kind comes twice, the last placement takes both tiles.
    placements = [
        earlier._replace(
            faces=earlier.faces[a],
            counters=earlier.counters[a],
            amounts=np.where(earlier.counters[a] == counters, 0, earlier.amounts[a]),
        )
        for earlier in first.placements
    ]
    placements.append(last._replace(faces=last.faces[b], counters=counters, amounts=taken[enough]))
    strip = Choice(placements, first.spends[a] + second.spends[b])
    for choice, rows in ((first, a), (second, b)):
        strip.reads += [r._replace(shown=r.shown[rows]) for r in choice.reads if r.register not in inner]
        strip.writes += [w._replace(values=w.values[rows]) for w in choice.writes if w.register not in inner]
    return strip


def in_strips(program: SearchProgram, most_bytes: int) -> SearchProgram:
    choices, stock = program.choices[:1], np.array(program.counters, np.int64)
    options = 0
    for choice in program.choices[1:]:
        clock.check_deadline()
        if strip := _joined(choices[-1], choice, stock):
            choices[-1] = strip
        else:
            options += choices[-1].options
            check_room(options * OPTION_BYTES, most_bytes)
            choices.append(choice)
    return replace(program, choices=choices)
