"""`bench`: runs strategies side by side."""

import csv
import io
import logging
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from squaredeal import options
from squaredeal.clock import Control, Progress
from squaredeal.engines.choosing.listing import Wanted
from squaredeal.engines.choosing.plugins import benched, check_strategy
from squaredeal.engines.listing import batches
from squaredeal.engines.search.engine import STRATEGIES
from squaredeal.errors import InputError, OutOfReach, TimeLimitReached, refusal
from squaredeal.options import Method
from squaredeal.puzzle.group import group_of
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.questions.count import Counting
from squaredeal.questions.generate import generate
from squaredeal.questions.load import load
from squaredeal.read.builtin import PUZZLES
from squaredeal.read.sources import Source, puzzle_from, takes_rules
from squaredeal.text import digits, option, printable, roughly
from squaredeal.write import files
from squaredeal.write.pictures import plots as charts

_COUNTING_ENGINES = ("plain", "sieve", "meet", "transfer")
_COLUMNS = ("puzzle", "strategy", "count", "complete", "nodes", "seconds", "nodes_per_second", "reason")
_MORE_COLUMNS = ("board", "colours", "seed", "found")


def table_row(*cells: str) -> str:
    return "  {:<12}{:>26}{:>16}{:>10}{:>9}  {}".format(*cells).rstrip()


@dataclass(frozen=True)
class Run:
    puzzle: str
    strategy: str
    board: str
    colours: int
    seed: int | None = None  # of a generated puzzle
    count: int | None = None
    found: bool | None = None  # when timing one tiling: whether there is one
    seconds: float = 0
    nodes_by_depth: tuple[int, ...] = ()
    reason: str | None = None  # why there is no answer
    chosen: str | None = None  # by `auto`

    HEADING = table_row("strategy", "count", "nodes", "nodes/s", "seconds", "")

    @property
    def complete(self) -> bool:
        return self.reason is None

    @property
    def nodes(self) -> int:
        return sum(self.nodes_by_depth)

    def as_dict(self) -> dict[str, Any]:
        return {
            "puzzle": self.puzzle,
            "strategy": self.strategy,
            "count": None if self.count is None else digits(self.count),
            "complete": self.complete,
            "nodes": self.nodes,
            "seconds": round(self.seconds, 6),
            "nodes_per_second": round(self.nodes / self.seconds),
            "reason": self.reason,
            "chosen": self.chosen,
            "nodes_by_depth": list(self.nodes_by_depth),
        } | {key: getattr(self, key) for key in _MORE_COLUMNS}

    def __str__(self) -> str:
        answer = (
            {None: "-", True: "a tiling", False: "none"}[self.found]
            if self.count is None
            else digits(self.count, True)
        )
        note = self.reason or (f"chose {self.chosen}" if self.chosen else "")
        nodes = (f"{self.nodes:,}", roughly(self.nodes / self.seconds)) if self.nodes else ("", "")
        return table_row(printable(self.strategy), answer, *nodes, f"{self.seconds:.3f}", note)


@dataclass(frozen=True)
class Bench:
    runs: tuple[Run, ...]
    disputed: tuple[str, ...] = ()  # the puzzles on which two runs disagree, so that one is wrong

    def as_dict(self) -> dict[str, Any]:
        return {"runs": [run.as_dict() for run in self.runs]}

    def as_csv(self) -> str:
        """A spreadsheet rounds a long `count`, so `count_text` has it again in a form that stays text."""

        def inert(value: object) -> object:
            """A spreadsheet would run a name that starts like a formula."""
            return f"'{value}" if isinstance(value, str) and value.lstrip()[:1] in tuple("=+-@") else value

        text, keys = io.StringIO(), (*_COLUMNS, "count_text", *_MORE_COLUMNS)
        rows = (
            run.as_dict() | {"count_text": None if run.count is None else f"'{digits(run.count)}"}
            for run in self.runs
        )
        csv.writer(text).writerows([keys, *([inert(row[key]) for key in keys] for row in rows)])
        return text.getvalue()

    def __str__(self) -> str:
        lines = [Run.HEADING]
        for before, run in zip((None, *self.runs), self.runs):
            lines += (
                [str(run)] if before and before.puzzle == run.puzzle else [printable(run.puzzle), str(run)]
            )
        return "\n".join(lines)


