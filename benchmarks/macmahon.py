"""Counts MacMahon's 24 squares on every rectangle that they fill: flat, on a cylinder and on a torus."""

import squaredeal
from harness import Report, parser

NARROW = ["1x24", "2x12", "3x8", "4x6"]
BOARDS = {"none": NARROW, "cylinder": [*NARROW, "6x4", "8x3", "12x2", "24x1"], "torus": NARROW}
PUBLISHED = {("none", "4x6", "R")}


def row(wrap, board, border, seconds):
    try:
        report = squaredeal.count_report(
            "4x6", board=board, wrap=wrap, border=border, up_to="colours", time_limit=seconds
        )
    except squaredeal.TimeLimitReached as stop:
        report = stop.partial
    figures = [
        f"over {seconds:g} s" if n is None else f"{n:,}"
        for n in (report.total, report.symmetries, report.count)
    ]
    source = "classes published" if (wrap, board, border) in PUBLISHED else "ours alone"
    return ["flat" if wrap == "none" else wrap, board, *figures, source]


def main():
    options = parser(__doc__)
    options.add_argument("--time-limit", type=float, default=400)
    given = options.parse_args()
    with Report(
        "MacMahon's 24 squares", "macmahon.py --output results/macmahon.md", given.output, timed=False
    ) as report:
        report.say(
            "A board is rows by columns, and a cylinder joins its last column to its first. "
            "Classes are `--up-to colours`: "
            "up to sliding, turning and flipping the board, and renaming colours. "
            '"Ours alone" means that we know of no published figure.'
        )
        for border, title, wraps in (
            ("free", "Any border", BOARDS),
            ("R", "A border of one given colour", ["none", "cylinder"]),
        ):
            rows = [row(wrap, board, border, given.time_limit) for wrap in wraps for board in BOARDS[wrap]]
            report.say(f"## {title}")
            report.table(["surface", "board", "tilings", "symmetries", "classes", "source"], rows)


if __name__ == "__main__":
    main()
