"""Works out the counts and the quoted tilings that results/ holds."""

import squaredeal
from harness import Report, parser
from squaredeal.options import LEVELS
from squaredeal.write.tilings import as_line

CONFIRMED = """## How each is confirmed

| count | by |
| --- | --- |
| `5x5`, `4x6` | [A certificate](certificates.md), whose checker shares no code with the engines. \
We know of no published figure. |
| `macmahon` | The search and the sieve, as `count macmahon --check` shows, and \
[two other solvers](peers.md). Kadon Enterprises, who make the set, give the 13,328 classes at \
gamepuzzles.com/edgemtch.htm; we saw that page only as others quote it. The older 12,261 is still printed. |
| Up to symmetry | Burnside's lemma, whose division must leave no remainder. \
For `macmahon`, a test lists the classes too. |"""


def main():
    with Report(
        "Counts", "counts.py --output results/counts.md", parser(__doc__).parse_args().output, timed=False
    ) as report:
        names = ("5x5", "4x6", "macmahon")
        counts = {name: [squaredeal.count(name, up_to=level) for level in LEVELS] for name in names}
        rows = [[f"`{name}`", *(f"{n:,}" for n in counts[name])] for name in names]
        report.table(["puzzle", "tilings", *(f"up to {level}" for level in LEVELS[1:])], rows)

        report.say(CONFIRMED)

        report.say("## The 5x5 by position of the wild")
        span, cells = range(1, 6), squaredeal.tally("5x5").as_dict()["cells"]
        by_square = {
            (c["row"], c["col"]): int(f["count"]) for c in cells for f in c["faces"] if "*" in f["edges"]
        }
        assert sum(by_square.values()) == counts["5x5"][0]
        report.table(
            ["row", *(f"column {c}" for c in span)],
            [[r, *(f"{by_square[r, c]:,}" for c in span)] for r in span],
        )
        report.say("These come from `tally`, and add up to the total.")

        report.say("## The first, middle and last tilings")
        for name in names[:2]:
            numbers = [1, counts[name][0] // 2, counts[name][0]]
            found = zip(numbers, squaredeal.pick(name, numbers))
            report.table(
                [f"`pick {name} --number`", "tiling"], [[n, f"`{as_line(tiling)}`"] for n, tiling in found]
            )


if __name__ == "__main__":
    main()
