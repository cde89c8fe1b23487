"""The errors that callers may catch."""


class InputError(ValueError):
    """A puzzle, file or option cannot be used. The message names the cause."""


class OutOfReach(InputError):
    """An engine or a strategy cannot take this puzzle."""


class TimeLimitReached(Exception):
    """Work stopped at its time limit. `done` is the estimated fraction finished."""

    def __init__(self, done: float = 0.0) -> None:
        super().__init__(done)
        self.done = done

    def __str__(self) -> str:
        return f"stopped by the time limit, about {100 * self.done:.3g}% done"


def printable(text: str) -> str:
    """Users' text with control characters spelt out, so that it cannot steer a terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def quoted(value: object) -> str:
    """A short, safe rendering of a user's value for a message."""
    text = value if isinstance(value, str) else repr(value)
    return f"'{printable(text if len(text) <= 60 else text[:57] + '...')}'"


def missing_extra(need: str, extra: str) -> InputError:
    return InputError(
        f"{need}. Install squaredeal[{extra}]; in the project's folder, that is: pip install '.[{extra}]'"
    )
