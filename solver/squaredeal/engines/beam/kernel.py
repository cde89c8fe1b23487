"""Scores the children of a level's states, and makes the states of those that are kept."""

from typing import NamedTuple

import numpy as np
from numpy import uint64 as u  # unsigned indices spare numba its test for negative ones

from squaredeal.engines.beam.scoring import Scoring
from squaredeal.engines.beam.tables import BORDER, LOWEST, READS, WRITES, Step, Tiles
from squaredeal.engines.jit.bits import lowest_bit
from squaredeal.engines.jit.kernels import kernel
from squaredeal.engines.jit.marks import helper

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Level(NamedTuple):
    words: np.ndarray  # [state, word]
    counters: np.ndarray  # the same memory, as [state, counter]
    scores: np.ndarray  # [state]
    mismatches: np.ndarray  # [state]


class Children(NamedTuple):
    parents: np.ndarray
    faces: np.ndarray
    scores: np.ndarray
    mismatches: np.ndarray


@helper
def _wanted(tiles: Tiles, step: Step, counters: np.ndarray, side: int) -> int:
    """The colour that a side must show to match; `*` if any will do."""
    return counters[u(step.sides[side, 1])] if step.sides[side, 0] == READS else len(tiles.wants) - 2


@helper
def accepting(
    tiles: Tiles, step: Step, counters: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """For each side, the faces that match there."""
    return (
        tiles.accepts[0, u(_wanted(tiles, step, counters, 0))],
        tiles.accepts[1, u(_wanted(tiles, step, counters, 1))],
        tiles.accepts[2, u(_wanted(tiles, step, counters, 2))],
        tiles.accepts[3, u(_wanted(tiles, step, counters, 3))],
    )


@helper
def missing_exactly(misses: int, a: int, b: int, c: int, d: int) -> int:
    """The bits that are clear in just so many of four words."""
    if not misses:
        return a & b & c & d
    ones = a ^ b ^ c ^ d
    twos = ~(a | b) ^ ~(c | d) ^ (a ^ b) & (c ^ d)
    return (
        ~(a | b | c | d) if misses == 4 else (ones if misses & 1 else ~ones) & (twos if misses & 2 else ~twos)
    )


@helper
def _gain(tiles: Tiles, step: Step, scoring: Scoring, counters: np.ndarray, face: int) -> float:
    """Take the face's edges from the counters of edges left, and return the change in score."""
    gain = np.float32(0)
    for side in range(4):
        edge, action = tiles.edges[u(face), side], step.sides[side, 0]
        left, free = u(tiles.left_at + edge), u(tiles.free_at + edge)
        gain += scoring.using[u(counters[left])]
        counters[left] -= 1
        met = counters[u(step.sides[side, 1])] if action == READS else step.sides[side, 1]
        is_awaited = (action == READS) | (action == BORDER)
        if is_awaited and met == edge:
            continue
        gain += scoring.claiming[u(counters[free] + LOWEST)]
        counters[free] -= 1
        if is_awaited:
            counters[u(tiles.free_at + met)] += 1
            gain -= scoring.claiming[u(counters[u(tiles.free_at + met)] + LOWEST)]
        elif action == WRITES:
            mate = u(tiles.free_at + tiles.wants[u(edge)])
            gain += scoring.claiming[u(counters[mate] + LOWEST)]
            counters[mate] -= 1
    return gain  # type: ignore[return-value]


@helper
def _count_edges(tiles: Tiles, step: Step, counters: np.ndarray, face: int, change: int) -> None:
    """Add the face's edges to the counters of edges left or, with a change of -1, take them away.

    A change of 1 puts them back.
    """
    for side in range(4):
        edge, action = tiles.edges[u(face), side], step.sides[side, 0]
        counters[u(tiles.left_at + edge)] += change
        counters[u(tiles.free_at + edge)] += change
        if action == READS:
            counters[u(tiles.free_at + counters[u(step.sides[side, 1])])] -= change
        elif action == BORDER:
            counters[u(tiles.free_at + step.sides[side, 1])] -= change
        elif action == WRITES:
            counters[u(tiles.free_at + tiles.wants[u(edge)])] += change


@helper
def lay(tiles: Tiles, step: Step, before: Level, parent: int, after: Level, child: int, face: int) -> None:
    old, new, counters = before.words[u(parent)], after.words[u(child)], after.counters[u(child)]
    for word in range(len(old)):
        new[word] = old[word]
    _count_edges(tiles, step, counters, face, -1)
    for side in range(4):
        if step.sides[side, 0] == WRITES:
            counters[u(step.sides[side, 1])] = tiles.wants[u(tiles.edges[u(face), side])]
    kind = face
    while kind >= 64 * tiles.kind_words:
        kind -= 64 * tiles.kind_words
    at = tiles.copies_at[u(kind)]
    if at >= 0:
        counters[u(at)] -= 1
    if at < 0 or not counters[u(at)]:
        new[u(kind >> 6)] ^= 1 << (kind & 63)


class Offer(NamedTuple):
    """Which children to look for."""

    misses: int  # sides on which the new tile does not match
    most_mismatches: int  # in all
    least_parent: float  # a parent that scores less is passed over
    threshold: float  # a child must score more
    luck: int


@helper
def _offer_face(
    tiles: Tiles, step: Step, scoring: Scoring, counters: np.ndarray, face: int, kind: int
) -> float:
    gain = _gain(tiles, step, scoring, counters, face) + scoring.laying[u(kind)]
    _count_edges(tiles, step, counters, face, 1)
    if tiles.copies_at[u(kind)] >= 0:
        gain += scoring.copy[u(counters[u(tiles.copies_at[u(kind)])])]
    return gain


@kernel
def offer(
    tiles: Tiles,
    step: Step,
    scoring: Scoring,
    level: Level,
    parents: tuple[int, int, int],
    wanted: Offer,
    children: Children,
    size: int,
) -> tuple[int, int]:
    """Append the wanted children of a range of parents, until there is no more room.

    Returns the next parent, and the new size.
    """
    (parent, end, stride), misses = parents, wanted.misses
    while parent < end and size + len(tiles.edges) <= len(children.scores):
        score, before = level.scores[u(parent)], level.mismatches[u(parent)]
        if score >= wanted.least_parent and before + misses <= wanted.most_mismatches:
            counters, stock, kind_word = level.counters[u(parent)], level.words[u(parent)], 0
            a, b, c, d = accepting(tiles, step, counters)
            for word in range(len(step.domain)):
                faces = (
                    step.domain[word]
                    & stock[u(kind_word)]
                    & missing_exactly(misses, a[word], b[word], c[word], d[word])
                )
                while faces:
                    bit = lowest_bit(faces)
                    faces &= faces - 1
                    face = 64 * word + bit
                    bad = misses + tiles.self_mismatches[u(face)]
                    chance = np.int64(
                        (u(wanted.luck + (parent << 16) + face) * _GOLDEN >> u(13)) * _GOLDEN >> u(40)
                    )
                    gain = _offer_face(tiles, step, scoring, counters, face, 64 * kind_word + bit)
                    total = score + gain + bad * scoring.mismatch + scoring.noise * 2.0**-24 * chance
                    children.parents[u(size)], children.faces[u(size)] = parent, face
                    children.scores[u(size)], children.mismatches[u(size)] = total, before + bad
                    size += (total > wanted.threshold) & (before + bad <= wanted.most_mismatches)
                kind_word = kind_word + 1 if kind_word + 1 < tiles.kind_words else 0
        parent += stride
    return parent, size


@kernel
def descend(
    tiles: Tiles, step: Step, before: Level, children: Children, size: int, after: Level, origin: float
) -> None:
    """Make the children's states. Scores are kept near zero, by taking `origin` from them."""
    for child in range(size):
        lay(tiles, step, before, children.parents[child], after, child, children.faces[child])
        after.scores[child] = children.scores[child] - origin
        after.mismatches[child] = children.mismatches[child]
