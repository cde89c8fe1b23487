"""The search strategies. To add one, add a line to STRATEGIES."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from squaredeal.engines.search import choices, orders, planning
from squaredeal.engines.search.constrained import Constrained
from squaredeal.engines.search.memo import Memo
from squaredeal.engines.search.script import Script
from squaredeal.engines.search.strips import in_strips
from squaredeal.engines.search.sweep import Sweep
from squaredeal.engines.search.tables import Tables, compile_script
from squaredeal.engines.search.tree import Tree
from squaredeal.errors import OutOfReach
from squaredeal.model.problem import Problem
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.symmetry import IDENTITY, Symmetry


@dataclass(frozen=True)
class Brief:
    """What a strategy is given to build a tree from."""

    problem: Problem
    order: Sequence[int]  # the strategy's own
    rivals: Sequence[Symmetry]  # keep only tilings that none of these makes less
    without: frozenset[str]  # pruning rules that are switched off
    memory: int  # bytes, for remembering states
    strips: bool  # lay several tiles a step


@dataclass(frozen=True)
class Strategy:
    order: Callable[[Problem], list[int]]  # roughly how cells get filled; symmetry is broken early in it
    build: Callable[[Brief], Tree]  # may raise OutOfReach
    promising: Callable[[Puzzle], bool] = lambda _: True  # if not, `auto` probes it only in long searches
    setup: float = 1.0  # the time to build and probe, against that of `rows`
    lists: bool = True
    strips: bool = True  # can it lay several tiles a step?


def _script(brief: Brief) -> Script:
    if brief.problem.fixed_by != IDENTITY:
        return choices.cycle_by_cycle(brief.problem, brief.order)
    return choices.cell_by_cell(brief.problem, brief.order, "budget" not in brief.without)


def _tables(brief: Brief, script: Script) -> Tables:
    return compile_script(in_strips(script) if brief.strips else script, "deadlines" not in brief.without)


def _in_order(brief: Brief) -> Tree:
    return Sweep(brief.problem, _tables(brief, _script(brief)), brief.rivals)


def _remembering(brief: Brief) -> Tree:
    return Memo(brief.problem, _tables(brief, _script(brief)), brief.memory)


def _plain_problem(brief: Brief) -> Problem:
    if brief.problem.fixed_by != IDENTITY:
        raise OutOfReach("it cannot keep to symmetric tilings")
    return brief.problem


def _most_constrained(brief: Brief) -> Tree:
    return Constrained(_plain_problem(brief), brief.rivals, "deadlines" not in brief.without)


def _colour_first(brief: Brief) -> Tree:
    """The border's colour if some of it must lie inside, and otherwise the commonest other colour."""
    problem = _plain_problem(brief)
    shows = problem.catalogue.shows
    colours = range(len(problem.catalogue.palette))
    if not colours:
        raise OutOfReach("the tiles have no colours")

    def worth(colour: int) -> float:
        if colour == problem.border:
            return float("inf") if choices.spare_border_edges(problem) else 0
        return sum(side[colour].bit_count() for side in shows)

    script = choices.one_colour_first(
        problem, brief.order, max(colours, key=worth), "budget" not in brief.without
    )
    return Sweep(problem, _tables(brief, script), brief.rivals)


def _few_colours(puzzle: Puzzle) -> bool:
    return len(puzzle.palette) <= 5 + (puzzle.border != "free")


def _irregular(puzzle: Puzzle) -> bool:
    return puzzle.border == "free" or bool(puzzle.pins or puzzle.board.holes) or _few_colours(puzzle)


def _loosely_framed(puzzle: Puzzle) -> bool:
    return puzzle.border != "free" and _few_colours(puzzle)


def _repetitive(puzzle: Puzzle) -> bool:
    return len(puzzle.tiles) > 1.2 * len(puzzle.copies) or len(puzzle.palette) <= 4


# `auto` probes the promising ones first, in this order.
STRATEGIES = {
    "rows": Strategy(orders.rows, _in_order),
    "corner": Strategy(
        orders.corner, _in_order, lambda puzzle: puzzle.border == "free" or puzzle.board.size > 99
    ),
    "colour": Strategy(orders.rows, _colour_first, _loosely_framed, setup=2),
    "planned": Strategy(planning.planned, _in_order, _irregular, setup=2),
    "frame": Strategy(orders.frame, _in_order, _loosely_framed),
    "constrained": Strategy(
        orders.rows, _most_constrained, lambda puzzle: bool(puzzle.pins), setup=3, strips=False
    ),
    "memo": Strategy(orders.rows, _remembering, _repetitive, setup=2, lists=False, strips=False),
    "frame-memo": Strategy(orders.frame, _remembering, _loosely_framed, setup=2, lists=False, strips=False),
}
