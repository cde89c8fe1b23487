"""Wording for messages: numbers, durations, users' own text, and the names of options."""

import math
import shlex
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from typing import Literal

Audience = Literal["python", "terminal", "page"]

_UNITS = (("year", 31_557_600), ("day", 86_400), ("hour", 3600), ("minute", 60))
_AGES = 3.15576e107  # seconds. Forecasts are capped to fit a float, so a longer one is only a lower bound
_ENGINES = {"plain": "plain backtracking", "meet": "meeting in the middle", "transfer": "the transfer matrix"}
_audience: ContextVar[Audience] = ContextVar("audience", default="python")


@contextmanager
def addressing(audience: Audience) -> Iterator[None]:
    """Within this block, messages name options as this audience knows them."""
    token = _audience.set(audience)
    try:
        yield
    finally:
        _audience.reset(token)


def is_for_page() -> bool:
    return _audience.get() == "page"


def option(name: str, value: object = None) -> str:
    """An option, given by its keyword: `--up-to colours` in a terminal, `up_to='colours'` in Python."""
    audience = _audience.get()
    if audience == "python":
        return f"`{name}`" if value is None else f"`{name}={value!r}`"
    if audience == "page":
        return f"the {name.replace('_', ' ')}" + ("" if value is None else f" '{value}'")
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return f"--{flag}" if value else f"--no-{flag}"
    values = (value or [None]) if isinstance(value, list) else [value]
    return " ".join(
        f"--{flag}" if each is None else f"--{flag} {shlex.quote(printable(str(each)))}" for each in values
    )


def command(name: str) -> str:
    forms = {"python": "`squaredeal.{}`", "terminal": "`squaredeal {}`", "page": "'{}'"}
    return forms[_audience.get()].format(name)


def engine_in_words(name: str | None) -> str:
    return _ENGINES.get(name or "", f"the {name}")


def printable(text: str) -> str:
    """Users' text with control characters spelt out, so that it cannot steer a terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def quoted(value: object) -> str:
    """A short, safe rendering of a user's value for a message."""
    text = value if isinstance(value, str) else repr(value)
    return f"'{printable(text if len(text) <= 60 else text[:57] + '...')}'"


def some_of(items: Iterable[str], most: int = 6) -> str:
    """The first few items, and how many more there are."""
    listed = list(items)
    shown = ", ".join(listed[:most])
    return f"{shown} and {len(listed) - most:,} more" if len(listed) > most else shown


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{digits(number, grouped=True)} {noun}s"


def digits(number: int, grouped: bool = False) -> str:
    """An integer of any length; `str` refuses past 4,300 digits."""
    return format(Decimal(number), ",f" if grouped else "f")


def roughly(number: float | Decimal) -> str:
    if number == math.inf:
        return "more than 1e308"
    if number >= 1e6:
        return f"{Decimal(number):.2e}".replace("+", "")
    return f"{number:,.0f}" if number >= 100 else f"{float(number):.3g}"


def duration(seconds: float) -> str:
    if seconds > _AGES:
        return f"more than {roughly(_AGES / _UNITS[0][1])} years"
    for unit, length in _UNITS:
        if seconds >= 2 * length:
            return f"{roughly(round(seconds / length))} {unit}s"
    shown = f"{seconds:.0f}" if seconds >= 10 else f"{max(seconds, 0.001):.2g}"
    return "1 second" if shown == "1" else f"{shown} seconds"


def time_range(low: float, high: float) -> str:
    """A range of times in words, or one figure if the two are so near that a range would say no more."""
    least, most = duration(low), duration(high)
    if high > _AGES:
        return least if low > _AGES else f"more than {least}"
    if high < 1.5 * low or least == most:
        return f"about {duration((low * high) ** 0.5)}"
    number, unit = least.split()
    return f"{number} to {most}" if most.endswith(unit) else f"{least} to {most}"


def labelled_rows(rows: Iterable[tuple[str, str]]) -> str:
    """Rows of `Label: text`, with the texts lined up."""
    listed = list(rows)
    indent = max(len(label) for label, _ in listed) + 2
    return "\n".join(
        f"{label}:".ljust(indent) + text.replace("\n", "\n" + " " * indent) for label, text in listed
    )
