"""`export`: the puzzle as a text file, or as input for other people's solvers."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Unpack

from squaredeal import options
from squaredeal.control import Control
from squaredeal.progress import Progress
from squaredeal.questions.load import load
from squaredeal.read.sources import RuleOptions, Source, takes_rules
from squaredeal.write import files
from squaredeal.write.export.cnf import cnf
from squaredeal.write.export.dlx import dlx, dlx3
from squaredeal.write.export.text import text

_EXPORTS = {"cnf": cnf, "dlx": dlx, "dlx3": dlx3, "text": text}


@dataclass(frozen=True)
class Export:
    to: str
    text: str = field(repr=False)

    def as_dict(self) -> dict[str, Any]:
        return {"to": self.to, "text": self.text}

    def __str__(self) -> str:
        return self.text


@takes_rules
def export(
    puzzle: Source = "5x5",
    *,
    to: str | None = None,
    output: files.FilePath | None = None,
    force: bool = False,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> Export:
    """The puzzle as `text` to edit, as `cnf` for a SAT solver, or for Knuth's `dlx` or `dlx3`.

    By default the format is that of the output's suffix, or else `cnf`.
    """
    loaded = load(puzzle, time_limit=time_limit, cancel=cancel, **rules)
    if output is not None:
        files.check_output(output, "output", [loaded], force=force)
    suffix = files.suffix_of(output)[1:] if output else ""
    to = options.one_of(to or (suffix if suffix in _EXPORTS else "cnf"), _EXPORTS, "to")
    if to == "text" and output is not None:
        files.check_is_new(output, force)
    with Control(1, time_limit, progress, cancel).whole_run():
        result = Export(to, "\n".join(_EXPORTS[to](loaded)) + "\n")
    if output is not None:
        files.write(output, result.text.encode())
    return result
