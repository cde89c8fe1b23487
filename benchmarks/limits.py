"""Measures time and memory under a time limit: at the usual size, at ten times it, and at
the stated limits.
"""

import squaredeal
from harness import SQUAREDEAL, Report, measure, parser, puzzle_file

COMMANDS = ["count", "solve --format line", "repair", "best --format line"]


def puzzles():
    largest = squaredeal.generate("40x50", 249, frame=True, seed=1).as_dict()
    return {
        "25 tiles": squaredeal.load("5x5"),
        "256 tiles, 22 colours": squaredeal.generate("16x16", 22, frame=True, rim_colours=5, seed=1),
        "2,000 tiles, 250 colours": squaredeal.load(largest),
        "the same, one tile spoilt": squaredeal.load(
            largest | {"tiles": [["1", "2", "3", "4"], *largest["tiles"][1:]]}
        ),
        "2,000 tiles in a line": squaredeal.generate("1x2000", 249, seed=1),
        "250 tiles of `*`, on 2x2": squaredeal.load([[n, "*", "*", "*"] for n in range(250)], board="2x2"),
    }


def main():
    options = parser(__doc__)
    options.add_argument("--time-limit", type=float, default=2)
    given = options.parse_args()
    with Report("At the limits", "limits.py --output results/limits.md", given.output) as report:
        rows = []
        for name, puzzle in puzzles().items():
            with puzzle_file(puzzle) as path:
                runs = [
                    measure([*SQUAREDEAL, *each.split(), path, "--time-limit", given.time_limit])
                    for each in COMMANDS
                ]
            rows.append([name, *(f"{run.wall:.1f} s, {run.megabytes:.0f} MB" for run in runs)])
        report.say(
            f"The whole process, with `--time-limit {given.time_limit:g}`. Start-up, "
            "which the limit leaves out, is about a second of it."
        )
        report.table(["", *(f"`{each.split()[0]}`" for each in COMMANDS)], rows)


if __name__ == "__main__":
    main()
