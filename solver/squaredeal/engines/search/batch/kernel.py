"""Backtracks through a search program's tree a batch of nodes at a time.

A backtracker that visits one node at a time spends most of its time on mispredicted branches. Here each
level holds a batch of states, and every loop over a batch is free of branches that depend on the data.
Batches keep the tree's order, so the work done is always everything before some path.

A path names a node by the rank of each candidate among those of its key.
"""

import numpy as np
from numpy import uint64 as u  # unsigned indices spare numba its test for negative ones

from squaredeal.engines.jit.bits import RUN, append_lanes, lanes_within
from squaredeal.engines.jit.kernels import kernel
from squaredeal.engines.jit.marks import helper
from squaredeal.engines.leaders import EMPTY, Symmetries, may_lead
from squaredeal.engines.search.batch.stack import (
    BATCH,
    CURSOR,
    LINK,
    LOW,
    NODES,
    OFFERED,
    ON_START,
    ON_STOP,
    RUNS,
    SAMPLED,
    SIZE,
    WANTED,
    Stack,
)
from squaredeal.engines.search.compile.tables import MOST_KEYS, Tables
from squaredeal.engines.search.path_range import end_rank, first_rank, stays_on

_KEY_MASK = 2 * MOST_KEYS - 1  # masking by it tells LLVM that a narrow multiplication will do


@helper
def _candidates(
    tables: Tables, key: int, on_start: bool, on_stop: bool, low: int, high: int
) -> tuple[int, int]:
    """The first candidate of a key that lies in the path range, and how many do."""
    base = first = np.int64(tables.starts[u(key)])
    end = np.int64(tables.starts[u(key + 1)])
    if on_start:
        first = base + low if base + low < end else end
    if on_stop and base + high < end:
        end = base + high if base + high > first else first
    return first, end - first  # type: ignore[return-value]


@helper
def _offer(runs: np.ndarray, n: int, parent: int, first: int, many: int) -> int:
    """Append runs that cover a parent's candidates."""
    while many > RUN:
        runs[u(n)] = (1 << RUN) - 1 << WANTED | parent << 32 | first
        n, first, many = n + 1, first + RUN, many - RUN
    runs[u(n)] = (1 << many) - 1 << WANTED | parent << 32 | first
    return n + (many > 0)


@helper
def _offer_strips(runs: np.ndarray, n: int, parent: int, first: int, many: int) -> int:
    """As `_offer`. A key's strips need one run or two, unpredictably, so two are always written."""
    if many > 2 * RUN:
        return _offer(runs, n, parent, first, many)
    link, lanes = parent << 32 | first, (1 << many) - 1
    runs[u(n)] = (lanes & (1 << RUN) - 1) << WANTED | link
    runs[u(n + 1)] = lanes >> RUN << WANTED | link + RUN
    return n + (many + RUN - 1) // RUN


@helper
def _branch(tables: Tables, stack: Stack, level: int, offered: int, size: int) -> int:
    """Append links to those candidates of the runs whose tiles are in stock.

    Each word has a short loop of its own. One loop that did everything would run out of registers.
    """
    runs, links = stack.places, stack.links[level + 1]
    for word in range(len(tables.need)):
        need, states = tables.need[word], stack.states[level, word]
        for n in range(offered):
            run = runs[n]
            runs[n] = run & (lanes_within(need, run & LOW, states[u((run & LINK) >> 32)]) << WANTED | LINK)
    for n in range(offered):
        size = append_lanes(links, size, runs[n] & LINK, runs[n] >> WANTED)
    return size


@helper
def _expand(tables: Tables, stack: Stack, level: int, low: int, high: int) -> int:
    """Link about a batch of children to the next states of this level."""
    keys, marks, runs = stack.keys[level], stack.marks[level], stack.places
    on_start, on_stop, size, parent, children = marks[ON_START], marks[ON_STOP], marks[SIZE], marks[CURSOR], 0
    end = on_stop if on_stop >= 0 else size
    while parent < size and children < BATCH:
        n = 0
        while on_start < parent < end and n < RUNS:  # the usual case, apart from both bounds
            first, many = _candidates(tables, keys[u(parent)], False, False, 0, 0)
            if len(tables.face) > 1:
                n = _offer_strips(runs, n, parent, first, many)
            else:
                n = _offer(runs, n, parent, first, many)
            parent += 1
        if not n and parent < size:
            first, many = _candidates(tables, keys[parent], parent == on_start, parent == on_stop, low, high)
            n = _offer(runs, n, parent, first, many)
            parent += 1
        children = _branch(tables, stack, level, n, children)
    marks[CURSOR] = parent
    return children


@helper
def _sample(tables: Tables, stack: Stack, level: int, low: int, high: int, width: int, luck: float) -> int:
    """Link the children among an even sample of the whole level's candidates."""
    keys, marks, runs = stack.keys[level], stack.marks[level], stack.places
    on_start, on_stop = marks[ON_START], marks[ON_STOP]
    offered = before = n = 0
    for parent in range(marks[SIZE]):
        offered += _candidates(tables, keys[parent], parent == on_start, parent == on_stop, low, high)[1]
    stride = offered / width if offered > width else 1.0
    for parent in range(marks[SIZE]):
        first, many = _candidates(tables, keys[parent], parent == on_start, parent == on_stop, low, high)
        while int((n + luck) * stride) < before + many:
            n = _offer(runs, n, parent, first + int((n + luck) * stride) - before, 1)
        before += many
    marks[OFFERED], marks[SAMPLED] = offered, width if offered > width else offered
    return _branch(tables, stack, level, n, 0)


