"""Reaches a tiling by its number. It fixes one cell at a time, and counts the completions of each
choice.

The order is that of a dictionary. Cells are compared in reading order, a cell by its top, right, bottom
and left edges, and edges by the names of their colours, with `*` last. People quote these numbers, so the
order must never change.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate

import numpy as np

from squaredeal import clock
from squaredeal.control import Control
from squaredeal.engines.choosing import budgets
from squaredeal.engines.faces import FaceCounter
from squaredeal.engines.protocol import Plan
from squaredeal.errors import InputError
from squaredeal.options import Method, seeded
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import Face, members
from squaredeal.puzzle.tiling import Tiling, tilings_from
from squaredeal.text import digits

_SURE_GUESS = 10_000  # tilings in a node, from which those of its ancestors can be guessed


class _Node:
    """The tilings that agree on their first cells.

    Once counted, it has all of them in order, or else their counts by the face in the next open cell.
    """

    def __init__(self, puzzle: Puzzle, method: Method, control: Control) -> None:
        self.puzzle, self.counter = puzzle, FaceCounter(puzzle, method, control)
        self._faces = [self.counter.faces_at(cell) for cell in puzzle.board.cells]
        self.cell = next((Cell(n) for n, faces in enumerate(self._faces) if faces.bit_count() > 1), None)
        self.options = [] if self.cell is None else [puzzle.faces[n] for n in members(self._faces[self.cell])]
        self.rows: np.ndarray | None = None
        self.choices: list[tuple[Face, int]] = []
        self._count: int | None = None
        self._first: dict[Face, _Node] = {}  # kept, as it may have been counted already

    def child(self, face: Face) -> "_Node":
        assert self.cell is not None
        if face in self._first:
            return self._first[face]
        pins = dict(self.puzzle.pins) | {self.cell: face}
        return _Node(self.puzzle.with_pins(pins), self.counter.method, self.counter.control)

    def first_child(self) -> "_Node | None":
        """The first child that propagation cannot rule out. Any tilings that it has come first."""
        for face in self.options:
            if (child := self.child(face)).counter.cases:
                self._first[face] = child
                return child
        return None

    @cached_property
    def job(self) -> Plan:
        assert self.cell is not None
        return self.counter.job(self.cell)

    def is_worth_skipping(self) -> bool:
        """Whether its count would be slow, and its first descendants are likely to have tilings."""
        is_open = self.cell is not None and self._count is None
        if not (is_open and self.counter.has_far_too_many_to_list()):
            return False
        # Each pass takes half as long as the last, unless no tile runs out. Then they shorten only slowly.
        passes = self.puzzle.board.size / 2 if self.puzzle.repeat else 1
        return passes * self.job.seconds() > budgets.SLOW_PASS

    def count(self, start: float, end: float, expected: int | None = None) -> int:
        """The node's number of tilings. The progress runs from `start` to `end` meanwhile."""
        if self._count is None:
            self._branch(start, end, expected)
            self._count = len(self.rows) if self.rows is not None else sum(n for _, n in self.choices)
            # A node is kept while its children wait, but the tables that counted it need not be.
            vars(self).pop("job", None)
            self.counter.release_tables()
        if expected not in (None, self._count):
            raise ArithmeticError("the choices of a cell do not add up to the count before them")
        return self._count

    def _branch(self, start: float, end: float, expected: int | None) -> None:
        counter = self.counter
        if self.cell is None:
            only = [faces.bit_length() - 1 for faces in self._faces]
            self.rows = np.array([only] if counter.cases else [], np.uint16)
            return
        rows = counter.listed(expected, budgets.QUICK_LISTING)
        # A listing saves this pass and all those after it, each of which takes half as long as the last.
        if rows is None and 2 * self.job.seconds() >= budgets.QUICK_LISTING:
            rows = counter.listed(expected, 2 * self.job.seconds())
        if rows is not None:
            self.rows = rows[np.lexsort(rows.T[::-1])]
            return
        counts = counter.counts(self.job, f"Choosing for {self.puzzle.board.name_of(self.cell)}", start, end)
        self.choices = [(self.puzzle.faces[face], counts[face]) for face in sorted(counts)]


