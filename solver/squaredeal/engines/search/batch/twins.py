"""The batch kernel's inner loops again, on whole arrays, for when it runs uncompiled.

Each does exactly what the helper of the same name does, so results never depend on which one ran.
"""

import numpy as np

from squaredeal.engines.jit.bits import RUN
from squaredeal.engines.search.batch.stack import (
    BATCH,
    CURSOR,
    LOW,
    OFFERED,
    ON_START,
    ON_STOP,
    RUNS,
    SAMPLED,
    SIZE,
    Stack,
)
from squaredeal.engines.search.compile.tables import Tables, spread_ranges


def _candidates(
    tables: Tables, stack: Stack, level: int, low: int, high: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each state of the level: its first candidate in the stretch, and how many there are."""
    marks = stack.marks[level]
    keys = stack.keys[level, : marks[SIZE]]
    base, end = tables.starts[keys].astype(np.int64), tables.starts[keys + 1].astype(np.int64)
    first = base.copy()
    if (n := marks[ON_START]) >= 0:
        first[n] = min(base[n] + low, end[n])
    if (n := marks[ON_STOP]) >= 0:
        end[n] = min(end[n], max(base[n] + high, first[n]))
    return first, end - first


def _link(
    tables: Tables, stack: Stack, level: int, parents: np.ndarray, offered: np.ndarray, size: int
) -> int:
    missing = tables.need[:, offered] & ~stack.states[level, : len(tables.need)][:, parents]
    links = (parents << 32 | offered)[~missing.any(0)]
    stack.links[level + 1, size : size + len(links)] = links
    return size + len(links)


def expand(tables: Tables, stack: Stack, level: int, low: int, high: int) -> int:
    marks, (first, many) = stack.marks[level], _candidates(tables, stack, level, low, high)
    on_start, size, parent, children = int(marks[ON_START]), int(marks[SIZE]), int(marks[CURSOR]), 0
    end = int(marks[ON_STOP]) if marks[ON_STOP] >= 0 else size
    runs_before = np.append(0, ((many + RUN - 1) // RUN).cumsum())
    while parent < size and children < BATCH:
        after = parent + 1
        if on_start < parent < end:
            after = min(end, int(runs_before.searchsorted(runs_before[parent] + RUNS)))
        which, offered = spread_ranges(first[parent:after], many[parent:after])
        parent, children = after, _link(tables, stack, level, parent + which, offered, children)
    marks[CURSOR] = parent
    return children


def sample(tables: Tables, stack: Stack, level: int, low: int, high: int, width: int, luck: float) -> int:
    first, many = _candidates(tables, stack, level, low, high)
    offered, ends = int(many.sum()), many.cumsum()
    stride = offered / width if offered > width else 1.0
    places = ((np.arange(width + 1) + luck) * stride).astype(np.int64)
    places = places[places < offered]
    parents = ends.searchsorted(places, "right").astype(np.int64)
    stack.marks[level, [OFFERED, SAMPLED]] = offered, min(width, offered)
    return _link(tables, stack, level, parents, places + (first + many - ends)[parents], 0)


def _states_of(tables: Tables, stack: Stack, level: int, size: int) -> np.ndarray:
    links = stack.links[level, :size]
    return stack.states[level - 1][:, links >> 32] + tables.delta[:, links & LOW]


def keep_allowed(tables: Tables, stack: Stack, level: int, size: int) -> int:
    if not tables.forbid[level].any():
        return size
    forbidden = _states_of(tables, stack, level + 1, size) & tables.forbid[level, :, None]
    kept = stack.links[level + 1, :size][~forbidden.any(0)]
    stack.links[level + 1, : len(kept)] = kept
    return len(kept)


def fill(tables: Tables, stack: Stack, level: int, size: int) -> None:
    states = stack.states[level, :, :size] = _states_of(tables, stack, level, size)
    fields = tables.key_fields[level].tolist()
    stack.keys[level, :size] = tables.key_base[level] + sum(
        (states[word] >> shift & mask) * stride for word, shift, mask, stride in fields
    )


def record(tables: Tables, stack: Stack, size: int, found: np.ndarray, row: int) -> None:
    at = np.arange(size, dtype=np.int64)
    for step in reversed(range(len(tables.cell))):
        links = stack.links[step + 1, at]
        for cell, faces in zip(tables.cell[step].tolist(), tables.face):
            if cell >= 0:
                found[row : row + size, cell] = faces[links & LOW]
        at = links >> 32
