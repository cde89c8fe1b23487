"""The one place where an engine is chosen, for counting, solving and picking alike."""

import math
from contextlib import suppress

from squaredeal.engines.protocol import Effort, Job, Request
from squaredeal.engines.registry import ENGINES
from squaredeal.errors import OutOfReach
from squaredeal.run.control import Control

_GOOD_ENOUGH = 0.001  # seconds; planning another engine's job would take longer
_HOPES_TO_TRUTH = 40  # an engine's real time is usually about this many times its optimistic one


def effort_for(control: Control, time_to_beat: float = math.inf) -> Effort:
    """Planning also stays cheap beside the time limit, since no plan will get to run for longer."""
    return Effort(
        min(time_to_beat, max(control.time_limit, 1) * control.jobs), control.jobs, control.must_hurry
    )


def _small_search(request: Request, control: Control) -> Job | None:
    """A search so short that no other engine is worth loading."""
    with suppress(OutOfReach):
        job = ENGINES["search"].plan(request, effort_for(control, _GOOD_ENOUGH))
        if job.seconds() < _GOOD_ENOUGH:
            return job
    return None


def choose(request: Request, control: Control, time_to_beat: float = math.inf) -> Job:
    """The job that should finish first, among the engines that the request's method allows."""
    if request.method.engine != "auto":
        return ENGINES[request.method.engine].plan(request, effort_for(control, time_to_beat))
    hopes = {"search": ENGINES["search"].optimistic_seconds(request)}
    if hopes["search"] < 2 * _GOOD_ENOUGH and (job := _small_search(request, control)):
        return job
    hopes |= {name: ENGINES[name].optimistic_seconds(request) for name in ENGINES if name not in hopes}
    first, *others = sorted(ENGINES, key=hopes.__getitem__)
    jobs: list[Job] = []
    refusals: list[OutOfReach] = []

    def best_seconds() -> float:
        return min((job.seconds() for job in jobs), default=math.inf)

    def consider(name: str, limit: float) -> None:
        try:
            jobs.append(ENGINES[name].plan(request, effort_for(control, min(limit, time_to_beat))))
        except OutOfReach as refusal:
            refusals.append(refusal)

    # The most hopeful engine goes first, but briefly, in case another beats it after all.
    guess = _HOPES_TO_TRUTH * hopes[others[0]]
    consider(first, guess)
    for name in others:
        if hopes[name] < best_seconds() and best_seconds() > _GOOD_ENOUGH:
            consider(name, best_seconds())
    was_too_brief = 4 * guess < min(best_seconds(), effort_for(control, time_to_beat).time_to_beat)
    if jobs and was_too_brief and not control.must_hurry():
        consider(first, best_seconds())
    if not jobs:
        raise refusals[0]
    return min(jobs, key=lambda job: job.seconds())
