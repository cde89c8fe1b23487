"""Counts a script's tree depth first, remembering how many tilings lie below each state.

Threads share the table. A slot holds the whole state, so a hit is never a guess, and a thread that finds
a slot in use passes it by.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64 as u

from squaredeal.engines.search.ops import exchange
from squaredeal.engines.search.tables import Tables
from squaredeal.jit import helper, kernel

CARRY = 1 << 62  # a total is HIGH * CARRY + LOW
BASE, NEXT, END, ON_START, ON_STOP, SLOT, LOW, HIGH, WORK, NODES = range(10)
TAG, COUNT_LOW, COUNT_HIGH, COST, STATE = range(5)  # of a slot; the tag is the level, 0 if empty, or BUSY
BUSY = -1
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Descent(NamedTuple):
    states: np.ndarray  # [level, word]
    marks: np.ndarray  # [level, BASE...]; LOW, HIGH and WORK are the totals as they stood on entry
    totals: np.ndarray  # LOW, HIGH and WORK
    worthwhile: np.ndarray  # [level]: are its states looked up and remembered?


@helper
def _slot(state: np.ndarray, level: int, slots: int) -> int:
    digest = u(level) * _MIX
    for word in range(len(state)):
        digest = (digest ^ u(state[word])) * _MIX
        digest ^= digest >> u(32)
    return int((digest * _MIX >> u(32)) * u(slots) >> u(32)) * (STATE + len(state))


@helper
def _add(totals: np.ndarray, low: int, high: int) -> None:
    totals[HIGH] += high + (totals[LOW] + low >= CARRY)
    totals[LOW] = totals[LOW] + low & CARRY - 1


@helper
def _recall(table: np.ndarray, slot: int, state: np.ndarray, level: int, totals: np.ndarray) -> bool:
    """If the state is known, add its count to the totals."""
    if table[slot + TAG] != level:
        return False
    tag = exchange(table, slot + TAG, BUSY)
    if tag == BUSY:
        return False
    known = tag == level
    for word in range(len(state)):
        known &= table[slot + STATE + word] == state[word]
    if known:
        _add(totals, table[slot + COUNT_LOW], table[slot + COUNT_HIGH])
    exchange(table, slot + TAG, tag)
    return known


@helper
def _remember(
    table: np.ndarray, marks: np.ndarray, state: np.ndarray, level: int, totals: np.ndarray
) -> None:
    """A costlier entry keeps its slot, but each challenge wears it down."""
    slot, cost, low = marks[SLOT], totals[WORK] - marks[WORK], totals[LOW] - marks[LOW]
    high = totals[HIGH] - marks[HIGH] - (low < 0)
    if slot < 0 or cost < 2 or high >= CARRY // 2:
        return
    tag = exchange(table, slot + TAG, BUSY)
    if tag == BUSY:
        return
    if table[slot + COST] > 2 * cost:
        table[slot + COST] -= cost
    else:
        tag, table[slot + COST] = level, cost
        table[slot + COUNT_LOW], table[slot + COUNT_HIGH] = low & CARRY - 1, high
        for word in range(len(state)):
            table[slot + STATE + word] = state[word]
    exchange(table, slot + TAG, tag)


@helper
def _in_stock(tables: Tables, state: np.ndarray, candidate: int) -> bool:
    missing, word = tables.need[0, u(candidate)] & ~state[0], 1
    while not missing and word < len(tables.need):
        missing, word = tables.need[word, u(candidate)] & ~state[word], word + 1
    return missing == 0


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
    """Count on from `level` until the budget is spent, the total nears overflow, or the level is -1."""
    steps, words, totals = len(tables.cell), len(tables.root), descent.totals
    slots = len(table) // (STATE + words)
    if not totals[WORK]:
        _open(tables, descent, 0, start, stop)
    budget += totals[WORK]
    while level >= 0:
        marks, state = descent.marks[level], descent.states[level]
        candidate = marks[NEXT]
        while candidate < marks[END] and not _in_stock(tables, state, candidate):
            candidate += 1
        marks[NEXT] = candidate
        if candidate >= marks[END]:
            _remember(table, marks, state, level, totals)
            level -= 1
            continue
        if totals[WORK] > budget or totals[HIGH] >= CARRY:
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
        if level + 1 == steps:
            _add(totals, 1, 0)
            continue
        whole = descent.worthwhile[level + 1] and not below[ON_START] and not below[ON_STOP]
        below[SLOT] = _slot(child, level + 1, slots) if whole else -1
        if not (whole and _recall(table, below[SLOT], child, level + 1, totals)):
            level += 1
            _open(tables, descent, level, start, stop)
    return level
