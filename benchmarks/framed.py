"""Times the search on framed sets, beside baselines/rowscan.c."""

import tempfile
from functools import partial
from itertools import product
from pathlib import Path
from statistics import geometric_mean

from harness import (
    EXAMPLES,
    Report,
    as_width_and_height,
    baseline,
    built,
    check_agreement,
    count,
    different_tiles,
    fastest,
    parser,
)

GENERATED = [("6x6", 8), ("7x6", 9), ("7x7", 10)]  # three of the colours are for the rim


def generated_files(folder):
    for (board, colours), seed in product(GENERATED, (1, 1000)):
        puzzle = different_tiles(board, colours, seed, frame=True, rim_colours=3)
        path = Path(folder) / puzzle.name
        path.write_text(as_width_and_height(puzzle))
        yield path


def main():
    options = parser(__doc__)
    options.add_argument(
        "files", nargs="*", type=Path, help="'width height', then a tile a line; 0 is the frame"
    )
    given = options.parse_args()
    with (
        Report("Framed sets", "framed.py --output results/framed.md", given.output) as report,
        tempfile.TemporaryDirectory() as folder,
    ):
        rows, ratios, rowscan = [], [], built("rowscan")
        for path in [EXAMPLES / "framed-7x7.txt", *given.files, *generated_files(folder)]:
            best = fastest({jobs: partial(count, path, "--border", 0, jobs=jobs) for jobs in (1, 2)}, 3)
            one, two = best[1]["seconds"], best[2]["seconds"]
            theirs = baseline([rowscan], path)
            check_agreement([theirs, *best.values()])
            ratios.append(theirs["seconds"] / one)
            figures = f"{one:.3f}", f"{one / two:.2f}", f"{theirs['seconds']:.2f}", f"{ratios[-1]:.1f}"
            rows.append([path.name, best[1]["count"], best[1]["strategy"], *figures])
        report.say(
            "Seconds as `count --json` gives them, with no flags but `--border 0`; the best of 3 rounds."
        )
        report.table(
            ["set", "tilings", "strategy", "1 thread", "speed-up on 2", "rowscan.c", "rowscan.c / ours"], rows
        )
        report.say(f"Geometric mean of the last column: {geometric_mean(ratios):.1f}.")


if __name__ == "__main__":
    main()
