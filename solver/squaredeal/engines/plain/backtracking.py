"""Finds tilings by plain backtracking: lay a face that fits, go on to the next cell, and back up when stuck.

A face is a packed integer, with a byte for each edge, and a set of faces has a bit for each face. The
candidates for a cell are then an intersection: the faces that the cell allows, that are still in stock, and
that match each neighbour already laid.

Compiled, a set takes a few words of 64 bits. In Python it is one word, since integers there have no limit.
"""

from typing import Any, NamedTuple

from squaredeal.engines.jit.bits import WORD, lowest_bit
from squaredeal.engines.jit.kernels import kernel
from squaredeal.engines.jit.marks import helper


class Tables(NamedTuple):
    """A problem in flat lists. Cells are in the order of filling, and a face is known by its bit's place."""

    sides: int
    colours: int  # the wild is the last
    words: int  # in a set of faces
    behind: Any  # [cell, side]: the earlier cell that it meets, times 8, plus that cell's side; or else -1
    edges: Any  # [face]: its packed edges, the first side's in the lowest byte
    kind: Any  # [face]: its kind of tile. Identical tiles are one kind
    domains: Any  # [cell, word]: the faces that may lie there
    accepts: Any  # [side, a neighbour's edge, word]: the faces whose edge on that side matches it
    kind_faces: Any  # [kind, word]: its faces


class Stack(NamedTuple):
    """Where the search has got to, and what it has counted."""

    depth: Any  # one number: the cell that is being filled, or -1 once the search has ended
    stock: Any  # [kind]: how many are not laid
    laid: Any  # [cell]: its face
    nodes: Any  # [cell]: how many faces have been laid there
    tilings: Any  # [face]: how many have been found with that face in the first cell
    in_stock: Any  # [word]: the faces of the kinds that are in stock
    untried: Any  # [cell, word]: the candidates that are left


@helper
def _find_candidates(tables: Tables, stack: Stack, cell: int) -> None:
    sides, colours, words, behind, edges, _, domains, accepts, _ = tables
    for word in range(words):
        faces = domains[cell * words + word] & stack.in_stock[word]
        for side in range(sides):
            facing = behind[cell * sides + side]
            if facing >= 0:
                edge = edges[stack.laid[facing >> 3]] >> 8 * (facing & 7) & 255
                faces &= accepts[(side * colours + edge) * words + word]
        stack.untried[cell * words + word] = faces


@helper
def _change_stock(tables: Tables, stack: Stack, face: int, change: int) -> None:
    """Take the face's tile, or put it back. Its kind's faces are in stock while any copy is."""
    kind = tables.kind[face]
    before = stack.stock[kind]
    stack.stock[kind] = before + change
    if before == 0 or before + change == 0:
        for word in range(tables.words):
            stack.in_stock[word] ^= tables.kind_faces[kind * tables.words + word]


@helper
def backtrack(tables: Tables, stack: Stack, quota: int, found: Any) -> tuple[int, int]:
    """Search on for up to `quota` nodes. If `found` has room, tilings are written there until it is full.

    Returns the nodes that it took, and how many entries of `found` it has filled.
    """
    laid, untried, words, cells = stack.laid, stack.untried, tables.words, len(stack.laid)
    depth, nodes, filled = stack.depth[0], 0, 0
    while depth >= 0 and nodes < quota:
        word = 0
        while word + 1 < words and untried[depth * words + word] == 0:
            word += 1
        left = untried[depth * words + word]
        if left == 0:
            depth -= 1
            if depth >= 0:
                _change_stock(tables, stack, laid[depth], 1)
            continue
        untried[depth * words + word] = left & (left - 1)
        laid[depth] = word * WORD + lowest_bit(left)
        stack.nodes[depth] += 1
        nodes += 1
        if depth + 1 < cells:
            _change_stock(tables, stack, laid[depth], -1)
            depth += 1
            _find_candidates(tables, stack, depth)
            continue
        stack.tilings[laid[0]] += 1
        if len(found):
            for cell in range(cells):
                found[filled + cell] = laid[cell]
            filled += cells
            if filled == len(found):
                break
    stack.depth[0] = depth
    return nodes, filled


@kernel
def compiled_backtrack(tables: Tables, stack: Stack, quota: int, found: Any) -> tuple[int, int]:
    return backtrack(tables, stack, quota, found)
