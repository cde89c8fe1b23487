"""The methods that only a large or stubborn puzzle reaches, forced upon small ones."""

import math
import random

import pytest

import brute
import squaredeal
from squaredeal.engines.choosing import budgets, listing, recount
from squaredeal.engines.choosing.beam_turns import BeamTurns
from squaredeal.engines.choosing.contest import Contest
from squaredeal.engines.search.engine import Start
from squaredeal.engines.search.path_range import START

FREE = {"border": "free", "rotate": True, "match": "same", "holes": [], "place": []}


def fruitless(job, *_):
    return Start(job, 0, START, False)


def watched(monkeypatch, owner, name):
    """The results of each call of a function, from now on."""
    results, function = [], getattr(owner, name)

    def watching(*arguments):
        results.append(function(*arguments))
        return results[-1]

    monkeypatch.setattr(owner, name, watching)
    return results


def check_first_tilings():
    """On random boxes, of which some have a tiling and some have none, though propagation cannot tell."""
    outcomes = set()
    for rng in map(random.Random, range(12)):
        spec = {"tiles": [rng.choices("ABCDEFG", k=4) for _ in range(6)], "rows": 2, "cols": 3} | FREE
        every = set(brute.tilings(spec))
        found = list(squaredeal.solve(spec, limit=1, as_written=True))
        assert len(found) == min(1, len(every))
        assert set(map(brute.shown, found)) <= every
        outcomes.add(len(found))
    assert outcomes == {0, 1}


@pytest.fixture
def no_luck(monkeypatch):
    """Neither the plain backtracker nor any dive finds a tiling."""
    monkeypatch.setattr(Contest, "try_plain", lambda *_: None)
    monkeypatch.setattr(listing, "dive", fruitless)


def test_the_complete_search_finds_a_tiling_or_proves_that_there_is_none(monkeypatch, no_luck):
    """The beam, which takes turns with the dives on a large board, here finds nothing either."""
    monkeypatch.setattr(budgets, "BEAM_CELLS", 1)
    monkeypatch.setattr(BeamTurns, "go_on", lambda *_: None)
    beam_turns = watched(monkeypatch, BeamTurns, "go_on")
    verdicts = watched(monkeypatch, listing._Hunt, "_is_counted_empty")
    check_first_tilings()
    assert beam_turns and verdicts and not any(verdicts)


def test_a_count_may_prove_that_there_is_nothing_to_list(monkeypatch, no_luck):
    monkeypatch.setattr(budgets, "QUICK_LISTING", 0)
    monkeypatch.setattr(budgets, "FORECAST_DOUBT", 1e-9)
    verdicts = watched(monkeypatch, listing._Hunt, "_is_counted_empty")
    check_first_tilings()
    assert set(verdicts) == {True, False}


@pytest.mark.slow
@pytest.mark.parametrize(("ratio", "is_exact"), [(math.inf, True), (0, False)])
def test_the_sieve_is_checked_by_other_weights_where_no_other_engine_can(monkeypatch, ratio, is_exact):
    monkeypatch.setattr(recount, "_by_other_engine", lambda *_: None)
    monkeypatch.setattr(budgets, "ONE_MODULUS_RATIO", ratio)
    monkeypatch.setattr("squaredeal.questions.count.CHECK_ESTIMATE", 0.5)
    puzzle = squaredeal.generate("3x4", 3, seed=1)
    report = squaredeal.count_report(puzzle, engine="sieve", up_to="rotation", check=True)
    assert report.total == squaredeal.count(puzzle, engine="plain")
    assert (report.check.agrees, report.check.exact) == (True, is_exact)
    assert "agrees" in str(report) and "Ryser" in str(report) and "Symmetries" in str(report)
