"""A stage of format 1, as a stage of format 2."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from squaredeal.engines.driving.format1 import programs
from squaredeal.engines.driving.format1.breaking import broken
from squaredeal.engines.driving.format1.propagation import propagated
from squaredeal.engines.driving.format1.sieve.moduli import Sieve
from squaredeal.engines.driving.format1.trees import ConstrainedTree, FixedOrderTree
from squaredeal.engines.protocol import Classes, Path, Request, Stored, Unit
from squaredeal.engines.search.cuts import Cut, cut_at
from squaredeal.engines.search.storing import OrderedPart, StoredUnit, stored_search
from squaredeal.engines.sieve.job import PartSum, stored_sieve
from squaredeal.engines.sieve.network import Leg, Network
from squaredeal.engines.sieve.terms import Terms
from squaredeal.engines.storing import restore_symmetries
from squaredeal.options import Method
from squaredeal.puzzle.group import group_of
from squaredeal.puzzle.parts import Part, cases_follow_symmetry, fixed_problem, parts_of
from squaredeal.puzzle.problem import Problem, cases
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell, Symmetry

_END = (1 << 30,)


class Mismatch(Exception):
    """The recipe does not lead to the work that the stage was saved from."""


def _check(stage: Stored, shape: object) -> None:
    if hashlib.sha256(repr(shape).encode()).hexdigest() != stage["split"]:
        raise Mismatch


def _parts(puzzle: Puzzle, group: Sequence[Symmetry]) -> Iterator[Part]:
    return parts_of(cases(puzzle), group if cases_follow_symmetry(puzzle) else [puzzle.board.identity])


def _sieve_work(stage: Stored, puzzle: Puzzle) -> Stored:
    group = (
        [puzzle.board.identity]
        if "symmetry" in stage["recipe"]["without"]
        else group_of(puzzle).subgroup(400)[0]
    )
    sums, shape = [], []
    for part in _parts(puzzle, group):
        if (problem := propagated(part.problem)) is None or (old := Sieve(problem, part.group)).spares < 0:
            continue
        old.choose_moduli()
        legs = [
            Leg(*join[:3], tuple(states))
            for (dark, light), states in old.network.states.items()
            for join in puzzle.board.joins_of[dark]
            if join.other == light
        ]
        network = Network(problem, list(map(Cell, old.network.cells)), legs)
        terms = Terms(old.kinds, old.copies, old.shuffles, len(network.cells))
        sums.append(PartSum(replace(part, problem=problem), network, terms, math.prod(old.moduli), old.most))
        shape.append((old.kinds, old.copies, old.shuffles, old.moduli))
    _check(stage, shape)
    return stored_sieve(sums, None, [Unit(*unit) for unit in stage["pending"]])


def _search_parts(
    recipe: Stored, puzzle: Puzzle, up_to: str, fixed_by: Symmetry | None
) -> tuple[list[OrderedPart], Classes | None]:
    def kept(part: Part) -> Part | None:
        if "narrowing" in recipe["without"]:
            return part if all(part.problem.domains) else None
        return replace(part, problem=problem) if (problem := propagated(part.problem)) else None

    by_class, use_symmetry = up_to != "none", "symmetry" not in recipe["without"]
    group = group_of(puzzle, up_to if by_class else "colours")
    elements, whole = (
        group.subgroup(400) if use_symmetry and not fixed_by else ([puzzle.board.identity], True)
    )
    classes = Classes() if by_class else None
    if by_class and not (whole and use_symmetry and cases_follow_symmetry(puzzle)):
        elements, (listed, whole) = [puzzle.board.identity], group.subgroup(3000)
        classes = Classes(listed, None if whole else group)
    wholes = _parts(puzzle, elements)
    if fixed_by:
        wholes = (Part.of(fixed_problem(part.problem, fixed_by)) for part in wholes)
    parts = []
    for first, order in zip(filter(None, map(kept, wholes)), recipe["orders"]):
        for piece in broken(first, order, by_class, recipe["variant"]):
            if part := piece if piece.problem is first.problem else kept(piece):
                parts.append(OrderedPart(replace(part, images=part.group[:1]) if by_class else part, order))
    return parts, classes


def _tree(recipe: Stored, problem: Problem, order: Sequence[Cell]) -> FixedOrderTree | ConstrainedTree:
    if recipe["strategy"] == "constrained":
        return ConstrainedTree(problem, "deadlines" not in recipe["without"])
    if recipe["strategy"] == "colour":
        steps, counters = programs.one_colour_first(problem, order)
    elif problem.fixed_by:
        steps, counters = programs.cycle_by_cycle(problem, order)
    else:
        steps, counters = programs.cell_by_cell(problem, order)
    return FixedOrderTree(problem, programs.in_strips(steps, counters) if recipe["strips"] else steps)


def _search_work(name: str, stage: Stored, puzzle: Puzzle, task: Stored) -> Stored:
    up_to, fixed_by, recipe = task.get("up_to", "none"), None, stage["recipe"]
    if name.startswith("classes up to "):
        up_to = name.removeprefix("classes up to ")
    elif name.startswith("fixed by "):
        flip, turns, renaming = name.removeprefix("fixed by ").split(" ")
        (fixed_by,) = restore_symmetries([[flip == "1", int(turns), renaming, 0, 0]], puzzle.board)
    parts, classes = _search_parts(recipe, puzzle, up_to, fixed_by)
    trees = [_tree(recipe, part.problem, order) for part, order in parts]
    _check(stage, [(tree.digest(), len(part.images)) for tree, (part, _) in zip(trees, parts)])

    def cut(part: int, path: Path) -> Cut:
        return [] if path == (0,) else cut_at(trees[part].cursor(), path)

    pending = [
        StoredUnit(
            part, cut(part, tuple(start)), None if tuple(stop) == _END else cut(part, tuple(stop)), size
        )
        for part, start, stop, size in stage["pending"]
    ]
    request = Request([], Method(), listing=task["command"] == "solve", classes=classes)
    kept = {key: recipe[key] for key in ("engine", "strategy", "strips", "without")}
    return stored_search(request, kept, parts, pending)


def converted(name: str, stage: Stored, puzzle: Puzzle, task: Stored) -> Stored:
    is_sieve = stage["recipe"]["engine"] == "sieve"
    work = _sieve_work(stage, puzzle) if is_sieve else _search_work(name, stage, puzzle, task)
    return work | {key: stage[key] for key in ("sums", "done", "nodes", "output") if key in stage}
