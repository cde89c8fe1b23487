"""Makes the timing fair: it warms each strategy up, repeats short runs, and has the strategies take turns."""

import threading
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby

from squaredeal.engines.choosing import plugins
from squaredeal.questions.benching.measuring import Task, measured
from squaredeal.questions.benching.runs import Run

_WARM_UP = 0.1  # seconds
_LEAST_SECONDS, _MOST_ROUNDS = 0.25, 5  # Unless rounds are asked for, a run is repeated until it has either.


def _median(timings: list[Run]) -> Run:
    """The round in the middle, or the quicker of the middle two, with the times of them all."""
    timed = sorted((run for run in timings if run.seconds is not None), key=lambda run: run.seconds or 0)
    seconds = tuple(run.seconds for run in timings if run.seconds is not None)
    return replace(timed[(len(timed) - 1) // 2], seconds_by_round=seconds) if timed else timings[0]


class Referee:
    """Times runs in this process."""

    def __init__(self, rounds: int | None, cancel: threading.Event | None = None) -> None:
        self.rounds, self.cancel = rounds, cancel
        self._warm: set[tuple[str, str]] = set()

    def _warm_up(self, task: Task) -> None:
        """Start the run untimed, to load its code and what is cached about the board.

        That may take two starts.
        """
        if (key := (task.variant.name, task.blank.board)) not in self._warm:
            self._warm.add(key)
            brief = task._replace(blank=replace(task.blank, time_limit=_WARM_UP))
            if measured(brief, self.cancel).stopped == "time":
                measured(brief, self.cancel)

    def _has_enough(self, timings: list[Run]) -> bool:
        if timings[-1].seconds is None or timings[-1].stopped == "time":
            return True
        if self.rounds:
            return len(timings) == self.rounds
        return len(timings) == _MOST_ROUNDS or sum(run.seconds or 0 for run in timings) >= _LEAST_SECONDS

    def taking_turns(self, rivals: Sequence[Task]) -> Iterator[tuple[Task, Run]]:
        """Each run, as soon as its last round has ended. Each round starts with another of the rivals."""
        for task in rivals:
            self._warm_up(task)
        waiting: dict[int, list[Run]] = {number: [] for number in range(len(rivals))}
        for turn in count():
            if not (numbers := list(waiting)):
                return
            for number in numbers[turn % len(numbers) :] + numbers[: turn % len(numbers)]:
                waiting[number].append(measured(rivals[number], self.cancel))
                if self._has_enough(waiting[number]):
                    yield rivals[number], _median(waiting.pop(number))

    def one_at_a_time(self, tasks: Sequence[Task]) -> Iterator[tuple[Task, Run]]:
        for _, rivals in groupby(tasks, lambda task: (task.puzzle, task.blank.shuffle)):
            yield from self.taking_turns(list(rivals))


_workers_referee: dict[uuid.UUID, Referee] = {}


def _in_worker(
    benchmark: uuid.UUID, registered: plugins.Registry, rounds: int | None, number: int, task: Task
) -> tuple[int, Run]:
    """Time one run in a worker process.

    A worker takes the users' strategies only once for each benchmark, so that it compiles them once.
    """
    if benchmark not in _workers_referee:
        plugins.registered.update(registered)
        _workers_referee[benchmark] = Referee(rounds)
    ((_, run),) = _workers_referee[benchmark].taking_turns([task])
    return number, run


def side_by_side(tasks: Sequence[Task], rounds: int | None, processes: int) -> Iterator[tuple[Task, Run]]:
    """Do the runs in parallel processes. Threads would wait for each other while they ran Python."""
    from joblib import Parallel, delayed

    names = {task.variant.method.strategy for task in tasks}
    shared = uuid.uuid4(), {name: each for name, each in plugins.registered.items() if name in names}, rounds
    pool = Parallel(processes, return_as="generator_unordered", batch_size=1)
    for number, run in pool(delayed(_in_worker)(*shared, *numbered) for numbered in enumerate(tasks)):
        yield tasks[number], run
