"""Charts of a benchmark. Needs matplotlib."""

import io
import math
from collections.abc import Callable, Sequence
from statistics import median
from typing import Any

from squaredeal.errors import missing_extra
from squaredeal.text import printable

Chart = Callable[[Sequence[dict[str, Any]]], bytes]  # from runs, as their JSON gives them, to a PNG
_MOST_PANELS = 12


def require() -> Any:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise missing_extra("plots need matplotlib", "plots") from None
    return Figure


def _panels(runs: Sequence[dict[str, Any]], title: str) -> tuple[Any, list[tuple[Any, list[dict[str, Any]]]]]:
    """One panel for each puzzle, with its runs."""
    puzzles = list(dict.fromkeys(run["puzzle"] for run in runs))[:_MOST_PANELS]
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
    figure, panels = _panels(runs, "Time to answer (hatched: stopped by the time limit)")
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
        axes.set_yticks(range(len(own)), [printable(run["strategy"]) for run in own], parse_math=False)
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


def growth(runs: Sequence[dict[str, Any]]) -> bytes:
    """For a generated family: the median time against the cells or, on one board, against the colours."""
    by_cells = len({run["board"] for run in runs}) > 1

    def size(run: dict[str, Any]) -> int:
        return math.prod(map(int, run["board"].split("x"))) if by_cells else run["colours"]

    titled = [run | {"puzzle": f"{run['colours']} colours" if by_cells else run["board"]} for run in runs]
    figure, panels = _panels(titled, "Median time over the seeds (x: stopped by the time limit)")
    for axes, own in panels:
        for n, strategy in enumerate(dict.fromkeys(run["strategy"] for run in own)):
            sizes: dict[int, list[dict[str, Any]]] = {}
            for run in sorted((run for run in own if run["strategy"] == strategy), key=size):
                sizes.setdefault(size(run), []).append(run)
            seconds = {at: median(run["seconds"] for run in some) for at, some in sizes.items()}
            stopped = [
                at for at, some in sizes.items() if 2 * sum(run["complete"] for run in some) <= len(some)
            ]
            axes.plot(list(seconds), list(seconds.values()), ".-", color=f"C{n % 10}", label=strategy)
            axes.plot(stopped, [seconds[at] for at in stopped], "x", color=f"C{n % 10}", markersize=9)
        axes.set(yscale="log", xlabel="cells" if by_cells else "colours", ylabel="seconds")
    figure.legend(*panels[0][0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return _png(figure)


def charts_for(first: bool, is_family: bool) -> dict[str, Chart]:
    """By file name. Timing one tiling counts no nodes."""
    charts: dict[str, Chart] = {"time.png": time_by_strategy}
    return (
        charts
        | ({} if first else {"nodes.png": nodes_by_depth})
        | ({"growth.png": growth} if is_family else {})
    )
