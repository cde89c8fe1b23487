"""Finds renamings of the colours that carry one set of marked faces onto another.

It is McKay's individualisation and refinement. Colours are sorted into classes by what they touch, again
and again, and only colours of one class are ever tried for each other.
Classes are hashes: a collision wastes a trial but cannot change an answer,
because every renaming is tested in full before it is returned.
"""

import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from squaredeal import clock
from squaredeal.puzzle.tiles import WILD

Fact = tuple[int, bytes]  # a mark (copies, a pin's cell, ...) and the colours that bear it
Facts = frozenset[Fact]
UNCHANGED = bytes(range(256))


@lru_cache(maxsize=32)
def _refine(facts: Facts, colours: int, chosen: tuple[int, ...]) -> list[int]:
    """Each colour's class, once the chosen colours have been told apart from all others."""
    classes = [0] * 256
    classes[WILD] = 1
    for rank, colour in enumerate(chosen):
        classes[colour] = rank + 2
    while (known := len(set(classes[:colours]))) < colours:
        clock.check_deadline()
        touches = [0] * 256
        for mark, edges in facts:
            seen = hash((mark, *[classes[edge] for edge in edges]))
            for place, edge in enumerate(edges):
                touches[edge] += hash((seen, place)) ** 2
        classes[:colours] = [hash(pair) for pair in zip(classes[:colours], touches)]
        if len(set(classes[:colours])) <= known:
            break
    return classes[:colours]


def _pair_off(before: list[int], after: list[int]) -> bytes:
    """A renaming that keeps classes, and leaves as many colours alone as it can."""
    table = bytearray(UNCHANGED)
    moved = [colour for colour in range(len(before)) if before[colour] != after[colour]]
    for old, new in zip(sorted(moved, key=before.__getitem__), sorted(moved, key=after.__getitem__)):
        table[old] = new
    return bytes(table)


def find(source: Facts, target: Facts, colours: int, fixed: dict[int, int]) -> bytes | None:
    """A table for `bytes.translate` that extends `fixed` and turns source into target, if there is one."""
    if source == target and all(old == new for old, new in fixed.items()):
        return UNCHANGED
    before, after = _refine(source, colours, tuple(fixed)), _refine(target, colours, tuple(fixed.values()))
    if sorted(before) != sorted(after):
        return None
    guess = _pair_off(before, after)
    if all(guess[old] == new for old, new in fixed.items()) and all(
        (mark, edges.translate(guess)) in target for mark, edges in source
    ):
        return guess
    if (old := _first_alike(before, list(fixed))) is None:
        return None
    for new in range(colours):
        untried = after[new] == before[old] and new not in fixed.values()
        if untried and (table := find(source, target, colours, fixed | {old: new})):
            return table
    return None


def _first_alike(classes: list[int], chosen: list[int]) -> int | None:
    sizes = Counter(classes)
    return next((c for c, name in enumerate(classes) if sizes[name] > 1 and c not in chosen), None)


def _stabiliser_chain(facts: Facts, colours: int) -> Iterator[bytes | int]:
    """Up a chain of stabilisers (Sims): each link's new generators, and then the size of its orbit."""
    base: list[int] = []
    candidates = []
    while (colour := _first_alike(classes := _refine(facts, colours, tuple(base)), base)) is not None:
        candidates.append([c for c in range(colours) if classes[c] == classes[colour] and c not in base])
        base.append(colour)
    found: list[bytes] = []
    while base:
        colour = base.pop()
        orbit = {colour}
        for image in candidates.pop():
            if image in orbit:
                continue
            if table := find(facts, facts, colours, {c: c for c in base} | {colour: image}):
                found.append(table)
                yield table
                fresh = orbit
                while fresh := {known[c] for known in found for c in fresh} - orbit:
                    clock.check_deadline()
                    orbit |= fresh
        yield len(orbit)


def generators(facts: Facts, colours: int) -> Iterator[bytes]:
    """Renamings that generate all those which keep the facts."""
    return (item for item in _stabiliser_chain(facts, colours) if isinstance(item, bytes))


def count(facts: Facts, colours: int) -> int:
    """How many renamings keep the facts."""
    return math.prod(item for item in _stabiliser_chain(facts, colours) if isinstance(item, int))
