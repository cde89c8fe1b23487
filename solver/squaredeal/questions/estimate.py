"""`estimate`: a rough count from random descents, each an unbiased estimate, and forecasts of times."""

import json
import math
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice
from typing import Any, Unpack

import numpy as np

from squaredeal import clock, options
from squaredeal.control import Control
from squaredeal.engines.choosing import budgets, requests
from squaredeal.engines.choosing.chooser import choose_for_count
from squaredeal.engines.choosing.listing import Wanted, random_source, searches
from squaredeal.engines.choosing.plugins import check_strategy
from squaredeal.engines.driving.driver import Ledger
from squaredeal.engines.listing import batches
from squaredeal.engines.protocol import Plan
from squaredeal.engines.search.engine import Portfolio, SearchPlan
from squaredeal.errors import InputError, OutOfReach, TimeLimitReached
from squaredeal.options import Method
from squaredeal.progress import Progress
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.questions.load import load
from squaredeal.read.sources import RuleOptions, Source, takes_rules
from squaredeal.text import duration, labelled_rows, option, roughly, time_range

_DEFAULT = Method()
_WIDTH = 2048  # of a sample's probes, together
_PILOT = 8  # probes, to see which tree gives the steadiest estimates
_FORECAST_PROBES = 20  # for each second allowed, up to ten seconds
_LEAST_TRIAL = 0.15  # seconds, even once the time limit has passed


@dataclass(frozen=True)
class Estimate:
    """A rough count, and forecasts of time.

    Counts are Decimals, since they can pass the range of a float; None if no probe reached a tiling.
    """

    count: Decimal | None
    low: Decimal | None  # of a 95% interval
    high: Decimal | None
    search_seconds: float  # to visit every tiling; all times are on one core of this machine
    strategy: str
    probes: int
    exact: bool  # the probes saw the whole tree
    count_seconds: float | None = None  # to count, by the engine that `count` would choose
    first_seconds: float | None = None  # to find one tiling
    count_seconds_range: tuple[float, float] | None = None  # within which the count is likely to end

    def as_dict(self) -> dict[str, Any]:
        """The estimate as data. A count past the range of a float is a whole number here."""
        counts = {key: getattr(self, key) for key in ("count", "low", "high")}
        plain = {key: None if n is None else float(n) if n < 1e300 else int(n) for key, n in counts.items()}
        rest = (
            "count_seconds",
            "count_seconds_range",
            "first_seconds",
            "search_seconds",
            "strategy",
            "probes",
            "exact",
        )
        return plain | {key: getattr(self, key) for key in rest}

    def as_json(self) -> str:
        """The estimate as JSON, whose numbers have no upper limit, though Python's `json` will not write the
        longest.
        """
        fields = (
            f"{json.dumps(key)}: {f'{Decimal(n):.6e}' if isinstance(n, int) and n > 1e300 else json.dumps(n)}"
            for key, n in self.as_dict().items()
        )
        return "{" + ", ".join(fields) + "}"

    def _tilings(self) -> str:
        if self.exact:
            return f"{roughly(self.count or 0)}, as the probes saw the whole tree"
        if self.count is None or self.low is None or self.high is None:
            return (
                f"unknown: none of {self.probes:,} probes reached one, "
                "which does not show that there are none"
            )
        return f"about {roughly(self.count)} (95% interval {roughly(self.low)} to {roughly(self.high)})"

    def __str__(self) -> str:
        def about(seconds: float | None) -> str:
            return "unknown" if seconds is None else f"about {duration(seconds)}"

        count = (
            f"{time_range(*self.count_seconds_range)} on one core" if self.count_seconds_range else "unknown"
        )
        search = time_range(*budgets.likely_range(self.search_seconds, "search"))
        return labelled_rows(
            [
                ("Time to count", count),
                ("Time to one tiling", about(self.first_seconds)),
                ("Tilings", self._tilings()),
                ("Full search", f"{search} to visit them all, by the strategy {self.strategy}"),
            ]
        )


