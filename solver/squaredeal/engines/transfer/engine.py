"""The transfer matrix behind the engine protocol.

A sweep cannot be shared out, so each part is one unit. That holds the next step, and the counts so far.
"""

import base64
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from squaredeal import clock
from squaredeal.clock import never
from squaredeal.engines import costs, storing
from squaredeal.engines.protocol import OUTPUTS, Effort, Guess, Outcome, Request, Stored, Unit, by_asked_face
from squaredeal.engines.transfer.counts import WORD, rows_in, table_of
from squaredeal.engines.transfer.sweep import Sweep
from squaredeal.errors import OutOfReach, check_memory
from squaredeal.options import Method
from squaredeal.puzzle.parts import Part
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell


class TransferJob:
    def __init__(
        self, parts: Sequence[Part], orders: Sequence[Sequence[Cell]], asked: Cell | None, memory: int
    ) -> None:
        self.parts, self.asked = parts, asked
        self.sweeps = [Sweep(part.problem, order, asked) for part, order in zip(parts, orders)]
        check_memory("transfer", sum(sweep.memory for sweep in self.sweeps), memory, self.seconds())

    def recipe(self) -> Stored:
        return {"engine": "transfer"}

    def seconds(self) -> float:
        return sum(unit.size for unit in self.units())

    def _unit(self, part: int, step: int, words: int, table: bytes) -> Unit:
        steps = self.sweeps[part].steps[step:]
        work = {"transfer cell": len(steps), "transfer colouring": sum(step.colourings for step in steps)}
        return Unit(part, (step, words), (), costs.seconds(work), table)

    def units(self) -> list[Unit]:
        empty_board = table_of([0], [1])
        return [
            self._unit(part, 0, empty_board.shape[1], empty_board.tobytes())
            for part in range(len(self.parts))
        ]

    def run(self, unit: Unit, seconds: float, is_preempted: Callable[[], bool] = never) -> Outcome:
        (first, words), sweep, until = unit.start, self.sweeps[unit.part], clock.now() + seconds
        table = np.frombuffer(unit.state, WORD).reshape(-1, words)
        for reached, step in enumerate(sweep.steps[first:], first + 1):
            state = sweep.after(step, table)
            table = np.frombuffer(state, WORD).reshape(-1, step.words)
            if reached < len(sweep.steps) and clock.now() > until:
                left = self._unit(unit.part, reached, step.words, state)
                return Outcome({}, unit.size - left.size, [left])
        return Outcome({unit.part * OUTPUTS + face: count for face, count in rows_in(table)}, unit.size, [])

    def counts(self, sums: Mapping[int, int]) -> Counter[int]:
        return by_asked_face(self.parts, self.asked, sums)

    def store(self, pending: Sequence[Unit] | None) -> Stored:
        return {
            "recipe": self.recipe(),
            "asked": self.asked,
            "parts": [
                storing.store_part(part) | {"order": sweep.order}
                for part, sweep in zip(self.parts, self.sweeps)
            ],
            "pending": [
                {"part": part, "step": step, "words": words, "table": base64.b64encode(table).decode()}
                for part, (step, words), _, _, table in pending or ()
            ],
        }

    def restored_unit(self, stored: Stored) -> Unit:
        if "table" in stored:
            return self._unit(
                stored["part"], stored["step"], stored["words"], base64.b64decode(stored["table"])
            )
        # Format 3 lists the step, then every colouring, and then every count, in hexadecimal.
        step, *numbers = (int(text, 16) for text in stored["at"])
        table = table_of(numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :])
        return self._unit(stored["part"], step, table.shape[1], table.tobytes())


def _check_serves(request: Request) -> None:
    is_count = not request.listing and request.classes is None
    if not is_count or any(
        part.problem.fixed_by or not part.problem.has_endless_stock for part in request.parts
    ):
        raise OutOfReach(
            "this puzzle is beyond the transfer matrix's reach: "
            "it only counts, and only where there is no end of each tile"
        )


class TransferEngine:
    def guess(self, request: Request) -> Guess:
        """The transfer matrix's cost.

        It comes from the plan, which is as quick to make as a guess would be.
        """
        _check_serves(request)
        return Guess(0, 0)

    def plan(self, request: Request, effort: Effort) -> TransferJob:
        _check_serves(request)
        orders = [part.problem.board.narrow_order() for part in request.parts]
        return TransferJob(request.parts, orders, request.asked, request.method.memory_bytes)

    def restore(
        self, work: Stored, puzzle: Puzzle, method: Method, effort: Effort
    ) -> tuple[TransferJob, list[Unit]]:
        parts = [storing.restore_part(data, puzzle) for data in work["parts"]]
        job = TransferJob(
            parts, [data["order"] for data in work["parts"]], work["asked"], method.memory_bytes
        )
        return job, list(map(job.restored_unit, work["pending"]))
