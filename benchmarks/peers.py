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
            return pool.apply_async(peer_models.count, (peer, puzzle, seconds)).get(seconds + 2)
        except multiprocessing.TimeoutError:
            return {"count": None, "seconds": seconds}


def counting(report, puzzles, seconds):
    rows = []
    for name, puzzle in puzzles.items():
        with puzzle_file(puzzle) as path:
            runs = [count(path, "--engine", "search", "--time-limit", seconds) for _ in range(3)]
        ours = min(runs, key=lambda run: run["seconds"])
        theirs = [peer_count(peer, puzzle, seconds) for peer in PEERS.values()]
        check_agreement([ours, *theirs])
        cells = [
            f"over {seconds:g}"
            if run["count"] is None
            else f"{run['seconds']:.3g} ({run['seconds'] / ours['seconds']:.3g}x)"
            for run in theirs
        ]
        rows.append([name, ours["count"], f"{ours['seconds']:.3f}", f"{ours['wall']:.2f}", *cells])
    report.say("## Counting by search\n\nSeconds. Ours include planning; the peers' leave out modelling.")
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
    placements, _ = next(peer_models.parts(squaredeal.load("4x6"), symmetry=False))
    for name, peer in PEERS.items():
        found, _, took = peer(placements, 5)
        rows.append(
            [f"{name}, only finding them", f"{found / took:,.0f}", f"{ours * took / max(found, 1):,.1f}"]
        )
    report.say(f"## Listing the 4x6\n\nThe best of 3 runs of {tilings:,} tilings for us; 5 s for each peer.")
    report.table(["", "tilings a second", "ours / theirs"], rows)


def sat_seconds(cnf):
    from pysat.formula import CNF
    from pysat.solvers import Cadical195

    with Cadical195(bootstrap_with=CNF(from_string=cnf).clauses) as solver:
        began = time.perf_counter()
        assert solver.solve()
        return time.perf_counter() - began


def first_tiling(report, puzzles, seconds):
    rows = []
    for name, puzzle in puzzles.items():
        ours = min(
            run.seconds
            for _ in range(2)
            for run in squaredeal.bench(puzzle, strategy="auto", first=True).runs
        )
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            try:
                theirs = (
                    f"{pool.apply_async(sat_seconds, [squaredeal.export(puzzle).text]).get(seconds + 2):.3f}"
                )
            except multiprocessing.TimeoutError:
                theirs = f"over {seconds:g}"
        rows.append([name, f"{ours:.3f}", theirs])
    report.say(
        "## One tiling\n\nSeconds. CaDiCaL 1.9.5 is given `export --to cnf`, which breaks no symmetry."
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
