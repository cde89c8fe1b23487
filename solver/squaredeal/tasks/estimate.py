"""Estimates the count from random descents, each of which is an unbiased estimate."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

import numpy as np

from squaredeal import clock
from squaredeal.engines.search.choosing import Candidates
from squaredeal.engines.search.job import Groundwork, SearchJob
from squaredeal.engines.search.tree import END, START
from squaredeal.model.puzzle import Puzzle
from squaredeal.options import Method
from squaredeal.planning import chooser as engines
from squaredeal.run.control import Control
from squaredeal.tasks.solve import random_source

_WIDTH, _NARROWEST = 2048, 256  # of a probe, which its trees share by their sizes
_PILOT = 8


@dataclass(frozen=True)
class Estimate:
    """Counts are Decimals, since they can pass the range of a float; None if no probe reached a tiling."""

    count: Decimal | None
    low: Decimal | None
    high: Decimal | None
    search_seconds: float  # on one core of this machine
    strategy: str
    probes: int
    exact: bool  # the probes saw the whole tree


def _probes(job: SearchJob, rng: np.random.Generator) -> Iterator[tuple[float, float, bool]]:
    """Endlessly: the log of one estimate of the count, its cost in reference seconds, and if it is exact."""
    widths = np.maximum(_NARROWEST, _WIDTH * job.shares()).astype(int).tolist()
    while True:
        surveys = [tree.survey(START, END, width, rng) for tree, width in zip(job.trees, widths)]
        logs = [survey.log_nodes[-1] + math.log(len(part.images)) for survey, part in zip(surveys, job.parts)]
        cost = sum(3e-4 + 3 * survey.work * tree.node_seconds for survey, tree in zip(surveys, job.trees))
        yield float(np.logaddexp.reduce([-np.inf, *logs])), cost, all(survey.exact for survey in surveys)


def _mean_and_error(logs: list[float]) -> tuple[float, float]:
    """The log of the mean, and its relative standard error."""
    if max(logs) == -math.inf:
        return -math.inf, math.inf
    values = np.exp(np.array(logs) - max(logs))
    error = values.std(ddof=1) / values.mean() / math.sqrt(len(values)) if len(values) > 1 else 1.0
    return max(logs) + math.log(values.mean()), float(error)


def _pace(job: SearchJob, seconds: float) -> float:
    """Seconds here for a second on the reference core, from a short real search."""
    units = [unit for unit in job.units() if unit.size > seconds]
    if not units:
        return 1.0
    began = clock.now()
    tree = job.trees[units[0].part]
    nodes = tree.walk(START, END, lambda _: clock.now() < began + seconds).work
    return (clock.now() - began) / (max(nodes, 1) * tree.node_seconds)


def estimate(puzzle: Puzzle, seed: int, control: Control) -> Estimate:
    """Effort is reckoned in nodes, so a seed gives the same interval unless the clock runs out first."""
    seconds, rng = control.time_limit, random_source(seed)
    candidates = Candidates(Groundwork(engines.question(puzzle, Method(), listing=True)), "auto")
    fastest = candidates.best(control.time_is_up, rival_seconds=1.5 * seconds, will_run=False)
    # The probes that chose it flatter it.
    for _ in range(int(20 * min(seconds, 10) / max(1, len(fastest.trees)))):
        if control.remaining() > 0.8 * seconds:
            fastest.probe(2 * _WIDTH)
    search_seconds = fastest.seconds() * _pace(fastest, min(0.03, seconds / 20))

    def unsteadiness(job: SearchJob) -> tuple[float, float]:
        logs, costs, _ = zip(*islice(_probes(job, rng), 1 if control.time_is_up() else _PILOT))
        return _mean_and_error(list(logs))[1] ** 2 * sum(costs), job.seconds()

    # The pilot's probes chose the job, which would bias them, so they are left out of the estimate.
    rivals = sorted(candidates.jobs, key=SearchJob.seconds)[:3]
    job = min(rivals, key=unsteadiness) if len(rivals) > 1 else fastest
    logs: list[float] = []
    probes, spent, exact = _probes(job, rng), 0.0, False
    while not logs or not (exact or spent > 0.45 * seconds or control.time_is_up()):
        log, cost, exact = next(probes)
        logs.append(log)
        spent += cost
        control.progress("Probing", min(1, spent / (0.45 * seconds + 1e-9)), None)
    log_mean, error = _mean_and_error(logs)
    if log_mean == -math.inf:
        return Estimate(None, None, None, search_seconds, fastest.strategy, len(logs), exact)
    # Probes are skewed, so the interval is taken on a log scale, and widened where few found anything.
    hits = sum(log > log_mean - 3 for log in logs)
    reach = 0 if exact else (2 + 3 / hits + 3 * error) * error
    count, low, high = (Decimal(max(0, log_mean + shift)).exp() for shift in (0, -reach, reach))
    if exact:
        count = low = high = count.to_integral_value()
    return Estimate(count, low, high, search_seconds, fastest.strategy, len(logs), exact)
