"""Counts tilings by plain backtracking: lay a face that fits, go on to the next cell, and back up when stuck.

A face is a packed integer, with a byte for each edge, and a set of faces is a few words with a bit for each
face. The candidates for a cell are then an intersection: the faces that the cell allows, that are still in
stock, and that match each neighbour already laid.
"""

from typing import Any, NamedTuple

from squaredeal.engines.jit.bits import lowest_bit
from squaredeal.engines.jit.kernels import kernel
from squaredeal.engines.jit.marks import helper

WORD = 64  # faces in a word


class Tables(NamedTuple):
    """A problem in flat lists. Cells are in the order of filling, and a face is known by its bit's place."""

    sides: int
    colours: int  # the wild is the last
    words: int  # in a set of faces
    behind: Any  # [cell, side]: the earlier cell that it meets, times 8, plus that cell's side; or else -1
    domains: Any  # [cell, word]: the faces that may lie there
    accepts: Any  # [side, a neighbour's edge, word]: the faces whose edge on that side matches it
    edges: Any  # [face]: its packed edges, the first side's in the lowest byte
    kind: Any  # [face]: its kind of tile. Identical tiles are one kind
    kind_faces: Any  # [kind]: its faces, which all lie in one word
    weights: Any  # [face]: in the first cell, for how many faces it stands


class Stack(NamedTuple):
    """Where the search has got to."""

    depth: Any  # one number: the cell that is being filled, or -1 once the search has ended
    stock: Any  # [kind]: how many are not laid
    in_stock: Any  # [word]: the faces of those kinds
    word: Any  # [cell]: which word of its candidates is being tried
    untried: Any  # [cell]: the candidates that are left in that word
    laid: Any  # [cell]: its face


@helper
def _candidates(tables: Tables, stack: Stack, cell: int, word: int) -> int:
    sides, colours, words, behind, domains, accepts, edges, _, _, _ = tables
    faces = domains[cell * words + word] & stack.in_stock[word]
    for side in range(sides):
        facing = behind[cell * sides + side]
        if facing >= 0:
            edge = edges[stack.laid[facing >> 3]] >> 8 * (facing & 7) & 255
            faces &= accepts[(side * colours + edge) * words + word]
    return faces


@helper
def backtrack(tables: Tables, stack: Stack, quota: int) -> tuple[int, int]:
    """Search on for up to so many nodes. Returns the tilings that it found, and the nodes that it took."""
    _, stock, in_stock, word, untried, laid = stack
    kinds, kind_faces, last = tables.kind, tables.kind_faces, len(laid) - 1
    depth, tilings, nodes = stack.depth[0], 0, 0
    while depth >= 0 and nodes < quota:
        left = untried[depth]
        if left != 0:
            face = laid[depth] = word[depth] * WORD + lowest_bit(left)
            untried[depth] = left & (left - 1)
            nodes += 1
            if depth == last:
                tilings += tables.weights[laid[0]]
                continue
            kind = kinds[face]
            stock[kind] -= 1
            if stock[kind] == 0:
                in_stock[word[depth]] &= ~kind_faces[kind]
            depth += 1
            word[depth], untried[depth] = 0, _candidates(tables, stack, depth, 0)
        elif word[depth] + 1 < tables.words:
            word[depth] += 1
            untried[depth] = _candidates(tables, stack, depth, word[depth])
        else:
            depth -= 1
            if depth >= 0:
                kind = kinds[laid[depth]]
                stock[kind] += 1
                in_stock[word[depth]] |= kind_faces[kind]
    stack.depth[0] = depth
    return tilings, nodes


@kernel
def compiled_backtrack(tables: Tables, stack: Stack, quota: int) -> tuple[int, int]:
    return backtrack(tables, stack, quota)
