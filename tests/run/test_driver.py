import pytest

import squaredeal
from common import EXAMPLES
from squaredeal.run.control import Control
from squaredeal.run.driver import Ledger, Threads, drive
from squaredeal.search.job import Groundwork, Question, SearchJob
from squaredeal.sieve.job import SieveJob

JOBS = {
    "search": lambda: SearchJob(
        Groundwork(Question(squaredeal.load(EXAMPLES / "framed-7x7.txt", border=0))), "rows"
    ),
    "sieve": lambda: SieveJob(squaredeal.load("4x6")),
}


@pytest.mark.parametrize("engine", JOBS)
def test_progress_follows_the_work_and_few_units_are_pending(engine, monkeypatch):
    monkeypatch.setattr(Threads, "longest_slice", 0.004)
    job = JOBS[engine]()
    ledgers = [ledger for ledger, _ in drive(job, Ledger.fresh(job.units()), Control(2), "")]
    assert len(ledgers) > 10
    assert max(abs(ledger.fraction - ledger.done / ledgers[-1].done) for ledger in ledgers) < 0.25
    assert max(len(ledger.pending) for ledger in ledgers) < 60
