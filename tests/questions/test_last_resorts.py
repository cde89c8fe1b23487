"""The methods that only a large or stubborn puzzle reaches, forced upon small ones."""

import itertools
import math
import random

import pytest

import brute
import squaredeal
from squaredeal.engines.choosing import budgets, first, listing, recount
from squaredeal.engines.search.engine import Start
from squaredeal.engines.search.stretch import START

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
    """On random boxes, of which some have a tiling and some have none, though narrowing cannot tell."""
    outcomes = set()
    for rng in map(random.Random, range(12)):
        spec = {"tiles": [rng.choices("ABCDEFG", k=4) for _ in range(6)], "rows": 2, "cols": 3} | FREE
        every = set(brute.tilings(spec))
        found = list(squaredeal.solve(spec, limit=1, as_written=True))
        assert len(found) == min(1, len(every))
        assert set(map(brute.shown, found)) <= every
        outcomes.add(len(found))
    assert outcomes == {0, 1}


def test_the_complete_search_finds_a_tiling_or_proves_that_there_is_none(monkeypatch):
    """The beam and the dives, with which it takes turns on a large board, here find nothing."""
    monkeypatch.setattr(first, "_LARGE", 1)
    monkeypatch.setattr(first, "_beam_turns", lambda *_: itertools.repeat((1, 0, None)))
    monkeypatch.setattr(first, "dive", fruitless)
    monkeypatch.setattr(budgets, "SEARCHABLE_TURNS", -1)
    turns = watched(monkeypatch, first.CompleteSearch, "go_on")
    check_first_tilings()
    assert {found is None for found in turns} == {True, False}


def test_a_count_may_prove_that_there_is_nothing_to_list(monkeypatch):
    monkeypatch.setattr(listing, "_with_restarts", lambda jobs, *_: fruitless(jobs[0]))
    for name, value in (("LISTED_AT_ONCE", -1), ("WORTH_COUNTING", -1), ("COUNT_SHARE", math.inf)):
        monkeypatch.setattr(budgets, name, value)
    verdicts = watched(monkeypatch, listing, "_has_no_tiling")
    check_first_tilings()
    assert True in verdicts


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
