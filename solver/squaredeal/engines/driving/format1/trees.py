"""What the ranks of a path meant in format 1's trees, and the digests by which it knew them."""

import hashlib
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from squaredeal.engines.driving.format1.programs import MOST_KEYS, Put, Step
from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.rectangle import opposite
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import members

Faces = tuple[int, ...]
Branch = tuple[int, tuple[tuple[Cell, Faces], ...]]  # a rank, and the faces that it allows in some cells


class _Candidates(NamedTuple):
    """A step's options, once for each set of values that they match, in the order of their keys."""

    options: np.ndarray
    values: dict[Hashable, np.ndarray]
    strides: dict[Hashable, int]  # of the registers that make up the key
    per_key: np.ndarray

    @classmethod
    def of(cls, step: Step) -> "_Candidates":
        options = np.arange(len(step.puts[0].faces))
        values: dict[Hashable, np.ndarray] = {}
        strides, key_count = {}, 1
        for register, read in step.reads.items():
            rows, matching = read[options].nonzero()
            options, values = (
                options[rows],
                {name: v[rows] for name, v in values.items()} | {register: matching},
            )
            if key_count * read.shape[1] <= MOST_KEYS:
                strides[register], key_count = key_count, key_count * read.shape[1]
        keys = sum(
            (values[name] * stride for name, stride in strides.items()), np.zeros(len(options), np.int64)
        )
        order = keys.argsort(kind="stable")
        sorted_values = {name: v[order] for name, v in values.items()}
        return cls(options[order], sorted_values, strides, np.bincount(keys, minlength=key_count))


class FixedOrderTree:
    def __init__(self, problem: Problem, steps: list[Step]) -> None:
        self.problem, self.steps = problem, steps
        self.candidates = list(map(_Candidates.of, steps))

    def digest(self) -> str:
        longest = max(len(step.puts) for step in self.steps)
        starts = np.concatenate([[0], *(each.per_key for each in self.candidates)]).cumsum()
        faces = [
            step.puts[n].faces[each.options] if n < len(step.puts) else np.zeros(len(each.options), np.int64)
            for n in range(longest)
            for step, each in zip(self.steps, self.candidates)
        ]
        cells = np.full((len(self.steps), longest), -1, np.int64)
        for row, step in zip(cells, self.steps):
            row[: len(step.puts)] = [put.cell if put.sketch_of is None else -1 for put in step.puts]
        return hashlib.sha256(
            b"".join(part.astype("<i8").tobytes() for part in (starts, *faces, cells))
        ).hexdigest()

    def cursor(self) -> "_FixedOrderCursor":
        return _FixedOrderCursor(self)


class _FixedOrderCursor:
    def __init__(self, tree: FixedOrderTree) -> None:
        self.tree, self.level = tree, 0
        self.registers: dict[Hashable, int] = {}

    def _options(self) -> dict[int, int]:
        """The node's options, by rank. A candidate that expects other values outside its key is left out."""
        candidates = self.tree.candidates[self.level]
        key = sum(self.registers[name] * stride for name, stride in candidates.strides.items())
        first = int(candidates.per_key[:key].sum())
        return {
            rank: int(candidates.options[first + rank])
            for rank in range(candidates.per_key[key])
            if all(values[first + rank] == self.registers[name] for name, values in candidates.values.items())
        }

    def _faces(self, put: Put, option: int) -> Faces:
        if put.sketch_of is None:
            return (int(put.faces[option]),)
        return tuple(
            f for f in members(self.tree.problem.domains[put.cell]) if put.sketch_of[f] == put.faces[option]
        )

    def branches(self) -> list[Branch]:
        puts = self.tree.steps[self.level].puts
        return [
            (rank, tuple((p.cell, self._faces(p, n)) for p in puts)) for rank, n in self._options().items()
        ]

    def take(self, rank: int) -> None:
        option = self._options()[rank]
        self.registers |= {
            name: int(values[option]) for name, values in self.tree.steps[self.level].writes.items()
        }
        self.level += 1


class ConstrainedTree:
    def __init__(self, problem: Problem, use_deadlines: bool) -> None:
        self.problem, self.use_up = problem, use_deadlines and not problem.spares

    def digest(self) -> str:
        length = 8 * ((len(self.problem.catalogue.faces) + 63) // 64)
        domains = b"".join(faces.to_bytes(length, "little") for faces in self.problem.domains)
        return hashlib.sha256(domains + bytes([self.use_up])).hexdigest()

    def cursor(self) -> "_ConstrainedCursor":
        return _ConstrainedCursor(self.problem)


class _ConstrainedCursor:
    """A cursor in format 1's constrained tree, which branched on the first cell with fewest fitting faces."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.stock = problem, list(problem.catalogue.stock)
        self.domains, self.in_stock = (
            dict(zip(problem.board.cells, problem.domains)),
            problem.catalogue.everything,
        )

    def branches(self) -> list[Branch]:
        self.cell = min(self.domains, key=lambda cell: (self.domains[cell] & self.in_stock).bit_count())
        return [(face, ((self.cell, (face,)),)) for face in members(self.domains[self.cell] & self.in_stock)]

    def take(self, rank: int) -> None:
        catalogue, kind = self.problem.catalogue, self.problem.catalogue.kind[rank]
        del self.domains[self.cell]
        self.stock[kind] -= 1
        if not self.stock[kind]:
            self.in_stock ^= catalogue.of_kind[kind]
        for _, side, other, _ in self.problem.board.joins_of[self.cell]:
            if other in self.domains:
                self.domains[other] &= catalogue.accepts[opposite(side)][catalogue.edges[rank][side]]
