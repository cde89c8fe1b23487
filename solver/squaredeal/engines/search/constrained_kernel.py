"""Backtracks one node at a time, always at the cell with fewest faces left. Sets of faces are bitsets."""

from typing import NamedTuple

import numpy as np

from squaredeal.engines.search.leaders_kernel import EMPTY, Rivals, may_lead
from squaredeal.engines.search.ops import count_bits, lowest_bit
from squaredeal.jit import helper, kernel

CELL, FACE, ON_START, ON_STOP, NODES = range(5)


class Grid(NamedTuple):
    neighbours: np.ndarray  # [cell, side]
    accepts: np.ndarray  # [side, a neighbour's edge, word]
    kind: np.ndarray  # [face]
    of_kind: np.ndarray  # [kind, word]
    rivals: Rivals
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
def _choose(grid: Grid, position: Position, depth: int) -> None:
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
    for kind in range(len(position.stock) if grid.use_up and fewest else 0):
        places = 0
        for word in range(words):
            places |= placeable[word] & grid.of_kind[kind, word]
        if position.stock[kind] and not places:
            fewest = 0
    if fewest and not may_lead(grid.rivals, position.board):
        fewest = 0
    position.marks[depth, CELL] = best
    for word in range(words):
        position.options[depth, word] = domains[best, word] & in_stock[word] if fewest else 0


@helper
def _move(grid: Grid, position: Position, depth: int, laying: bool) -> None:
    """Lay the face that is marked for this depth, or lift it again."""
    cell, face = position.marks[depth, CELL], position.marks[depth, FACE]
    kind, words = grid.kind[face], len(position.in_stock)
    position.board[cell] = face if laying else EMPTY
    position.stock[kind] += -1 if laying else 1
    if position.stock[kind] == (0 if laying else 1):
        for word in range(words):
            position.in_stock[word] ^= grid.of_kind[kind, word]
    for side in range(4):
        other = grid.neighbours[cell, side]
        for word in range(words if other >= 0 else 0):
            if laying:
                position.saved[depth, side, word] = position.domains[other, word]
                position.domains[other, word] &= grid.accepts[side ^ 2, grid.rivals.edges[face, side], word]
            else:
                position.domains[other, word] = position.saved[depth, side, word]


@kernel
def advance(
    grid: Grid,
    position: Position,
    start: np.ndarray,
    stop: np.ndarray,
    depth: int,
    budget: int,
    found: np.ndarray,
    rows: int,
) -> tuple[int, int]:
    """Search on until the budget of nodes is spent, `found` is full, or the depth is -1.

    Returns the new depth and number of rows. The face marked at that depth is the next to try.
    """
    marks, cells = position.marks, len(position.board)
    while depth >= 0:
        if marks[depth, CELL] == EMPTY:
            _choose(grid, position, depth)
        options, word = position.options[depth], 0
        while word < len(options) and not options[word]:
            word += 1
        face = 64 * word + lowest_bit(options[word]) if word < len(options) else -1
        if face < 0 or (marks[depth, ON_STOP] and face >= stop[depth] + (depth + 1 < len(stop))):
            depth -= 1
            if depth >= 0:
                _move(grid, position, depth, False)
            continue
        marks[depth, FACE] = face
        if budget < 0 or 0 < len(found) == rows:
            break
        options[word] &= options[word] - 1
        if marks[depth, ON_START] and face < start[depth]:
            continue
        budget -= 1
        below = marks[depth + 1]
        below[CELL] = EMPTY
        below[ON_START] = marks[depth, ON_START] != 0 and depth + 1 < len(start) and face == start[depth]
        below[ON_STOP] = marks[depth, ON_STOP] != 0 and depth + 1 < len(stop) and face == stop[depth]
        if depth + 1 < cells:
            below[NODES] += 1 - below[ON_START]
            _move(grid, position, depth, True)
            depth += 1
            continue
        position.board[marks[depth, CELL]] = face
        if may_lead(grid.rivals, position.board):
            below[NODES] += 1
            for cell in range(cells if len(found) else 0):
                found[rows, cell] = position.board[cell]
            rows += len(found) > 0
        position.board[marks[depth, CELL]] = EMPTY
    return depth, rows


@kernel
def branches(
    grid: Grid, position: Position, cells: np.ndarray, faces: np.ndarray, options: np.ndarray
) -> None:
    """For each path (a row of `faces`), add its next cell to `cells`, and that cell's faces to `options`."""
    length = faces.shape[1]
    for path in range(len(faces)):
        for depth in range(length):
            position.marks[depth, CELL], position.marks[depth, FACE] = cells[path, depth], faces[path, depth]
            _move(grid, position, depth, True)
        _choose(grid, position, length)
        cells[path, length] = position.marks[length, CELL]
        for word in range(options.shape[1]):
            options[path, word] = position.options[length, word]
        for depth in range(length - 1, -1, -1):
            _move(grid, position, depth, False)
