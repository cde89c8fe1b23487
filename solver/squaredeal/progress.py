"""How far a run has got, and the telling of that to a listener."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from decimal import Decimal


class Progress(float):
    """The fraction of the work that is done. It never falls, and it is 1 at the end."""

    task: str = ""  # what is being done now
    seconds_left: float | None = None  # in that task
    seconds_range: tuple[float, float] | None = None  # between which its recent forecasts have lain
    estimate: Decimal | None = None  # of the answer, during a long count


@dataclass
class WholeRun:
    """The progress of a run, which all its tasks share."""

    fraction: float = 0.0
    estimate: Decimal | None = None  # of the answer


@dataclass(frozen=True)
class Meter:
    """Reports one task's progress as a fraction of its run. The task makes up the part from low to high."""

    listener: Callable[[Progress], object] | None
    whole: WholeRun = field(default_factory=WholeRun)
    low: float = 0.0
    high: float = 1.0

    def _scaled(self, fraction: float) -> float:
        return self.low + (self.high - self.low) * fraction

    def of_whole(self, fraction: float) -> float:
        """How far the whole run has got, when this task has got so far."""
        return max(self.whole.fraction, self._scaled(min(fraction, 1)))

    def portion(self, start: float, end: float) -> "Meter":
        return replace(self, low=self._scaled(start), high=self._scaled(end))

    def report(self, task: str, fraction: float, seconds_range: tuple[float, float] | None = None) -> None:
        self.whole.fraction = self.of_whole(fraction)
        if self.listener is not None:
            progress = Progress(self.whole.fraction)
            progress.task = task
            progress.seconds_range = seconds_range
            progress.estimate = self.whole.estimate
            progress.seconds_left = math.prod(map(math.sqrt, seconds_range)) if seconds_range else None
            self.listener(progress)
