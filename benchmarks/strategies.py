"""Runs `bench` on the strategies, the pruning rules, the phase transition and users' heuristics."""

import shutil
import tempfile
from pathlib import Path
from statistics import median

import squaredeal
from harness import EXAMPLES, Report, parser
from squaredeal.engines.choosing.plugins import run_plugin
from squaredeal.engines.search.strategies import STRATEGIES

RULES = ("symmetry", "narrowing", "budget", "deadlines")
TRANSITION = {"board": "6x6", "frame": True, "unplanted": True, "colours": "2-8", "seeds": 40, "first": True}
ORDERS = ["rows", "constrained", "wdeg", "least-constraining"]


def as_command(options):
    words = []
    for key, value in options.items():
        for each in value if isinstance(value, list) else [value]:
            words += [f"--{key.replace('_', '-')}", *([] if each is True else [str(each)])]
    return f"`squaredeal bench {' '.join(words)}`"


def show(report, pictures=(), folder=None, **options):
    """Says how the benchmark is run, runs it, and shows its summary and the pictures that are named."""
    report.say(as_command(options))
    with tempfile.TemporaryDirectory() as drawn:
        result = squaredeal.bench(**options, plots=drawn if pictures else None)
        report.say(f"```text\n{result.summary_text()}\n```")
        for name in pictures if folder else ():
            shutil.copy(Path(drawn) / f"{name}.png", folder)
            report.say(f"![The {name} plot]({name}.png)")
    return result.runs


def rates_of_hooks(report):
    squaredeal.register_heuristic("register_heuristic", lambda state, cell: state.options[cell])
    squaredeal.register_strategy(
        "register_strategy", lambda state: min(state.candidates, key=lambda cell: len(state.candidates[cell]))
    )
    names, rows = ["constrained", "register_heuristic", "wdeg", "register_strategy"], []
    for board, colours, frame in (("4x4", 4, False), ("7x7", 6, True), ("12x12", 12, True)):
        puzzle = squaredeal.generate(board, colours, frame=frame, seed=1)
        rates = [run.nodes_per_second for run in squaredeal.bench(puzzle, strategy=names, time_limit=1).runs]
        rows.append([f"{board}, {colours} colours", *(f"{rate:,} ({rate / rates[0]:.2g})" for rate in rates)])
    report.say(
        "Nodes a second over one second, and as a share of `constrained`'s. The two columns named after "
        "functions make the same choices as `constrained` does."
    )
    report.table(["puzzle", *(f"`{name}`" for name in names)], rows)


def transition(report, folder):
    runs = show(
        report, ("phase", "cactus"), folder, **TRANSITION, strategy=ORDERS, node_limit=3_000_000, rounds=1
    )
    by_colours = {}
    for run in (run for run in runs if run.strategy == "constrained"):
        by_colours.setdefault(run.colours, []).append(run)
    peak = max(by_colours, key=lambda colours: median(run.nodes for run in by_colours[colours]))
    shares = {n: sum(bool(run.found) for run in own) / len(own) for n, own in by_colours.items()}
    report.say(
        f"`constrained` found a tiling for {shares[peak - 1]:.0%} of the puzzles in {peak - 1} colours, "
        f"{shares[peak]:.0%} in {peak}, and {shares[peak + 1]:.0%} in {peak + 1}. "
        f"Its median nodes peak at {peak}. "
        "Ansótegui, Béjar, Fernández and Mateu (2013) report this pattern: the hardest puzzles lie where "
        "solvable ones give way to unsolvable ones."
    )


def main():
    given = parser(__doc__).parse_args()
    folder = given.output and given.output.parent
    with Report("Search strategies", "strategies.py --output results/strategies.md", given.output) as report:
        report.say(
            "## The built-in suite\n\nThese are long searches. "
            "[The default method](choosing.md) has the short ones, on which `auto` loses most."
        )
        show(report, ("time",), folder, strategy=[*STRATEGIES, "auto"], time_limit=2)
        report.say("## What each rule is worth")
        variants = ["rows", *(f"rows:without={rule}" for rule in RULES), "rows:strips=on"]
        show(report, board="7x7", frame=True, colours=7, seeds=5, strategy=variants)
        for name in ("wdeg", "least_constraining"):
            run_plugin(str(EXAMPLES / f"{name}.py"))
        report.say(
            "## The phase transition\n\nThe plug-ins are the [examples](../docs/bench.md#your-own-idea)."
        )
        transition(report, folder)
        report.say("## Users' heuristics")
        rates_of_hooks(report)


if __name__ == "__main__":
    main()
