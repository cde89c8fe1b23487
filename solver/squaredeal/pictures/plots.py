"""Charts of a benchmark. Needs matplotlib."""

import io
import math
from collections.abc import Sequence
from typing import Any

from squaredeal.errors import missing_extra, printable


def require() -> Any:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise missing_extra("plots need matplotlib", "plots") from None
    return Figure


def _panels(runs: Sequence[dict[str, Any]], title: str) -> tuple[Any, list[tuple[Any, list[dict[str, Any]]]]]:
    """One panel for each puzzle, with its runs."""
    puzzles = list(dict.fromkeys(run["puzzle"] for run in runs))
    across = min(3, len(puzzles))
    down = math.ceil(len(puzzles) / across)
    figure = require()(figsize=(max(6.5, 4.4 * across), 3.1 * down + 0.7), layout="constrained")
    figure.suptitle(title)
    panels = []
    for n, puzzle in enumerate(puzzles, 1):
        axes = figure.add_subplot(down, across, n)
        axes.set_title(printable(puzzle)[-40:], fontsize=10, parse_math=False)
        panels.append((axes, [run for run in runs if run["puzzle"] == puzzle]))
    return figure, panels


def _png(figure: Any) -> bytes:
    data = io.BytesIO()
    figure.savefig(data, format="png", dpi=90)
    return data.getvalue()


def time_by_strategy(runs: Sequence[dict[str, Any]]) -> bytes:
    figure, panels = _panels(runs, "Time to count (hatched: stopped by the time limit)")
    for axes, own in panels:
        for n, run in enumerate(own):
            if run["complete"] or run["nodes"] or run["seconds"] > 0.5:
                axes.barh(
                    n,
                    run["seconds"],
                    color=f"C{n % 10}" if run["complete"] else "white",
                    edgecolor="grey",
                    hatch="" if run["complete"] else "///",
                )
        axes.set_yticks(range(len(own)), [run["strategy"] for run in own])
        axes.set(xscale="log", xlabel="seconds", xlim=(1e-3, None), ylim=(len(own) - 0.4, -0.6))
    return _png(figure)


def nodes_by_depth(runs: Sequence[dict[str, Any]]) -> bytes:
    figure, panels = _panels(runs, "Nodes by depth (dotted: stopped by the time limit)")
    lines = {}
    for axes, own in panels:
        for n, run in enumerate(own):
            if nodes := {depth: count for depth, count in enumerate(run["nodes_by_depth"], 1) if count}:
                style = "-" if run["complete"] else ":"
                (line,) = axes.plot(list(nodes), list(nodes.values()), style, color=f"C{n % 10}")
                if run["complete"] or run["strategy"] not in lines:
                    lines[run["strategy"]] = line
        axes.set(yscale="log", xlabel="depth", ylabel="nodes")
    if lines:
        figure.legend(
            lines.values(), lines, loc="outside lower center", ncols=min(len(lines), 4 + 2 * len(panels) // 3)
        )
    return _png(figure)
