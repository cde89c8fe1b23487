"""Times making and checking certificates. With --output, it keeps those of the built-in puzzles."""

import shutil
import sys
import tempfile
from pathlib import Path

import squaredeal
from harness import Report, count, measure, parser, puzzle_file
from squaredeal import check_certificate

KEPT = ("5x5", "4x6", "macmahon")


def main():
    given = parser(__doc__).parse_args()
    puzzles = {name: squaredeal.load(name) for name in KEPT} | {
        "a 4x4 in four colours": squaredeal.generate("4x4", 4, distinct=True, seed=1),
        "nine tiles in halves": squaredeal.generate("3x3", 4, match="halves", distinct=True, seed=1),
    }
    command, rows = "certificates.py --output results/certificates.md", []
    with Report("Certificates", command, given.output) as report, tempfile.TemporaryDirectory() as folder:
        for name, puzzle in reversed(puzzles.items()):
            proof = Path(folder) / f"{name}.json"
            with puzzle_file(puzzle) as path:
                made = count(path, "--certificate", proof)
            checked = measure([sys.executable, check_certificate.__file__, proof])
            assert "holds" in checked.output
            if given.output and name in KEPT:
                (kept := given.output.with_suffix("")).mkdir(exist_ok=True)
                shutil.copy(proof, kept)
            title = f"[`{name}`](certificates/{name}.json)" if name in KEPT else name
            figures = f"{int(made['count']):,}", f"{proof.stat().st_size:,}", f"{made['seconds']:.1f}"
            rows.insert(0, [title, *figures, f"{checked.wall:.1f}"])
        report.say(
            "Seconds on one thread, in one run. Making includes the count and the prover's own check, but "
            "not start-up. Checking is the whole process of `check_certificate.py`."
        )
        report.table(["puzzle", "tilings", "bytes", "making", "checking"], rows)


if __name__ == "__main__":
    main()
