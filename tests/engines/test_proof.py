"""The beam nearly always finds the best layout itself, which would hide a proof that prunes too much."""

import pytest
from hypothesis import assume, given

import brute
import mixes
import squaredeal
from squaredeal.engines.beam.proof import Proof
from squaredeal.engines.beam.tables import Tables
from squaredeal.puzzle.problem import cases


def finds_a_tiling(spec):
    proofs = (Proof(Tables(problem)) for problem in cases(squaredeal.load(spec)))
    return any(proof.go_on(0, 10**9) for proof in proofs)


@pytest.mark.slow
@given(mixes.puzzles)
def test_it_finds_a_tiling_just_if_there_is_one(spec):
    assume(len(spec["tiles"]) <= 6 and any(edge != "*" for tile in spec["tiles"] for edge in tile))
    assert finds_a_tiling(spec) == any(True for _ in brute.layouts(spec, 0))


@pytest.mark.slow
def test_a_wild_edge_meets_a_colour_that_has_run_out():
    assert finds_a_tiling({"tiles": ["ARAA", "BBB*"], "board": "1x2", "rotate": False})
