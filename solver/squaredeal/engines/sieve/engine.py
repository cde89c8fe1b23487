"""The sieve behind the engine protocol."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from squaredeal.engines import costs
from squaredeal.engines.protocol import Effort, Guess, Loosened, Pin, Request, Stored, Unit
from squaredeal.engines.sieve.job import PartSum, SieveJob
from squaredeal.engines.sieve.network import Network, open_cells, usable_stock
from squaredeal.engines.sieve.rounds import RoundJob, polynomial_of
from squaredeal.engines.sieve.sampling import Sampler
from squaredeal.engines.sieve.terms import Terms
from squaredeal.errors import NeedsMemory, OutOfReach
from squaredeal.options import Method
from squaredeal.puzzle.mesh import CellSide
from squaredeal.puzzle.parts import Part
from squaredeal.puzzle.problem import Problem
from squaredeal.puzzle.propagation import propagated
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import WILD

__all__ = ["RoundJob", "Sampler", "SieveEngine", "polynomial_of"]

MOST_TERMS = 1 << 42
_FEW_TERMS = 20_000  # a sum with fewer terms would be finished before its loosened form could be planned
_WORTH_PLACING = 5  # seconds of forecast
_MOST_GAIN = 4  # times quicker, that placing a wild has ever made a sum
_YEAR = 31_557_600


def _open_parts(request: Request, parts: Sequence[Part]) -> Iterator[tuple[Part, list[Cell], list[int]]]:
    """Each part that has tiles enough, with its open cells and the stock for them."""
    for part in parts:
        # That switch is meant for the search. A tensor network is right only with propagated domains.
        if "narrowing" in request.method.without:
            if (problem := propagated(part.problem)) is None:
                continue
            part = replace(part, problem=problem)
        cells = open_cells(part.problem, request.asked)
        if sum(stock := usable_stock(part.problem, cells)) >= len(cells):
            yield part, cells, stock


def _fewest_terms(request: Request, parts: Sequence[Part]) -> float:
    """The number of terms to evaluate, if symmetry saved all that it possibly could."""
    return sum(
        min(math.prod(copies + 1 for copies in stock), 10**100) / (2 * len(part.group))
        for part, _, stock in _open_parts(request, parts)
    )


def _guessed_operations(problem: Problem) -> float:
    """About how many operations one term takes.

    A line-by-line contraction is quick to price: each cell takes a product for each colouring of the joins
    that are open round it. Planned orders do better, by a power that is fitted to real plans.
    """
    is_open = [domain.bit_count() > 1 for domain in problem.domains]
    states, colourings, products = dict[CellSide, int](), 1, 0
    for cell in filter(is_open.__getitem__, problem.board.narrow_order()):
        joins, closed = [join for join in problem.board.joins_of[cell] if is_open[join.other]], 1
        for join in joins:
            if (join.other, join.other_side) in states:
                closed *= states.pop((join.other, join.other_side))
            else:
                shown = set(problem.catalogue.edges_shown(problem.domains[cell], join.side)) - {WILD}
                states[cell, join.side] = max(1, len(shown))
                colourings *= states[cell, join.side]
        products, colourings = products + colourings, colourings // closed
    return 50 * min(products, 10**100) ** 0.6


def _loosened(request: Request, terms: float) -> Loosened | None:
    return request.loosened() if _FEW_TERMS < terms <= MOST_TERMS else None


def _sums(request: Request, parts: Sequence[Part], pin: Pin | None = None) -> list[PartSum]:
    sums = []
    for part, cells, stock in _open_parts(request, parts):
        if (total := math.prod(copies + 1 for copies in stock)) > MOST_TERMS:
            raise OutOfReach(
                f"it has too many different tiles: about 2^{total.bit_length() - 1} terms, "
                f"and the limit is 2^{MOST_TERMS.bit_length() - 1}"
            )
        terms = Terms.of(part.problem.catalogue, stock, part.group, len(cells))
        sums.append(PartSum(part, Network.of(part.problem, cells, stock), terms, pin=pin))
    return sums


def _evaluated(sums: Sequence[PartSum]) -> float:
    return sum(each.terms.evaluated for each in sums)


def _fastest_job(request: Request, effort: Effort) -> SieveJob:
    """The quickest job for a request.

    Loosening a pin puts its tile back, which doubles the terms, but symmetry may more than repay that.
    """
    sums, jobs, memory = _sums(request, request.parts), [], request.method.memory_bytes
    if loosened := _loosened(request, _fewest_terms(request, request.parts)):
        with suppress(OutOfReach):
            if _evaluated(symmetric := _sums(request, *loosened)) < _evaluated(sums):
                jobs.append(SieveJob(symmetric, request.asked, effort, memory))
                effort = effort._replace(
                    time_to_beat=min(effort.time_to_beat, jobs[0].seconds() * effort.policy.long_shot_share)
                )
    return min([SieveJob(sums, request.asked, effort, memory), *jobs], key=SieveJob.seconds)


def _placed_if_quicker(job: SieveJob, effort: Effort, memory: int) -> SieveJob:
    """The job with its wild placed, if that is quicker.

    Placing a wild halves the terms, but trebles the products. It pays if they then fit int16.
    """
    sums = [each.with_wild_placed() for each in job.sums]
    is_worth_planning = (
        _WORTH_PLACING < job.seconds() < _MOST_GAIN * effort.time_to_beat and not effort.hurry()
    )
    if is_worth_planning and any(each.placed is not None for each in sums):
        with suppress(OutOfReach):
            return min(job, SieveJob(sums, job.asked, effort, memory), key=SieveJob.seconds)
    return job


class SieveEngine:
    def guess(self, request: Request) -> Guess:
        """The fewest terms that symmetry could leave, at the likely cost of one."""
        if request.listing or request.classes is not None or any(p.problem.fixed_by for p in request.parts):
            raise OutOfReach("it can only count every tiling")
        if request.parts and all(part.problem.has_endless_stock for part in request.parts):
            raise OutOfReach("with no end of each tile, each of its terms costs as much as a transfer matrix")
        if (terms := _fewest_terms(request, request.parts)) > MOST_TERMS:
            raise OutOfReach("it has too many different tiles")
        if loosened := _loosened(request, terms):
            terms = min(terms, _fewest_terms(request, loosened.parts))
        problems = [part.problem for part in request.parts]
        operations = terms * _guessed_operations(problems[0]) if problems else 0
        cells = sum(len(open_cells(problem, request.asked)) for problem in problems)
        return Guess(costs.seconds({"sieve cell": cells}), costs.seconds(costs.vector_steps(operations)))

    def plan(self, request: Request, effort: Effort) -> SieveJob:
        try:
            job = _placed_if_quicker(_fastest_job(request, effort), effort, request.method.memory_bytes)
            if job.seconds() > 10 * _YEAR:
                raise OutOfReach("it would take over ten years")
        except NeedsMemory:
            raise
        except OutOfReach as reason:
            raise OutOfReach(f"this puzzle is beyond the sieve's reach: {reason}") from None
        return job

    def plan_recount(
        self, request: Request, effort: Effort, most_seconds: float
    ) -> tuple[SieveJob, list[int]]:
        """A job that shares little with `plan`'s: it takes Ryser's weights, and works by moduli.

        If that would take too long it uses one modulus a part, and its counts are only remainders. Those
        moduli are returned too.
        """
        hasty = self.plan(request, effort._replace(time_to_beat=0))  # in such haste, no wild is placed
        sums = [each._replace(terms=each.terms.by_ryser()) for each in hasty.sums]
        job = SieveJob(sums, None, effort, request.method.memory_bytes)
        return job, job.use_one_modulus() if job.seconds() > most_seconds else []

    def restore(
        self, work: Stored, puzzle: Puzzle, method: Method, effort: Effort
    ) -> tuple[SieveJob | RoundJob, list[Unit]]:
        units = [Unit(u["part"], (u["from"],), (u["to"],), u["size"]) for u in work["pending"]]
        if "round" in work:
            return RoundJob(polynomial_of(puzzle, effort), **work["round"], memory=method.memory_bytes), units
        sums = [PartSum.restored(data, puzzle) for data in work["parts"]]
        return SieveJob(sums, work["asked"], effort, method.memory_bytes), units
