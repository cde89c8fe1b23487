"""Compiles a script into look-up tables over a packed state.

A state is a few words that hold every counter and live register. A candidate is one option of a step,
for one value of each register that the step reads. Taking it adds a constant to each word.
"""

import hashlib
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from squaredeal.errors import OutOfReach
from squaredeal.search.choices import Choice, Script

_WORD_BITS = 63
_MOST_KEYS = 1 << 15
_MOST_BYTES = 200_000_000
_MOST_READS = 5


class Tables(NamedTuple):
    root: np.ndarray  # [word]
    key_fields: np.ndarray  # [step, field, (word, shift, mask, stride)]; a zero stride ends the list
    key_base: np.ndarray  # [step]
    starts: np.ndarray  # [key]: its first candidate; the next key's ends them
    need_word: np.ndarray  # [candidate]: where its counter lies, which must not be zero
    need_mask: np.ndarray  # [candidate]
    delta: np.ndarray  # [word, candidate]
    forbid: np.ndarray  # [step, word]: bits that must be clear after the step
    face: np.ndarray  # [candidate]
    cell: np.ndarray  # [step]

    def digest(self) -> str:
        """Covers the shape of the tree, but not how states are packed."""
        parts = (self.starts, self.face, self.cell)
        return hashlib.sha256(b"".join(part.astype("<i8").tobytes() for part in parts)).hexdigest()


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


def _check_size(candidates: int, words: int) -> None:
    if candidates * (8 * words + 24) > _MOST_BYTES:
        raise OutOfReach(f"its look-up tables would pass {_MOST_BYTES // 10**6} MB")


def _step(choice: Choice, registers: dict[Hashable, _Field], allocator: _Allocator) -> _Step:
    options = np.arange(len(choice.faces))
    seen: list[np.ndarray] = []
    for read in choice.reads:
        _check_size(len(options) * read.matches.shape[1] // 16, len(allocator.used))
        rows, values = read.matches[read.shown[options]].nonzero()
        options, seen = options[rows], [*(earlier[rows] for earlier in seen), values]

    keys, key_count = np.zeros(len(options), int), 1
    key_fields, changes, checked = [], [], []
    for read, values in zip(choice.reads, seen):
        field = registers.pop(read.register)
        changes.append((field.word, -values << field.shift))
        if key_count * read.matches.shape[1] <= _MOST_KEYS:
            key_fields.append((field.word, field.shift, (1 << field.bits) - 1, key_count))
            keys += values * key_count
            key_count *= read.matches.shape[1]
            allocator.release(field)
        else:
            checked.append(field)  # too many keys: subtract the value expected, and demand a zero
    for write in choice.writes:
        field = registers[write.register] = allocator.take(max(1, (write.limit - 1).bit_length()))
        changes.append((field.word, write.values[options] << field.shift))
    for field in checked:
        allocator.release(field)
    by_key = keys.argsort(kind="stable")
    changes = [(word, change[by_key]) for word, change in changes]
    forbid = [(field.word, field.mask) for field in checked]
    return _Step(options[by_key], np.bincount(keys, minlength=key_count), key_fields, changes, forbid)


def compile_script(script: Script, use_deadlines: bool = True) -> Tables:
    allocator, choices = _Allocator(), script.choices
    # Where more than one can be taken at a time, a spare top bit shows an overdraft.
    overdraws = any(np.any(choice.amounts > 1) for choice in choices if not isinstance(choice.amounts, int))
    counters = [allocator.take(start.bit_length() + overdraws) for start in script.counters]
    budget = allocator.take(0 if script.budget is None else max(script.budget, 8).bit_length() + 1)
    registers: dict[Hashable, _Field] = {}
    steps, candidates = [], 0
    for choice in choices:
        steps.append(_step(choice, registers, allocator))
        candidates += len(steps[-1].options)
        _check_size(candidates + len(steps[-1].per_key) * len(steps) // 16, len(allocator.used))

    words = len(allocator.used)
    root, delta = np.zeros(words, np.int64), np.zeros((words, candidates), np.int64)
    forbid = np.zeros((len(steps), words), np.int64)
    key_fields = np.zeros((len(steps), _MOST_READS, 4), np.int64)
    last_chance = np.full(len(counters), len(steps))
    end = 0
    for n, (choice, step) in enumerate(zip(choices, steps)):
        span = slice(end, end := end + len(step.options))
        for word, change in step.changes:
            delta[word, span] += change
        if script.budget is not None and np.any(choice.spends):
            delta[budget.word, span] -= np.asarray(choice.spends)[step.options] << budget.shift
            step.forbid.append((budget.word, budget.top_bit))
        for word, mask in step.forbid + [(field.word, field.top_bit) for field in counters if overdraws]:
            forbid[n, word] |= mask
        if step.key_fields:
            key_fields[n, : len(step.key_fields)] = step.key_fields
        last_chance[choice.counters] = n
    for field, start, last in zip(counters, script.counters, last_chance.tolist()):
        root[field.word] += start << field.shift
        if use_deadlines and script.use_up and last < len(steps) - 1:
            forbid[last, field.word] |= field.mask
    root[budget.word] += (script.budget or 0) << budget.shift

    def gathered(name: str) -> np.ndarray:
        return np.concatenate([getattr(choice, name)[step.options] for choice, step in zip(choices, steps)])

    need_word, shift, need_mask = np.array([(f.word, f.shift, f.mask) for f in counters]).T[
        :, gathered("counters")
    ]
    delta[need_word, np.arange(candidates)] -= (gathered("amounts") if overdraws else 1) << shift
    return Tables(
        root,
        key_fields,
        np.cumsum([0] + [len(step.per_key) for step in steps]),
        np.concatenate([[0], *(step.per_key for step in steps)]).cumsum().astype(np.uint32),
        need_word.astype(np.uint16),
        need_mask.copy(),
        delta,
        forbid,
        gathered("faces").astype(np.uint16),
        np.array([choice.cell for choice in choices], np.int64),
    )