@takes_rules
def estimate(
    puzzle: Source,
    *,
    strategy: str = "auto",
    seed: int | None = 0,
    time_limit: float | None = 1.0,
    forecasts: bool = True,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> Estimate:
    """A rough count, and how long `count` and `solve` would take. It spends up to `time_limit` seconds.

    Without `forecasts`, it skips the trials of `count` and `solve`, and leaves their times unknown. With a
    `strategy`, every time is that strategy's.
    """
    loaded = load(puzzle, cancel=cancel, **rules)
    seconds = 1.0 if time_limit is None else options.seconds(time_limit)
    if seconds > 1e6:
        raise InputError(f"{option('time_limit')} must be from 0 to 1,000,000")
    with Control(1, seconds, progress, cancel).whole_run() as control:
        method = Method.of(strategy=check_strategy(strategy))
        return estimate_within(loaded, options.seed(seed) or 0, control, forecasts, method)


def _mean_and_error(logs: list[float]) -> tuple[float, float]:
    """The log of the mean, and its relative standard error."""
    if max(logs) == -math.inf:
        return -math.inf, math.inf
    values = np.exp(np.array(logs, np.float64) - max(logs))
    error = values.std(ddof=1) / values.mean() / math.sqrt(len(values)) if len(values) > 1 else 1.0
    return max(logs) + math.log(values.mean()), float(error)


def _interval(logs: list[float], exact: bool) -> list[Decimal] | list[None]:
    """The mean, and the ends of its 95% interval.

    That is the normal interval, two standard errors each way, taken on a log scale by the delta method,
    since probes are skewed. The two further terms are our own: they widen it where few probes found anything.
    """
    log_mean, error = _mean_and_error(logs)
    if log_mean == -math.inf:
        return [None] * 3
    if exact:
        return [Decimal(log_mean).exp().to_integral_value()] * 3
    hits = sum(log > log_mean - 3 for log in logs)
    reach = (2 + 3 / hits + 3 * error) * error
    return [Decimal(max(0, log_mean + shift)).exp() for shift in (0, -reach, reach)]


def _steadiest(portfolio: Portfolio, control: Control, rng: np.random.Generator) -> SearchPlan:
    """The job whose probes vary least.

    The pilot's probes choose the job, which would bias them, so they are left out of the estimate.
    """

    def unsteadiness(job: SearchPlan) -> tuple[float, float]:
        pilot = list(islice(job.samples(_WIDTH, rng), 1 if control.time_is_up() else _PILOT))
        error = _mean_and_error([sample.log_count for sample in pilot])[1]
        return error**2 * sum(sample.seconds for sample in pilot), job.seconds()

    best = portfolio.ranked()[:3]
    return min(best, key=unsteadiness) if len(best) > 1 else best[0]


def _probed(
    job: SearchPlan, seconds: float, control: Control, rng: np.random.Generator
) -> tuple[list[float], bool]:
    logs, spent = [], 0.0
    for sample in job.samples(_WIDTH, rng):
        logs.append(sample.log_count)
        spent += sample.seconds
        control.report("Probing", spent / (seconds + 1e-9))
        if sample.exact or spent > seconds or control.time_is_up():
            return logs, sample.exact
    raise AssertionError("the samples are endless")


def _portfolio(
    puzzle: Puzzle, method: Method, control: Control, seconds: float
) -> tuple[Portfolio, SearchPlan]:
    portfolio = searches(requests.for_tilings(puzzle, method, listing=method.strategy == "auto"))
    return portfolio, portfolio.best(budgets.effort(seconds, control))


def rough_count(
    puzzle: Puzzle, control: Control, seconds: float, memory: int | None = None
) -> Decimal | None:
    """A quick figure, if the probes agree on one to within a factor of about three."""
    with suppress(TimeLimitReached, OutOfReach), control.within(2 * seconds) as side:
        job, rng = _portfolio(puzzle, Method(memory=memory), side, seconds / 4)[1], random_source(0)
        count, low, high = _interval(*_probed(job, seconds / 2, side, rng))
        return count if low and high and high < 10 * low else None
    return None


def estimate_within(
    puzzle: Puzzle, seed: int, control: Control, with_forecasts: bool = True, method: Method = _DEFAULT
) -> Estimate:
    """Estimate within a run's limits.

    Effort is reckoned in nodes, so a seed gives the same interval unless the clock runs out first.
    """
    seconds, rng = control.time_limit, random_source(seed)
    portfolio, fastest = _portfolio(puzzle, method, control, seconds)
    # A job is chosen because its probes came out low, so its time is taken from more probes than those.
    for _ in range(int(_FORECAST_PROBES * min(seconds, 10) / max(1, len(fastest.parts)))):
        if control.remaining() > (1 - budgets.POLICY.planning_share) * seconds:
            fastest.probe(2 * _WIDTH)
    search_seconds = seconds_here(fastest, min(0.03, seconds / 20))
    job = _steadiest(portfolio, control, rng)
    logs, exact = _probed(job, budgets.SAMPLES_SHARE * seconds, control.portion(0, 0.7), rng)
    count, low, high = _interval(logs, exact)
    found = Estimate(count, low, high, search_seconds, fastest.tactics.strategy, len(logs), exact)
    if not with_forecasts:
        return found
    to_count = count_range(puzzle, control, budgets.TRIAL_SHARE * seconds, method)
    return replace(
        found,
        count_seconds=math.prod(map(math.sqrt, to_count)) if to_count else None,
        count_seconds_range=to_count,
        first_seconds=first_seconds(puzzle, control, budgets.TRIAL_SHARE * seconds, seed, method),
    )


def seconds_here(job: Plan, trial: float) -> float:
    """Run the job for a moment. If that does not finish it, scale what is left by the pace so far."""
    ledger, began = Ledger.fresh(job.units()), clock.now()
    while ledger.pending and (not ledger.done or clock.now() < began + trial):
        clock.check_deadline()
        ledger = ledger.after(ledger.pending[0], job.run(ledger.pending[0], trial / 2))
    spent = clock.now() - began
    # A short trial is mostly overhead, so the pace that it shows is believed only up to a point.
    return spent + ledger.left * min(spent / (ledger.done + 1e-12), budgets.POLICY.rough_doubt)


def count_range(
    puzzle: Puzzle, control: Control, seconds: float, method: Method = _DEFAULT
) -> tuple[float, float] | None:
    """The least and the most that `count` is likely to take. Choosing its engine is not cut short."""
    with suppress(TimeLimitReached), control.within(math.inf, jobs=1) as side:
        began, job = clock.now(), choose_for_count(puzzle, method, side).plan
        planning = clock.now() - began
        running = seconds_here(job, max(seconds - planning, _LEAST_TRIAL) / 2)
        low, high = budgets.likely_range(running, job.recipe()["engine"], is_timed=True)
        return planning + low, planning + high
    return None


def first_seconds(
    puzzle: Puzzle, control: Control, seconds: float, seed: int, method: Method
) -> float | None:
    """The time to a first tiling.

    Times to a first tiling have tails too heavy to forecast. So it is known only if a trial finds one.
    """
    with suppress(TimeLimitReached, OutOfReach), control.trial(max(seconds, _LEAST_TRIAL)) as side:
        if any(map(len, batches(puzzle, method, side, Wanted(1, seed=seed)))):
            return side.elapsed()
    return None