@takes_rules
def bench(
    puzzles: Source | Iterable[Source] = (),
    *,
    strategy: Iterable[str] = (),
    first: bool = False,
    colours: int | Iterable[int] = (),
    frame: bool = False,
    seeds: int | None = None,
    without: Iterable[str] = (),
    memory: int | None = None,
    jobs: int | None = 1,
    time_limit: float | None = 4.0,
    csv: files.FilePath | None = None,
    plots: files.FilePath | None = None,
    force: bool = False,
    on_run: Callable[[Run], object] | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Any,
) -> Bench:
    """Time each strategy on one puzzle, a list or folder of them, a generated family, or the built-in suite.

    The time limit is for each run. `on_run` is given each one as it ends. In a family, `board` may be a list.
    """
    sources = [puzzles] if _is_one_source(puzzles) else options.several(puzzles, "puzzles")
    colours = [options.whole(n, "colours", 1) for n in options.several(colours, "colours")]
    entrants = _entrants(sources, colours, seeds, frame, rules)
    method = Method.of(without=without, memory=memory)
    names = [
        check_strategy(str(name), _COUNTING_ENGINES)
        for name in dict.fromkeys(options.several(strategy, "strategy"))
    ]
    names = names or [name for name, each in STRATEGIES.items() if each.lists or not first] + benched()
    inputs = [each.puzzle for each in entrants]
    drawn = _chart_files(plots, first, bool(colours)) if plots else {}
    for path in drawn:
        files.check_output(path, "plots", inputs, [".png"], force)
    if csv is not None:
        files.check_output(csv, "csv", inputs, force=force)

    runs: list[Run] = []
    disputed = []
    with Control(jobs, None, progress, cancel).whole_run() as whole:
        for puzzle, planted_colours, seed in entrants:
            for name in names:
                blank = Run(
                    puzzle.name, name, str(puzzle.board), planted_colours or len(puzzle.palette), seed
                )
                share = whole.portion(*(n / (len(entrants) * len(names)) for n in (len(runs), len(runs) + 1)))
                control = Control(jobs, time_limit, share.pass_on, cancel)
                runs.append(timed(blank, puzzle, method, control, first))
                if on_run:
                    on_run(runs[-1])
            if len({(run.count, run.found) for run in runs[-len(names) :] if run.complete}) > 1:
                disputed.append(puzzle.name)
        result = Bench(tuple(runs), tuple(disputed))
        if csv is not None:
            files.write(csv, result.as_csv().encode())
        for path, chart in drawn.items():
            files.write(path, chart(result.as_dict()["runs"]))
    return result


class Entrant(NamedTuple):
    """A puzzle and, if it is one of a generated family, which one."""

    puzzle: Puzzle
    colours: int | None = None
    seed: int | None = None


def _is_one_source(given: object) -> bool:
    return isinstance(given, str | bytes | os.PathLike | dict | Puzzle)


def _puzzles_in(source: Any, rules: Any) -> list[Puzzle]:
    """A folder stands for the puzzles in it. Its other files are named, and left out."""
    if not (isinstance(source, str | os.PathLike) and os.path.isdir(source)) or source in PUZZLES:
        return [load(source, **rules)]
    puzzles = []
    for path in sorted(Path(source).iterdir()):
        try:
            puzzles += [load(path, **rules)] if path.is_file() and not path.name.startswith(".") else []
        except InputError as error:
            logging.getLogger("squaredeal").warning("Left out: %s", error)
    if not puzzles:
        raise refusal(printable(os.fspath(source)), "there is no puzzle in this folder")
    return puzzles


def _entrants(
    sources: list[Any], colours: list[Any], seeds: int | None, frame: bool, rules: Any
) -> list[Entrant]:
    board = rules.pop("board", None)
    is_one_size = isinstance(board, str) or (
        isinstance(board, tuple) and all(isinstance(n, int) for n in board)
    )
    boards = [] if not board else [board] if is_one_size else options.several(board, "board")
    if colours:
        if sources:
            raise InputError(
                f"{option('colours')} generates its own puzzles, so it cannot go with one of yours"
            )
        seeds = options.whole(1 if seeds is None else seeds, "seeds", 1, 10_000)
        rotate = rules.get("rotate") is not False
        generated = family(boards or ["4x4"], colours, seeds, frame, rotate)
        return [each._replace(puzzle=puzzle_from(each.puzzle, **rules)) for each in generated]
    if frame or seeds is not None:
        raise InputError(
            f"{option('frame')} and {option('seeds')} are for a family, which needs {option('colours')}"
        )
    rules["board"] = boards[-1] if boards else None
    return [Entrant(puzzle) for source in sources for puzzle in _puzzles_in(source, rules)] or [
        Entrant(puzzle_from(p, **rules)) for p in suite()
    ]


def _chart_files(folder: files.FilePath, first: bool, is_family: bool) -> dict[str, charts.Chart]:
    charts.require()
    with files.reporting(folder):
        os.makedirs(folder, exist_ok=True)
    return {os.path.join(folder, name): chart for name, chart in charts.charts_for(first, is_family).items()}


def timed(blank: Run, puzzle: Puzzle, method: Method, control: Control, first: bool) -> Run:
    """The run filled in: a count or, if `first`, the search for one tiling."""
    is_engine = blank.strategy in _COUNTING_ENGINES
    method = (
        replace(method, engine=blank.strategy)
        if is_engine
        else replace(method, engine="search", strategy=blank.strategy)
    )
    group_of.cache_clear()  # so that each run pays for finding the symmetries
    counting = Counting(puzzle, method, control, quiet=True)
    try:
        with control.active():
            if first and is_engine:
                raise OutOfReach("this engine can only count; it cannot list tilings")
            if first:
                run = replace(
                    blank, found=any(map(len, batches(puzzle, counting.method, control, Wanted(1))))
                )
            else:
                run = replace(blank, count=counting.run())
    except OutOfReach as error:
        run = replace(blank, reason=str(error))
    except TimeLimitReached as stop:
        run = replace(blank, reason="stopped by the time limit" if first else stop.in_brief())
    chosen = counting.recipe.get("strategy") if blank.strategy == "auto" else None
    return replace(run, seconds=control.elapsed(), nodes_by_depth=counting.ledger.nodes, chosen=chosen)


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


def family(
    boards: Sequence[Any], colours: Sequence[int], seeds: int, frame: bool, rotate: bool
) -> Iterator[Entrant]:
    for board, number, seed in product(boards, colours, range(1, seeds + 1)):
        puzzle = generate(board, number, frame=frame, rotate=rotate, seed=seed)
        name = f"{'framed' if frame else 'open'} {puzzle.board}, {number} colours, seed {seed}"
        yield Entrant(replace(puzzle, name=name), number, seed)
