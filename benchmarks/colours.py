"""Times each engine, and `auto`, on random 5x5 boxes of 3 to 9 colours."""

import logging
import random
from itertools import count as naturals

import matplotlib.pyplot as plt

import squaredeal
from harness import Report, count, parser, puzzle_file, whole_count

COLOURS = range(3, 10)
ENGINES = ["sieve", "meet", "search", "auto"]
GLANCE = 5  # seconds for an engine that `auto` passes over, which is far enough behind for that to show


def box(colours):
    """24 different tiles and the wild. Three colours make only 24, so there some are alike."""
    for seed in naturals():
        rng = random.Random(seed)
        tiles = [rng.choices("ABCDEFGHIJKL"[:colours], k=4) for _ in range(24)]
        puzzle = squaredeal.load([*tiles, "****"], border="free")
        if len(puzzle.palette) == colours and (colours == 3 or len(puzzle.copies) == 25):
            return puzzle


def timed(path, engine, limit):
    """None if the engine declines the puzzle."""
    try:
        squaredeal.count(path, engine=engine, jobs=1, time_limit=0.3)
    except squaredeal.InputError:
        return None
    except squaredeal.TimeLimitReached:
        pass
    run = whole_count([path, "--engine", engine], limit)
    return run if run["complete"] or run["done"] else None


def plot(runs, path):
    figure, axes = plt.subplots(figsize=(7, 4.2), layout="constrained")
    for engine in ENGINES:
        points = [(colours, own[engine]["seconds"]) for colours, own in runs.items() if own[engine]]
        style = {"linestyle": "", "marker": "o", "markersize": 11, "fillstyle": "none", "color": "black"}
        axes.plot(*zip(*points), label=engine, **(style if engine == "auto" else {"marker": "."}))
    axes.set(xlabel="colours", ylabel="seconds on one thread", yscale="log", ylim=(0.05, 1e5), xticks=COLOURS)
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=100)


def row(colours, runs):
    def shown(run):
        if not run:
            return ""
        rounded = float(f"{run['seconds']:.2g}")
        return "~" * (not run["complete"]) + f"{rounded:,g}"

    best = min(run["seconds"] for engine, run in runs.items() if run and engine != "auto")
    auto = runs["auto"]
    return [colours, *map(shown, runs.values()), auto["engine"], f"{auto['seconds'] / best:.2f}"]


def main():
    options = parser(__doc__)
    options.add_argument("--time-limit", type=float, default=400)
    given = options.parse_args()
    logging.disable(logging.WARNING)
    with Report(
        "Time by number of colours", "colours.py --output results/colours.md", given.output
    ) as report:
        count("4x6")
        runs = {}
        for colours in COLOURS:
            with puzzle_file(box(colours)) as path:
                auto = timed(path, "auto", given.time_limit)
                limits = dict.fromkeys(ENGINES[:-1], GLANCE) | {auto["engine"]: given.time_limit}
                runs[colours] = {each: timed(path, each, limit) for each, limit in limits.items()} | {
                    "auto": auto
                }
        report.say(
            "Seconds on one thread, for a random 5x5 box of 24 tiles and the wild in each number of colours. "
            f"A time with `~` is scaled up from its first {GLANCE} s, and is rough. It "
            "overstates the sieve, whose first terms are its dearest. A blank is an "
            "engine that declined. "
            "These are long counts, beside which choosing costs nothing; "
            "[it loses most on short ones](choosing.md)."
        )
        report.table(
            ["colours", *ENGINES, "`auto` chose", "auto / best"], [row(*each) for each in runs.items()]
        )
        if given.output:
            plot(runs, given.output.with_suffix(".png"))
            report.say(f"![Time against colours, for each engine]({given.output.stem}.png)")


if __name__ == "__main__":
    main()
