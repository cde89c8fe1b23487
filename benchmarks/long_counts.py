"""Measures what checkpoints and Dask cost on a count of half a minute or more. Needs the `cluster` extra."""

import multiprocessing
import tempfile
import time
from pathlib import Path

import squaredeal
from harness import Report, check_agreement, parser


def watched_count(puzzle, how):
    """Runs in a fresh process. Notes the time spent saving, and the memory held after each unit."""
    import psutil

    from squaredeal.engines.driving.checkpoint import Checkpoint
    from squaredeal.engines.driving.driver import Ledger

    saving, memory, save, after, process = [], [], Checkpoint.save, Ledger.after, psutil.Process()

    def timed_save(*arguments):
        began = time.perf_counter()
        save(*arguments)
        saving.append(time.perf_counter() - began)

    def noted_after(*arguments):
        memory.append(process.memory_info().rss / 1e6)
        return after(*arguments)

    squaredeal.count("macmahon", scheduler=how.get("scheduler"))  # imports and loads, here and on the workers
    Checkpoint.save, Ledger.after = timed_save, noted_after
    began = time.perf_counter()
    total = squaredeal.count(puzzle, jobs=2, **how)
    return {"count": total, "seconds": time.perf_counter() - began, "saving": sum(saving), "memory": memory}


def main():
    from distributed import LocalCluster

    options = parser(__doc__)
    options.add_argument("file", nargs="?", help="a puzzle with its rules in it")
    given = options.parse_args()
    puzzle = (
        squaredeal.load(given.file) if given.file else squaredeal.generate("9x9", 9, rotate=False, seed=2)
    )

    def run(**how):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            return pool.apply(watched_count, (puzzle, how))

    with (
        Report("Long counts", "long_counts.py --output results/long-counts.md", given.output) as report,
        tempfile.TemporaryDirectory() as folder,
    ):
        runs = {
            "two threads": run(),
            "two threads and a checkpoint": run(checkpoint=Path(folder) / "checkpoint"),
        }
        local = dict.fromkeys(["dashboard_address", "worker_dashboard_address"], "127.0.0.1:0")
        with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **local) as cluster:
            runs["two one-thread Dask workers"] = run(scheduler=cluster.scheduler_address)
        check_agreement(runs.values())
        plain, saved, spread = runs.values()
        report.say(
            f"One run each, of {given.file or '`generate --board 9x9 --colours 9 --no-rotate --seed 2`'}."
        )
        report.table(
            ["on", "seconds", "against two threads"],
            [
                [name, f"{r['seconds']:.1f}", f"{r['seconds'] / plain['seconds']:.2f}"]
                for name, r in runs.items()
            ],
        )
        report.say(
            f"Saving checkpoints, timed directly, took {saved['saving'] / saved['seconds']:.2%} of that run."
        )
        memory = spread["memory"]
        report.table(
            ["units finished on Dask", "the coordinator's MB"],
            [[n, f"{memory[n - 1]:.1f}"] for n in (len(memory) // 10, len(memory))],
        )


if __name__ == "__main__":
    main()
