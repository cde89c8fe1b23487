"""Times counting, picking and start-up on the built-in puzzles, beside any baseline commands."""

import os
import tempfile
from functools import partial

from harness import SQUAREDEAL, Report, baseline, check_agreement, count, fastest, measure, parser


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
        "count --show",
        "hint macmahon --place 2,2=GGGG",
        "estimate 4x6",
    ):
        with tempfile.TemporaryDirectory() as cache:
            environment = os.environ | {"NUMBA_CACHE_DIR": cache}
            cold, *warm = (
                measure([*SQUAREDEAL, *command.split()], environment=environment).wall for _ in range(4)
            )
        rows.append([f"`{command}`", f"{cold:.1f}", f"{min(warm):.2f}"])
    report.say("## Starting\n\nSeconds for the whole process. The first run compiles.")
    report.table(["command", "first run", "later runs"], rows)


def main():
    options = parser(__doc__)
    options.add_argument("--baseline-4x6", help="a command that prints the 4x6's count first")
    options.add_argument("--baseline-5x5", help="the same for the 5x5")
    options.add_argument("--rounds", type=int, default=7)
    given = options.parse_args()
    with Report(
        "The built-in puzzles",
        "builtins_speed.py --baseline-4x6 COMMAND --baseline-5x5 COMMAND",
        given.output,
    ) as report:
        count("4x6")
        picking(
            report, counting(report, {"4x6": given.baseline_4x6, "5x5": given.baseline_5x5}, given.rounds)
        )
        starting(report)


if __name__ == "__main__":
    main()
