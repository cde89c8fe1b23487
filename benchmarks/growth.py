"""Shows how time and memory grow with the size of the board and the number of colours."""

from harness import Report, count, parser, puzzle_file
from squaredeal import generate


def cell(side, colours, frame, seconds):
    with puzzle_file(generate(f"{side}x{side}", colours, frame=frame, seed=1)) as path:
        run = count(path, "--time-limit", seconds)
    time = f"{run['seconds']:.2f} s" if run["complete"] else f"over {seconds:g} s"
    return f"{time}, {run['megabytes']:.0f} MB, {run['strategy'] or 'sieve'}"


def main():
    options = parser(__doc__)
    options.add_argument("--time-limit", type=float, default=1)
    given = options.parse_args()
    with Report(
        "Growth with size and colours", "growth.py --output results/growth.md", given.output
    ) as report:
        report.say("`count --jobs 1` of `generate --seed 1`: time, peak memory, and what `auto` chose.")
        for title, frame, palette in (
            ("Framed", True, (2, 4, 8, 16, 64)),
            ("Free border", False, (2, 4, 8, 16, 64)),
        ):
            rows = [
                [f"{side}x{side}", *(cell(side, n, frame, given.time_limit) for n in palette)]
                for side in (4, 5, 6, 8, 12, 20)
            ]
            report.table([title, *(f"{n} colours" for n in palette)], rows)


if __name__ == "__main__":
    main()
