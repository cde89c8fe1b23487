"""Times counting many small puzzles, and listing one tiling of each class."""

import json
import os
import sys
import time
from pathlib import Path

from harness import SQUAREDEAL, Report, measure, parser

# It runs in a process of its own, so that another checkout can run it too.
RATES = """
import json, os, random, time
import squaredeal

rng = random.Random(1)
rates, rules = {}, {"match": "halves", "border": "free"}
for board, tiles, colours, number in (("3x3", 9, "ABCDabcd", 20_000), ("4x4", 16, "ABCDEFabcdef", 2_000)):
    sets = [[rng.choices(colours, k=4) for _ in range(tiles)] for _ in range(number)]
    few = sets[: number // 40]
    loaded = [squaredeal.load(each, **rules) for each in sets[: number // 4]]
    lines = [json.dumps({"tiles": each, "title": str(n)}).encode() for n, each in enumerate(sets)]
    many = lambda given, **how: lambda: list(squaredeal.count_many(given, jobs=1, **rules, **how))
    ways = {
        "a loop over `count`": lambda: [squaredeal.count(each, **rules) for each in few],
        "`count_many`, of lists": many(sets),
    }
    if not os.environ.get("PYTHONPATH"):
        ways |= {
            "`count_many`, of `Puzzle`s": many(loaded),
            "`count_many`, of JSON": many(lines),
            "`count_many`, of lists, up to rotation": many(sets, up_to="rotation"),
            "`count_many`, of lists, up to colours": many(sets, up_to="colours"),
        }
    for name, way in [*ways.items()] * 3:
        began = time.perf_counter()
        rate = len(way()) / (time.perf_counter() - began)
        rates[f"{board}, {name}"] = max(rates.get(f"{board}, {name}", 0), rate)
print(json.dumps(rates))
"""
LISTED = {
    "`corners`": ["corners"],
    "`corners`, on the 5x5 less its centre": ["corners", "--board", "5x5", "--hole", "3,3"],
}


def rates(source=None):
    environment = os.environ | {"PYTHONPATH": str(source)} if source else None
    return json.loads(measure([sys.executable, "-c", RATES], environment=environment).output)


def listing(arguments, level):
    began = time.perf_counter()
    lines = measure(
        [*SQUAREDEAL, "solve", *arguments, "--all", "--up-to", level, "--format", "line", "--jobs", 1]
    )
    return time.perf_counter() - began, lines.output.count("\n")


def listing_row(name, arguments):
    rounds = [[listing(arguments, level) for level in ("none", "colours")] for _ in range(3)]
    (everything, tilings), (leaders, classes) = map(min, zip(*rounds))
    return [
        name,
        f"{tilings:,}",
        f"{everything:.2f}",
        f"{classes:,}",
        f"{leaders:.2f}",
        f"{leaders / everything:.2f}",
    ]


def main():
    options = parser(__doc__)
    options.add_argument("--against", type=Path, help="the `solver` folder of another checkout, to time too")
    given = options.parse_args()
    with Report("Many puzzles, and many tilings", "many.py --output results/many.md", given.output) as report:
        report.say(
            "Random tiles in halves: four pictures on the 3x3, and six on the 4x4. "
            "One thread; the best of 3 rounds."
        )
        ours = rates()
        report.table(["way", "counts a second"], [[name, f"{rate:,.0f}"] for name, rate in ours.items()])
        if given.against:
            print(f"{given.against}: {rates(given.against)}\n")
        report.say(
            "## Listing up to colours\n\nSeconds for the whole process, on one thread; the best of 3 rounds."
        )
        report.table(
            ["puzzle", "tilings", "seconds", "classes", "seconds", "classes / tilings"],
            [listing_row(*each) for each in LISTED.items()],
        )


if __name__ == "__main__":
    main()
