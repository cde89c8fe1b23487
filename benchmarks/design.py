"""How few clues hard challenges have, and how few colours unique puzzles need."""

import time
from collections import Counter

import squaredeal
from harness import Report, parser


def timed(function, *arguments, **keywords):
    began = time.perf_counter()
    return function(*arguments, **keywords), time.perf_counter() - began


def main():
    options = parser(__doc__)
    options.add_argument("--seeds", type=int, default=6)
    options.add_argument("--seconds", type=float, default=30, help="for each search for the fewest colours")
    given = options.parse_args()
    squaredeal.challenge(level="medium", seed=0)  # loads the kernels
    with Report("Making puzzles", "design.py --output results/design.md", given.output) as report:
        report.say("Challenges for the 5x5, on one thread.")
        rows = []
        for level in ("easy", "medium", "hard"):
            runs = [timed(squaredeal.challenge, level=level, seed=seed) for seed in range(given.seeds)]
            clues = Counter(len(made.puzzle.pins) for (made,), _ in runs)
            seconds = [each for _, each in runs]
            spread = ", ".join(f"{n} ({times})" for n, times in sorted(clues.items()))
            rows.append([level, spread, f"{sum(seconds) / len(seconds):.1f}", f"{max(seconds):.1f}"])
        report.table(["level", f"clues (of {given.seeds} seeds)", "mean seconds", "slowest"], rows)
        report.say(
            f"`generate --fewest-colours --distinct --seed 1 --time-limit {given.seconds:g}`, "
            "with a free border."
        )
        rows = []
        for board, start in (("3x3", 6), ("4x4", 8), ("5x5", 11)):
            puzzle = squaredeal.generate(
                board, start, fewest_colours=True, distinct=True, seed=1, time_limit=given.seconds
            )
            rows.append([board, start, len(puzzle.palette)])
        report.table(["board", "starting from `--colours`", "colours reached"], rows)


if __name__ == "__main__":
    main()
