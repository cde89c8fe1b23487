"""Times the count of boxes that have no symmetry, beside baselines/pinwheel.c and, if
named, another release.
"""

import shlex

import squaredeal
from harness import EXAMPLES, SQUAREDEAL, Report, built, count, measure, parser, puzzle_file, text_file

BOXES = {"three": 3, "four": 4, "five": 5}
SAMPLED = {3: 101, 4: 701, 5: 3001}  # the baseline runs one term in so many


def whole_seconds(arguments, limit, program=SQUAREDEAL):
    """A count that meets the limit is scaled up by the fraction that it did."""
    run = count(*arguments, "--engine", "sieve", "--time-limit", limit, program=program)
    return run["seconds"] / run.get("done", 1), run


def against_pinwheel(report, limit):
    rows = []
    for name, colours in BOXES.items():
        path = EXAMPLES / f"box-{name}-colours.txt"
        ours, run = whole_seconds([path], limit)
        with text_file(path.read_text().translate(str.maketrans("RGBYK", "01234"))) as digits:
            theirs = float(
                measure([built("pinwheel", f"-DK={colours}"), SAMPLED[colours]], digits).output.split()[1]
            )
        rows.append(
            [
                f"`{path.name}`",
                f"{ours:.0f}",
                f"{run['megabytes']:.0f}",
                f"{theirs:.0f}",
                f"{ours / theirs:.2f}",
            ]
        )
    report.table(["5x5", "seconds", "peak MB", "pinwheel.c", "ours / pinwheel.c"], rows)
    report.say(
        "pinwheel.c is written for 64-byte vectors. "
        "Without AVX-512 the compiler makes poor code of it, which flatters us."
    )


def against_release(report, limit, program):
    four = squaredeal.load(EXAMPLES / "box-four-colours.txt").as_dict()["tiles"][:24]
    with puzzle_file(squaredeal.load(four, board="4x6")) as path:
        cases = {
            "`4x6`": ["4x6"],
            "`5x5`": ["5x5"],
            "`5x5 --place 1,1=RRGB`": ["5x5", "--place", "1,1=RRGB"],
            "four colours on the 4x6": [path],
        }
        times = {
            name: [whole_seconds(arguments, limit, each)[0] for each in (SQUAREDEAL, program)]
            for name, arguments in cases.items()
        }
    times["`pick 5x5 --number 1`, the whole process"] = [
        measure([*each, "pick", "5x5", "--number", 1, "--jobs", 1]).wall for each in (SQUAREDEAL, program)
    ]
    version = measure([*program, "--version"]).output.split()[-1]
    report.say(f"Beside release {version}, whose command was given with `--against`.")
    report.table(
        ["", "seconds", "the other release", "times as fast"],
        [[name, f"{a:.2f}", f"{b:.2f}", f"{b / a:.1f}"] for name, (a, b) in times.items()],
    )


def main():
    options = parser(__doc__)
    options.add_argument("--time-limit", type=float, default=30)
    options.add_argument("--against", type=shlex.split, help="the command of another release")
    given = options.parse_args()
    with Report("Typed-in boxes", "boxes.py --output results/boxes.md", given.output) as report:
        report.say(
            f"One thread. Counts longer than {given.time_limit:g} s, and all the baseline's, "
            "are scaled up from part of the run."
        )
        count("4x6")
        against_pinwheel(report, given.time_limit)
        if given.against:
            against_release(report, given.time_limit, given.against)


if __name__ == "__main__":
    main()
