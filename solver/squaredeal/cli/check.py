"""`verify`, `hint` and `repair`"""

import json
from typing import Any

import click

from squaredeal.cli import console, shared
from squaredeal.errors import InputError, printable
from squaredeal.formats import decode, tilings
from squaredeal.formats.loading import load
from squaredeal.formats.rules import Rules
from squaredeal.model.checker import Checker
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiles import SIDE_NAMES
from squaredeal.model.tiling import identify

_MOST_REPORTED = 100


@click.command(
    epilog=shared.examples("verify macmahon all.txt", "solve --format line | squaredeal verify 5x5 -")
)
@click.argument("source", metavar="PUZZLE")
@click.argument("file")
@shared.rules
@shared.as_json
def verify(source: str, file: str, rules: dict[str, Any], as_json: bool) -> int:
    """Check tilings, in line or JSON form."""
    if source == file == "-":
        raise InputError("the puzzle and the tilings cannot both come from standard input")
    checker = Checker(load(source, **rules))
    report = console.tell if as_json else console.show
    checked = invalid = 0
    for where, grid in tilings.read(file):
        faults = checker.faults(grid)
        checked, invalid = checked + 1, invalid + bool(faults)
        for fault in faults if invalid <= _MOST_REPORTED else ():
            report(f"{where}: {fault}")
    if not checked:
        raise InputError(f"{decode.name_of(file)}: there are no tilings in it")
    summary = f"Checked {checked:,}: " + (f"{invalid:,} invalid." if invalid else "all valid.")
    console.show(json.dumps({"checked": checked, "invalid": invalid}) if as_json else summary)
    return shared.INVALID if invalid else 0


def _placement(puzzle: Puzzle, cell: int, face: int) -> dict[str, Any]:
    row, col = puzzle.board.squares[cell]
    return {"row": row + 1, "col": col + 1, "edges": list(puzzle.palette.spell(face))}


@click.command(epilog=shared.examples("hint --place 1,1=RRGB --place 1,2=GGBR", "hint macmahon --json"))
@shared.source
@shared.rules
@shared.jobs
@shared.time_limit
@shared.as_json
def hint(
    source: str, rules: dict[str, Any], jobs: int | None, time_limit: float | None, as_json: bool
) -> int:
    """Say how to go on from the tiles laid so far.

    Give each laid tile with --place, oldest first.
    """
    given = shared.read_puzzle(source, rules | {"place": ()})
    puzzle, placed = load(given, place=rules["place"]), Rules()
    for text in rules["place"]:
        placed.state("place", text, "--place")
    cells = dict.fromkeys(puzzle.board.cell_at[spot.row - 1, spot.col - 1] for spot in placed.pins)
    laid = [cell for cell in cells if cell not in dict(given.pins)]
    from squaredeal.advice import hint as hinting

    tiling, cell = hinting.hint(puzzle, laid, shared.control(jobs, time_limit))
    record: dict[str, Any] = {"solvable": bool(tiling), "next": None, "take_back": None}
    if cell is None and tiling:
        advice = "The board is full, and it is a tiling."
    elif cell is None:
        advice = (
            "The board cannot be finished" + ", and taking back one tile is not enough" * bool(laid) + "."
        )
    else:
        face = tiling.faces[cell] if tiling else dict(puzzle.pins)[cell]
        step = record["next" if tiling else "take_back"] = _placement(puzzle, cell, face)
        number = identify(puzzle, dict(puzzle.pins) | {cell: face})[cell].tile
        what = f"{printable(','.join(step['edges']))} (tile {number}) at {puzzle.board.name_of(cell)}"
        advice = (
            f"The board can be finished. Lay {what}."
            if tiling
            else f"The board cannot be finished. Take back {what}."
        )
    console.show(json.dumps(record) if as_json else advice)
    return 0 if tiling else shared.NO_TILING


@click.command(epilog=shared.examples("repair my-box.csv --match halves"))
@click.argument("source", metavar="PUZZLE")
@shared.rules
@shared.jobs
@shared.time_limit
@shared.as_json
def repair(
    source: str, rules: dict[str, Any], jobs: int | None, time_limit: float | None, as_json: bool
) -> None:
    """List the one-edge changes that make a set solvable."""
    puzzle = shared.read_puzzle(source, rules)
    from squaredeal.advice.repair import repairs
    from squaredeal.tasks.solve import any_tiling

    control = shared.control(jobs, time_limit)
    solvable = any_tiling(puzzle, control) is not None
    found = []
    for tile, side, edges in () if solvable else repairs(puzzle, control):
        found.append({"tile": tile, "edges": list(edges)})
        if not as_json:
            old = puzzle.palette.spell(puzzle.tiles[tile - 1])
            change = f"its {SIDE_NAMES[side]} edge from {old[side]} to {edges[side]}"
            console.show(printable(f"Tile {tile} ({','.join(old)}): change {change}"))
    if as_json:
        console.show(json.dumps({"repairs": found, "solvable": solvable}))
    elif not found:
        console.show(
            "The set is solvable as it is." if solvable else "No change of one edge makes it solvable."
        )
