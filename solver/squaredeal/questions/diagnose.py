"""`diagnose` and `explain`: why a puzzle may have no tiling."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, Unpack

from squaredeal.control import Control
from squaredeal.engines.listing import any_tiling
from squaredeal.errors import InputError, TimeLimitReached
from squaredeal.findings import Finding, Remedy
from squaredeal.progress import Progress
from squaredeal.puzzle.problem import cases
from squaredeal.puzzle.propagation import Impossible, propagate
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.rectangle import Rectangle
from squaredeal.puzzle.rules.table import Rule, in_force
from squaredeal.puzzle.tiles import pack, unpack
from squaredeal.questions.load import load
from squaredeal.questions.repair import Mender, Repair, Repairs, with_tiles
from squaredeal.read.marks import numbers_with_one_sum, opposite_words
from squaredeal.read.sources import RuleOptions, Source, puzzle_from, takes_rules
from squaredeal.text import command, option, printable, quoted

_COMMON_ORDERS = ("trbl", "ltrb", "tlrb", "tblr", "lrtb")
_ODD_ORDERS = ("tbrl", "trlb", "lrbt", "tlbr", "rtlb", "rblt", "bltr")
_SECONDS_EACH, _SECONDS_FOR_REPAIRS, _SECONDS_IN_ALL = 0.6, 1.5, 3.0
_MOST_TRIED_SINGLY = 12  # of a rule that has many values, such as pins

Trial = tuple[Finding, Puzzle | None]  # what to say if this other puzzle has a tiling


@takes_rules
def diagnose(
    puzzle: Source,
    *,
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> list[Finding]:
    """For a puzzle that has no tiling: a short proof, and the possible causes. It takes seconds at most."""
    loaded = load(puzzle, time_limit=time_limit, cancel=cancel, **rules)
    with Control(jobs, time_limit, progress, cancel).whole_run() as control:
        return _causes(loaded, control)


@takes_rules
def explain(
    puzzle: Source,
    *,
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> list[str]:
    """What `diagnose` finds, as sentences."""
    found = diagnose(puzzle, jobs=jobs, time_limit=time_limit, progress=progress, cancel=cancel, **rules)
    return list(map(str, found))


def _causes(puzzle: Puzzle, control: Control) -> list[Finding]:
    found: list[Finding] = []
    with suppress(TimeLimitReached), control.within(_SECONDS_IN_ALL) as side:
        found += filter(None, [_proof(puzzle)])
        found += _solvable(puzzle, _read_otherwise(puzzle), side)
        found += _to_blame(puzzle, side)
        found += (orders := list(_solvable(puzzle, _in_other_orders(puzzle, _COMMON_ORDERS), side)))
        found += (slips := _slips(puzzle, side))
        # An odd order often works by chance, so it is the last resort.
        if not orders and not any(each.kind in ("repair", "candidates") for each in slips):
            found += _solvable(puzzle, _in_other_orders(puzzle, _ODD_ORDERS), side)
    return found


def _proof(puzzle: Puzzle) -> Finding | None:
    reasons = {}
    for problem in cases(puzzle):
        try:
            propagate(problem)
        except Impossible as reason:
            reasons[problem.border] = reason
        else:
            return None
    if puzzle.border != "any" or not puzzle.ruled_sides:
        why = reasons.popitem()[1]
        return Finding(
            "proof",
            why.fact,
            lead="proof: ",
            edges=() if puzzle.corners else puzzle.edges_with(*why.colours),
            rule=why.rule,
        )
    some = [f"with {quoted(puzzle.palette.name(c or 0))}, {why.fact}" for c, why in list(reasons.items())[:4]]
    more = "; and so on" if len(reasons) > 4 else ""
    return Finding(
        "proof", f"no colour can make the border: {'; '.join(some)}{more}", rule="border", lead="proof: "
    )


def _if(kind: str, condition: str, *remedies: Remedy, advice: str = "") -> Finding:
    return Finding(
        kind, f"it would be solvable {condition}", rule=remedies[0].rule, remedies=remedies, advice=advice
    )


def _lifted(puzzle: Puzzle, rule: Rule, lifted: Any, left: Any) -> Trial:
    """The puzzle with one rule, or one of a rule's values, taken away."""
    words = f"'{printable(rule.words(lifted, puzzle))}'"
    advice = f" (see {option(rule.name)})" if rule.plural else ""
    finding = _if(
        "rule", f"without the rule {words}", Remedy(rule.name, left, "Drop that rule"), advice=advice
    )
    with suppress(InputError):
        return finding, puzzle_from(puzzle.as_dict() | {rule.key: left})
    return finding, None


