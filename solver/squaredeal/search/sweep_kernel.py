"""Backtracks through a script's tree a batch of nodes at a time.

A backtracker that visits one node at a time spends most of its time on mispredicted branches. Here each
level holds a batch of states, and every loop over a batch is free of branches that depend on the data.
Batches keep the tree's order, so the work done is always everything before some path.

A link is a state's parent (high half) and the candidate that made it (low half). A path names a node by
the rank of each candidate among those of its key.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64 as u  # unsigned indices spare numba its test for negative ones

from squaredeal.jit import helper, kernel
from squaredeal.search.leaders_kernel import EMPTY, Rivals, may_lead
from squaredeal.search.ops import RUN, store_run
from squaredeal.search.tables import Tables

LOW = 0xFFFFFFFF
BATCH = 1024
SIZE, CURSOR, ON_START, ON_STOP, NODES, OFFERED, SAMPLED = range(7)


class Stack(NamedTuple):
    states: np.ndarray  # [level, word, state]
    keys: np.ndarray  # [level, state]
    links: np.ndarray  # [level, state]
    marks: np.ndarray  # [level, SIZE...]; ON_START and ON_STOP: which state lies on that path, or -1
    pairs: np.ndarray  # scratch: links not yet tested
    flags: np.ndarray  # scratch
    board: np.ndarray  # scratch


@helper
def _candidates(
    tables: Tables, key: int, on_start: bool, on_stop: bool, low: int, high: int
) -> tuple[int, int]:
    base = first = np.int64(tables.starts[u(key)])
    end = np.int64(tables.starts[u(key + 1)])
    if on_start:
        first = base + low if base + low < end else end
    if on_stop and base + high < end:
        end = base + high if base + high > first else first
    return first, end - first  # type: ignore[return-value]


@helper
def _append(pairs: np.ndarray, n: int, link: int, many: int) -> int:
    store_run(pairs, n, link)
    done = RUN
    while done < many:
        store_run(pairs, n + done, link + done)
        done += RUN
    return n + many


@helper
def _offer(tables: Tables, stack: Stack, level: int, low: int, high: int, width: int, luck: float) -> int:
    """List candidates for the next states of the batch; or, given a width, an even sample over them all."""
    keys, marks, pairs = stack.keys[level], stack.marks[level], stack.pairs
    on_start, on_stop, size, parent, n = marks[ON_START], marks[ON_STOP], marks[SIZE], marks[CURSOR], 0
    if not width:
        while parent < size and n < BATCH:
            end = on_stop if on_stop >= 0 else size
            while on_start < parent < end and n < BATCH:  # the usual case, apart from both bounds
                first, many = _candidates(tables, keys[u(parent)], False, False, 0, 0)
                n = _append(pairs, n, parent << 32 | first, many)
                parent += 1
            if parent < size and n < BATCH:
                first, many = _candidates(
                    tables, keys[parent], parent == on_start, parent == on_stop, low, high
                )
                n = _append(pairs, n, parent << 32 | first, many)
                parent += 1
        marks[CURSOR] = parent
        return n
    offered = 0
    for parent in range(size):
        offered += _candidates(tables, keys[parent], parent == on_start, parent == on_stop, low, high)[1]
    stride = offered / width if offered > width else 1.0
    before = 0
    for parent in range(size):
        first, many = _candidates(tables, keys[parent], parent == on_start, parent == on_stop, low, high)
        while int((n + luck) * stride) < before + many:
            pairs[n] = parent << 32 | first + int((n + luck) * stride) - before
            n += 1
        before += many
    marks[OFFERED], marks[SAMPLED] = offered, width if offered > width else offered
    return n


@helper
def _grow(tables: Tables, stack: Stack, level: int, offered: int) -> int:
    """Make the next level from the pairs whose tile is in stock and whose result is not forbidden."""
    parents, pairs, links = stack.states[level], stack.pairs, stack.links[level + 1]
    size = 0
    for n in range(offered):
        link = pairs[n]
        candidate = u(link & LOW)
        stack.flags[n] = (
            parents[tables.need_word[candidate], u(link >> 32)] & tables.need_mask[candidate]
        ) != 0
    for n in range(offered):
        links[u(size)] = pairs[n]
        size += stack.flags[n]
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
def _keep_leaders(tables: Tables, stack: Stack, rivals: Rivals, level: int, size: int) -> int:
    board, kept = stack.board, 0
    for cell in range(len(board)):
        board[cell] = EMPTY
    for state in range(size):
        at = state
        for step in range(level - 1, -1, -1):
            link = stack.links[step + 1, u(at)]
            if tables.cell[step] >= 0:
                board[tables.cell[step]] = tables.face[u(link & LOW)]
            at = link >> 32
        stack.links[level, u(kept)] = stack.links[level, state]
        kept += may_lead(rivals, board)
    return kept


@helper
def _fill(tables: Tables, stack: Stack, level: int, size: int) -> None:
    """Work out a new batch's states, and the keys under which their candidates are listed."""
    links, keys = stack.links[level], stack.keys[level]
    for word in range(len(tables.root)):
        old, new, delta = stack.states[level - 1, word], stack.states[level, word], tables.delta[word]
        for n in range(size):
            new[n] = old[u(links[n] >> 32)] + delta[u(links[n] & LOW)]
    base, fields = tables.key_base[level], tables.key_fields[level]
    for n in range(size):
        keys[n] = base
    for field in range(len(fields)):
        values, shift = stack.states[level, fields[field, 0]], fields[field, 1]
        mask, stride = fields[field, 2], fields[field, 3]
        if not stride:
            break
        for n in range(size):
            keys[n] += np.int32(values[n] >> shift & mask) * np.int32(stride)


