"""`bench`: runs strategies side by side."""

import logging
import math
import os
import platform
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import EllipsisType
from typing import Any

from squaredeal import options
from squaredeal.control import Control, usable_cores
from squaredeal.engines.choosing import plugins
from squaredeal.errors import InputError
from squaredeal.options import Method
from squaredeal.progress import Progress
from squaredeal.questions.benching import summary
from squaredeal.questions.benching.entrants import Entrant, Family, entrants, numbers_of_colours
from squaredeal.questions.benching.measuring import Task
from squaredeal.questions.benching.rounds import Referee, side_by_side
from squaredeal.questions.benching.run_file import RunFile
from squaredeal.questions.benching.runs import Run, Table, as_csv
from squaredeal.questions.benching.variants import Variant, variants
from squaredeal.read.sources import Source, takes_rules
from squaredeal.text import option
from squaredeal.version import __version__
from squaredeal.write import files
from squaredeal.write.pictures import plots as charts

_TIME_LIMIT = 4.0  # seconds for each run, unless a limit is given
_MOST_RUNS = 1_000_000


@dataclass(frozen=True)
class Bench:
    runs: tuple[Run, ...]

    @property
    def disputed(self) -> tuple[str, ...]:
        """The puzzles on which two runs disagree, so that one is wrong."""
        answers = defaultdict(set)
        for run in self.runs:
            if run.complete:
                answers[run.puzzle, run.fingerprint].add((run.count, run.found))
        return tuple(name for (name, _), own in answers.items() if len(own) > 1)

    @property
    def summary(self) -> list[summary.Standing]:
        return summary.standings(self.runs)

    def as_dict(self) -> dict[str, Any]:
        return {
            "runs": [run.as_dict() for run in self.runs],
            "summary": [each._asdict() for each in self.summary],
        }

    def as_csv(self) -> str:
        return as_csv(self.runs)

    def summary_text(self) -> str:
        return summary.as_text(self.summary)

    def __str__(self) -> str:
        table = Table(run.strategy for run in self.runs)
        return "\n".join(
            [*(line for run in self.runs for line in table.lines_for(run)), "", self.summary_text()]
        )


@takes_rules
def bench(
    puzzles: Source | Iterable[Source] = (),
    *,
    strategy: Iterable[str] = (),
    first: bool = False,
    colours: int | str | Iterable[int | str] = (),
    frame: bool = False,
    rim_colours: int = 0,
    unplanted: bool = False,
    seeds: int | None = None,
    shuffles: int | None = None,
    rounds: int | None = None,
    parallel: int = 1,
    without: Iterable[str] = (),
    memory: int | None = None,
    jobs: int | None = 1,
    time_limit: float | EllipsisType | None = ...,
    node_limit: int | None = None,
    runs: files.FilePath | None = None,
    csv: files.FilePath | None = None,
    plots: files.FilePath | None = None,
    force: bool = False,
    on_run: Callable[[Run], object] | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Any,
) -> Bench:
    """Time each strategy on one puzzle, a list or folder of them, a generated family, or the built-in suite.

    The limits are for each run. If neither is given, it has 4 seconds. `on_run` is given each run, in order.
    `runs` is a file that keeps them, and from which a benchmark resumes. In a family, `board` may be a list.
    """
    with Control(jobs, None, progress, cancel).whole_run() as control:
        rivals = variants(
            options.several(strategy, "strategy"), Method.of(without=without, memory=memory), first
        )
        orders = [None] if shuffles is None else range(1, options.whole(shuffles, "shuffles", 1, 10_000) + 1)
        rounds = None if rounds is None else options.whole(rounds, "rounds", 1, 1000)
        # Only on one thread is there an order of nodes, to shuffle or to stop in.
        threads = 1 if first or node_limit or shuffles else control.jobs
        processes = _processes(options.whole(parallel, "parallel", 1, 4096), threads)
        settings = _limits(time_limit, node_limit) | {
            "first": bool(first),
            "jobs": threads,
            "parallel": processes,
        }

        family = Family(numbers_of_colours(colours), seeds, frame, rim_colours, unplanted)
        field = entrants(puzzles, family, rules)
        if len(field) * len(orders) * len(rivals) > _MOST_RUNS:
            raise InputError(f"a benchmark has at most {_MOST_RUNS:,} runs; split it into several")
        drawn = charts.files_in(plots, first, bool(family.colours)) if plots else {}
        _check_outputs(field, drawn, csv, runs, force)

        tasks = list(_tasks(field, orders, rivals, settings))
        result = Bench(tuple(_run_all(tasks, runs, rounds, processes, control, on_run)))
        if csv is not None:
            files.write(csv, result.as_csv().encode())
        charts.draw(drawn, [run.as_dict() for run in result.runs] if drawn else [])
    return result


