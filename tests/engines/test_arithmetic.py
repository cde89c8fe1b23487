import math
import os
import subprocess
from copy import copy

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import brute
import mixes
import squaredeal
from common import COMMAND, COUNT_4X6, EXAMPLES, sieve_job
from squaredeal import generate
from squaredeal.clock import never
from squaredeal.engines.choosing import budgets, requests
from squaredeal.engines.registry import ENGINES
from squaredeal.engines.sieve import arithmetic, engine, int16, int16_products, ordering
from squaredeal.engines.sieve.job import PartSum, SieveJob
from squaredeal.engines.sieve.summing import TermAdder
from squaredeal.errors import OutOfReach
from squaredeal.options import Method


@pytest.fixture
def refining(monkeypatch):
    """Small puzzles get the planning that long sums get."""
    monkeypatch.setattr(budgets, "POLICY", budgets.POLICY._replace(planning_share=1e12))


@pytest.mark.slow
@pytest.mark.parametrize("defence", ["singles", "doubles", "guards", "moduli"])
@given(spec=mixes.puzzles)
def test_refined_plans_and_each_line_of_defence_give_the_same_count(defence, spec):
    """With the limits lowered, small puzzles take the paths that large ones take."""
    assume(squaredeal.count(spec, engine="search") < 3000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(budgets, "POLICY", budgets.POLICY._replace(planning_share=1e12))
        if defence != "singles":
            patch.setattr(arithmetic, "EXACT_IN_SINGLES", 4)
        if defence in ("guards", "moduli"):
            patch.setattr(arithmetic, "LAST_PRODUCT", 1 << 8)
            patch.setattr(arithmetic, "MODULUS_BITS", [16])
            patch.setattr(
                arithmetic.Arithmetic, "_reductions", lambda self, _: set(self.schedule.tensors[:-1])
            )
            tries_guards = property(lambda self: defence == "guards" or not self.guards)
            patch.setattr(arithmetic.Arithmetic, "tries_guards", tries_guards)
        assert squaredeal.count(spec, engine="sieve") == len(brute.tilings(spec))


def with_a_wild(spec):
    return spec | {"tiles": [["*"] * 4, *spec["tiles"][1 : len(brute.cells_of(spec))]], "place": []}


@pytest.mark.slow
@pytest.mark.kernels
@pytest.mark.parametrize("limits", [None, (4, 16, 64)], ids=["int16", "int16, with guards that fail"])
@settings(max_examples=min(30, settings().max_examples))
@given(spec=mixes.puzzles.map(with_a_wild), by_faces=st.booleans())
def test_a_placed_wild_and_int16_give_the_brute_force_counts(limits, spec, by_faces):
    try:
        puzzle = squaredeal.load(spec, as_written=True)
    except squaredeal.InputError:  # the tile that was replaced had a colour that the rules name
        assume(False)
    assume(squaredeal.count(puzzle, engine="search") < 3000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(budgets, "POLICY", budgets.POLICY._replace(planning_share=1e12))
        patch.setattr(engine, "_placed_if_quicker", placed)
        patch.setattr(arithmetic.Arithmetic, "int16", property(always_int16))
        patch.setattr(int16_products.FaceByFace, "operations", 0 if by_faces else math.inf)
        patch.setattr(arithmetic, "LAST_PRODUCT", 1 << 8)
        patch.setattr(arithmetic, "MODULUS_BITS", [16])
        patch.setattr(arithmetic.Arithmetic, "_reductions", lambda self, _: set(self.schedule.tensors[:-1]))
        for name, limit in zip(("OPERAND", "ENTRY", "DOT"), limits or ()):
            patch.setattr(int16, name, limit)
        tilings = brute.tilings(spec)
        assert squaredeal.count(puzzle, engine="sieve") == len(tilings)
        cell = squaredeal.tally(puzzle, engine="sieve").as_dict()["cells"]
        assert cell == squaredeal.tally(puzzle, engine="search").as_dict()["cells"]


def placed(job, effort, memory):
    return SieveJob([each.with_wild_placed() for each in job.sums], job.asked, effort, memory)


def always_int16(self):
    return vars(self).setdefault("kept", int16.Int16Plan(self.schedule, self.bounds))


def test_the_cube_is_within_reach_and_its_grown_order_gives_the_same_count(monkeypatch):
    assert (
        sieve_job(squaredeal.load("4x6", board="cube:2")).seconds()
        < 100 * sieve_job(squaredeal.load()).seconds()
    )
    monkeypatch.setattr(ordering, "_WIDE_SWEEP", 0)
    monkeypatch.setattr(
        ordering.Planner, "first_plans", lambda self: (each.plan for each in self._grown_plans)
    )
    tiles = ["RRRG", "RRGG", "RGRG", "RGGG", "GGGG", "RRRR", "****"]
    for rules in ({"board": "cube:1"}, {"board": "2x3", "wrap": "torus"}):
        assert squaredeal.count(tiles, engine="sieve", **rules) == squaredeal.count(
            tiles, engine="plain", **rules
        )


@pytest.mark.parametrize("colours", ["four", "five"])
def test_a_real_box_is_placed_and_int16_and_its_terms_agree_with_floating_point(colours):
    """Many of these terms really do overflow 16 or 32 bits, so the guards must catch them."""
    job = sieve_job(squaredeal.load(EXAMPLES / f"box-{colours}-colours.txt"))
    (adder,), (part,) = job.adders, job.sums
    ways = adder.arithmetic.int16.ways.values()
    assert colours == "four" or any(isinstance(way, int16_products.FaceByFace) for way in ways)
    assert (
        PartSum.restored(part.stored(), squaredeal.load(EXAMPLES / f"box-{colours}-colours.txt")).placed
        == part.placed
    )
    floating = copy(adder.arithmetic)
    floating.int16 = None
    for start in (0, 3_333_333):
        assert adder.add_up(start, start + 1500, 99, never) == TermAdder(floating).add_up(
            start, start + 1500, 99, never
        )


@pytest.mark.parametrize("name", ["5x5", "4x6", EXAMPLES / "box-three-colours.txt"])
def test_what_is_proved_of_a_tensor_holds_for_its_entries(name):
    (adder,) = sieve_job(squaredeal.load(name)).adders
    proof, terms = adder.arithmetic, adder.terms
    divisors = arithmetic._known_divisors(adder.schedule, terms)
    sample = np.append(0, np.random.default_rng(1).integers(0, terms.total, 200))
    for tensor, values in adder.schedule.evaluate(terms.weights(sample)):
        assert np.abs(values[tensor]).max() <= proof.bounds[tensor].peak
        assert not (values[tensor] % divisors[tensor]).any()
        assert tensor not in proof.singles or (values[tensor].astype(np.float32) == values[tensor]).all()
    assert (max(divisors.values()) > 2) == (name == "5x5")  # only there does the wild pair with every tile


def test_even_entries_stay_exact_far_past_the_usual_limits():
    """Every weight is even, so each cell adds a factor of two, until singles could not hold them."""
    puzzle = squaredeal.load(["****"] * 100 + ["R***"] * 80, board="1x180")
    assert squaredeal.count(puzzle, engine="sieve") == math.comb(180, 80) * 4**80


def test_a_wrong_residue_is_noticed():
    (adder,) = sieve_job(squaredeal.load(["****"] * 70 + ["R***"] * 74, board="3x48")).adders
    residues = np.array([12345 % modulus for modulus in adder.arithmetic.moduli], object)
    assert adder.arithmetic.rebuilt(residues[None]) == 12345
    residues[1] += 1
    with pytest.raises(ArithmeticError, match="residues disagree"):
        adder.arithmetic.rebuilt(residues[None])


@pytest.mark.slow
@pytest.mark.parametrize("lanes", ["4", "8"])
def test_either_width_of_vector(lanes):
    output = subprocess.check_output(
        [*COMMAND, "count", "4x6", "--json"], env=os.environ | {"SQUAREDEAL_LANES": lanes}, text=True
    )
    assert f'"{COUNT_4X6}"' in output


@pytest.mark.slow
def test_residues_are_exact_without_a_fused_multiply_add(write):
    puzzle = write({"tiles": ["****"] * 70 + ["R***"] * 74, "rows": 3, "cols": 48})
    output = subprocess.check_output(
        [*COMMAND, "count", puzzle, "--engine", "sieve", "--json"],
        env=os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""},
        text=True,
    )
    assert f'"{math.comb(144, 70) * 4**74}"' in output


@pytest.mark.parametrize(
    "puzzle",
    [
        squaredeal.load("5x5"),
        squaredeal.load(
            squaredeal.load("4x6").as_dict()["tiles"] + [[n] * 4 for n in range(40)], board="4x6", border="R"
        ),
    ],
)
def test_its_optimistic_time_is_a_lower_bound(puzzle):
    request = requests.for_tilings(puzzle, Method())
    assert 0 < ENGINES["sieve"].guess(request).running <= sieve_job(puzzle).seconds()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "colours", "frame"), [("4x4", 3, False), ("4x5", 4, True), ("5x5", 3, True), ("3x6", 4, False)]
)
def test_the_engines_agree_on_larger_boards(board, colours, frame, refining):
    puzzle = generate(board, colours, frame=frame, seed=1, rotate=frame or board == "4x4")
    assert squaredeal.count(puzzle, engine="sieve") == squaredeal.count(puzzle, strategy="memo")


@pytest.mark.kernels
def test_a_count_of_hundreds_of_bits():
    """Wilds go anywhere, so this is a multinomial times the turns of the tile that has four."""
    puzzle = squaredeal.load(["****"] * 70 + ["R***"] * 74, board="3x48")
    assert len(sieve_job(puzzle).adders[0].arithmetic.moduli) > 3
    assert squaredeal.count(puzzle, engine="sieve") == math.comb(144, 70) * 4**74


@pytest.mark.parametrize("wrap", ["none", "cylinder", "torus"])
def test_one_term_for_each_orbit(wrap):
    (sieve,) = sieve_job(squaredeal.load("4x6", wrap=wrap)).adders
    assert sieve.terms.symmetries == 24
    assert not sieve.arithmetic.moduli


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
