"""The tree of a strategy that a user wrote, which chooses a cell and its faces at each node. It runs in
Python.

A path gives the rank of each face in the order that the strategy chose.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.engines import costs
from squaredeal.engines.protocol import Path
from squaredeal.engines.search.cuts import Branch
from squaredeal.engines.search.stretch import START
from squaredeal.engines.search.tree import Probe, Walk
from squaredeal.options import Chooser
from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import members

_NODES_A_LOOK = 50  # between looks at the clock


class _Node(NamedTuple):
    path: Path
    laid: dict[Cell, int]  # faces, in the order of their laying


class _Choice(NamedTuple):
    cell: Cell
    faces: list[int]


class ChosenTree:
    nbytes = 0

    def __init__(self, problem: Problem, choose: Chooser) -> None:
        self.problem, self.choose, self.size = problem, choose, problem.board.size
        self.node_steps: costs.Steps = {"chosen cell": self.size}
        self.node_seconds = costs.seconds(self.node_steps)
        # A strategy may choose at random. So its choices are kept wherever a path may be followed again.
        self._kept: dict[Path, _Choice] = {}

    def _candidates(self, laid: dict[Cell, int]) -> dict[Cell, list[int]]:
        """For each empty cell, the faces of unused tiles that match its neighbours."""
        catalogue, found = self.problem.catalogue, {}
        in_stock = catalogue.everything
        for kind, used in Counter(catalogue.kind[face] for face in laid.values()).items():
            if used == catalogue.stock[kind]:
                in_stock &= ~catalogue.of_kind[kind]
        for cell in self.problem.board.cells:
            if cell not in laid:
                faces = self.problem.domains[cell] & in_stock
                for _, side, other, other_side in self.problem.board.joins_of[cell]:
                    if other in laid:
                        faces &= catalogue.accepts[side][catalogue.edges[laid[other]][other_side]]
                found[cell] = list(members(faces))
        return found

    def choice_at(self, node: _Node) -> _Choice:
        return self._kept.get(node.path) or _Choice(*self.choose(node.laid, self._candidates(node.laid)))

    def kept_choice_at(self, node: _Node) -> _Choice:
        return self._kept.setdefault(node.path, self.choice_at(node))

    def _children(self, node: _Node, choice: _Choice, start: Path, stop: Path) -> Iterator[_Node]:
        """Those that are in the stretch, or on the way to its start."""
        for rank, face in enumerate(choice.faces):
            if start[: len(path := (*node.path, rank))] <= path < stop:
                yield _Node(path, node.laid | {choice.cell: face})

    def probe(self, start: Path, stop: Path, width: int, rng: np.random.Generator) -> Probe:
        """One random descent, as in Knuth's estimator. Threads would gain nothing, so it offers no middle."""
        node, log_nodes, log_width = _Node((), {}), np.full(self.size, -np.inf), 0.0
        for depth in range(self.size):
            clock.heed()
            if not (children := list(self._children(node, self.kept_choice_at(node), start, stop))):
                break
            log_nodes[depth] = log_width = log_width + np.log(len(children))
            node = children[rng.integers(len(children))]
        return Probe(log_nodes, log_nodes, START, node.path or START, len(node.path), False)

    def walk(self, start: Path, stop: Path, go_on: Callable[[int], bool], wanted: int = 0) -> Walk:
        nodes, found, resume = np.zeros(self.size, np.int64), list[list[int]](), None
        root = _Node((), {})
        stack = [(root, choice := self.choice_at(root), self._children(root, choice, start, stop))]
        while stack:
            if (node := next(stack[-1][2], None)) is None:
                stack.pop()
                continue
            is_full, work = 0 < wanted == len(found), int(nodes.sum())
            if work and (is_full or (work % _NODES_A_LOOK == 0 and not go_on(work))):
                self._kept.update((above.path, choice) for above, choice, _ in stack)
                resume = node.path
                break
            nodes[len(node.path) - 1] += node.path >= start
            if len(node.path) < self.size:
                stack.append(
                    (node, choice := self.choice_at(node), self._children(node, choice, start, stop))
                )
            elif wanted:
                found.append([node.laid[cell] for cell in self.problem.board.cells])
        rows = np.array(found, np.uint16).reshape(-1, self.size) if wanted else None
        return Walk(int(nodes[-1]), nodes, int(nodes.sum()), resume, rows)

    def cursor(self) -> "_Cursor":
        return _Cursor(self)


class _Cursor:
    def __init__(self, tree: ChosenTree) -> None:
        self.tree, self.node = tree, _Node((), {})

    def branches(self) -> list[Branch] | None:
        if len(self.node.path) == self.tree.size:
            return None
        cell, faces = self.tree.kept_choice_at(self.node)
        return [(rank, ((cell, (face,)),)) for rank, face in enumerate(faces)]

    def take(self, rank: int) -> None:
        cell, faces = self.tree.kept_choice_at(self.node)
        self.node = _Node((*self.node.path, rank), self.node.laid | {cell: faces[rank]})
