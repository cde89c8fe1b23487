"""The record of one run, and the forms in which runs are shown."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from decimal import Decimal
from typing import Any

from squaredeal.text import digits, printable, roughly

# A file of runs already has a run if it has one that agrees in all of these.
_IDENTITY = (
    "puzzle", "fingerprint", "strategy", "source", "parameters", "without", "first", "shuffle", "time_limit",
    "node_limit", "jobs", "memory",
)  # fmt: skip
_CSV_COLUMNS = (
    "puzzle", "strategy", "count", "complete", "nodes", "seconds", "nodes_per_second", "reason", "count_text",
    "board", "colours", "seed", "found", "planted", "shuffle", "solvable", "stopped", "failures", "restarts",
    "cpu_seconds", "rounds", "time_limit", "node_limit", "fingerprint", "version", "processor",
)  # fmt: skip


@dataclass(frozen=True)
class Run:
    """One strategy on one puzzle. What was not measured is None."""

    # What was run
    puzzle: str
    fingerprint: str
    board: str
    cells: int
    colours: int
    seed: int | None  # of a generated puzzle
    planted: bool | None
    strategy: str
    source: str | None  # a digest of the functions of a user's strategy
    parameters: dict[str, float]
    without: tuple[str, ...]
    first: bool
    shuffle: int | None
    time_limit: float | None
    node_limit: int | None
    jobs: int
    memory: int | None
    parallel: int
    version: str
    processor: str

    # What came of it
    count: int | None = None
    found: bool | None = None  # in a search for one tiling: whether there is one
    reason: str | None = None  # why there is no answer
    stopped: str | None = None  # by which limit: "time" or "nodes"
    chosen: str | None = None  # by `auto` or `search`
    nodes: int | None = None
    nodes_by_depth: tuple[int, ...] | None = field(default=None, repr=False)
    failures: int | None = None
    restarts: int | None = None
    seconds: float | None = None  # of the median round
    cpu_seconds: float | None = None
    seconds_by_round: tuple[float, ...] = ()

    @property
    def complete(self) -> bool:
        return self.reason is None

    @property
    def solvable(self) -> bool | None:
        return self.found if self.count is None else self.count > 0

    @property
    def nodes_per_second(self) -> int | None:
        return round(self.nodes / self.seconds) if self.nodes is not None and self.seconds else None

    @property
    def identity(self) -> str:
        return repr([getattr(self, key) for key in _IDENTITY])

    def as_dict(self) -> dict[str, Any]:
        own = {key: list(value) if isinstance(value, tuple) else value for key, value in vars(self).items()}
        return own | {
            "count": None if self.count is None else digits(self.count),
            "complete": self.complete,
            "solvable": self.solvable,
            "nodes_per_second": self.nodes_per_second,
            "rounds": len(self.seconds_by_round),
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Run":
        given = {each.name: data[each.name] for each in fields(cls)}
        own: dict[str, Any] = {
            key: tuple(each) if isinstance(each, list) else each for key, each in given.items()
        }
        # Python will not read an integer of any length, but it will read such a Decimal.
        own["count"] = None if data["count"] is None else int(Decimal(data["count"]))
        return cls(**own)

    def __str__(self) -> str:
        return Table([self.strategy]).row(self)


class Table:
    """Shows runs as lines of text, one at a time, under the names of their puzzles."""

    def __init__(self, strategies: Iterable[str]) -> None:
        self._width = max([12, *(len(printable(name)) + 1 for name in strategies)])
        self._title: str | None = None

    def _line(self, name: str, *cells: str) -> str:
        return "  {}{:>26}{:>16}{:>10}{:>9}  {}".format(name.ljust(self._width), *cells).rstrip()

    def row(self, run: Run) -> str:
        found = {None: "-", True: "a tiling", False: "none"}[run.found]
        return self._line(
            printable(run.strategy),
            found if run.count is None else digits(run.count, True),
            "" if run.nodes is None else f"{run.nodes:,}",
            roughly(run.nodes_per_second) if run.nodes_per_second else "",
            "" if run.seconds is None else f"{run.seconds:.4f}",
            run.reason or (f"chose {run.chosen}" if run.chosen else ""),
        )

    def lines_for(self, run: Run) -> list[str]:
        answer = "first tiling" if run.first else "count"
        lines = [] if self._title else [self._line("strategy", answer, "nodes", "nodes/s", "seconds", "")]
        title = printable(run.puzzle) + (f", shuffle {run.shuffle}" if run.shuffle else "")
        if title != self._title:
            lines.append(title)
        self._title = title
        return [*lines, self.row(run)]


def as_csv(runs: Sequence[Run]) -> str:
    """The runs as CSV.

    A spreadsheet rounds a long `count`, so `count_text` has it again in a form that stays text.
    """

    def inert(value: object) -> object:
        """The value in a form that a spreadsheet will not run as a formula."""
        return f"'{value}" if isinstance(value, str) and value.lstrip()[:1] in tuple("=+-@") else value

    text = io.StringIO()
    rows = (
        run.as_dict() | {"count_text": None if run.count is None else f"'{digits(run.count)}"} for run in runs
    )
    csv.writer(text).writerows([_CSV_COLUMNS, *([inert(row[key]) for key in _CSV_COLUMNS] for row in rows)])
    return text.getvalue()
