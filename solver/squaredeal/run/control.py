"""Where work runs, for how long, and who hears of its progress."""

import math
import os
from collections.abc import Callable
from numbers import Real

from squaredeal import clock, options
from squaredeal.errors import InputError, TimeLimitReached, quoted

Progress = Callable[[str, float, float | None], None]  # what is being done, the fraction done, seconds left


def usable_cores() -> int:
    """The cores that this process may run on, less any that a container's quota withholds."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        with open("/sys/fs/cgroup/cpu.max") as file:
            quota, period = map(int, file.read().split())
    except (OSError, ValueError):
        return cores
    return max(1, min(cores, math.ceil(quota / period)))


class Control:
    def __init__(
        self,
        jobs: int | None = None,
        time_limit: float | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        if time_limit is not None and not (isinstance(time_limit, Real) and float(time_limit) >= 0):
            raise InputError(f"--time-limit is a number of seconds, not {quoted(time_limit)}")
        self.jobs = usable_cores() if jobs is None else options.whole(jobs, "jobs", 1, 4096)
        self.started = clock.now()
        self.time_limit = math.inf if time_limit is None else time_limit
        self.deadline = self.started + self.time_limit
        self.scheduler = scheduler
        self.progress = progress or (lambda *_: None)
        self.worked = False  # some unit has run, so stopping now still leaves a checkpoint further on

    def elapsed(self) -> float:
        return clock.now() - self.started

    def remaining(self) -> float:
        return self.deadline - clock.now()

    def time_is_up(self) -> bool:
        return self.remaining() <= 0

    def check(self, done: float = 0.0) -> None:
        if self.worked and self.time_is_up():
            raise TimeLimitReached(done)

    def stop(self) -> None:
        """End the work soon, from any thread, as if its time were up."""
        self.deadline = clock.now()

    def for_lasting_choice(self) -> "Control":
        """For choosing a method that a checkpoint will keep, which a very short limit should not rush."""
        return self if self.remaining() > 1 else Control(self.jobs, 1, None, self.progress)

    def within(self, seconds: float) -> "Control":
        """For a side task that may be given up."""
        return Control(self.jobs, max(0, min(seconds, self.remaining())), None, self.progress)
