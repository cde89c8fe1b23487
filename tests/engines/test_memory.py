"""Every engine keeps to the memory that it is allowed, or refuses at once and names enough."""

import re
import threading
import tracemalloc

import pytest

import squaredeal
from common import EXAMPLES, ROOT

EVEN = ROOT / "tests" / "engines" / "driving" / "released" / "endless-even.txt"


def memory_named(source, **how):
    with pytest.raises(squaredeal.InputError, match="memory=") as caught:
        squaredeal.count(source, **how)
    return int(re.search(r"memory=(\d+)", str(caught.value))[1])


@pytest.mark.parametrize(
    ("source", "how"),
    [
        (EXAMPLES / "box-seven-colours.txt", {"engine": "meet"}),
        (EXAMPLES / "box-five-colours.txt", {"engine": "sieve"}),
        (EVEN, {"engine": "transfer", "board": "16x16"}),
    ],
    ids=["meet", "sieve", "transfer"],
)
def test_the_memory_that_a_refusal_names_is_enough(source, how):
    enough = memory_named(source, memory=1, **how)
    assert memory_named(source, memory=enough - 1, **how) == enough
    cancel = threading.Event()

    def stop_once_counting(progress):
        if progress.task == "Counting":
            cancel.set()

    with pytest.raises(squaredeal.Cancelled):
        squaredeal.count(source, memory=enough, progress=stop_once_counting, cancel=cancel, **how)


def test_an_endless_search_is_not_begun_where_more_memory_would_do():
    assert memory_named("4x6", repeat=True, board="14x14", memory=200) > 200


def test_the_transfer_matrix_stays_within_the_memory_that_it_names(tmp_path, monkeypatch):
    monkeypatch.setattr("squaredeal.engines.transfer.sweep._CHUNK", 2000)
    how = {"board": "14x14", "engine": "transfer", "checkpoint": tmp_path / "c"}
    enough = memory_named(EVEN, memory=1, **how)
    squaredeal.count(EVEN, board="5x5", checkpoint=tmp_path / "imports")
    puzzle = squaredeal.load(EVEN, board="14x14")
    tracemalloc.start()
    count = squaredeal.count(puzzle, memory=enough, **how)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    # Each cell's four edges are free but for their parity.
    assert count == 2 ** (2 * 14 * 15 - 14 * 14)
    assert peak < enough * 1e6


@pytest.mark.parametrize("engine", ["auto", "search"])
def test_planning_keeps_to_the_limit_too(engine):
    """Without a limit, the search's tables for this board take some 200 MB."""
    puzzle, cancel = squaredeal.generate("20x20", 3, seed=1), threading.Event()
    squaredeal.count("4x6", board="2x2", strategy="constrained")
    squaredeal.count("4x6", board="2x2", strategy="rows")

    def stop_once_counting(progress):
        if progress.task == "Counting":
            cancel.set()

    tracemalloc.start()
    with pytest.raises(squaredeal.Cancelled):
        squaredeal.count(puzzle, engine=engine, memory=10, progress=stop_once_counting, cancel=cancel, jobs=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6
