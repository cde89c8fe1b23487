"""How often `scan` reads a photograph exactly, whether it knows when it has not, and how soon it is mended.

FOLDER holds real photographs, and a `tiles.tsv` with the columns file, match and tiles: each tile is four
letters, and under halves `a` meets `A`. Rows whose column source says "rendered" are left out.
"""

import csv
import logging
import multiprocessing
import os
import statistics
import sys
from collections import Counter
from pathlib import Path

import squaredeal
from harness import Report, measure, parser

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import mending
import photos

OUTCOMES = ["exact", "exact, with doubts", "wrong, with doubts", "refused", "wrong, with no doubt"]


def outcome(photo):
    logging.disable(logging.WARNING)
    try:
        found = squaredeal.scan(photo.jpeg)
    except squaredeal.InputError:
        return "refused"
    if photos.is_same_box(found.puzzle, photo.tiles, photo.match):
        return OUTCOMES[bool(found.doubts)]
    return "wrong, with doubts" if found.doubts else "wrong, with no doubt"


def rendered(seed):
    photo = photos.photo(seed)
    return "rendered halves" if photo.match == "halves" else "rendered triangles", outcome(photo)


def real(photo):
    """Its outcome and, if it is misread with the right number of tiles, how checking its joins goes."""
    result = outcome(photo)
    if not result.startswith("wrong") or len((found := squaredeal.scan(photo.jpeg)).corners) != len(
        photo.tiles
    ):
        return result, "", "", ""
    taps, sheets, count = mending.checking_joins(photo.jpeg, photo.tiles, photo.match, found.corners)
    truth = squaredeal.count(photo.tiles, match=photo.match, board=str(found.puzzle.board))
    return (
        result,
        taps,
        sheets,
        "no count" if count is None else "the true count" if count == truth else "A WRONG COUNT",
    )


def real_photos(folder):
    with (folder / "tiles.tsv").open(encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row.get("source") != "rendered"]
    return [
        photos.Photo(
            (folder / row["file"]).read_bytes(),
            list(map(list, row["tiles"].split())),
            row["match"],
            row["file"],
        )
        for row in rows
    ]


def main():
    options = parser(__doc__)
    options.add_argument("folder", metavar="FOLDER", type=Path, nargs="?")
    options.add_argument("--first", type=int, default=2000, help="the reader was tuned on seeds below 2000")
    options.add_argument("--pictures", type=int, default=100, help="how many to render")
    given = options.parse_args()
    taken = real_photos(given.folder) if given.folder else []
    with Report("Reading photographs", "scan.py FOLDER --output results/scan.md", given.output) as report:
        with multiprocessing.get_context("spawn").Pool() as pool:
            counts = Counter(pool.map(rendered, range(given.first, given.first + given.pictures), 1))
            results = pool.map(real, taken, 1)
        counts.update(("real", result) for result, *_ in results)
        report.say(
            "The rendered pictures are drawn by `tests/photos.py`, and none was used for tuning. The real "
            "ones are other people's, so they are not in this repository. Most of their true tiles are "
            "model-labelled. The reader was tuned on them, so expect less on others."
        )
        kinds = sorted({kind for kind, _ in counts})
        report.table(
            ["pictures", *OUTCOMES], [[kind, *(counts[kind, each] for each in OUTCOMES)] for kind in kinds]
        )
        if taps := [each[1] for each in results if each[1] != ""]:
            report.say(
                "On each misread picture, a simulated owner sees only whether a join fits, and taps those "
                f"that the page has wrong. The median is {statistics.median(taps):g} taps. Each sheet of "
                "joins takes one more tap, to go on. The seconds are those of the whole command, on one core."
            )
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        runs = (
            measure([sys.executable, "-m", "squaredeal", "scan", given.folder / each.kind]) for each in taken
        )
        report.table(
            ["picture", "outcome", "taps", "sheets", "ends in", "seconds"],
            [[photo.kind, *result, f"{run.wall:.1f}"] for photo, result, run in zip(taken, results, runs)],
        )


if __name__ == "__main__":
    main()
