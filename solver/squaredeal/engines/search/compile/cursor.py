"""A compiled search program, which can also say what its paths mean."""

import numpy as np

from squaredeal.engines.search.compile.program import SearchProgram
from squaredeal.engines.search.compile.tables import Tables, compile_program
from squaredeal.engines.search.cuts import Branch


class CompiledProgram:
    def __init__(self, program: SearchProgram, use_deadlines: bool, most_bytes: int) -> None:
        self.tables = compile_program(program, use_deadlines, most_bytes)
        # The program's arrays are large. Keep only which cell, and which sketch, each placement is for.
        self.meanings = [
            [(each.cell, each.sketches) for each in choice.placements] for choice in program.choices
        ]
        self.steps, self.words = len(self.meanings), len(self.tables.root)
        self.nbytes = sum(table.nbytes for table in self.tables)


class TableCursor:
    """Follows one path through the tables in Python, and says which faces each step lays."""

    def __init__(self, compiled: CompiledProgram) -> None:
        self.tables: Tables = compiled.tables
        self.meanings = compiled.meanings
        self.step, self.state = 0, compiled.tables.root

    def _candidates(self) -> slice:
        tables, key = self.tables, int(self.tables.key_base[self.step])
        for word, shift, mask, stride in tables.key_fields[self.step].tolist():
            key += (int(self.state[word]) >> shift & mask) * stride
        return slice(int(tables.starts[key]), int(tables.starts[key + 1]))

    def branches(self) -> list[Branch] | None:
        if self.step == len(self.meanings):
            return None
        tables, span, state = self.tables, self._candidates(), self.state[:, None]
        missing = tables.need[:, span] & ~state[: len(tables.need)]
        forbidden = (state + tables.delta[:, span]) & tables.forbid[self.step, :, None]
        ranks = np.flatnonzero(~missing.any(0) & ~forbidden.any(0))
        return [
            (
                rank,
                tuple(
                    (cell, sketches[face] if sketches else (face,))
                    for (cell, sketches), face in zip(self.meanings[self.step], faces)
                ),
            )
            for rank, faces in zip(ranks.tolist(), tables.face[:, span].T[ranks].tolist())
        ]

    def take(self, rank: int) -> None:
        self.state = self.state + self.tables.delta[:, self._candidates().start + rank]
        self.step += 1
