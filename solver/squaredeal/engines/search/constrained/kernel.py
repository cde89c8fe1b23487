"""Backtracks one node at a time, and asks a hook at each node which cell to fill next.

The hook is two scores: the empty cell with the least score is filled, and its faces are tried by rising
score. With `fewest_faces`, that is forward checking with the fail-first rule (Haralick and Elliott, 1980). A
hook that runs in Python takes the place of the scores: the loop returns, and goes on once it has an answer.

The choice at each depth is a frame: a cell, and a run of `Position.faces` that are still to be tried there.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from squaredeal.engines.jit.bits import WORD, count_bits, lowest_bit
from squaredeal.engines.jit.kernels import kernel
from squaredeal.engines.jit.marks import helper, method
from squaredeal.engines.leaders import EMPTY, Symmetries, may_lead
from squaredeal.puzzle.tiles import WILD

CELL, FIRST, NEXT, END, NODES, FAILURES = range(6)  # the columns of `Position.frames`
ASKED = -2  # in place of a frame's cell, while the loop waits for a hook in Python


class NoParameters(NamedTuple):
    pass


class State(NamedTuple):
    """One node of a search, as a heuristic sees it. Its arrays are read-only."""

    depth: int  # how many cells are filled
    options: np.ndarray  # [cell]: how many faces fit it, if it is empty
    laid: np.ndarray  # [cell]: its face, or -1
    neighbours: np.ndarray  # [cell, side]: the cell across that side, or -1
    facing: np.ndarray  # [cell, side]: the neighbour's side that it meets
    edges: np.ndarray  # [face, side]
    failures: np.ndarray  # [cell]: how often it has been left with no face
    domains: np.ndarray  # [cell, word]: a bit for each face that matches its neighbours
    in_stock: np.ndarray  # [word]: a bit for each face of the tiles that are left
    mates: np.ndarray  # [edge]: the colour that it meets
    parameters: Any

    @method
    def fits(self, cell: int, face: int) -> bool:
        """Whether the face is of an unused tile, and matches the empty cell's neighbours."""
        return bool((self.domains[cell, face // WORD] & self.in_stock[face // WORD]) >> face % WORD & 1)

    @method
    def meets(self, edge: int, other: int) -> bool:
        """Whether two edges may touch."""
        return edge == WILD or other == WILD or self.mates[edge] == other


class Constraints(NamedTuple):
    accepts: np.ndarray  # [side, a neighbour's edge, word]
    kind: np.ndarray  # [face]
    of_kind: np.ndarray  # [kind, word]
    rank: np.ndarray  # [face]: of two faces with equal scores, the lower rank is tried first
    symmetries: Symmetries
    looks_ahead: bool  # a node fails as soon as any empty cell has no face
    uses_up: bool  # a node fails as soon as a tile has no place left
    asks: bool  # the hook runs in Python


class Position(NamedTuple):
    """What the loop changes. The first five are the arrays of the State, which may be written here."""

    options: np.ndarray
    laid: np.ndarray
    failures: np.ndarray
    domains: np.ndarray
    in_stock: np.ndarray
    stock: np.ndarray  # [kind]
    saved: np.ndarray  # [depth, side, word]: the neighbours' domains before
    frames: np.ndarray  # [depth, CELL...]. The cell is EMPTY until the hook has chosen it
    faces: np.ndarray  # the frames' faces, one run after another
    placeable: np.ndarray  # scratch, [word]
    scores: np.ndarray  # scratch, [face]


@helper
def _move(constraints: Constraints, position: Position, state: State, depth: int, laying: bool) -> None:
    """Lay the face that this depth's frame has just taken, or lift it again."""
    cell, face = position.frames[depth, CELL], position.faces[position.frames[depth, NEXT] - 1]
    kind, words, sides = constraints.kind[face], len(position.in_stock), len(constraints.accepts)
    position.laid[cell] = face if laying else EMPTY
    position.stock[kind] += -1 if laying else 1
    if position.stock[kind] == (0 if laying else 1):
        for word in range(words):
            position.in_stock[word] ^= constraints.of_kind[kind, word]
    for step in range(sides):
        # The sides are undone in reverse, since one neighbour may lie on two of them.
        side = step if laying else sides - 1 - step
        other, other_side = state.neighbours[cell, side], state.facing[cell, side]
        for word in range(words if other >= 0 else 0):
            if laying:
                position.saved[depth, side, word] = position.domains[other, word]
                position.domains[other, word] &= constraints.accepts[
                    other_side, state.edges[face, side], word
                ]
            else:
                position.domains[other, word] = position.saved[depth, side, word]


@helper
def _propagate(constraints: Constraints, position: Position) -> bool:
    """Count each empty cell's options. Returns whether the node may still lead to a tiling."""
    domains, in_stock, placeable = position.domains, position.in_stock, position.placeable
    words, is_wiped_out = len(in_stock), False
    for word in range(words):
        placeable[word] = 0
    for cell in range(len(position.laid)):
        options = 0
        if position.laid[cell] == EMPTY:
            for word in range(words):
                options += count_bits(domains[cell, word] & in_stock[word])
                placeable[word] |= domains[cell, word]
            position.failures[cell] += options == 0
            is_wiped_out |= options == 0
        position.options[cell] = options
    if is_wiped_out and constraints.looks_ahead:
        return False
    for kind in range(len(position.stock) if constraints.uses_up else 0):
        places = 0
        for word in range(words):
            places |= placeable[word] & constraints.of_kind[kind, word]
        if position.stock[kind] and not places:
            return False
    return may_lead(constraints.symmetries, position.laid)


@helper
def _best_cell(cell_score: Callable[..., float], state: State) -> int:
    best, least = EMPTY, 0.0
    for cell in range(len(state.laid)):
        if state.laid[cell] == EMPTY:
            score = cell_score(state, cell)
            if best == EMPTY or score < least:
                best, least = cell, score
    return best


@helper
def _list_faces(
    face_score: Callable[..., float], constraints: Constraints, position: Position, state: State, depth: int
) -> None:
    """Fill the frame with its cell's options, sorting them by insertion."""
    frame, faces, scores, rank = position.frames[depth], position.faces, position.scores, constraints.rank
    for word in range(len(position.in_stock)):
        left = position.domains[frame[CELL], word] & position.in_stock[word]
        while left:
            face, at = WORD * word + lowest_bit(left), frame[END]
            scores[face] = face_score(state, frame[CELL], face)
            while at > frame[FIRST] and (scores[face], rank[face]) < (
                scores[faces[at - 1]],
                rank[faces[at - 1]],
            ):
                faces[at] = faces[at - 1]
                at -= 1
            faces[at] = face
            frame[END] += 1
            left &= left - 1


@helper
def _at_depth(state: State, depth: int) -> State:
    _, options, laid, neighbours, facing, edges, failures, domains, in_stock, mates, given = state
    return State(depth, options, laid, neighbours, facing, edges, failures, domains, in_stock, mates, given)


@helper
def _choose_at_random(position: Position, depth: int, luck: float) -> None:
    """Move a random one of the frame's faces to its front."""
    frames, faces = position.frames, position.faces
    first = frames[depth, FIRST]
    chosen = first + int(luck * (frames[depth, END] - first))
    faces[first], faces[chosen] = faces[chosen], faces[first]
    if chosen != first:  # the frames below were given for the face that was first
        for below in range(depth + 1, len(frames)):
            frames[below, CELL] = EMPTY


@helper
def search(
    cell_score: Callable[..., float],
    face_score: Callable[..., float],
    constraints: Constraints,
    position: Position,
    state: State,
    depth: int,
    quota: int,
    found: np.ndarray,
    rows: int,
    luck: np.ndarray,
) -> tuple[int, int]:
    """Search on until `quota` more nodes are laid, `found` is full, a hook is asked, or the depth is -1.

    Returns the new depth and number of rows. Frames that the caller has filled in are followed as they are.
    Given `luck` for each depth, it makes one random descent instead, and stops where that ends.
    """
    frames, cells = position.frames, len(position.laid)
    while depth >= 0:
        frame = frames[depth]
        if frame[CELL] == EMPTY:
            frame[FIRST] = frame[NEXT] = frame[END] = frames[depth - 1, END] if depth else 0
            if _propagate(constraints, position):
                if constraints.asks:
                    frame[CELL] = ASKED
                    break
                frame[CELL] = _best_cell(cell_score, _at_depth(state, depth))
                _list_faces(face_score, constraints, position, _at_depth(state, depth), depth)
        if frame[NEXT] == frame[END]:
            if len(luck):
                break
            frame[FAILURES] += frame[FIRST] == frame[END]
            frame[CELL] = EMPTY
            depth -= 1
            if depth >= 0:
                _move(constraints, position, state, depth, False)
            continue
        if quota <= 0 or 0 < len(found) == rows:
            break
        if len(luck):
            _choose_at_random(position, depth, luck[depth])
        frame[NEXT] += 1
        frame[NODES] += 1
        quota -= 1
        _move(constraints, position, state, depth, True)
        if depth + 1 < cells:
            depth += 1
            continue
        if may_lead(constraints.symmetries, position.laid):
            frames[cells, NODES] += 1
            for cell in range(cells if len(found) else 0):
                found[rows, cell] = position.laid[cell]
            rows += len(found) > 0
        _move(constraints, position, state, depth, False)
        if len(luck):
            break
    return depth, rows


@helper
def fewest_faces(state: State, cell: int) -> float:
    return state.options[cell]


@helper
def any_face(state: State, cell: int, face: int) -> float:
    return 0.0


@kernel
def advance(
    constraints: Constraints,
    position: Position,
    state: State,
    depth: int,
    quota: int,
    found: np.ndarray,
    rows: int,
    luck: np.ndarray,
) -> tuple[int, int]:
    return search(fewest_faces, any_face, constraints, position, state, depth, quota, found, rows, luck)
