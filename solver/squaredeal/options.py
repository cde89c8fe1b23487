"""The values that options can take. Kept apart from the engines so that `--help` need not import them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from numbers import Integral

from squaredeal.errors import InputError, quoted
from squaredeal.model.symmetry import LEVELS

ENGINES = ("auto", "search", "sieve")
PRUNING = ("symmetry", "narrowing", "budget", "deadlines", "strips")
MEMORY_MB = 256


def one_of(value: object, choices: Collection[str], option: str) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"--{option} is one of {', '.join(choices)}, not {quoted(value)}")
    return value


def level(up_to: str) -> str:
    return one_of("colours" if up_to == "colors" else up_to, LEVELS, "up-to")


def whole(value: object, option: str, least: int, most: int | None = None) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"--{option} is a whole number, not {quoted(value)}")
    if int(value) < least or (most is not None and int(value) > most):
        raise InputError(
            f"--{option} must be " + (f"{least} or more" if most is None else f"from {least} to {most:,}")
        )
    return int(value)


@dataclass(frozen=True)
class Method:
    """How to work. None of it changes an answer."""

    engine: str = "auto"
    strategy: str = "auto"
    without: frozenset[str] = frozenset()
    memory: int = MEMORY_MB

    @classmethod
    def of(
        cls,
        engine: str = "auto",
        strategy: str = "auto",
        without: Iterable[str] = (),
        memory: int = MEMORY_MB,
    ) -> "Method":
        if one_of(engine, ENGINES, "engine") == "sieve" and strategy != "auto":
            raise InputError("--strategy is for the search, so it cannot go with --engine sieve")
        rules = frozenset(
            one_of(rule, PRUNING, "without") for rule in ([without] if isinstance(without, str) else without)
        )
        return cls(
            engine if strategy == "auto" else "search", strategy, rules, whole(memory, "memory", 1, 10**6)
        )
