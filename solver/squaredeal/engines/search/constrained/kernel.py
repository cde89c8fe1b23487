"""Backtracks one node at a time, always at the cell with fewest faces left.

That is forward checking with the fail-first rule (Haralick and Elliott, 1980). Sets of faces are bitsets.
"""

from typing import NamedTuple

import numpy as np

from squaredeal.engines.jit.bits import count_bits, lowest_bit
from squaredeal.engines.jit.kernels import kernel
from squaredeal.engines.jit.marks import helper
from squaredeal.engines.search.leaders import EMPTY, Symmetries, may_lead
from squaredeal.engines.search.stretch import end_rank, first_rank, stays_on

CELL, FACE, ON_START, ON_STOP, NODES = range(5)


class Constraints(NamedTuple):
    across: np.ndarray  # [cell, side, (the neighbour or -1, its side)]
    edges: np.ndarray  # [face, side]
    accepts: np.ndarray  # [side, a neighbour's edge, word]
    kind: np.ndarray  # [face]
    of_kind: np.ndarray  # [kind, word]
    symmetries: Symmetries
    use_up: bool  # fail as soon as a tile has no place left


class Position(NamedTuple):
    board: np.ndarray  # [cell]: a face, or EMPTY
    domains: np.ndarray  # [cell, word]: the faces that match the neighbours laid
    in_stock: np.ndarray  # [word]
    stock: np.ndarray  # [kind]
    saved: np.ndarray  # [depth, side, word]: the neighbours' domains before
    options: np.ndarray  # [depth, word]: faces still to try
    placeable: np.ndarray  # scratch
    marks: np.ndarray  # [depth, CELL...]


@helper
def _choose(constraints: Constraints, position: Position, depth: int) -> None:
    """Mark the cell to fill at this depth, and its options: none, if the position is a dead end."""
    domains, in_stock, placeable = position.domains, position.in_stock, position.placeable
    words = len(in_stock)
    best, fewest = 0, 1 << 30
    for word in range(words):
        placeable[word] = 0
    for cell in range(len(position.board)):
        if position.board[cell] == EMPTY:
            faces = 0
            for word in range(words):
                faces += count_bits(domains[cell, word] & in_stock[word])
                placeable[word] |= domains[cell, word]
            if faces < fewest:
                best, fewest = cell, faces
                if not faces:
                    break
    for kind in range(len(position.stock) if constraints.use_up and fewest else 0):
        places = 0
        for word in range(words):
            places |= placeable[word] & constraints.of_kind[kind, word]
        if position.stock[kind] and not places:
            fewest = 0
    if fewest and not may_lead(constraints.symmetries, position.board):
        fewest = 0
    position.marks[depth, CELL] = best
    for word in range(words):
        position.options[depth, word] = domains[best, word] & in_stock[word] if fewest else 0


@helper
def _move(constraints: Constraints, position: Position, depth: int, laying: bool) -> None:
    """Lay the face that is marked for this depth, or lift it again."""
    cell, face = position.marks[depth, CELL], position.marks[depth, FACE]
    kind, words = constraints.kind[face], len(position.in_stock)
    position.board[cell] = face if laying else EMPTY
    position.stock[kind] += -1 if laying else 1
    if position.stock[kind] == (0 if laying else 1):
        for word in range(words):
            position.in_stock[word] ^= constraints.of_kind[kind, word]
    sides = len(constraints.accepts)
    for step in range(sides):
        # The sides are undone in reverse, since one neighbour may lie on two of them.
        side = step if laying else sides - 1 - step
        other = constraints.across[cell, side, 0]
        other_side = constraints.across[cell, side, 1]
        for word in range(words if other >= 0 else 0):
            if laying:
                position.saved[depth, side, word] = position.domains[other, word]
                position.domains[other, word] &= constraints.accepts[
                    other_side, constraints.edges[face, side], word
                ]
            else:
                position.domains[other, word] = position.saved[depth, side, word]


@kernel
def advance(
    constraints: Constraints,
    position: Position,
    start: np.ndarray,
    stop: np.ndarray,
    depth: int,
    quota: int,
    found: np.ndarray,
    rows: int,
) -> tuple[int, int]:
    """Search on until the quota of nodes is spent, `found` is full, or the depth is -1.

    Returns the new depth and number of rows. The face marked at that depth is the next to try.
    """
    marks, cells = position.marks, len(position.board)
    while depth >= 0:
        if marks[depth, CELL] == EMPTY:
            _choose(constraints, position, depth)
        options, word = position.options[depth], 0
        while word < len(options) and not options[word]:
            word += 1
        face = 64 * word + lowest_bit(options[word]) if word < len(options) else -1
        if face < 0 or (marks[depth, ON_STOP] and face >= end_rank(stop, depth)):
            depth -= 1
            if depth >= 0:
                _move(constraints, position, depth, False)
            continue
        marks[depth, FACE] = face
        if quota < 0 or 0 < len(found) == rows:
            break
        options[word] &= options[word] - 1
        if marks[depth, ON_START] and face < first_rank(start, depth):
            continue
        quota -= 1
        below = marks[depth + 1]
        below[CELL] = EMPTY
        below[ON_START] = marks[depth, ON_START] != 0 and stays_on(start, depth, face)
        below[ON_STOP] = marks[depth, ON_STOP] != 0 and stays_on(stop, depth, face)
        if depth + 1 < cells:
            below[NODES] += 1 - below[ON_START]
            _move(constraints, position, depth, True)
            depth += 1
            continue
        position.board[marks[depth, CELL]] = face
        if may_lead(constraints.symmetries, position.board):
            below[NODES] += 1
            for cell in range(cells if len(found) else 0):
                found[rows, cell] = position.board[cell]
            rows += len(found) > 0
        position.board[marks[depth, CELL]] = EMPTY
    return depth, rows


@kernel
def branch(
    constraints: Constraints,
    position: Position,
    laid: int,
    length: int,
    cells: np.ndarray,
    faces: np.ndarray,
    options: np.ndarray,
) -> int:
    """For each path of this length, a row of `faces`: add its next cell to `cells`, and that cell's options.

    `laid` tiles already lie in the position, and those that a path shares are not laid again. Returns how
    many lie there afterwards.
    """
    marks = position.marks
    for path in range(len(faces)):
        shared = 0
        while shared < laid and shared < length and marks[shared, FACE] == faces[path, shared]:
            shared += 1
        for depth in range(laid - 1, shared - 1, -1):
            _move(constraints, position, depth, False)
        for depth in range(shared, length):
            marks[depth, CELL], marks[depth, FACE] = cells[path, depth], faces[path, depth]
            _move(constraints, position, depth, True)
        laid = length
        _choose(constraints, position, length)
        cells[path, length] = marks[length, CELL]
        for word in range(options.shape[1]):
            options[path, word] = position.options[length, word]
    return laid