@helper
def _record(tables: Tables, stack: Stack, size: int, found: np.ndarray, row: int) -> None:
    at = stack.pairs
    for n in range(size):
        at[n] = n
    for step in range(len(tables.cell) - 1, -1, -1):
        links, cell = stack.links[step + 1], tables.cell[step]
        for n in range(size if cell >= 0 else 0):
            link = links[u(at[n])]
            found[u(row + n), u(cell)] = tables.face[u(link & LOW)]
            at[n] = link >> 32


@helper
def _follows(tables: Tables, stack: Stack, level: int, mark: int, path: np.ndarray, state: int) -> int:
    """`state`, if it lies on the path and the path goes on below it; else -1."""
    parent = stack.marks[level, mark]
    if parent < 0 or level + 1 >= len(path):
        return -1
    link = parent << 32 | np.int64(tables.starts[stack.keys[level, parent]]) + path[level]
    return state if stack.links[level + 1, state] == link else -1


@kernel
def advance(
    tables: Tables,
    stack: Stack,
    rivals: Rivals,
    start: np.ndarray,
    stop: np.ndarray,
    level: int,
    budget: int,
    found: np.ndarray,
    rows: int,
    width: int,
    luck: np.ndarray,
) -> tuple[int, int]:
    """Search on from `level` until the budget of nodes is spent, `found` is full, or the level is -1.

    Returns the new level and number of rows. Given a width, it makes one random descent instead, with at
    most that many states a level, and returns the deepest level reached.
    """
    steps, marks = len(tables.cell), stack.marks
    while level >= 0:
        if marks[level, CURSOR] == marks[level, SIZE]:
            level -= 1
            continue
        tired = budget < 0 or 0 < len(found) < rows + len(stack.pairs)
        if tired and marks[level, CURSOR] != marks[level, ON_START]:
            break
        low = start[level] if level < len(start) else 0
        high = stop[level] + (level + 1 < len(stop)) if level < len(stop) else 0
        offered = _offer(tables, stack, level, low, high, width, luck[level])
        size = _grow(tables, stack, level, offered)
        budget -= offered + 32
        if len(rivals.colours):
            budget -= size * (level + len(rivals.colours))
            size = _keep_leaders(tables, stack, rivals, level + 1, size)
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
