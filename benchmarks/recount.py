"""Recounts the 4x6 and the 5x5 with no sieve, and no code from the package. The 5x5 needs about 5 GB.

For k = 1 to 12 it tabulates the ways to lay each set of k tiles on the first k cells, by the colours left
open. Two such halves, one turned about, make the board; on the 5x5 one more tile lies between them. Sets
that differ only by a renaming of the colours have the same table, renamed, so only the least is kept.

The open colours are the digits of a state in base 3: one under each column, and last the one to the right
of the latest tile. Where there is no such edge, the table is the same for all three values of the digit.
"""

import argparse
import time
from itertools import permutations, product
from pathlib import Path

import numpy as np
from numba import njit


def least_turn(edges):
    return min(edges[n:] + edges[:n] for n in range(4))


RENAMINGS = list(permutations(range(3)))
TILES = sorted(set(map(least_turn, product(range(3), repeat=4))))
HALF = 12


def faces(tile, at_top, at_left, at_right):
    """(top, right, bottom, left) as the table sees them.

    Tile 24 is the wild: it shows what its neighbours want.
    """
    if tile < len(TILES):
        shown = {TILES[tile][n:] + TILES[tile][:n] for n in range(4)}
    else:
        shown = product(*(range(1 if on_border else 3) for on_border in (at_top, at_right, False, at_left)))
    return [(t, right, b, left) for t, r, b, left in shown for right in (range(3) if at_right else [r])]


def moves(tiles, width, cell):
    """For laying each tile in the cell: pairs of (state before, state after), and where each tile's begin."""
    row, col = divmod(cell, width)
    place, carry = 3**col, 3**width
    others = [state for state in range(carry) if state // place % 3 == 0]
    lists = [
        [
            (s + t * place + left * carry, s + b * place + r * carry)
            for t, r, b, left in faces(tile, not row, not col, col == width - 1)
            for s in others
        ]
        for tile in range(tiles)
    ]
    return np.array([pair for each in lists for pair in each], np.int32), np.cumsum([0, *map(len, lists)])


@njit
def index_sets(images):
    """For each set of tiles: the renaming that makes it least, and that least set's row among those of its
    size.
    """
    sets = 1 << images.shape[1]
    least, renaming, row, rows = (
        np.zeros(sets, np.int32),
        np.zeros(sets, np.int8),
        np.zeros(sets, np.int32),
        np.zeros(26, np.int32),
    )
    size, renamed = np.zeros(sets, np.int8), np.zeros(6, np.int64)
    for tiles in range(sets):
        renamed[:] = 0
        for tile in range(images.shape[1]):
            if tiles >> tile & 1:
                size[tiles] += 1
                for n in range(6):
                    renamed[n] |= 1 << images[n, tile]
        renaming[tiles], least[tiles] = renamed.argmin(), renamed.min()
        if least[tiles] == tiles:
            row[tiles] = rows[size[tiles]]
            rows[size[tiles]] += 1
        row[tiles] = row[least[tiles]]
    return least, renaming, row, size


@njit
def lay_last(sets, table, renaming, row, states, pairs, starts):
    after, ways = np.empty((len(sets), table.shape[1]), np.uint32), np.zeros(table.shape[1], np.int64)
    for n, tiles in enumerate(sets):
        ways[:] = 0
        for tile in range(len(starts) - 1):
            if tiles >> tile & 1:
                before, renamed = table[row[tiles ^ 1 << tile]], states[renaming[tiles ^ 1 << tile]]
                for at in range(starts[tile], starts[tile + 1]):
                    ways[pairs[at, 1]] += before[renamed[pairs[at, 0]]]
        assert ways.max() < 2**32
        after[n] = ways
    return after


@njit
def join(sets, table, renaming, row, states, pairs, starts, everything):
    """For each least set as the first half, the boards that it begins.

    A pair's second state is the other half's.
    """
    boards = np.zeros(len(sets), np.int64)
    for n, tiles in enumerate(sets):
        for tile in range(len(starts) - 1):
            rest = (everything ^ tiles) & ~(1 << tile if len(starts) > 2 else 0)
            if len(starts) == 2 or not tiles >> tile & 1:
                other, renamed = table[row[rest]], states[renaming[rest]]
                for at in range(starts[tile], starts[tile + 1]):
                    boards[n] += np.int64(table[n, pairs[at, 0]]) * np.int64(other[renamed[pairs[at, 1]]])
    return boards


def recount(tiles, width):
    renamed_tiles = [[least_turn(tuple(p[c] for c in tile)) for tile in TILES] for p in RENAMINGS]
    images = np.array([[*map(TILES.index, each), len(TILES)][:tiles] for each in renamed_tiles])
    least, renaming, row, size = index_sets(images)
    values = 3 ** np.arange(width + 1)
    digits = np.arange(3 * values[-1])[:, None] // values % 3
    states = np.array([np.array(p)[digits] @ values for p in RENAMINGS], np.int32)
    is_least, table = least == np.arange(len(least)), np.ones((1, len(digits)), np.uint32)
    for cell in range(HALF):
        sets = np.flatnonzero(is_least & (size == cell + 1))
        table = lay_last(sets, table, renaming, row, states, *moves(tiles, width, cell))
    turned_about = digits[:, [*range(width - 1, -1, -1), width]] @ values
    pairs, starts = (
        moves(tiles, width, HALF)
        if tiles > 2 * HALF
        else (np.repeat(np.arange(values[-1])[:, None], 2, 1), np.array([0, values[-1]]))
    )
    pairs = np.column_stack([pairs[:, 0], turned_about[pairs[:, 1]]])
    boards = join(sets, table, renaming, row, states, pairs, starts, len(least) - 1)
    orbit_sizes = np.bincount(row[size == HALF])
    return sum(int(a) * int(b) for a, b in zip(boards, orbit_sizes))


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("boards", nargs="*", default=["4x6", "5x5"])
    options.add_argument("--output", type=Path)
    given, lines = options.parse_args(), ["| board | tilings | seconds |", "| --- | --- | --- |"]
    for board in given.boards:
        began = time.perf_counter()
        total = recount(*{"4x6": (24, 4), "5x5": (25, 5)}[board])
        lines.append(f"| {board} | {total:,} | {time.perf_counter() - began:.0f} |")
        print(lines[-1], flush=True)
    if given.output:
        heading = (
            "# A recount with no sieve\n\nMade by `python benchmarks/recount.py --output "
            "results/recount.md`, on one core.\n\n"
        )
        given.output.write_text(heading + "\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
