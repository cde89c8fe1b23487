"""Says why a puzzle may have no tiling."""

from collections.abc import Iterator
from contextlib import suppress

from squaredeal.advice.slips import with_tiles
from squaredeal.errors import InputError, TimeLimitReached, quoted
from squaredeal.formats.loading import load
from squaredeal.model.narrowing import Impossible, narrow
from squaredeal.model.problem import cases
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiles import pack, unpack
from squaredeal.run.control import Control
from squaredeal.tasks.solve import any_tiling

_COMMON_ORDERS = (
    "trbl",
    "ltrb",
    "tlrb",
    "tblr",
    "lrtb",
    "tbrl",
    "trlb",
    "lrbt",
    "tlbr",
    "rtlb",
    "rblt",
    "bltr",
)
_SECONDS_EACH, _SECONDS_IN_ALL = 0.6, 3.0


def _proof(puzzle: Puzzle) -> str | None:
    reasons = {}
    for problem in cases(puzzle):
        try:
            narrow(problem)
        except Impossible as reason:
            reasons[problem.border] = str(reason)
        else:
            return None
    if puzzle.border != "any":
        return f"Proof: {reasons.popitem()[1]}."
    some = [f"with {quoted(puzzle.palette.name(c or 0))}, {why}" for c, why in list(reasons.items())[:4]]
    return f"Proof: no colour can make the border: {'; '.join(some)}{'; and so on' * (len(reasons) > 4)}."


def _reordered(puzzle: Puzzle, order: str) -> Puzzle | None:
    assert puzzle.order
    sides = ["trbl".index(puzzle.order[order.index(side)]) for side in "trbl"]
    return with_tiles(puzzle, [pack(unpack(tile)[side] for side in sides) for tile in puzzle.tiles])


def _other_readings(puzzle: Puzzle) -> Iterator[tuple[str, Puzzle | None]]:
    board = puzzle.board
    if board.rows != board.cols:
        swapped = f"{board.cols}x{board.rows}"
        with suppress(InputError):
            # Pins from `@` keep their place in reading order; other pins and holes keep their squares.
            marked = {cell: face for cell, face in puzzle.pins if cell in dict(puzzle.pinned_tiles).values()}
            other = load(puzzle.with_pins({c: f for c, f in puzzle.pins if c not in marked}), board=swapped)
            yield (
                f"with rows and columns swapped (--board {swapped})",
                other.with_pins(dict(other.pins) | marked),
            )
    if not puzzle.palette.halves and any("/" in name or name[0] == "-" for name in puzzle.palette.names):
        with suppress(InputError):
            yield "if an edge must meet its other half (--match halves)", load(puzzle, match="halves")
    for order in _COMMON_ORDERS if puzzle.order else ():
        yield f"if the file lists edges in another order (--order {order})", _reordered(puzzle, order)


def explain(puzzle: Puzzle, control: Control) -> Iterator[str]:
    """Remarks on a puzzle that is known to have no tiling. It gives up on readings that are slow to try."""
    if proof := _proof(puzzle):
        yield proof
    control = control.within(_SECONDS_IN_ALL)
    tried = {(puzzle.board, puzzle.palette, puzzle.pins, *puzzle.copies.items())}
    for reading, other in _other_readings(puzzle):
        if other is None or control.time_is_up():
            continue
        if (key := (other.board, other.palette, other.pins, *other.copies.items())) not in tried:
            tried.add(key)
            try:
                if any_tiling(other, control.within(_SECONDS_EACH)):
                    yield f"It would be solvable {reading}."
            except TimeLimitReached:
                continue
    yield "If one edge may be mistyped, `squaredeal repair` lists the changes that would make it solvable."
