"""Builds the job that should answer a question soonest."""

import math
from contextlib import suppress
from typing import Any

from squaredeal import options
from squaredeal.engines.search.choosing import Candidates
from squaredeal.engines.search.job import Groundwork, Question, SearchJob
from squaredeal.engines.search.planning import log_tilings
from squaredeal.engines.search.strategies import STRATEGIES
from squaredeal.engines.sieve.job import SieveJob, least_seconds
from squaredeal.errors import OutOfReach
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.symmetry import IDENTITY, Symmetry
from squaredeal.options import Method
from squaredeal.run.checkpoint import Checkpoint
from squaredeal.run.control import Control

_INSTANT = 0.005  # seconds; looking for anything better would take longer


def question(
    puzzle: Puzzle, method: Method, listing: bool = False, up_to: str = "none", fixed_by: Symmetry = IDENTITY
) -> Question:
    options.one_of(method.strategy, ["auto", *STRATEGIES], "strategy")
    return Question(puzzle, listing, up_to, fixed_by, method.without, method.memory * 10**6)


def sieve_within(puzzle: Puzzle, seconds: float, **how: Any) -> SieveJob | None:
    """The sieve, if it should take less time than this."""
    with suppress(OutOfReach):
        if least_seconds(puzzle) < seconds and (sieve := SieveJob(puzzle, **how)).seconds() < seconds:
            return sieve
    return None


def counting_job(asked: Question, method: Method, control: Control) -> SearchJob | SieveJob:
    puzzle, use_symmetry = asked.puzzle, "symmetry" not in method.without
    if method.engine == "sieve":
        return SieveJob(puzzle, use_symmetry)
    weigh_sieve = method.engine == "auto"
    quick = (
        sieve_within(puzzle, 5, use_symmetry=use_symmetry)
        if weigh_sieve and least_seconds(puzzle) < 0.05
        else None
    )
    if quick and (
        quick.seconds() < _INSTANT or any(log_tilings(s.problem) > math.log(1e13) for s in quick.sieves)
    ):
        return quick
    candidates = Candidates(Groundwork(asked), method.strategy)
    search = candidates.best(
        control.time_is_up,
        min(quick.seconds() if quick else math.inf, max(control.time_limit, 1) * control.jobs),
        control.jobs,
    )
    if quick:
        return quick if quick.seconds() < search.seconds() else search
    return (weigh_sieve and sieve_within(puzzle, search.seconds(), use_symmetry=use_symmetry)) or search


def resumed_job(asked: Question, method: Method, checkpoint: Checkpoint, stage: str) -> SearchJob | SieveJob:
    """The job that a checkpoint's stage was started with, however it was chosen then."""
    recipe = checkpoint.stages[stage]["recipe"]
    for option, wanted in (("engine", method.engine), ("strategy", method.strategy)):
        if wanted not in ("auto", recipe.get(option)):
            made = f"--strategy {recipe['strategy']}" if "strategy" in recipe else "--engine sieve"
            raise checkpoint.refusal(f"this checkpoint was made with {made}, not --{option} {wanted}")
    if recipe["engine"] == "sieve":
        return SieveJob(asked.puzzle, "symmetry" not in recipe["without"])
    groundwork = Groundwork(asked._replace(without=frozenset(recipe["without"])))
    return SearchJob(groundwork, recipe["strategy"], recipe["orders"], recipe["variant"], recipe["strips"])
