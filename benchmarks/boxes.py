"""Times the count of boxes that have no symmetry, beside programs in C, and of the 24 squares on a cube."""

import os
from functools import partial

import squaredeal
from harness import (
    EXAMPLES,
    Report,
    built,
    check_agreement,
    count,
    fastest,
    measure,
    parser,
    text_file,
)

NAMES = {3: "three", 4: "four", 5: "five", 6: "six", 7: "seven", 8: "eight"}
SPARSE_SAMPLED = {4: 7, 5: 17}  # the baseline runs one batch of terms in so many
KNOWN = {4: "3232842596897448", 5: "8110220883444"}  # from whole runs of sparse.c
MIDDLING = [(7, "5x5"), (8, "5x5"), (7, "4x6")]
AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+bmi,+bmi2,+fma,+popcnt,+lzcnt"}


def box(colours):
    return EXAMPLES / f"box-{NAMES[colours]}-colours.txt"


def as_digits(colours, wild=""):
    puzzle = squaredeal.load(box(colours))
    digits = {name: str(n) for n, name in enumerate(puzzle.palette.names)}
    tiles = puzzle.as_dict()["tiles"]
    return " ".join(wild if "*" in tile else "".join(map(digits.get, tile)) for tile in tiles)


def theirs(command, text):
    """These baselines print their count, or 0 if they sampled, and the seconds that all would take."""
    with text_file(text) as path:
        total, seconds = measure(command, path).output.split()[:2]
    return {"count": total if int(total) else None, "seconds": float(seconds)}


def compared(ours, baseline, rounds):
    own, other = fastest({"ours": ours, "theirs": baseline}, rounds).values()
    figures = (f"{float(f'{n:.3g}'):,g}" for n in (own["seconds"], own["megabytes"], other["seconds"]))
    return own, other, [own["engine"], *figures, f"{own['seconds'] / other['seconds']:.2f}"]


def against_sparse(report, rounds):
    rows = []
    for vectors, flags, environment in (
        ("native", [], None),
        ("AVX2 alone", ["-march=haswell"], os.environ | AVX2),
    ):
        count("4x6", environment=environment)
        for colours, sampled in SPARSE_SAMPLED.items():
            baseline = partial(
                theirs, [built("sparse", f"-DK={colours}", *flags), sampled], as_digits(colours)
            )
            own, _, figures = compared(
                partial(count, box(colours), environment=environment), baseline, rounds
            )
            check_agreement([own, {"count": KNOWN.get(colours)}])
            rows.append([f"{NAMES[colours]} colours, {vectors}", f"{int(own['count']):,}", *figures])
    report.say(
        "## Four and five colours\n\nOur counts are whole. "
        "The baseline's times are scaled up from an even sample of its terms."
    )
    report.table(["5x5", "tilings", "engine", "seconds", "peak MB", "sparse.c", "ours / sparse.c"], rows)


def on_a_cube(report):
    cube, flat = count("4x6", "--board", "cube:2"), count("5x5")
    report.say(
        f"## A cube\n\nThe 24 three-colour squares cover `cube:2` in {int(cube['count']):,} ways. That takes "
        f"{cube['seconds']:.0f} s, which is {cube['seconds'] / flat['seconds']:.0f} times the built-in 5x5."
    )


def against_quarters(report, cases, rounds):
    program, rows = built("quarters"), []
    for colours, board in cases:
        baseline = [program, colours, board, 1]
        with text_file(as_digits(colours, "****" if board == "5x5" else "")) as path:
            ours = partial(count, path, "--board", board, "--match", "same")
            own, other, figures = compared(ours, partial(theirs, baseline, as_digits(colours)), rounds)
        check_agreement([own, other])
        rows.append([f"{NAMES[colours]} colours, {board}", f"{int(own['count']):,}", *figures])
    report.table(["box", "tilings", "engine", "seconds", "peak MB", "quarters.c", "ours / quarters.c"], rows)


def main():
    options = parser(__doc__)
    options.add_argument("--rounds", type=int, default=1)
    given = options.parse_args()
    with Report("Typed-in boxes", "boxes.py --output results/boxes.md", given.output) as report:
        rounds = f"the best of {given.rounds} rounds" if given.rounds > 1 else "one run each"
        report.say(f"The boxes in `docs/examples/`, by `auto` on one thread; {rounds}, taking turns.")
        against_sparse(report, given.rounds)
        on_a_cube(report)
        report.say(
            "## Seven and eight colours\n\nThe 4x6 leaves out the wild. The two programs' counts agree."
        )
        against_quarters(report, MIDDLING, given.rounds)


if __name__ == "__main__":
    main()
