"""Counts a search program's tree depth first, with a transposition table of the tilings below each state.

Threads share the table. A slot holds the whole state, and not a hash of it, so a hit is always right. A
thread skips any slot that another is using. A count is a row of limbs, least first, enough for any count that
the tree has.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64 as u

from squaredeal.engines.jit.bits import exchange
from squaredeal.engines.jit.kernels import kernel
from squaredeal.engines.jit.marks import helper
from squaredeal.engines.search.compile.tables import Tables
from squaredeal.engines.search.path_range import end_rank, first_rank, stays_on

LIMB_BITS = 62
_LIMB = (1 << LIMB_BITS) - 1
BASE, NEXT, END, ON_START, ON_STOP, SLOT, WORK_BEFORE, NODES = range(8)
TAG, COST, STATE = range(3)  # of a slot, whose count follows its state. The tag is a level, 0 or BUSY
BUSY = -1
NO_SLOT = -1
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing


class Descent(NamedTuple):
    states: np.ndarray  # [level, word]
    counts: np.ndarray  # [level, limb]: the tilings so far below the level's state
    marks: np.ndarray  # [level, BASE...]
    worthwhile: np.ndarray  # [level]: are its states looked up and remembered?


@helper
def _slot(state: np.ndarray, level: int, slots: int) -> int:
    digest = u(level) * _GOLDEN
    for word in range(len(state)):
        digest = (digest ^ u(state[word])) * _GOLDEN
        digest ^= digest >> u(32)
    return int((digest * _GOLDEN >> u(32)) * u(slots) >> u(32))


@helper
def _add(count: np.ndarray, limbs: np.ndarray, at: int) -> None:
    """Add the number whose limbs begin at `at`."""
    carry = 0
    for limb in range(len(count)):
        carry += count[limb] + limbs[u(at + limb)]
        count[limb], carry = carry & _LIMB, carry >> LIMB_BITS


@helper
def _add_one(count: np.ndarray) -> None:
    limb = 0
    while count[u(limb)] == _LIMB:
        count[u(limb)] = 0
        limb += 1
    count[u(limb)] += 1


@helper
def _look_up(table: np.ndarray, slot: int, state: np.ndarray, level: int, count: np.ndarray) -> bool:
    """If the state is known, add its tilings to the count."""
    if table[slot + TAG] != level:
        return False
    tag = exchange(table, slot + TAG, BUSY)
    if tag == BUSY:
        return False
    known = tag == level
    for word in range(len(state)):
        known &= table[slot + STATE + word] == state[word]
    if known:
        _add(count, table, slot + STATE + len(state))
    exchange(table, slot + TAG, tag)
    return known


@helper
def _remember(table: np.ndarray, descent: Descent, level: int, work: int) -> None:
    """Store the level's count, unless its slot holds a far costlier one. Then that one's cost is lowered."""
    slot, cost = descent.marks[level, SLOT], work - descent.marks[level, WORK_BEFORE]
    if slot == NO_SLOT or cost < 2:
        return
    tag = exchange(table, slot + TAG, BUSY)
    if tag == BUSY:
        return
    if table[slot + COST] > 2 * cost:
        table[slot + COST] -= cost
    else:
        tag, table[slot + COST] = level, cost
        state, count = descent.states[level], descent.counts[level]
        for word in range(len(state)):
            table[slot + STATE + word] = state[word]
        for limb in range(len(count)):
            table[slot + STATE + len(state) + limb] = count[limb]
    exchange(table, slot + TAG, tag)


@helper
def _in_stock(tables: Tables, state: np.ndarray, candidate: int) -> bool:
    missing, word = tables.need[0, u(candidate)] & ~state[0], 1
    while not missing and word < len(tables.need):
        missing, word = tables.need[word, u(candidate)] & ~state[word], word + 1
    return missing == 0


@helper
def _open(tables: Tables, descent: Descent, level: int, start: np.ndarray, stop: np.ndarray) -> None:
    """Find the candidates of the level's state."""
    state, marks, fields = descent.states[level], descent.marks[level], tables.key_fields[level]
    key = tables.key_base[level]
    for n in range(len(fields)):
        if not fields[n, 3]:
            break
        key += (state[fields[n, 0]] >> fields[n, 1] & fields[n, 2]) * fields[n, 3]
    marks[BASE], marks[NEXT], marks[END] = tables.starts[key], tables.starts[key], tables.starts[key + 1]
    if marks[ON_START]:
        marks[NEXT] += first_rank(start, level)
    if marks[ON_STOP]:
        marks[END] = min(marks[END], marks[BASE] + end_rank(stop, level))


@kernel
def advance(
    tables: Tables,
    descent: Descent,
    table: np.ndarray,
    start: np.ndarray,
    stop: np.ndarray,
    level: int,
    work: int,
    quota: int,
) -> tuple[int, int]:
    """Count on from `level` until the quota of nodes is spent, or the level is -1.

    `work` is the nodes so far. Returns the new level and work.
    """
    steps, words, counts = len(tables.cell), len(tables.root), descent.counts
    slot_words = STATE + words + counts.shape[1]
    slots = len(table) // slot_words
    if not work:
        _open(tables, descent, 0, start, stop)
    limit = work + quota
    while level >= 0:
        marks, state = descent.marks[level], descent.states[level]
        candidate = marks[NEXT]
        while candidate < marks[END] and not _in_stock(tables, state, candidate):
            candidate += 1
        marks[NEXT] = candidate
        if candidate >= marks[END]:
            if level:
                _remember(table, descent, level, work)
                _add(counts[level - 1], counts[level], 0)
                for limb in range(counts.shape[1]):
                    counts[level, limb] = 0
            level -= 1
            continue
        if work > limit:
            break
        marks[NEXT] += 1
        work += 1
        child, below, forbidden = descent.states[level + 1], descent.marks[level + 1], 0
        for word in range(words):
            child[word] = state[word] + tables.delta[word, candidate]
            forbidden |= child[word] & tables.forbid[level, word]
        if forbidden:
            continue
        rank = candidate - marks[BASE]
        below[ON_START] = marks[ON_START] != 0 and stays_on(start, level, rank)
        below[ON_STOP] = marks[ON_STOP] != 0 and stays_on(stop, level, rank)
        below[NODES] += 1 - below[ON_START]
        if level + 1 == steps:
            _add_one(counts[level])
            continue
        # A state on the path `start` or `stop` has only some of its tilings in this range, so it is neither
        # looked up nor stored.
        whole = descent.worthwhile[level + 1] and not below[ON_START] and not below[ON_STOP]
        below[SLOT] = _slot(child, level + 1, slots) * slot_words if whole else NO_SLOT
        if not (whole and _look_up(table, below[SLOT], child, level + 1, counts[level])):
            level += 1
            below[WORK_BEFORE] = work
            _open(tables, descent, level, start, stop)
    return level, work
