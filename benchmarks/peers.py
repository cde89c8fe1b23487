"""Runs xcover and OR-Tools CP-SAT and CaDiCaL beside squaredeal, on one thread. Needs the `peers` extra."""

import multiprocessing
import tempfile
import time
from pathlib import Path

import peer_models
import squaredeal
from harness import SQUAREDEAL, Report, check_agreement, count, different_tiles, measure, parser, puzzle_file

PEERS = {"xcover": peer_models.xcover, "CP-SAT": peer_models.cp_sat}


def peer_count(peer, puzzle, seconds):
    """In a process of its own, since xcover cannot be stopped between solutions."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(peer_models.count, (peer, different_tiles("2x2", 8), seconds))
        try:
            runs = []
            while len(runs) < 3 and sum(run["seconds"] for run in runs) < 1:
                runs.append(pool.apply_async(peer_models.count, (peer, puzzle, seconds)).get(seconds + 2))
            return min(runs, key=lambda run: run["seconds"])
        except multiprocessing.TimeoutError:
            return {"count": None, "seconds": seconds}


def counting(report, puzzles, seconds):
    rows = []
    for name, puzzle in puzzles.items():
        with puzzle_file(puzzle) as path:
            wall = min(count(path)["wall"] for _ in range(3))
        ours = vars(squaredeal.bench(puzzle, strategy="auto").runs[0])
        theirs = [peer_count(peer, puzzle, seconds) for peer in PEERS.values()]
        check_agreement([ours, *theirs])
        cells = [
            f"over {seconds:g}"
            if run["count"] is None
            else f"{run['seconds']:.3g} ({run['seconds'] / ours['seconds']:.3g}x)"
            for run in theirs
        ]
        rows.append([name, ours["count"], f"{ours['seconds']:.3g}", f"{wall:.2f}", *cells])
    report.say(
        "## Counting\n\nSeconds from the tiles to the count, in a warm process. Ours include planning. "
        "The peers' include modelling, for which they use our propagation and symmetry breaking."
    )
    report.table(["puzzle", "tilings", "squaredeal", "with start-up", *PEERS], rows)


def listing(report, tilings):
    with tempfile.TemporaryDirectory() as folder:
        command = [
            *SQUAREDEAL,
            "solve",
            "4x6",
            "--format",
            "line",
            "--jobs",
            1,
            "--output",
            Path(folder) / "tilings.txt",
        ]
        measure(command)
        ours = tilings / min(measure([*command, "--limit", tilings]).wall for _ in range(3))
    rows = [["squaredeal, into a file, start-up included", f"{ours:,.0f}", ""]]
    peer_models.count(peer_models.xcover, different_tiles("2x2", 8), 1)  # so that it is compiled
    placements, _ = next(peer_models.parts(squaredeal.load("4x6"), symmetry=False))
    for name, peer in PEERS.items():
        found, _, took = peer(placements, 5)
        rows.append(
            [f"{name}, only finding them", f"{found / took:,.0f}", f"{ours * took / max(found, 1):,.1f}"]
        )
    report.say(f"## Listing the 4x6\n\nThe best of 3 runs of {tilings:,} tilings for us; 5 s for each peer.")
    report.table(["", "tilings a second", "ours / theirs"], rows)


def sat_seconds(puzzle):
    from pysat.formula import CNF
    from pysat.solvers import Cadical195

    began = time.perf_counter()
    with Cadical195(bootstrap_with=CNF(from_string=squaredeal.export(puzzle).text).clauses) as solver:
        assert solver.solve()
        return time.perf_counter() - began


def first_tiling(report, puzzles, seconds):
    rows = []
    for name, puzzle in puzzles.items():
        ours = squaredeal.bench(puzzle, strategy="auto", first=True).runs[0].seconds
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            pool.apply(sat_seconds, [different_tiles("2x2", 8)])
            try:
                theirs = f"{pool.apply_async(sat_seconds, [puzzle]).get(seconds + 2):.3g}"
            except multiprocessing.TimeoutError:
                theirs = f"over {seconds:g}"
        rows.append([name, f"{ours:.3g}", theirs])
    report.say(
        "## One tiling\n\nSeconds. CaDiCaL 1.9.5 is given `export --to cnf`, which breaks no symmetry. "
        "Its times include making and reading that formula."
    )
    report.table(["puzzle", "squaredeal", "CaDiCaL"], rows)


def main():
    options = parser(__doc__)
    options.add_argument("files", nargs="*", help="more puzzles, with their rules in them")
    options.add_argument("--time-limit", type=float, default=8)
    given = options.parse_args()
    puzzles = {
        "macmahon": squaredeal.load("macmahon"),
        "framed 6x6, 8 colours": different_tiles("6x6", 8, frame=True, rim_colours=3),
        "open 6x6, 15 colours": different_tiles("6x6", 15),
        "unturned 6x6, 10 colours": different_tiles("6x6", 10, rotate=False),
        "framed 12x12, 60 colours": different_tiles("12x12", 60, frame=True),
        "open 3x3, 8 colours": different_tiles("3x3", 8),
    } | {Path(file).name: squaredeal.load(file) for file in given.files}
    with Report("Against other solvers", "peers.py --output results/peers.md", given.output) as report:
        counting(report, puzzles, given.time_limit)
        listing(report, 10_000_000)
        first_tiling(
            report,
            puzzles | {"framed 12x12, 4 colours": squaredeal.generate("12x12", 4, frame=True, seed=1)},
            given.time_limit,
        )


if __name__ == "__main__":
    main()
