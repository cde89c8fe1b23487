"""Times the count of boxes that have no symmetry, beside baselines/pinwheel.c and, if
named, another release.
"""

import shlex
from functools import partial

import squaredeal
from harness import (
    EXAMPLES,
    SQUAREDEAL,
    Report,
    built,
    check_agreement,
    count,
    fastest,
    measure,
    parser,
    puzzle_file,
    text_file,
)

BOXES = {"three": 3, "four": 4, "five": 5}
SAMPLED = {3: 11, 4: 31, 5: 151}  # the baseline runs one term in so many
COUNTS = ["4x6", "5x5", "5x5 --place 1,1=RRGB"]
PICKS = ["--number 1", "--number 10000000000000000000", "--random 1 --seed 1", "--random 1 --seed 2"]


def whole_count(arguments, limit, program=SQUAREDEAL):
    """A count that meets the limit is scaled up by the fraction that it did."""
    run = count(*arguments, "--engine", "sieve", "--time-limit", limit, program=program)
    return run | {"seconds": run["seconds"] / run.get("done", 1)}


def pinwheel(program, path, colours):
    with text_file(path.read_text().translate(str.maketrans("RGBYK", "01234"))) as digits:
        return {"seconds": float(measure([program, SAMPLED[colours]], digits).output.split()[1])}


def pick(arguments, program):
    run = measure([*program, "pick", "5x5", *arguments.split(), "--format", "line", "--jobs", 1])
    return {"seconds": run.wall, "count": run.output}


def against_pinwheel(report, limit, rounds):
    rows = []
    for name, colours in BOXES.items():
        path, program = EXAMPLES / f"box-{name}-colours.txt", built("pinwheel", f"-DK={colours}")
        tasks = {
            "ours": partial(whole_count, [path], limit),
            "theirs": partial(pinwheel, program, path, colours),
        }
        ours, theirs = fastest(tasks, rounds).values()
        figures = (f"{n:.0f}" for n in (ours["seconds"], ours["megabytes"], theirs["seconds"]))
        rows.append([f"`{path.name}`", *figures, f"{ours['seconds'] / theirs['seconds']:.2f}"])
    report.table(["5x5", "seconds", "peak MB", "pinwheel.c", "ours / pinwheel.c"], rows)
    report.say(
        "pinwheel.c is written for AVX-512. Without it, the compiler makes poor code, which flatters us."
    )


def against_release(report, limit, rounds, other):
    four = squaredeal.load(EXAMPLES / "box-four-colours.txt").as_dict()["tiles"][:24]
    rows = []
    with puzzle_file(squaredeal.load(four, board="4x6")) as path:
        cases = {
            **{f"`count {each}`": partial(whole_count, each.split(), limit) for each in COUNTS},
            "`count`, four colours on the 4x6": partial(whole_count, [path], limit),
            **{f"`pick 5x5 {each}`": partial(pick, each) for each in PICKS},
        }
        for name, case in cases.items():
            tasks = {"ours": partial(case, SQUAREDEAL), "theirs": partial(case, other)}
            ours, theirs = fastest(tasks, min(rounds, 2) if "pick" in name else rounds).values()
            check_agreement([ours, theirs])
            a, b = ours["seconds"], theirs["seconds"]
            rows.append([name, f"{a:.2f}", f"{b:.2f}", f"{b / a:.1f}"])
    version = measure([*other, "--version"]).output.split()[-1]
    report.say(
        f"Beside release {version}, whose command was given with `--against`. "
        "For `pick` it is the time of the whole process, and the best of at most two rounds."
    )
    report.table(["", "seconds", "the other release", "times as fast"], rows)


def main():
    options = parser(__doc__)
    options.add_argument("--time-limit", type=float, default=10)
    options.add_argument("--rounds", type=int, default=3)
    options.add_argument("--against", type=shlex.split, help="the command of another release")
    given = options.parse_args()
    with Report("Typed-in boxes", "boxes.py --output results/boxes.md", given.output) as report:
        report.say(
            f"One thread; the best of {given.rounds} rounds, taking turns. Counts longer than "
            f"{given.time_limit:g} s, and all the baseline's, are scaled up from part of the run."
        )
        count("4x6")
        against_pinwheel(report, given.time_limit, given.rounds)
        if given.against:
            against_release(report, given.time_limit, given.rounds, given.against)


if __name__ == "__main__":
    main()
