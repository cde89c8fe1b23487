"""Times `solve` on large boards."""

from itertools import product
from statistics import median

import squaredeal
from harness import Report, parser

FRAMED = [("12x12", 4), ("14x14", 4), ("16x16", 4), ("18x18", 3), ("20x20", 5)]


def every_tile(colours, rotate):
    words = map("".join, product("ABCDEFG"[:colours], repeat=4))
    return sorted({min(word[n:] + word[:n] for n in range(4 if rotate else 1)) for word in words})


def seconds(puzzle):
    (run,) = squaredeal.bench(puzzle, strategy="auto", first=True, time_limit=20).runs
    return run.seconds if run.found else float("inf")


def main():
    options = parser(__doc__)
    options.add_argument("--seeds", type=int, default=10)
    given = options.parse_args()
    with Report("A first tiling", "first.py --output results/first.md", given.output) as report:
        report.say("Seconds to one tiling, on one thread, with planning but without start-up.")
        rows = []
        for board, colours in FRAMED:
            times = [
                seconds(squaredeal.generate(board, colours, frame=True, seed=seed))
                for seed in range(given.seeds)
            ]
            rows.append([board, colours, f"{median(times):.2f}", f"{max(times):.2f}"])
        report.table(["`generate --frame`", "colours", f"median of {given.seeds} seeds", "slowest"], rows)
        rows = []
        for colours, board, rotate in [
            (5, "11x15", True),
            (4, "16x16", False),
            (6, "16x21", True),
            (7, "14x44", True),
        ]:
            puzzle = squaredeal.load(every_tile(colours, rotate), board=board, border="A", rotate=rotate)
            rows.append(
                [len(puzzle.tiles), colours, "yes" if rotate else "no", board, f"{seconds(puzzle):.2f}"]
            )
        report.table(["every tile, with a one-colour border", "colours", "turned", "board", "seconds"], rows)


if __name__ == "__main__":
    main()
