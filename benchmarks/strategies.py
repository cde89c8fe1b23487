"""Compares the strategies and `auto` on the built-in suite, and measures what each pruning rule is worth."""

import json
from functools import partial
from pathlib import Path

from harness import SQUAREDEAL, Report, count, fastest, measure, parser, puzzle_file
from squaredeal import generate
from squaredeal.engines.search.strategies import STRATEGIES
from squaredeal.options import PRUNING
from squaredeal.questions.bench import suite

SEARCH = ["--engine", "search"]
LONGER = {
    "unturned 8x8, 8 colours": generate("8x8", 8, rotate=False, seed=7),
    "framed 10x10, 12 colours": generate("10x10", 12, frame=True, seed=1),
}


def bench(*arguments):
    return json.loads(measure([*SQUAREDEAL, "bench", "--json", *arguments]).output)["runs"]


def cell(run):
    return f"{run['seconds']:.3f}" if run["complete"] else "-"


def on_two_threads(path):
    best = fastest({jobs: partial(count, path, *SEARCH, jobs=jobs) for jobs in (1, 2)}, 3)
    one, two = (best[jobs]["seconds"] for jobs in (1, 2))
    return f"{one:.2f}", f"{two:.2f}", f"{one / two:.2f}"


def main():
    options = parser(__doc__)
    options.add_argument("--time-limit", type=float, default=3)
    given = options.parse_args()
    limit, names = ["--time-limit", given.time_limit], [*STRATEGIES, "auto"]
    folder = given.output.parent if given.output else Path()
    with Report("Search strategies", "strategies.py --output results/strategies.md", given.output) as report:
        runs = bench(*limit, *(part for name in names for part in ("--strategy", name)), "--plots", folder)
        rows, switched, threaded = [], [], []
        for puzzle in suite():
            *fixed, auto = (run for run in runs if run["puzzle"] == puzzle.name)
            best = min(fixed, key=lambda run: run["seconds"])
            with puzzle_file(puzzle) as path:
                ratio = f"{'' if best['complete'] else 'under '}{auto['seconds'] / best['seconds']:.2f}"
                rows.append([puzzle.name, *map(cell, fixed), f"{cell(auto)} ({auto['chosen']})", ratio])
                without = [
                    bench(path, *limit, "--strategy", best["strategy"], "--without", rule)[0]
                    for rule in PRUNING
                ]
                growth = [
                    f"{'' if run['complete'] else 'over '}{run['nodes'] / best['nodes']:.1f}"
                    for run in without
                ]
                switched.append([puzzle.name, best["strategy"], f"{best['nodes']:,}", *growth])
                if auto["seconds"] > 0.7:
                    threaded.append([puzzle.name, *on_two_threads(path)])
        for name, puzzle in LONGER.items():
            with puzzle_file(puzzle) as path:
                threaded.append([name, *on_two_threads(path)])
        report.say(
            f"Seconds to count by search on one thread, in one run. A dash is more than {given.time_limit:g}."
        )
        report.table(["puzzle", *names, "auto / best"], rows)
        report.say("![Time by strategy](time.png)\n\n![Nodes by depth](nodes.png)")
        report.say(
            "## What each rule is worth\n\nHow many times more nodes the best strategy visits `--without` it."
        )
        report.table(["puzzle", "strategy", "nodes", *PRUNING], switched)
        report.say("## Two threads\n\nSeconds with `auto`, the best of 3 rounds.")
        report.table(["puzzle", "1 thread", "2 threads", "speed-up"], threaded)


if __name__ == "__main__":
    main()
