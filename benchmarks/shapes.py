"""Times the counts of other shapes and rules, against that of the 5x5."""

import json
import tempfile
from functools import partial
from itertools import product
from pathlib import Path

from harness import EXAMPLES, Report, count, endless_puzzles, fastest, parser

FILES = {
    **endless_puzzles("12x12"),
    "all 16 two-colour tiles, endless, on 4x4": {
        "tiles": list(product("AB", repeat=4)), "repeat": True, "rotate": False, "board": "4x4",
    },
}  # fmt: skip
FREE = ["triangles", "--border", "free"]
NAMED = {
    "`5x5`": ["5x5"],
    "`triangles`": ["triangles"],
    "`triangles --border free`": FREE,
    "`corners`": ["corners"],
    "seven hexagons": [EXAMPLES / "seven-nuts.txt"],
}


def main():
    output = parser(__doc__).parse_args().output
    with (
        Report("Other shapes", "shapes.py --output results/shapes.md", output) as report,
        tempfile.TemporaryDirectory() as folder,
    ):
        puzzles = dict(NAMED)
        for n, (name, data) in enumerate(FILES.items()):
            (path := Path(folder, f"{n}.json")).write_text(json.dumps(data))
            puzzles[name] = [path]
        runs = fastest({name: partial(count, *arguments) for name, arguments in puzzles.items()}, 3)
        square = runs["`5x5`"]["seconds"]
        report.say("Seconds as `count --json` gives them, on one thread; the best of 3 rounds, taking turns.")
        report.table(
            ["puzzle", "tilings", "engine", "seconds", "against the 5x5"],
            [
                [
                    name,
                    f"{int(run['count']):,}",
                    run["engine"],
                    f"{run['seconds']:.3f}",
                    f"{run['seconds'] / square:.2f}",
                ]
                for name, run in runs.items()
            ],
        )
        check = count(*FREE, "--check")["check"]
        verdict = ("agrees" if check["agrees"] else "DISAGREES") + (" exactly" if check["exact"] else "")
        report.say(
            "We know of no published count of the triangles with a free border. "
            f"`--check` counts them again by {check['method']}, which {verdict}."
        )


if __name__ == "__main__":
    main()
