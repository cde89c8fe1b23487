"""Sums up each strategy's runs. A run that was stopped is never averaged as if it had finished."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, geometric_mean
from typing import NamedTuple

from squaredeal.questions.benching.runs import Run
from squaredeal.text import printable


class Standing(NamedTuple):
    strategy: str
    runs: int
    finished: int
    par2: float | None  # the mean seconds, where a run that did not finish counts as twice the time limit
    par2_nodes: float | None  # the same in nodes, with the node limit
    # These are geometric means over the runs that it finished, each against the best run on the same puzzle.
    seconds_ratio: float | None
    nodes_ratio: float | None


def by_trial(runs: Sequence[Run]) -> list[list[Run]]:
    """The runs that compete with each other: those on one puzzle, with one shuffle."""
    trials = defaultdict(list)
    for run in runs:
        trials[run.puzzle, run.fingerprint, run.shuffle].append(run)
    return list(trials.values())


def _par2(runs: list[Run], measure: str, limit: str) -> float | None:
    """The PAR-2 score, or None if a run lacks the measure, or did not finish and had no such limit."""
    scores = [getattr(run, measure if run.complete else limit) for run in runs]
    if None in scores:
        return None
    return fmean(score if run.complete else 2 * score for run, score in zip(runs, scores))


def _ratios(runs: Sequence[Run], measure: str, least: float) -> dict[str, float]:
    """The geometric mean of each strategy's ratios to the best.

    Nothing counts as less than `least`, since a puzzle may be settled with no node at all.
    """
    ratios = defaultdict(list)
    for trial in by_trial(runs):
        values = {run.strategy: getattr(run, measure) for run in trial if run.complete}
        values = {name: max(value, least) for name, value in values.items() if value is not None}
        for name, value in values.items():
            ratios[name].append(value / min(values.values()))
    return {name: geometric_mean(own) for name, own in ratios.items()}


def standings(runs: Sequence[Run]) -> list[Standing]:
    """The strategies' standings, the best first: by how many runs each finished, and then by PAR-2."""
    by_strategy = defaultdict(list)
    for run in runs:
        by_strategy[run.strategy].append(run)
    in_seconds, in_nodes = _ratios(runs, "seconds", 1e-6), _ratios(runs, "nodes", 1)
    found = [
        Standing(
            name,
            len(own),
            sum(run.complete for run in own),
            _par2(own, "seconds", "time_limit"),
            _par2(own, "nodes", "node_limit"),
            in_seconds.get(name),
            in_nodes.get(name),
        )
        for name, own in by_strategy.items()
    ]
    return sorted(found, key=lambda each: (-each.finished, each.par2 or each.par2_nodes or 0))


def as_text(summary: Sequence[Standing]) -> str:
    def shown(value: float | None, form: str) -> str:
        return "-" if value is None else format(value, form)

    rows = [("summary", "finished", "PAR-2 seconds", "PAR-2 nodes", "seconds/best", "nodes/best")]
    rows += [
        (
            f"  {printable(each.strategy)}",
            f"{each.finished:,} of {each.runs:,}",
            shown(each.par2, ".4f"),
            shown(each.par2_nodes, ",.0f"),
            shown(each.seconds_ratio, ",.2f"),
            shown(each.nodes_ratio, ",.2f"),
        )
        for each in summary
    ]
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines = [
        name.ljust(widths[0]) + "".join(map(str.rjust, cells, (n + 3 for n in widths[1:])))
        for name, *cells in rows
    ]
    note = (
        "The last two are geometric means against the best on each puzzle, over only the runs that finished."
    )
    return "\n".join([*lines, note])