def _to_blame(puzzle: Puzzle, control: Control) -> Iterator[Finding]:
    """Each rule that alone is to blame. Where one of its values is enough to blame, that is named."""
    for rule, value in in_force(puzzle):
        if value == rule.default or rule.default is None or rule.name in ("match", "shape"):
            continue
        if not (whole := list(_solvable(puzzle, [_lifted(puzzle, rule, value, rule.default)], control))):
            continue
        items = list(value.items() if isinstance(value, dict) else value) if rule.plural else []
        singly = (
            _lifted(puzzle, rule, type(value)([item]), type(value)(each for each in items if each != item))
            for item in (items if 1 < len(items) <= _MOST_TRIED_SINGLY else ())
        )
        yield from list(_solvable(puzzle, singly, control)) or whole


def _reordered(puzzle: Puzzle, order: str) -> Puzzle | None:
    sides = ["trbl".index((puzzle.origin.order or "")[order.index(side)]) for side in "trbl"]
    return with_tiles(puzzle, [pack(unpack(tile)[side] for side in sides) for tile in puzzle.tiles])


def _in_other_orders(puzzle: Puzzle, orders: Iterable[str]) -> Iterator[Trial]:
    """The puzzle with its edges read in other orders.

    An order and its mirror image give mirrored tilings, so a count cannot tell them apart.
    """
    for order in orders if puzzle.origin.order else ():
        mirror = order.translate(str.maketrans("lr", "rl"))
        advice = (
            f": {{}}, or its mirror image {{}}. To tell which, run {command('draw')} with each, "
            "and compare a tile that has four different edges with the box"
        )
        remedies = (Remedy("order", each, f"Read the edges as {each}") for each in (order, mirror))
        yield (
            _if("order", "if the file lists edges in another order", *remedies, advice=advice),
            _reordered(puzzle, order),
        )


def _read_otherwise(puzzle: Puzzle) -> Iterator[Trial]:
    board, palette = puzzle.board, puzzle.palette
    if puzzle.corners:
        return
    if not palette.halves:
        with suppress(InputError):
            if not (halved := puzzle_from(puzzle, match="halves")).origin.objections:
                halves = Remedy("match", "halves", "Make edges meet their other halves")
                yield _if("reading", "if an edge must meet its other half", halves), halved
    inside = set(palette.names) - {puzzle.rules["border"]}
    partners = opposite_words(inside) or (numbers_with_one_sum(inside) if len(inside) > 2 else [])
    if not palette.wholes and (pairs := [f"{a}={b}" for a, b in partners]):
        yield (
            _if("reading", "if the colours go in pairs", Remedy("pair", pairs, f"Pair {', '.join(pairs)}")),
            puzzle_from(puzzle, pair=pairs),
        )
    if isinstance(board, Rectangle) and board.rows != board.cols:
        swapped = f"{board.cols}x{board.rows}"
        # Pins from `@` keep their place in reading order; other pins and holes keep their squares.
        marked = {cell: dict(puzzle.pins)[cell] for tile, cell in puzzle.origin.marked if tile == cell}
        others = {cell: face for cell, face in puzzle.pins if cell not in marked}
        with suppress(InputError):
            other = puzzle_from(puzzle.with_pins(others), board=swapped)
            finding = _if(
                "reading",
                "with rows and columns swapped",
                Remedy("board", swapped, f"Make the board {swapped}"),
            )
            yield finding, other.with_pins(dict(other.pins) | marked)


def _solvable(puzzle: Puzzle, trials: Iterable[Trial], control: Control) -> Iterator[Finding]:
    """The findings of those trials that have a tiling. Slow trials are given up."""
    tried = {puzzle.fingerprint()}
    for finding, other in trials:
        if control.time_is_up():
            return
        if other and (key := other.fingerprint()) not in tried:
            tried.add(key)
            is_solvable = False
            with suppress(TimeLimitReached), control.within(_SECONDS_EACH) as side:
                is_solvable = any_tiling(other, side) is not None
            if is_solvable:
                yield finding


def _slips(puzzle: Puzzle, control: Control) -> list[Finding]:
    found: list[Repair] = []
    is_complete = False
    with suppress(TimeLimitReached), control.within(_SECONDS_FOR_REPAIRS) as side:
        for repair in Mender(puzzle, side).repairs():
            if found and found[0].has_evidence and not repair.has_evidence:
                break
            found.append(repair)
        is_complete = True
    return Repairs(False, tuple(found), puzzle, is_complete).findings()
