"""Which engines the default plans, and which it runs. No clock decides that, so these tests time nothing."""

import random

import pytest

import squaredeal
from common import EXAMPLES


def planned(report):
    return {plan["engine"] for plan in report.as_dict()["plans"] if plan["forecast"] is not None}


def test_the_report_tells_what_was_tried_and_why_it_lost():
    report = squaredeal.count_report(squaredeal.generate("4x4", 3, seed=1)).as_dict()
    (winner,) = [plan for plan in report["plans"] if plan["reason"] is None]
    assert (winner["engine"], winner["strategy"]) == (report["engine"], report["strategy"])
    assert report["plans"][0]["engine"] == "plain" and "did not finish" in report["plans"][0]["reason"]
    assert all(plan["seconds"] >= 0 for plan in report["plans"]) and winner["forecast"] > 0


@pytest.mark.kernels
def test_the_sieve_is_not_planned_for_endless_tiles():
    report = squaredeal.count_report(EXAMPLES / "dominoes.txt", board="12x12")
    assert (report.count, report.engine) == (53_060_477_521_960_000, "transfer")
    assert "sieve" not in planned(report)


@pytest.mark.kernels
@pytest.mark.parametrize("wilds", [4, 8])
def test_many_wilds_do_not_make_meeting_in_the_middle_look_cheap(wilds):
    rng = random.Random(1)
    tiles = [rng.choices("ABCDEFGH", k=4) for _ in range(16 - wilds)] + ["****"] * wilds
    assert squaredeal.count_report(tiles, board="4x4").engine == "sieve"
