import pytest

import squaredeal
from common import EXAMPLES, search_job, sieve_job, wait_for
from squaredeal.control import Control
from squaredeal.engines.choosing import requests
from squaredeal.engines.choosing.chooser import choose
from squaredeal.engines.driving.driver import Ledger, Pace, Threads, drive
from squaredeal.engines.protocol import Outcome, Unit
from squaredeal.options import Method

JOBS = {
    "search": lambda: search_job(squaredeal.load(EXAMPLES / "framed-7x7.txt", border=0)),
    "sieve": lambda: sieve_job(squaredeal.load("4x6")),
}


@pytest.mark.slow
@pytest.mark.parametrize("engine", JOBS)
def test_progress_follows_the_work_and_few_units_are_pending(engine, monkeypatch):
    monkeypatch.setattr(Threads, "longest_slice", 0.004)
    job = JOBS[engine]()
    ledgers = [ledger for ledger, _ in drive(job, Ledger.fresh(job.units()), Control(2), "")]
    assert len(ledgers) > 10
    assert max(abs(ledger.fraction - ledger.done / ledgers[-1].done) for ledger in ledgers) < 0.25
    assert max(len(ledger.pending) for ledger in ledgers) < 60


@pytest.mark.parametrize("engine", JOBS)
def test_a_preempted_slice_hands_back_two_halves(engine):
    job = JOBS[engine]()
    unit = job.units()[0]
    first, second = job.run(unit, 1000, is_preempted=lambda: True).rest
    assert unit.start < first.start < first.stop == second.start < second.stop == unit.stop


def test_an_idle_thread_preempts_a_slice_that_holds_all_the_work():
    class Endless:
        """Its first unit can end only by being pre-empted."""

        def run(self, unit, seconds, is_preempted):
            wait_for(lambda: unit.part or is_preempted(), 20)
            return Outcome({0: 1}, 1, [])

    units = [Unit(part, (0,), (1,), 1) for part in (0, 1)]
    *_, (ledger, _) = drive(Endless(), Ledger.fresh(units), Control(2), "")
    assert ledger.sums == {0: 2}


def test_the_time_left_is_a_range_that_covers_its_own_swings():
    pace = Pace()
    assert pace.seconds_left(0.01, 1, 99) is None
    assert pace.seconds_left(10, 10, 90) == (90, 90)
    assert pace.seconds_left(11, 20, 80) == pytest.approx((44, 89))
    assert pace.seconds_left(50, 50, 50) == (50, 50)


@pytest.mark.slow
def test_the_time_limit_does_not_change_which_engine_is_judged_quicker():
    request = requests.for_tilings(squaredeal.load(EXAMPLES / "box-six-colours.txt"), Method())
    assert [choose(request, Control(1, limit)).recipe()["engine"] for limit in (0.01, None)] == ["meet"] * 2