def _limits(time_limit: float | EllipsisType | None, node_limit: int | None) -> dict[str, Any]:
    """The limits for each run.

    A node limit alone stops a run at the same place on any machine, so no time limit is added to it.
    """
    nodes = None if node_limit is None else options.whole(node_limit, "node_limit", 1, 10**18)
    if isinstance(time_limit, EllipsisType):
        time_limit = None if nodes else _TIME_LIMIT
    seconds = options.seconds(time_limit)
    return {"time_limit": None if seconds == math.inf else float(seconds), "node_limit": nodes}


def _processes(wanted: int, threads: int) -> int:
    """How many processes to use. Runs that shared a core would each seem slower than they are."""
    if wanted > (room := max(1, usable_cores() // threads)):
        logging.getLogger("squaredeal").warning("There are cores for only %d of the runs at once.", room)
    return min(wanted, room)


def _check_outputs(
    field: list[Entrant],
    drawn: Iterable[str],
    csv: files.FilePath | None,
    runs: files.FilePath | None,
    force: bool,
) -> None:
    puzzles = [each.puzzle for each in field]
    for path in drawn:
        files.check_output(path, "plots", puzzles, charts.SUFFIXES, force)
    if runs is not None:
        files.check_output(runs, "runs", puzzles)
    if csv is not None:
        files.check_output(csv, "csv", puzzles, force=force)
        if runs is not None and os.path.realpath(csv) == os.path.realpath(runs):
            raise InputError(f"{option('csv')} would overwrite the file of {option('runs')}")


def _processor() -> str:
    from llvmlite.binding import get_host_cpu_name

    return f"{platform.machine()} {get_host_cpu_name()}"


def _tasks(
    field: list[Entrant], orders: Iterable[int | None], rivals: list[Variant], settings: dict[str, Any]
) -> Iterator[Task]:
    settings = settings | {"version": __version__, "processor": _processor()}
    sources = {each.name: plugins.digest(each.method.strategy) for each in rivals}
    for puzzle, colours, seed, planted in field:
        about = puzzle.name, puzzle.fingerprint(), str(puzzle.board), puzzle.board.size
        for shuffle in orders:
            for variant in rivals:
                blank = Run(
                    *about,
                    colours=colours or len(puzzle.palette),
                    seed=seed,
                    planted=planted,
                    strategy=variant.name,
                    source=sources[variant.name],
                    parameters=dict(variant.method.parameters),
                    without=tuple(sorted(variant.method.without)),
                    memory=variant.method.memory,
                    shuffle=shuffle,
                    **settings,
                )
                yield Task(blank, puzzle, variant)


def _run_all(
    tasks: list[Task],
    path: files.FilePath | None,
    rounds: int | None,
    processes: int,
    control: Control,
    on_run: Callable[[Run], object] | None,
) -> list[Run]:
    """Do every run that is not yet in the file.

    Runs end in any order. Each is saved at once, and reported when those before it have been.
    """
    file = None if path is None else RunFile(path)
    ended, in_order = dict(file.runs) if file else {}, list[Run]()
    left = list({task.blank.identity: task for task in tasks if task.blank.identity not in ended}.values())

    def report() -> None:
        while len(in_order) < len(tasks) and (run := ended.get(tasks[len(in_order)].blank.identity)):
            in_order.append(run)
            if on_run:
                on_run(run)
        control.report("Benchmarking", len(in_order) / len(tasks))
        control.check()

    report()
    referee = Referee(rounds, control.deadline.cancel)
    for task, run in side_by_side(left, rounds, processes) if processes > 1 else referee.one_at_a_time(left):
        if file:
            file.add(run, task.puzzle)
        ended[run.identity] = run
        report()
    return in_order
