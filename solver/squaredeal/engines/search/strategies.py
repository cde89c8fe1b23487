"""The search strategies that are built in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from squaredeal.engines.search.batch.tree import BatchTree
from squaredeal.engines.search.compile import choices
from squaredeal.engines.search.compile.cursor import CompiledProgram
from squaredeal.engines.search.compile.program import SearchProgram
from squaredeal.engines.search.compile.strips import in_strips
from squaredeal.engines.search.compile.tables import OPTION_BYTES, check_room
from squaredeal.engines.search.orders import simple
from squaredeal.engines.search.orders.planned import planned
from squaredeal.engines.search.tree import Tree, TreeSpec
from squaredeal.options import Hook
from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.symmetry import Cell


def _always(_: Problem) -> bool:
    return True


@dataclass(frozen=True)
class Strategy:
    """A way to build a search tree.

    Each ability is off until claimed, so a new one is declined rather than wrong.
    """

    # Both of these raise OutOfReach for a problem that they cannot take.
    order: Callable[[Problem], list[Cell]]  # roughly how cells get filled; symmetry is broken early in it
    build: Callable[[TreeSpec], Tree]
    promising: Callable[[Problem], bool] = _always  # if not, `auto` probes it only in long searches
    setup: float = 1.0  # the time to build and probe, against that of `rows`
    lists: bool = False  # its walks return the tilings
    strips: bool = False  # it can lay several tiles a step
    symmetric: bool = False  # it keeps to the tilings that `Problem.fixed_by` leaves as they are


def _cell_by_cell(spec: TreeSpec) -> SearchProgram:
    if spec.problem.fixed_by:
        return choices.cycle_by_cycle(spec.problem, spec.order, spec.problem.fixed_by)
    return choices.cell_by_cell(spec.problem, spec.order, "budget" not in spec.without)


def _compiled(spec: TreeSpec, write: Callable[[TreeSpec], SearchProgram] = _cell_by_cell) -> CompiledProgram:
    check_room(OPTION_BYTES * sum(map(int.bit_count, spec.problem.domains)), spec.table_bytes)
    program = in_strips(write(spec), spec.table_bytes) if spec.strips else write(spec)
    return CompiledProgram(program, "deadlines" not in spec.without, spec.table_bytes)


def _in_order(spec: TreeSpec) -> Tree:
    return BatchTree(spec.problem, _compiled(spec), spec.symmetries)


def _remembering(spec: TreeSpec) -> Tree:
    from squaredeal.engines.search.memo.tree import MemoTree  # not before, so that small puzzles start sooner

    return MemoTree(spec.problem, _compiled(spec), spec.memory)


def _node_by_node(spec: TreeSpec, hook: Hook | None = None) -> Tree:
    from squaredeal.engines.search.constrained.tree import ConstrainedTree

    return ConstrainedTree(spec, hook)


def _sketch_first(spec: TreeSpec) -> SearchProgram:
    """A search program that sketches one colour first: the border's if some must lie inside, or else the
    commonest.
    """
    problem = spec.problem
    colours = range(len(problem.catalogue.palette))
    if not colours:
        return _cell_by_cell(spec)

    def worth(colour: int) -> float:
        if colour == problem.border:
            return float("inf") if problem.border_surplus else 0
        return sum(side[colour].bit_count() for side in problem.catalogue.shows)

    return choices.one_colour_first(
        problem, spec.order, max(colours, key=worth), "budget" not in spec.without
    )


def _colour_first(spec: TreeSpec) -> Tree:
    return BatchTree(spec.problem, _compiled(spec, _sketch_first), spec.symmetries)


def _framed(problem: Problem) -> bool:
    return problem.border is not None


def _few_colours(problem: Problem) -> bool:
    return len(problem.catalogue.palette) <= (6 if _framed(problem) else 5)


def _open_or_large(problem: Problem) -> bool:
    return simple.is_rectangle(problem) and (not _framed(problem) or problem.board.size > 99)


def _has_fixed_border(problem: Problem) -> bool:
    """Whether most of the border's sides can show only one colour, as they do inside a printed frame."""
    sides, shown = problem.board.border_sides, problem.catalogue.edges_shown
    return 2 * sum(len(list(shown(problem.domains[cell], side))) == 1 for cell, side in sides) > len(sides)


def _is_open_rectangle(problem: Problem) -> bool:
    is_flat = simple.is_rectangle(problem) and problem.board.wrap == "none"
    return is_flat and not _framed(problem) and not _has_fixed_border(problem)


def _is_open_polygon(problem: Problem) -> bool:
    return not simple.is_rectangle(problem) and not _framed(problem)


def _pinned(problem: Problem) -> bool:
    return any(domain.bit_count() == 1 for domain in problem.domains)


def _irregular(problem: Problem) -> bool:
    has_holes = any(None in row for row in problem.board.grid)
    return not _framed(problem) or has_holes or _pinned(problem) or _few_colours(problem)


def _loosely_framed(problem: Problem) -> bool:
    return _framed(problem) and _few_colours(problem)


def _has_border_to_spare(problem: Problem) -> bool:
    return _loosely_framed(problem) and problem.border_surplus > 0


def _repetitive(problem: Problem) -> bool:
    stock = problem.catalogue.stock
    return sum(stock) > 1.2 * len(stock) or len(problem.catalogue.palette) <= 4


def fixed_order(
    order: Callable[[Problem], list[Cell]], promising: Callable[[Problem], bool] = _always, setup: float = 1.0
) -> Strategy:
    return Strategy(order, _in_order, promising, setup, lists=True, strips=True, symmetric=True)


def chosen_by(hook: Hook) -> Strategy:
    return Strategy(simple.rows, lambda spec: _node_by_node(spec, hook), lists=True)


# `auto` probes the promising ones first, in this order.
STRATEGIES = {
    "rows": fixed_order(simple.rows),
    "corner": fixed_order(simple.corner, _open_or_large),
    "colour": Strategy(simple.rows, _colour_first, _loosely_framed, setup=2, lists=True, strips=True),
    "planned": fixed_order(planned, _irregular, setup=2),
    "frame": fixed_order(simple.frame, _loosely_framed),
    "constrained": Strategy(simple.rows, _node_by_node, _pinned, setup=3, lists=True),
    "memo": Strategy(simple.rows, _remembering, _repetitive, setup=2, symmetric=True),
    "frame-memo": Strategy(simple.frame, _remembering, _loosely_framed, setup=2, symmetric=True),
}


_FAVOURITES = {"corner": _is_open_rectangle, "planned": _is_open_polygon, "colour": _has_border_to_spare}


def in_order_of_promise(problems: Sequence[Problem]) -> list[str]:
    """The strategies that suit these problems, the likeliest to win first, and then the others."""
    names = sorted(STRATEGIES, key=lambda name: not all(map(STRATEGIES[name].promising, problems)))
    for name, usually_wins in _FAVOURITES.items():
        if problems and all(map(usually_wins, problems)) and not problems[0].fixed_by:
            names.insert(0, names.pop(names.index(name)))
    return names
