"""The server goes on with a count that was stopped."""

import threading
from pathlib import Path

import pytest

import squaredeal
from squaredeal.page.serving import counts


def test_a_stopped_count_goes_on_from_its_checkpoint(work_clock, monkeypatch):
    monkeypatch.setattr(counts, "_QUICK", 0)
    work_clock.step = 0.01
    puzzle, cancel = squaredeal.load("4x6"), threading.Event()

    class Stopping(counts.ResumingJob):
        def _progress(self, done):
            if done > 0.2:
                cancel.set()

    with pytest.raises(squaredeal.Cancelled):
        Stopping(print, cancel).count(puzzle)
    report = squaredeal.count_report(puzzle, checkpoint=Path(counts._folder().name, puzzle.digest()))
    assert report.earlier.runs == 1
    assert counts.ResumingJob(print, threading.Event()).count(puzzle) == squaredeal.count(puzzle)
