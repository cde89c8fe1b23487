"""Times the search on framed sets, beside any baseline command."""

import tempfile
from functools import partial
from itertools import product
from pathlib import Path
from statistics import geometric_mean

from harness import Report, baseline, check_agreement, count, different_tiles, fastest, parser

GENERATED = [("6x6", 8), ("7x6", 9), ("7x7", 10)]  # three of the colours are for the rim


def generated_files(folder):
    for (board, colours), seed in product(GENERATED, (1, 1000)):
        puzzle = different_tiles(board, colours, seed, frame=True, rim_colours=3)
        path = Path(folder) / puzzle.name
        lines = [(puzzle.board.cols, puzzle.board.rows), *puzzle.as_dict()["tiles"]]
        path.write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))
        yield path


def main():
    options = parser(__doc__)
    options.add_argument(
        "files", nargs="*", type=Path, help="'width height', then a tile a line; 0 is the frame"
    )
    options.add_argument(
        "--baseline", help="a command that reads such a file on standard input and prints its count first"
    )
    given = options.parse_args()
    with (
        Report("Framed sets", "framed.py --baseline COMMAND [FILE...]", given.output) as report,
        tempfile.TemporaryDirectory() as folder,
    ):
        rows, ratios = [], []
        for path in [*given.files, *generated_files(folder)]:
            best = fastest({jobs: partial(count, path, "--border", 0, jobs=jobs) for jobs in (1, 2)}, 3)
            one, two = best[1]["seconds"], best[2]["seconds"]
            rows.append(
                [path.name, best[1]["count"], best[1]["strategy"], f"{one:.3f}", f"{one / two:.2f}", "", ""]
            )
            if given.baseline:
                theirs = baseline(given.baseline, path)
                check_agreement([theirs, *best.values()])
                ratios.append(theirs["seconds"] / one)
                rows[-1][-2:] = f"{theirs['seconds']:.2f}", f"{ratios[-1]:.1f}"
        report.say(
            "Seconds as `count --json` gives them, with no flags but `--border 0`; the best of 3 rounds."
        )
        report.table(
            ["set", "tilings", "strategy", "1 thread", "speed-up on 2", "baseline", "baseline / ours"], rows
        )
        if ratios:
            report.say(f"Geometric mean of the last column: {geometric_mean(ratios):.1f}.")


if __name__ == "__main__":
    main()
