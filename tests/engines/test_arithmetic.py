import math

import pytest
from hypothesis import assume, given

import brute
import mixes
import squaredeal
from squaredeal.design.generate import generate
from squaredeal.engines.sieve.job import SieveJob
from squaredeal.errors import OutOfReach


@given(mixes.puzzles)
def test_refined_plans_and_small_moduli_give_the_same_count(spec):
    """With the limits lowered, small puzzles take the paths that large ones take."""
    assume(squaredeal.count(spec, engine="search") < 3000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("squaredeal.engines.sieve.sieve._WORTH_REFINING", 0)
        refined = squaredeal.count(spec, engine="sieve")
        patch.setattr(
            "squaredeal.engines.sieve.schedule.Schedule.prove",
            lambda self, modulus: reduce_all(self, modulus),
        )
        assert squaredeal.count(spec, engine="sieve") == refined == len(brute.tilings(spec))


def reduce_all(schedule, modulus):
    schedule.reduced = set(list(schedule.tables)[1:-1])
    return 0 < modulus < 2**20


@pytest.mark.parametrize(
    ("board", "colours", "frame"), [("4x4", 3, False), ("4x5", 4, True), ("5x5", 3, True), ("3x6", 4, False)]
)
def test_the_engines_agree_on_larger_boards(board, colours, frame, monkeypatch):
    monkeypatch.setattr("squaredeal.engines.sieve.sieve._WORTH_REFINING", 0)
    puzzle = generate(board, colours, frame=frame, seed=1, rotate=frame or board == "4x4")
    assert squaredeal.count(puzzle, engine="sieve") == squaredeal.count(puzzle, strategy="memo")


def test_a_count_of_hundreds_of_bits():
    """Wilds go anywhere, so this is a multinomial times the turns of the tile that has four."""
    puzzle = squaredeal.load(["****"] * 70 + ["R***"] * 74, board="3x48")
    assert len(SieveJob(puzzle).sieves[0].moduli) > 3
    assert squaredeal.count(puzzle, engine="sieve") == math.comb(144, 70) * 4**74


def test_one_term_for_each_orbit():
    (sieve,) = SieveJob(squaredeal.load("4x6")).sieves
    assert sieve.terms.symmetries == 24
    assert sieve.moduli == [0]


@pytest.mark.parametrize(
    ("puzzle", "cause"),
    [
        (generate("8x8", 6, seed=1), "too many different tiles"),
        (squaredeal.load(["RRGG", "RGBB"] * 200), "so wide a board"),
    ],
)
def test_beyond_its_reach_it_says_why(puzzle, cause):
    with pytest.raises(OutOfReach, match=cause):
        squaredeal.count(puzzle, engine="sieve")