class Picker:
    def __init__(self, puzzle: Puzzle, method: Method, control: Control) -> None:
        self.puzzle, self.control = puzzle, control
        self._root = _Node(puzzle, method, control)
        self.counter = self._root.counter

    def _opening(self, tilings: int) -> _Node:
        """A node that has the first so many tilings, or else the root.

        An early number thus needs no count of the whole puzzle. The candidates are the first child, its
        first child, and so on. They are tried from the deepest, except those that look too small.
        """
        if not self._root.is_worth_skipping():
            return self._root
        patience = max(budgets.SLOW_PASS, self._root.job.seconds() / budgets.POLICY.rough_doubt)
        nodes, deadline = [self._root], self.control.elapsed() + patience
        while self.control.elapsed() < deadline and (child := nodes[-1].first_child()):
            self.control.check()
            nodes.append(child)
        guess = 0
        for depth, node in reversed(list(enumerate(nodes))[1:]):
            guess *= max(1, len(node.options))
            if guess < _SURE_GUESS and self.control.elapsed() > deadline:
                break
            if guess < _SURE_GUESS or guess >= tilings:
                self.control.check()
                if (guess := node.count(0.05 / (depth + 1), 0.05 / depth)) >= tilings:
                    return node
        return self._root

    @property
    def count(self) -> int:
        return self._root.count(0, 0.3)

    def random_numbers(self, how_many: int, seed: int | None) -> list[int]:
        """Independent draws, each exactly uniform."""
        rng, numbers = seeded(seed), []
        for _ in range(how_many if self.count else 0):
            clock.check_deadline()
            numbers.append(rng.randrange(self.count) + 1)
        return numbers

    def tilings(self, numbers: Sequence[int]) -> Iterator[Tiling]:
        """The tilings with these numbers. There are none if the puzzle has no tiling."""
        node = self._opening(highest := max(numbers, default=0))
        if not (count := node.count(0, 0.3)):
            return
        if highest > count:
            raise InputError(f"there is no tiling number {digits(highest)}: the count is {digits(count)}")
        rows = dict(self._descend(node, count, sorted({number - 1 for number in numbers})))
        for tiling in tilings_from(self.puzzle, (rows[number - 1][None] for number in numbers)):
            clock.check_deadline()
            yield tiling

    def _descend(self, top: _Node, count: int, ranks: list[int]) -> Iterator[tuple[int, np.ndarray]]:
        """Find the tilings of these ranks below a node.

        Ranks that fall under one choice go down together, and so share its passes.
        """
        waiting: list[tuple[Callable[[], _Node], int, int, list[int]]] = [(lambda: top, count, 0, ranks)]
        wanted, reached = max(len(ranks), 1), 0
        while waiting:
            make_node, count, first, ranks = waiting.pop()
            self.control.check()
            node = make_node()
            # Each pinned tile halves the work that is left for these ranks.
            share = 2.0 ** -min(len(node.puzzle.pins) - len(top.puzzle.pins), 50)
            start, end = (
                0.3 + 0.7 * (reached + len(ranks) * (1 - left)) / wanted for left in (2 * share, share)
            )
            node.count(start, end, count)
            if node.rows is not None:
                reached += len(ranks)
                yield from ((rank, node.rows[rank - first].copy()) for rank in ranks)
                continue
            starts = list(accumulate((n for _, n in node.choices), initial=first))
            groups: dict[int, list[int]] = {}
            for rank in ranks:
                groups.setdefault(bisect_right(starts, rank) - 1, []).append(rank)
            waiting += [
                (partial(node.child, node.choices[n][0]), node.choices[n][1], starts[n], some)
                for n, some in groups.items()
            ]
