"""The values that options can take, and checks on them."""

import math
import random
import sys
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from squaredeal.errors import InputError
from squaredeal.text import option, quoted

LEVELS = ("none", "rotation", "reflection", "colours")
ENGINES = ("auto", "plain", "search", "sieve", "meet", "transfer")
PRUNING = ("symmetry", "narrowing", "budget", "deadlines", "strips")
# That an engine may use, unless the user says otherwise. In a browser it suits a phone, for each of its
# workers.
MEMORY_MB = 300 if sys.platform == "emscripten" else 2000
MEMO_MB = 256  # the default for the memo strategies, which merely forget states when their table is full


def one_of(value: object, choices: Collection[str], name: str) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{option(name)} is one of {', '.join(choices)}, not {quoted(value)}")
    return value


def level(up_to: str) -> str:
    return one_of("colours" if up_to == "colors" else up_to, LEVELS, "up_to")


def integer(value: object, name: str) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{option(name)} is a whole number, not {quoted(value)}")
    return int(value)


def whole(value: object, name: str, least: int, most: int | None = None) -> int:
    number = integer(value, name)
    if number < least or (most is not None and number > most):
        allowed = f"{least} or more" if most is None else f"from {least} to {most:,}"
        raise InputError(f"{option(name)} must be {allowed}")
    return number


def seed(value: object) -> int | None:
    if isinstance(value, bool):
        return int(value)
    return None if value is None else integer(value, "seed")


def seeded(seed: int | None) -> random.Random:
    """A random generator.

    The seed goes in as text, since `Random` would take -1 for 1. None draws a fresh one.
    """
    return random.Random(None if seed is None else hex(seed))


def seconds(time_limit: object) -> float:
    if time_limit is None:
        return math.inf
    if not isinstance(time_limit, Real) or time_limit < 0 or time_limit != time_limit:  # NaN equals nothing
        raise InputError(f"{option('time_limit')} is a number of seconds, not {quoted(time_limit)}")
    return float(time_limit) if time_limit < 1e300 else math.inf


def several(value: object, name: str) -> list[object]:
    """The values of a repeatable option. One may stand alone."""
    if isinstance(value, str | Integral):
        return [value]
    if not isinstance(value, Iterable):
        raise InputError(f"{option(name)} is a list, not {quoted(value)}")
    return list(value)


# Given the face in each filled cell, the candidates of each empty one and every cell's failures, it gives a
# cell and its faces in order.
Chooser = Callable[[dict[Any, int], dict[Any, list[int]], list[int]], tuple[Any, list[int]]]


@dataclass(frozen=True)
class Hook:
    """How a user's strategy chooses at each node: by a function in Python, or by compiled scores."""

    name: str
    parameters: dict[str, float]
    choose: Chooser | None = None
    cell_score: Callable[..., float] | None = None
    face_score: Callable[..., float] | None = None


@dataclass(frozen=True)
class Method:
    """How to work. None of it changes an answer."""

    engine: str = "auto"
    strategy: str = "auto"
    without: frozenset[str] = frozenset()
    memory: int | None = None  # in MB
    parameters: tuple[tuple[str, float], ...] = ()  # that replace the defaults of a user's strategy
    hook: Hook | None = None  # for a strategy that a user registered
    order: tuple[Any, ...] = ()  # of the cells, if the strategy is one that a user registered

    @property
    def memory_bytes(self) -> int:
        return (self.memory or MEMORY_MB) * 10**6

    @classmethod
    def of(
        cls,
        engine: str = "auto",
        strategy: str = "auto",
        without: Iterable[str] = (),
        memory: int | None = None,
    ) -> "Method":
        """Make a method from a user's options. Naming a strategy selects the search."""
        if one_of(engine, ENGINES, "engine") not in ("auto", "search") and strategy != "auto":
            raise InputError(
                f"{option('strategy')} is for the search, so it cannot go with {option('engine', engine)}"
            )
        rules = frozenset(one_of(rule, PRUNING, "without") for rule in several(without, "without"))
        engine = engine if strategy == "auto" else "search"
        return cls(engine, strategy, rules, None if memory is None else whole(memory, "memory", 1, 10**6))
