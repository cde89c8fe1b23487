"""Times counting, picking and start-up on the built-in puzzles, beside baselines/sieve.c."""

import os
import sys
import tempfile
from functools import partial

from harness import (
    EXAMPLES,
    SQUAREDEAL,
    Report,
    baseline,
    built,
    check_agreement,
    count,
    fastest,
    measure,
    parser,
)


def counting(report, baselines, rounds):
    rows, seconds = [], {}
    for name, command in baselines.items():
        tasks = {"one": partial(count, name), "two": partial(count, name, jobs=2)}
        best = fastest(tasks | ({"baseline": partial(baseline, command)} if command else {}), rounds)
        check_agreement(best.values())
        seconds[name] = {task: result["seconds"] for task, result in best.items()}
        one, two, theirs = (seconds[name].get(task) for task in ("one", "two", "baseline"))
        against = [f"{theirs:.2f}", f"{one / theirs:.2f}"] if theirs else ["", ""]
        rows.append(
            [
                f"`{name}`",
                f"{one:.2f}",
                *against,
                f"{two:.2f}",
                f"{one / two:.2f}",
                f"{best['two']['megabytes']:.0f}",
            ]
        )
    report.say(
        f"## Counting\n\nSeconds as `count --json` gives them, without imports; the best of {rounds} rounds."
    )
    report.table(
        ["puzzle", "1 thread", "baseline", "ours / baseline", "2 threads", "speed-up", "peak MB"], rows
    )

    best = fastest({board: partial(count, "4x6", "--board", board) for board in ("4x6", "3x3", "1x24")}, 3)
    plain = best.pop("4x6")["seconds"]
    rows = [
        [board, f"{int(run['count']):,}", f"{run['seconds']:.2f}", f"{run['seconds'] / plain:.2f}"]
        for board, run in best.items()
    ]
    report.table(["the 24 tiles on", "tilings", "1 thread", "against the 4x6"], rows)
    return seconds["5x5"].get("baseline")


def picking(report, theirs):
    rows = []
    for number in (1, 10**19):
        run = measure([*SQUAREDEAL, "pick", "5x5", "--number", number, "--jobs", 2])
        rows.append(
            [number, f"{run.wall:.1f}", f"{run.wall / theirs:.1f}" if theirs else "", f"{run.megabytes:.0f}"]
        )
    report.say("## Picking\n\nThe whole process, on two threads.")
    report.table(["`pick 5x5 --number`", "seconds", "against the baseline's count", "peak MB"], rows)


def starting(report):
    rows = []
    for command in (
        "--help",
        "solve",
        "count",
        "hint macmahon --place 2,2=GGGG",
    ):
        with tempfile.TemporaryDirectory() as cache:
            environment = os.environ | {"NUMBA_CACHE_DIR": cache}
            cold, *warm = (
                measure([*SQUAREDEAL, *command.split()], environment=environment).wall for _ in range(3)
            )
        rows.append([f"`{command}`", f"{cold:.1f}", f"{min(warm):.2f}"])
    report.say("## Starting\n\nSeconds for the whole process. The first run compiles.")
    report.table(["command", "first run", "later runs"], rows)


def small_puzzles(report):
    rows = []
    for name in ("solve", "count", "hint"):
        with tempfile.TemporaryDirectory() as cache:
            # Installing a package writes its bytecode. Here the first round does.
            bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
            environment = os.environ | {"NUMBA_CACHE_DIR": cache} | bytecode
            commands = (
                [*SQUAREDEAL, name, EXAMPLES / "halves-by-suffix.csv"],
                [sys.executable, "-c", "import numpy"],
            )
            rounds = [
                [measure(command, environment=environment).wall for command in commands] for _ in range(7)
            ]
        ours, numpy = map(min, zip(*rounds))
        rows.append([f"`{name}`", f"{ours:.2f}", f"{numpy:.2f}", f"{ours / numpy:.1f}"])
    report.say(
        "## Nine tiles\n\nThe whole process, with bytecode but no compiled kernel; the best of 7 rounds."
    )
    report.table(["command", "seconds", "`import numpy`", "ratio"], rows)


def main():
    options = parser(__doc__)
    options.add_argument("--rounds", type=int, default=3)
    given = options.parse_args()
    with Report(
        "The built-in puzzles",
        "builtins_speed.py --output results/builtins.md",
        given.output,
    ) as report:
        count("4x6")
        sieve = built("sieve")
        picking(report, counting(report, {"4x6": [sieve, 4], "5x5": [sieve, 5]}, given.rounds))
        starting(report)
        small_puzzles(report)


if __name__ == "__main__":
    main()
