"""Counts a script's tree depth first, remembering how many tilings lie below each state.

Threads share the table. A slot holds the whole state, so a hit is never a guess, and a thread that finds
a slot in use passes it by.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64 as u

from squaredeal.jit import helper, kernel
from squaredeal.search.ops import exchange
from squaredeal.search.tables import Tables

CARRY = 1 << 62  # a total is HIGH * CARRY + LOW
BASE, NEXT, END, ON_START, ON_STOP, SLOT, LOW, HIGH, WORK, NODES = range(10)
TAG, COUNT, COST, STATE = range(4)  # of a slot; the tag is the level, 0 if empty, or BUSY
BUSY = -1
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Descent(NamedTuple):
    states: np.ndarray  # [level, word]
    marks: np.ndarray  # [level, BASE...]; LOW, HIGH and WORK are the totals as they stood on entry
    totals: np.ndarray  # LOW, HIGH and WORK


@helper
def _slot(state: np.ndarray, level: int, slots: int) -> int:
    digest = u(level)
    for word in range(len(state)):
        digest = (digest ^ u(state[word])) * _MIX
        digest ^= digest >> u(32)
    return int((digest * _MIX >> u(32)) * u(slots) >> u(32)) * (STATE + len(state))


@helper
def _recall(table: np.ndarray, slot: int, state: np.ndarray, level: int) -> int:
    """The state's count, or -1."""
    if table[slot + TAG] != level:
        return -1
    tag = exchange(table, slot + TAG, BUSY)
    if tag == BUSY:
        return -1
    count = table[slot + COUNT] if tag == level else -1
    for word in range(len(state)):
        if table[slot + STATE + word] != state[word]:
            count = -1
    exchange(table, slot + TAG, tag)
    return count


@helper
def _remember(table: np.ndarray, slot: int, state: np.ndarray, level: int, count: int, cost: int) -> None:
    """A costlier entry keeps its slot, but each challenge wears it down."""
    tag = exchange(table, slot + TAG, BUSY)
    if tag == BUSY:
        return
    if table[slot + COST] > 2 * cost:
        table[slot + COST] -= cost
    else:
        tag, table[slot + COUNT], table[slot + COST] = level, count, cost
        for word in range(len(state)):
            table[slot + STATE + word] = state[word]
    exchange(table, slot + TAG, tag)


@helper
def _open(tables: Tables, descent: Descent, level: int, start: np.ndarray, stop: np.ndarray) -> None:
    state, marks, fields = descent.states[level], descent.marks[level], tables.key_fields[level]
    key = tables.key_base[level]
    for n in range(len(fields)):
        if not fields[n, 3]:
            break
        key += (state[fields[n, 0]] >> fields[n, 1] & fields[n, 2]) * fields[n, 3]
    marks[BASE], marks[NEXT], marks[END] = tables.starts[key], tables.starts[key], tables.starts[key + 1]
    if marks[ON_START]:
        marks[NEXT] += start[level]
    if marks[ON_STOP] and marks[BASE] + stop[level] < marks[END]:
        marks[END] = marks[BASE] + stop[level] + (level + 1 < len(stop))
    marks[LOW], marks[HIGH], marks[WORK] = descent.totals[LOW], descent.totals[HIGH], descent.totals[WORK]


@kernel
def advance(
    tables: Tables,
    descent: Descent,
    table: np.ndarray,
    start: np.ndarray,
    stop: np.ndarray,
    level: int,
    budget: int,
) -> int:
    """Count on from `level` until the budget of nodes is spent or the level is -1. Returns the level."""
    steps, words, totals = len(tables.cell), len(tables.root), descent.totals
    slots = len(table) // (STATE + words)
    if not totals[WORK]:
        _open(tables, descent, 0, start, stop)
    budget += totals[WORK]
    while level >= 0:
        marks, state = descent.marks[level], descent.states[level]
        candidate = marks[NEXT]
        while candidate < marks[END] and not state[tables.need_word[candidate]] & tables.need_mask[candidate]:
            candidate += 1
        marks[NEXT] = candidate
        if candidate >= marks[END]:
            carried, cost = totals[HIGH] - marks[HIGH], totals[WORK] - marks[WORK]
            count = totals[LOW] - marks[LOW] + (CARRY if carried else 0)
            if marks[SLOT] >= 0 and cost > 1 and carried <= 1 and count < CARRY:
                _remember(table, marks[SLOT], state, level, count, cost)
            level -= 1
            continue
        if totals[WORK] > budget:
            break
        marks[NEXT] += 1
        totals[WORK] += 1
        child, below, forbidden = descent.states[level + 1], descent.marks[level + 1], 0
        for word in range(words):
            child[word] = state[word] + tables.delta[word, candidate]
            forbidden |= child[word] & tables.forbid[level, word]
        if forbidden:
            continue
        rank = candidate - marks[BASE]
        below[ON_START] = marks[ON_START] != 0 and level + 1 < len(start) and rank == start[level]
        below[ON_STOP] = marks[ON_STOP] != 0 and level + 1 < len(stop) and rank == stop[level]
        below[NODES] += 1 - below[ON_START]
        below[SLOT], count = -1, 1 if level + 1 == steps else -1
        if level + 2 < steps and not below[ON_START] and not below[ON_STOP]:
            below[SLOT] = _slot(child, level + 1, slots)
            count = _recall(table, below[SLOT], child, level + 1)
        if count < 0:
            level += 1
            _open(tables, descent, level, start, stop)
        else:
            totals[HIGH] += totals[LOW] + count >= CARRY
            totals[LOW] = totals[LOW] + count & CARRY - 1
    return level
