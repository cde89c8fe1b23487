"""Compiles a search program into look-up tables over a packed state.

A state is a few words that hold every counter and live register. A candidate is one option of a step,
for one value of each register that the step reads. Taking it adds a constant to each word.
"""

import math
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.engines.jit.bits import RUN
from squaredeal.engines.search.batch.stack import BATCH
from squaredeal.engines.search.compile.program import Choice, Placement, SearchProgram
from squaredeal.errors import OutOfReach

NO_CELL = -1
_WORD_BITS = 63
MOST_KEYS = 1 << 15
_MOST_BYTES = 400_000_000
OPTION_BYTES = 200  # that each option of a search program takes, with its share of the tables


class Tables(NamedTuple):
    root: np.ndarray  # [word]
    key_fields: np.ndarray  # [step, field, (word, shift, mask, stride)]; a zero stride ends the list
    key_base: np.ndarray  # [step]
    starts: np.ndarray  # [key]: its first candidate; the next key's ends them
    need: np.ndarray  # [word, candidate]: bits that must be set before it. Padded for vector loads
    delta: np.ndarray  # [word, candidate]
    forbid: np.ndarray  # [step, word]: bits that must be clear after the step
    face: np.ndarray  # [placement, candidate]
    cell: np.ndarray  # [step, placement]: NO_CELL if there is none, or it is only a sketch
    depth: np.ndarray  # [step]: the placements made by its end


