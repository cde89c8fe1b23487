"""Numbers and durations as text."""

from decimal import Decimal

_UNITS = (("year", 31_557_600), ("day", 86_400), ("hour", 3600), ("minute", 60))


def digits(number: int, grouped: bool = False) -> str:
    """An integer of any length; `str` refuses past 4,300 digits."""
    return format(Decimal(number), ",f" if grouped else "f")


def roughly(number: float | Decimal) -> str:
    if number >= 1e6:
        return f"{Decimal(number):.2e}".replace("+", "")
    return f"{number:,.0f}" if number >= 100 else f"{float(number):.3g}"


def duration(seconds: float) -> str:
    for unit, length in _UNITS:
        if seconds >= 2 * length:
            return f"{roughly(round(seconds / length))} {unit}s"
    shown = f"{seconds:.0f}" if seconds >= 10 else f"{max(seconds, 0.001):.2g}"
    return f"{shown} second{'s' * (shown != '1')}"
