"""Scores `best` against time on sets like Eternity II, beside baselines/slipscan.c.

Needs the `plots` extra.
"""

import json
from statistics import mean

from matplotlib.figure import Figure

from harness import SQUAREDEAL, Report, as_width_and_height, built, measure, parser, puzzle_file, text_file
from squaredeal import generate

OTHERS = {
    "8x8, 14 colours, free border": ("8x8", 14, False),
    "16x16, 17 colours, free border": ("16x16", 17, False),
    "16x16, 8 colours": ("16x16", 8, True),
    "30x30, 30 colours": ("30x30", 30, True),
}


def best(puzzle, seconds):
    with puzzle_file(puzzle) as path:
        run = measure([*SQUAREDEAL, "best", path, "--jobs", 1, "--time-limit", seconds, "--json"])
    return json.loads(run.output) | {"megabytes": run.megabytes}


def slipscan(program, puzzle, seconds):
    with text_file(as_width_and_height(puzzle)) as path:
        return len(puzzle.board.joins) - int(measure([program, seconds], path).output.split()[0])


def plot(path, times, curves):
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="seconds, on one thread", ylabel="joins matched, of 480")
    for name, scores in curves.items():
        axes.plot(times, scores, "o-", label=name)
    axes.set_xticks(times, map(str, times))
    axes.legend()
    figure.savefig(path, dpi=90)


def main():
    options = parser(__doc__)
    options.add_argument("--sets", type=int, default=3)
    options.add_argument("--times", type=int, nargs="+", default=[1, 5, 30])
    given, program = options.parse_args(), built("slipscan")
    sets = [generate("16x16", 22, frame=True, rim_colours=5, seed=100 + n) for n in range(given.sets)]
    with Report("The closest layout", "closest.py --output results/closest.md", given.output) as report:
        rows, curves = [], {"squaredeal best": [], "slipscan.c": []}
        for seconds in given.times:
            runs, theirs = zip(
                *((best(puzzle, seconds), slipscan(program, puzzle, seconds)) for puzzle in sets)
            )
            ours = [run["matched"] for run in runs]
            for curve, scores in zip(curves.values(), (ours, theirs)):
                curve.append(mean(scores))
            listed = (", ".join(map(str, scores)) for scores in (ours, theirs))
            rows.append(
                [
                    seconds,
                    *listed,
                    f"{mean(ours) - mean(theirs):.1f}",
                    f"{max(run['megabytes'] for run in runs):.0f}",
                ]
            )
        report.say(
            "Joins matched, of 480, on one thread, "
            "for sets from `generate --board 16x16 --colours 22 --frame --rim-colours 5`."
        )
        report.table(["seconds", "`best`", "slipscan.c", "mean lead", "peak MB"], rows)
        if given.output:
            plot(given.output.with_suffix(".png"), given.times, curves)
            report.say(f"![Score against time]({given.output.with_suffix('.png').name})")
        runs = {
            name: best(generate(board, colours, frame=frame, seed=1), 5)
            for name, (board, colours, frame) in OTHERS.items()
        }
        report.table(
            ["other generated sets, in 5 s", "matched", "joins"],
            [[name, run["matched"], run["joins"]] for name, run in runs.items()],
        )


if __name__ == "__main__":
    main()
