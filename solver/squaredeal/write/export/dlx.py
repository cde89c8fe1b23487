"""Input for Knuth's DLX2 and DLX3: exact cover with colours (The Art of Computer Programming, 7.2.2.1).

Cells and tiles are primary items, and each join is a secondary item that takes a colour. Spare tiles make
the tiles secondary too. Names have at most eight characters and colours one, as DLX2 asks. DLX3 adds
multiplicities, so there identical tiles are one primary item, with bounds on how often it is covered.
"""

import json
from collections.abc import Iterator
from string import ascii_letters, digits

from squaredeal import clock
from squaredeal.errors import InputError
from squaredeal.puzzle.colours import NO_MATE
from squaredeal.puzzle.problem import catalogue_of
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import WILD, Edge, Side, members
from squaredeal.text import option
from squaredeal.write.export.placements import heading, problem_of

_SYMBOLS = ascii_letters + digits


def _check(puzzle: Puzzle, with_multiplicities: bool) -> None:
    if max(puzzle.copies.values()) > 1 and not with_multiplicities:
        raise InputError(
            "DLX2 cannot express identical tiles, as it would count each way to exchange them; "
            f"{option('to', 'dlx3')} and {option('to', 'cnf')} can"
        )
    if len(palette := catalogue_of(puzzle).palette) + palette.mates.count(NO_MATE) > len(_SYMBOLS):
        raise InputError(f"DLX cannot express more than {len(_SYMBOLS)} colours; {option('to', 'cnf')} can")


def dlx3(puzzle: Puzzle) -> Iterator[str]:
    return dlx(puzzle, with_multiplicities=True)


def dlx(puzzle: Puzzle, with_multiplicities: bool = False) -> Iterator[str]:
    _check(puzzle, with_multiplicities)
    problem, board, palette = problem_of(puzzle), puzzle.board, catalogue_of(puzzle).palette
    catalogue = problem.catalogue
    joins = [join for join in board.joins if join.cell != join.other]
    tile_of = {catalogue.kind[catalogue.id_of[tile]]: f"t{n}" for n, tile in enumerate(puzzle.tiles, 1)}
    cells = [f"{row + 1},{col + 1}" for row, col in board.addresses]
    # A join's colour is what its first cell shows. For the second cell, that is its own edge's mate.
    unmated = (len(palette) + n for n in range(len(_SYMBOLS)))
    facing = [next(unmated) if mate == NO_MATE else mate for mate in palette.mates]
    ends: dict[tuple[Cell, Side], tuple[str, list[int]]] = {}
    for n, (cell, side, other, other_side) in enumerate(joins, 1):
        ends |= {
            (cell, side): (f"j{n}", list(range(len(palette)))),
            (other, other_side): (f"j{n}", facing),
        }
    ruled = puzzle.ruled_sides if puzzle.border == "any" else ()

    def items(cell: Cell, edges: bytes) -> list[str] | None:
        """The items that a face covers in a cell.

        A `*` says nothing of its join, which its neighbour then colours alone.
        """
        on_border: set[Edge] = {edge for side, edge in enumerate(edges) if (cell, side) in ruled} - {WILD}
        coloured = [
            (*ends[cell, side], edge)
            for side, edge in enumerate(edges)
            if (cell, side) in ends and edge != WILD
        ]
        found = [f"{item}:{_SYMBOLS[states[edge]]}" for item, states, edge in coloured]
        return None if len(on_border) > 1 else found + [f"border:{_SYMBOLS[edge]}" for edge in on_border]

    yield from (f"| {line}" for line in heading(puzzle))
    yield (
        "| Items: a cell's row,column; t and a tile's number; j and a join's number. "
        "Solutions match tilings one to one."
    )
    yield from (f"| {symbol} is {json.dumps(name)}" for symbol, name in zip(_SYMBOLS, palette.names))
    tiles = list(tile_of.values())
    others = [f"j{n}" for n in range(1, len(joins) + 1)] + (["border"] if ruled else [])
    if with_multiplicities:
        least = "0:" if puzzle.spares else ""
        tiles = [f"{least}{catalogue.stock[kind]}|{name}" for kind, name in tile_of.items()]
    may_lie_idle = puzzle.spares and not with_multiplicities
    primary, secondary = (cells, tiles + others) if may_lie_idle else (cells + tiles, others)
    yield " ".join([*primary, *(["|", *secondary] if secondary else [])])
    for cell in board.cells:
        clock.check_deadline()
        for face in members(problem.domains[cell]):
            if (coloured := items(cell, catalogue.edges[face])) is not None:
                yield " ".join([cells[cell], tile_of[catalogue.kind[face]], *coloured])
