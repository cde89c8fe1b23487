"""Meeting in the middle, against brute force and the other engines."""

import math
import os
import subprocess
from collections import Counter

import pytest
from hypothesis import assume, given, settings

import brute
import mixes
import squaredeal
from common import COMMAND, EXAMPLES
from squaredeal.errors import OutOfReach

EIGHT = [
    tile for tile in squaredeal.load(EXAMPLES / "box-eight-colours.txt").as_dict()["tiles"] if "*" not in tile
]
SQUEEZED = {"splitting._CACHED_SETS": 1, "splitting._SHORTEST_BUCKET": 1e-9, "job.QUOTA": 25}


@pytest.mark.slow
@pytest.mark.kernels
@pytest.mark.parametrize("is_squeezed", [False, True])
@settings(max_examples=35)
@given(spec=mixes.puzzles)
def test_counts_and_tallies(is_squeezed, spec):
    """With the limits lowered, small puzzles are compiled, worked in passes, and interrupted often."""
    assume(not squaredeal.load(spec).spares and squaredeal.count(spec) < 1000)
    tilings = brute.tilings(spec)
    with pytest.MonkeyPatch.context() as patch:
        for name, value in SQUEEZED.items() if is_squeezed else ():
            patch.setattr(f"squaredeal.engines.meet.{name}", value)
        assert squaredeal.count(spec, engine="meet") == len(tilings)
        faces = squaredeal.tally(spec, engine="meet").as_dict()["cells"][0]["faces"]
    assert {tuple(face["edges"]): int(face["count"]) for face in faces} == Counter(
        each[0] for each in tilings
    )


@pytest.mark.kernels
def test_tallies_carry_past_a_byte():
    assert (
        squaredeal.count(["****"] * 6 + ["R***"] * 6, board="3x4", engine="meet") == math.comb(12, 6) * 4**6
    )


@pytest.mark.parametrize("wilds", [1, 2, 3, 4, 5])
def test_wilds_that_are_placed_first_and_those_that_are_too_many_for_that(wilds):
    tiles = ["ABCA", "BCAD", "CABB", "ADDC", "DBAC"][: 6 - wilds] + ["****"] * wilds
    spec = squaredeal.load(tiles, board="2x3").as_dict()
    assert squaredeal.count(spec, engine="meet") == len(brute.tilings(spec))


@pytest.mark.parametrize("board", ["2x4", "3x4"])
def test_a_half_turn_exchanges_the_halves_of_pictures_on_the_cut(board):
    puzzle = squaredeal.generate(board, 2, match="halves", seed=1)
    assert squaredeal.count(puzzle, engine="meet") == squaredeal.count(puzzle, engine="search")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "colours", "frame"), [("4x4", 4, False), ("4x5", 4, True), ("3x6", 5, False)]
)
def test_it_agrees_with_the_sieve_on_larger_boards(board, colours, frame):
    puzzle = squaredeal.generate(board, colours, frame=frame, seed=2)
    assert squaredeal.count(puzzle, engine="meet") == squaredeal.count(puzzle, engine="sieve")


@pytest.mark.slow
def test_it_resumes_with_other_threads_and_the_other_width_of_vector(write, tmp_path):
    file, checkpoint = write({"tiles": EIGHT, "board": "4x6"}), tmp_path / "c"
    with pytest.raises(squaredeal.TimeLimitReached):
        squaredeal.count(file, engine="meet", checkpoint=checkpoint, time_limit=0, jobs=1)
    command = [*COMMAND, "count", file, "--checkpoint", checkpoint, "--jobs", "3", "--json"]
    output = subprocess.check_output(command, env=os.environ | {"SQUAREDEAL_LANES": "4"}, text=True)
    count = squaredeal.count(file, engine="search")
    assert f'"count": "{count}"' in output


@pytest.mark.parametrize(
    ("tiles", "how", "cause"),
    [
        (EIGHT, {"board": "4x5"}, "spare"),
        (EIGHT, {"board": "4x6", "memory": 1}, "memory"),
        (["RRGG"] * 36, {}, "31 cells"),
    ],
)
def test_beyond_its_reach_it_says_why(tiles, how, cause):
    with pytest.raises(OutOfReach, match=cause):
        squaredeal.count(tiles, engine="meet", **how)