def spread_ranges(firsts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For every number in each of some ranges: which range it is in, and the number."""
    which = np.repeat(np.arange(len(lengths), dtype=np.int64), lengths)
    return which, np.arange(len(which), dtype=np.int64) + (firsts + lengths - lengths.cumsum())[which]


class _Field(NamedTuple):
    word: int
    shift: int
    bits: int

    @property
    def mask(self) -> int:
        return (1 << self.bits) - 1 << self.shift

    @property
    def top_bit(self) -> int:
        return 1 << self.shift + self.bits - 1


class _Allocator:
    def __init__(self) -> None:
        self.used = [0]

    def take(self, bits: int) -> _Field:
        for word, used in enumerate([*self.used, 0]):
            free = fits = ~used & (1 << _WORD_BITS) - 1
            for n in range(1, bits):
                fits &= free >> n
            if fits:
                field = _Field(word, (fits & -fits).bit_length() - 1, bits)
                self.used[word : word + 1] = [used | field.mask]
                return field
        raise AssertionError("a field is wider than a word")

    def release(self, field: _Field) -> None:
        self.used[field.word] &= ~field.mask


class _Step(NamedTuple):
    options: np.ndarray  # [candidate]
    per_key: np.ndarray
    key_fields: list[tuple[int, int, int, int]]
    changes: list[tuple[int, np.ndarray]]  # (word, [candidate])
    forbid: list[tuple[int, int]]  # (word, mask)


def check_room(needed: float, most_bytes: int) -> None:
    if needed > (allowed := min(most_bytes, _MOST_BYTES)):
        raise OutOfReach(f"its look-up tables would pass {allowed // 10**6:,} MB")


def _check_size(choices: list[Choice], stock_words: int, most_bytes: int) -> None:
    """Refuse tables that would pass the memory limit. Building takes a few times the room of the result."""
    candidates = keys = changes = 0.0
    live_bits: dict[Hashable, int] = {}
    most_bits = 0
    for choice in choices:
        clock.check_deadline()
        per_option = np.ones(choice.options, np.float64)
        for read in choice.reads:
            per_option *= read.matches.sum(1)[read.shown]
            del live_bits[read.register]
        live_bits |= {write.register: write.limit.bit_length() for write in choice.writes}
        most_bits = max(most_bits, sum(live_bits.values()))
        candidates += (own := per_option.sum())
        changes += own * (len(choice.reads) + len(choice.writes))
        keys += min(MOST_KEYS, math.prod(read.matches.shape[1] for read in choice.reads))
    words = stock_words + most_bits // _WORD_BITS + 1
    check_room(candidates * (8 * (words + stock_words) + 64) + 8 * changes + 16 * keys, most_bytes)
    if len(choices) * BATCH * 8 * (words + 2) > most_bytes:
        raise OutOfReach(f"its stack would pass {most_bytes // 10**6:,} MB")


def _matching_values(matches: np.ndarray, shown: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same as `matches[shown].nonzero()`, without building that large matrix."""
    many, values = matches.sum(1, dtype=np.int64), matches.nonzero()[1].astype(np.int64)
    rows, places = spread_ranges((many.cumsum() - many)[shown], many[shown])
    return rows, values[places]


def _step(choice: Choice, registers: dict[Hashable, _Field], allocator: _Allocator) -> _Step:
    # A candidate for each option, and each value that matches it in each register that the step reads.
    options = np.arange(choice.options, dtype=np.int64)
    seen: list[np.ndarray] = []
    for read in choice.reads:
        rows, values = _matching_values(read.matches, read.shown[options])
        options, seen = options[rows], [*(earlier[rows] for earlier in seen), values]

    keys, key_count = np.zeros(len(options), np.int64), 1
    key_fields, changes, checked = [], [], []
    for read, values in zip(choice.reads, seen):
        field = registers.pop(read.register)
        changes.append((field.word, -values << field.shift))
        if key_count * read.matches.shape[1] <= MOST_KEYS:
            key_fields.append((field.word, field.shift, (1 << field.bits) - 1, key_count))
            keys += values * key_count
            key_count *= read.matches.shape[1]
            allocator.release(field)
        else:
            # Indexing by this field too would make too many keys, so the step subtracts the expected value
            # and requires zero.
            checked.append(field)
    for write in choice.writes:
        field = registers[write.register] = allocator.take(max(1, (write.limit - 1).bit_length()))
        changes.append((field.word, write.values[options] << field.shift))
    for field in checked:
        allocator.release(field)
    by_key = keys.argsort(kind="stable")
    changes = [(word, change[by_key]) for word, change in changes]
    forbid = [(field.word, field.mask) for field in checked]
    return _Step(options[by_key], np.bincount(keys, minlength=key_count), key_fields, changes, forbid)


class _Stock:
    """Where the counters lie, so that "enough tiles are left" is always a single bit.

    A counter has a field for each amount that can be taken from it. The field is offset so that its top bit
    is set just while the counter is at least that amount.
    """

    def __init__(self, starts: list[int], placements: list[Placement], allocator: _Allocator) -> None:
        taken = np.zeros(
            (len(starts), 1 + max(placement.amounts.max(initial=1) for placement in placements)), bool
        )
        taken[:, 1] = True
        for placement in placements:
            taken[placement.counters, placement.amounts] = True
        fields = {
            (counter, amount): allocator.take(max(starts[counter] - amount, amount - 1).bit_length() + 1)
            for counter, amount in np.argwhere(taken).tolist()
            if amount
        }
        self.words = len(allocator.used)
        self.full = np.zeros(self.words, np.int64)
        self.unit = np.zeros((self.words, len(starts)), np.int64)
        self.enough = np.zeros((self.words, *taken.shape), np.int64)
        for (counter, amount), field in fields.items():
            self.full[field.word] += field.top_bit + (starts[counter] - amount << field.shift)
            self.unit[field.word, counter] += 1 << field.shift
            self.enough[field.word, counter, amount] = field.top_bit


def _placements_by_candidate(choices: list[Choice], steps: list[_Step], rank: int) -> list[np.ndarray]:
    """The face, counter and amount of each candidate's placement of this rank; zeros if it has none."""
    columns = []
    for choice, step in zip(choices, steps):
        if rank < len(choice.placements):
            columns.append([column[step.options] for column in choice.placements[rank][1:4]])
        else:
            columns.append([np.zeros(len(step.options), np.int64)] * 3)
    return list(map(np.concatenate, zip(*columns)))


def compile_program(program: SearchProgram, use_deadlines: bool, most_bytes: int) -> Tables:
    allocator, choices = _Allocator(), program.choices
    stock = _Stock(
        program.counters, [placement for choice in choices for placement in choice.placements], allocator
    )
    longest = max(len(choice.placements) for choice in choices)
    # The budget's field has a bit more than any one step can spend, so its top bit is set once the budget is
    # overspent.
    spent = max(int(choice.spends.max(initial=0)) for choice in choices)
    budget = allocator.take(0 if program.budget is None else max(program.budget, spent).bit_length() + 1)
    registers: dict[Hashable, _Field] = {}
    _check_size(choices, len(allocator.used), most_bytes)
    steps, candidates = [], 0
    for choice in choices:
        clock.check_deadline()
        steps.append(_step(choice, registers, allocator))
        candidates += len(steps[-1].options)

    words = len(allocator.used)
    root, delta = np.zeros(words, np.int64), np.zeros((words, candidates), np.int64)
    root[: stock.words] = stock.full
    root[budget.word] += (program.budget or 0) << budget.shift
    forbid = np.zeros((len(steps), words), np.int64)
    key_fields = np.zeros((len(steps), max(len(step.key_fields) for step in steps), 4), np.int64)
    cell = np.full((len(steps), longest), NO_CELL, np.int64)
    last_chance = np.full(len(program.counters), len(steps), np.int64)
    end = 0
    for n, (choice, step) in enumerate(zip(choices, steps)):
        span = slice(end, end := end + len(step.options))
        for word, change in step.changes:
            delta[word, span] += change
        if program.budget is not None and choice.spends.any():
            delta[budget.word, span] -= choice.spends[step.options] << budget.shift
            step.forbid.append((budget.word, budget.top_bit))
        for word, mask in step.forbid:
            forbid[n, word] |= mask
        if step.key_fields:
            key_fields[n, : len(step.key_fields)] = step.key_fields
        for rank, placement in enumerate(choice.placements):
            cell[n, rank] = placement.cell if placement.sketches is None else NO_CELL
            last_chance[placement.counters] = n
    if use_deadlines and program.use_up:
        due = np.flatnonzero(last_chance < len(steps) - 1)
        np.bitwise_or.at(forbid[:, : stock.words], last_chance[due], stock.enough[:, due, 1].T)

    need = np.zeros((stock.words, candidates + RUN), np.int64)
    face = np.zeros((longest, candidates), np.uint16)
    for rank in range(longest):
        clock.check_deadline()
        face[rank], counters, amounts = _placements_by_candidate(choices, steps, rank)
        for word in range(stock.words):
            clock.check_deadline()
            need[word, :candidates] |= stock.enough[word, counters, amounts]
            delta[word] -= stock.unit[word, counters] * amounts
    return Tables(
        root,
        key_fields,
        np.cumsum([0] + [len(step.per_key) for step in steps], dtype=np.int64),
        np.concatenate([[0], *(step.per_key for step in steps)]).cumsum().astype(np.uint32),
        need,
        delta,
        forbid,
        face,
        cell,
        np.cumsum([len(choice.placements) for choice in choices], dtype=np.int64),
    )


def shuffled(tables: Tables, rank: np.ndarray) -> Tables:
    """The same tables, with each key's candidates in the order of their faces' ranks."""
    keys = np.repeat(np.arange(len(tables.starts) - 1), np.diff(tables.starts).astype(np.intp))
    order = np.lexsort([*rank[tables.face[::-1]], keys])
    padded = np.append(order, np.arange(len(order), tables.need.shape[1]))
    return tables._replace(
        need=tables.need.take(padded, 1), delta=tables.delta.take(order, 1), face=tables.face.take(order, 1)
    )