@helper
def _keep_allowed(tables: Tables, stack: Stack, level: int, size: int) -> int:
    """Drop the new children whose states would have a forbidden bit."""
    parents, links = stack.states[level], stack.links[level + 1]
    for word in range(len(tables.root)):
        forbid = tables.forbid[level, word]
        if forbid:
            old, delta, kept = parents[word], tables.delta[word], 0
            for n in range(size):
                link = links[n]
                links[u(kept)] = link
                kept += (old[u(link >> 32)] + delta[u(link & LOW)]) & forbid == 0
            size = kept
    return size


@helper
def _keep_leaders(tables: Tables, stack: Stack, symmetries: Symmetries, level: int, size: int) -> int:
    board, kept = stack.board, 0
    for cell in range(len(board)):
        board[cell] = EMPTY
    for state in range(size):
        at = state
        for step in range(level - 1, -1, -1):
            link = stack.links[step + 1, u(at)]
            for placement in range(len(tables.face)):
                if tables.cell[step, placement] >= 0:
                    board[tables.cell[step, placement]] = tables.face[placement, u(link & LOW)]
            at = link >> 32
        stack.links[level, u(kept)] = stack.links[level, state]
        kept += may_lead(symmetries, board)
    return kept


@helper
def _fill(tables: Tables, stack: Stack, level: int, size: int) -> None:
    """Work out a new batch's states, and the keys under which their candidates are listed."""
    links, keys = stack.links[level], stack.keys[level]
    for word in range(len(tables.root)):
        old = stack.states[level - 1, word]
        new = stack.states[level, word]
        delta = tables.delta[word]
        for n in range(size):
            new[n] = old[u(links[n] >> 32)] + delta[u(links[n] & LOW)]
    base, fields = tables.key_base[level], tables.key_fields[level]
    for n in range(size):
        keys[n] = base
    for field in range(len(fields)):
        values, shift = stack.states[level, fields[field, 0]], fields[field, 1]
        mask, stride = fields[field, 2] & _KEY_MASK, fields[field, 3] & _KEY_MASK
        if not stride:
            break
        for n in range(size):
            keys[n] += (values[n] >> shift & mask) * stride


@helper
def _record(tables: Tables, stack: Stack, size: int, found: np.ndarray, row: int) -> None:
    at = stack.places
    for n in range(size):
        at[n] = n
    for step in range(len(tables.cell) - 1, -1, -1):
        links = stack.links[step + 1]
        for placement in range(len(tables.face)):
            cell = tables.cell[step, placement]
            for n in range(size if cell >= 0 else 0):
                found[u(row + n), u(cell)] = tables.face[placement, u(links[u(at[n])] & LOW)]
        for n in range(size):
            at[n] = links[u(at[n])] >> 32


@helper
def _follows(tables: Tables, stack: Stack, level: int, mark: int, path: np.ndarray, state: int) -> int:
    """Returns `state` if it lies on the path and the path goes on below it, and otherwise -1."""
    link = stack.links[level + 1, state]
    parent = link >> 32
    rank = (link & LOW) - np.int64(tables.starts[stack.keys[level, parent]])
    return state if parent == stack.marks[level, mark] and stays_on(path, level, rank) else -1


@kernel
def advance(
    tables: Tables,
    stack: Stack,
    symmetries: Symmetries,
    start: np.ndarray,
    stop: np.ndarray,
    level: int,
    quota: int,
    found: np.ndarray,
    rows: int,
    width: int,
    luck: np.ndarray,
) -> tuple[int, int]:
    """Search on from `level` until the quota of nodes is spent, `found` is full, or the level is -1.

    Returns the new level and number of rows. Given a width, it makes one random descent instead, with at
    most that many states a level, and returns the deepest level reached.
    """
    steps, marks = len(tables.cell), stack.marks
    while level >= 0:
        if marks[level, CURSOR] == marks[level, SIZE]:
            level -= 1
            continue
        must_pause = quota < 0 or 0 < len(found) < rows + len(stack.places)
        # Stopping on `start` itself would make no progress.
        if must_pause and marks[level, CURSOR] != marks[level, ON_START]:
            break
        low, high = first_rank(start, level), end_rank(stop, level)
        if width:
            size = _sample(tables, stack, level, low, high, width, luck[level])
        else:
            size = _expand(tables, stack, level, low, high)
        quota -= 2 * size + 32
        size = _keep_allowed(tables, stack, level, size)
        if len(symmetries.colours):
            quota -= size * (level + len(symmetries.colours))
            size = _keep_leaders(tables, stack, symmetries, level + 1, size)
        if size:
            below = marks[level + 1]
            below[SIZE], below[CURSOR] = size, 0
            below[ON_START] = _follows(tables, stack, level, ON_START, start, 0)
            below[ON_STOP] = _follows(tables, stack, level, ON_STOP, stop, size - 1)
            below[NODES] += size - (below[ON_START] == 0)
            if level + 1 < steps:
                level += 1
                _fill(tables, stack, level, size)
                continue
            if len(found):
                _record(tables, stack, size, found, rows)
                rows += size
        if width:
            return level + (size > 0), 0
    return level, rows
