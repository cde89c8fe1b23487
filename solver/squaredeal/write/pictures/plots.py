"""Charts of a benchmark, each as PNG and as SVG. Needs matplotlib."""

import io
import math
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import median_high
from typing import Any, NamedTuple

from squaredeal.errors import missing_extra
from squaredeal.text import printable
from squaredeal.write import files

Runs = Sequence[dict[str, Any]]  # as their JSON gives them
Chart = Callable[[Runs], Any]  # It gives a figure.
SUFFIXES = (".png", ".svg")
_MOST_PANELS = 12
# Okabe and Ito's colours, which colour-blind readers can tell apart. Markers do the same in grey print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")
_MARKERS = "osvDP*Xph"


def _figure_class() -> Any:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise missing_extra("plots need matplotlib", "plots") from None
    return Figure


def _grouped(runs: Runs, key: str) -> dict[Any, list[dict[str, Any]]]:
    groups = defaultdict(list)
    for run in runs:
        groups[run[key]].append(run)
    return groups


class _Sheet:
    """A figure of panels, in which each strategy has one colour and one marker."""

    def __init__(self, runs: Runs, down: int, across: int, **sharing: Any) -> None:
        self.styles = {
            name: {"color": _COLOURS[n % len(_COLOURS)], "marker": _MARKERS[n % len(_MARKERS)]}
            for n, name in enumerate(_grouped(runs, "strategy"))
        }
        self.note = ""  # shown with the legend
        size = max(6.4, 4.3 * across), 2.9 * down + 1
        self.figure = _figure_class()(figsize=size, layout="constrained")
        self.panels = list(self.figure.subplots(down, across, squeeze=False, **sharing).flat)
        for axes in self.panels:
            axes.grid(alpha=0.25)
            axes.set_axisbelow(True)
            axes.spines[["top", "right"]].set_visible(False)

    @classmethod
    def with_panels(cls, runs: Runs, groups: dict[Any, Any]) -> tuple["_Sheet", list[tuple[Any, Any]]]:
        """A titled panel for each of the first few groups."""
        across = min(3, number := min(len(groups), _MOST_PANELS))
        sheet = cls(runs, math.ceil(number / across), across)
        for axes, title in zip(sheet.panels, groups):
            axes.set_title(printable(title)[-44:], fontsize=10, parse_math=False)
        for axes in sheet.panels[number:]:
            axes.remove()
        return sheet, list(zip(sheet.panels, groups.values()))

    def with_legend(self) -> Any:
        lines = [self.panels[0].plot([], [], markersize=4, **style)[0] for style in self.styles.values()]
        names = list(map(printable, self.styles))
        columns = max(1, int(11 * self.figure.get_figwidth()) // (max(map(len, names)) + 8))
        legend = self.figure.legend(
            lines,
            names,
            loc="outside lower center",
            ncols=columns,
            frameon=False,
            title=self.note,
            title_fontsize=9,
        )
        for text in legend.get_texts():
            text.set_parse_math(False)
        return self.figure


def _whole_ticks(axes: Any) -> None:
    axes.locator_params(axis="x", integer=True, min_n_ticks=1)


def _log_scale(axes: Any, measure: str) -> None:
    """Give an axis a log scale, with a place for 0, since propagation may settle a puzzle with no node at
    all.
    """
    if measure == "nodes" and axes.dataLim.ymin == 0:
        axes.set_yscale("symlog", linthresh=1, linscale=0.5)
        axes.set_ylim(-0.3, 2 * axes.dataLim.ymax + 1)
    else:
        axes.set_yscale("log")


def _by_puzzle(runs: Runs) -> dict[str, list[dict[str, Any]]]:
    return _grouped([run for run in runs if run["shuffle"] in (None, 1)], "puzzle")


def time_by_strategy(runs: Runs) -> Any:
    sheet, panels = _Sheet.with_panels(runs, _by_puzzle(runs))
    sheet.figure.suptitle("Time to answer (hatched: stopped by a limit)")
    least = min((run["seconds"] for run in runs if run["seconds"]), default=1)
    for axes, own in panels:
        for n, run in enumerate(own):
            if run["seconds"]:
                colour = sheet.styles[run["strategy"]]["color"]
                stopped = {} if run["complete"] else {"fill": False, "hatch": "///"}
                axes.barh(n, run["seconds"], facecolor=colour, edgecolor=colour, **stopped)
        axes.set_yticks(range(len(own)), [printable(run["strategy"]) for run in own], parse_math=False)
        axes.set(xlim=(least / 2, None), xscale="log", xlabel="seconds", ylim=(len(own) - 0.4, -0.6))
    return sheet.figure


def nodes_by_depth(runs: Runs) -> Any:
    sheet, panels = _Sheet.with_panels(runs, _by_puzzle(runs))
    for axes, own in panels:
        for run in own:
            if nodes := {depth: count for depth, count in enumerate(run["nodes_by_depth"] or (), 1) if count}:
                line, style = "-" if run["complete"] else ":", sheet.styles[run["strategy"]]
                axes.plot(list(nodes), list(nodes.values()), linestyle=line, markersize=2.5, **style)
        axes.set(yscale="log", xlabel="depth", ylabel="nodes")
        _whole_ticks(axes)
    sheet.note = "dotted: stopped by a limit"
    return sheet.with_legend()


def cactus(runs: Runs) -> Any:
    """For each strategy, how many runs would finish if each were allowed so many seconds, or nodes."""
    measures = ["seconds", *(["nodes"] if any(run["nodes"] and run["complete"] for run in runs) else [])]
    sheet, by_strategy = _Sheet(runs, 1, len(measures)), _grouped(runs, "strategy")
    total = max(map(len, by_strategy.values()))
    for axes, measure in zip(sheet.panels, measures):
        for name, own in by_strategy.items():
            costs = sorted(run[measure] for run in own if run["complete"] and run[measure] is not None)
            marks = {"markersize": 4, "markevery": max(1, total // 15)}
            axes.plot(range(1, len(costs) + 1), costs, **marks, **sheet.styles[name])
        _log_scale(axes, measure)
        axes.set(xlabel=f"runs finished, of {total:,}", xlim=(0, 1.02 * total + 0.2))
        axes.set_ylabel(f"{measure} allowed for each")
        _whole_ticks(axes)
    return sheet.with_legend()


class _Median(NamedTuple):
    value: float
    is_lower_bound: bool


def _median(runs: Runs, measure: str) -> _Median | None:
    """The median cost of some runs.

    A stopped run would have cost more than it did. If one lies at or below the median, that is a bound.
    """
    costs = [(run[measure], not run["complete"]) for run in runs if run[measure] is not None]
    if len(costs) < len(runs):
        return None
    middle = median_high(costs)
    return _Median(middle[0], any(is_stopped for cost, is_stopped in costs if cost <= middle[0]))


def _plot_medians(sheet: _Sheet, axes: Any, runs: Runs, along: str, measure: str) -> None:
    for name, own in _grouped(runs, "strategy").items():
        found = {at: _median(some, measure) for at, some in sorted(_grouped(own, along).items())}
        medians, style = {at: each for at, each in found.items() if each}, sheet.styles[name]
        axes.plot(list(medians), [each.value for each in medians.values()], markersize=4, **style)
        bounds = {at: each.value for at, each in medians.items() if each.is_lower_bound}
        axes.plot(
            list(bounds), list(bounds.values()), "^", color=style["color"], fillstyle="none", markersize=11
        )
        if bounds:
            sheet.note = "open triangle: at least this, since runs were stopped"
    _log_scale(axes, measure)
    axes.set(xlabel=along, ylabel=f"median {measure}")
    _whole_ticks(axes)


def growth(runs: Runs) -> Any:
    """For a generated family: the median time against the cells or, on one board, against the colours."""
    by_cells = len(boards := _grouped(runs, "board")) > 1
    groups = {f"{n} colours": own for n, own in _grouped(runs, "colours").items()} if by_cells else boards
    sheet, panels = _Sheet.with_panels(runs, groups)
    for axes, own in panels:
        _plot_medians(sheet, axes, own, "cells" if by_cells else "colours", "seconds")
    return sheet.with_legend()


def _solvable_shares(runs: Runs) -> tuple[float, float]:
    """The least and the most share of the puzzles that may be solvable.

    They differ by those that no run settled.
    """
    verdicts = [{run["solvable"] for run in own} for own in _grouped(runs, "puzzle").values()]
    least = sum(True in own for own in verdicts) / len(verdicts)
    return least, sum(False not in own for own in verdicts) / len(verdicts)


def phase(runs: Runs) -> Any:
    """For each board of a family: the solvable share above the median nodes, against the colours."""
    boards = list(_grouped(runs, "board").items())[:4]
    sheet = _Sheet(runs, 2, len(boards), sharex="col", height_ratios=(2, 3))
    for (board, own), above, below in zip(boards, sheet.panels, sheet.panels[len(boards) :]):
        shares = {n: _solvable_shares(some) for n, some in sorted(_grouped(own, "colours").items())}
        least, most = zip(*shares.values())
        above.plot(list(shares), least, "ko-", markersize=4)
        if least != most:
            above.fill_between(list(shares), least, most, color="grey", alpha=0.3, label="not settled")
            above.legend(frameon=False)
        above.set(title=board, ylabel="share that is solvable", ylim=(-0.05, 1.05))
        _plot_medians(sheet, below, own, "colours", "nodes")
    return sheet.with_legend()


def files_in(folder: files.FilePath, first: bool, is_family: bool) -> dict[str, Chart]:
    """Makes the folder, and gives each file that will be drawn there with its chart."""
    _figure_class()
    with files.reporting(folder):
        os.makedirs(folder, exist_ok=True)
    charts: dict[str, Chart] = {"cactus": cactus, "time": time_by_strategy}
    charts |= {} if first else {"nodes": nodes_by_depth}
    charts |= {"growth": growth, "phase": phase} if is_family else {}
    return {os.path.join(folder, name + suffix): each for name, each in charts.items() for suffix in SUFFIXES}


def draw(drawn: dict[str, Chart], runs: Runs) -> None:
    figures = {chart: chart(runs) for chart in dict.fromkeys(drawn.values())}
    for path, chart in drawn.items():
        data = io.BytesIO()
        figures[chart].savefig(data, format=files.suffix_of(path)[1:], dpi=150, metadata={"Date": None})
        files.write(path, data.getvalue())
