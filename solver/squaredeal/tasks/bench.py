"""Runs strategies side by side."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from squaredeal import options
from squaredeal.design.generate import generate
from squaredeal.engines.search.strategies import STRATEGIES
from squaredeal.errors import OutOfReach, TimeLimitReached
from squaredeal.formats.loading import load
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.symmetry import group_of
from squaredeal.options import Method
from squaredeal.run.control import Control
from squaredeal.tasks.count import Counting


@dataclass(frozen=True)
class Run:
    puzzle: str
    strategy: str
    count: int | None
    seconds: float
    nodes_by_depth: tuple[int, ...]
    reason: str | None = None  # why there is no count
    chosen: str | None = None  # by `auto`

    @property
    def nodes(self) -> int:
        return sum(self.nodes_by_depth)


def suite() -> list[Puzzle]:
    """One puzzle of each kind that favours a different strategy."""
    puzzles = {
        "macmahon": load("macmahon"),
        "framed 7x7, 10 colours": generate("7x7", 10, frame=True, rim_colours=3, seed=5),
        "framed 5x6, 2 colours": generate("5x6", 2, frame=True, seed=1),
        "open 7x7, 14 colours": generate("7x7", 14, seed=1),
        "6 tiles x 3 on 3x6": load(generate("3x4", 3, seed=2).as_dict()["tiles"][:6] * 3, board="3x6"),
        "24 tiles on 2x4": load("4x6", board="2x4"),
    }
    return [replace(puzzle, name=name) for name, puzzle in puzzles.items()]


def names(chosen: Iterable[str]) -> list[str]:
    allowed = [*STRATEGIES, "auto", "sieve"]
    return [options.one_of(name, allowed, "strategy") for name in dict.fromkeys(chosen)] or list(STRATEGIES)


def runs(
    puzzle: Puzzle, strategies: Iterable[str], method: Method, control: Callable[[], Control]
) -> Iterator[Run]:
    for name in strategies:
        how = (
            replace(method, engine="sieve")
            if name == "sieve"
            else replace(method, engine="search", strategy=name)
        )
        group_of.cache_clear()  # so that each run pays for finding the symmetries
        counting = Counting(puzzle, how, control(), quiet=True)
        count = reason = None
        try:
            count = counting.run()
        except OutOfReach as error:
            reason = str(error)
        except TimeLimitReached as stop:
            reason = str(stop)
        chosen = counting.recipe.get("strategy") if name == "auto" else None
        yield Run(puzzle.name, name, count, counting.control.elapsed(), counting.ledger.nodes, reason, chosen)


def disagree(runs: Iterable[Run]) -> bool:
    return len({run.count for run in runs} - {None}) > 1
