"""Small puzzles are answered by uncompiled twins of the kernels. Hold each to those and to brute force."""

from collections import Counter
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import brute
import mixes
import squaredeal
from common import search_job
from squaredeal.engines.jit.kernels import Kernel
from squaredeal.engines.search.stretch import END, START
from squaredeal.options import LEVELS

BUSHY = squaredeal.load("4x6", board="2x3", border="R")
FRAMED = squaredeal.generate("4x4", 3, frame=True, seed=3)
# The stock of so many kinds takes more than one word.
MANY_KINDS = squaredeal.load(
    squaredeal.generate("9x9", 12, distinct=True, seed=1).as_dict()["tiles"], board="1x2"
)


@contextmanager
def running(how):
    """Kernels run "compiled"; or as "twins", where they have those; or all as "plain Python"."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Kernel, "for_board", lambda self, _: self if how == "compiled" else self._uncompiled)
        if how == "plain Python":
            patch.setattr(Kernel, "__call__", Kernel._uncompiled)
        yield


def few_tilings(spec, most):
    assume(any(edge != "*" for tile in spec["tiles"] for edge in tile) and squaredeal.count(spec) <= most)
    return brute.tilings(spec)


@pytest.mark.parametrize("how", ["twins", pytest.param("compiled", marks=pytest.mark.kernels)])
@given(mixes.puzzles, st.sampled_from(["rows", "planned", "frame", "colour"]), st.sampled_from(LEVELS))
def test_the_search_agrees_with_brute_force(how, spec, strategy, level):
    every = few_tilings(spec, 300)
    with running(how):
        assert squaredeal.count(spec, strategy=strategy, without=["narrowing"]) == len(every)
        listed = list(map(brute.shown, squaredeal.solve(spec, strategy=strategy, up_to=level)))
    assert sorted(brute.class_names(spec, level, listed)) == sorted(
        set(brute.class_names(spec, level, every))
    )


@pytest.mark.parametrize("how", ["twins", pytest.param("compiled", marks=pytest.mark.kernels)])
@given(mixes.puzzles)
def test_the_sieve_agrees_with_brute_force(how, spec):
    every = few_tilings(spec, 300)
    with running(how):
        assert squaredeal.count(spec, engine="sieve") == len(every)
        (cell,) = squaredeal.tally(
            spec, engine="sieve", cell=[[n + 1 for n in brute.cells_of(spec)[0]]]
        ).as_dict()["cells"]
    assert {tuple(face["edges"]): int(face["count"]) for face in cell["faces"]} == Counter(
        t[0] for t in every
    )


@settings(max_examples=12)
@given(mixes.puzzles)
def test_the_machine_operations_mean_what_their_python_bodies_say(spec):
    assume(len(spec["tiles"]) <= 5)
    every = few_tilings(spec, 100)
    with running("plain Python"):
        for method in ({"engine": "sieve"}, {"strategy": "memo"}, {"strategy": "constrained"}):
            assert squaredeal.count(spec, **method) == len(every)


def observed(tree):
    """All that can be seen of a tree: probes, walks between their paths, and where a stopped walk resumes."""
    rng = np.random.default_rng(1)
    probes = [tree.probe(START, END, width, rng) for width in (1, 7, 64, 64, 5000)]
    cuts = sorted({START, END, *(probe.deepest for probe in probes), *(probe.middle for probe in probes)})
    probes += [tree.probe(*ends, 32, rng) for ends in pairwise(cuts)]
    walks = [tree.walk(*ends, lambda _: True, 10**5) for ends in pairwise(cuts)]
    walks.append(tree.walk(START, END, lambda _: False, 10**5))
    return [[np.asarray(field).tolist() for field in each] for each in (*probes, *walks)]


@pytest.mark.kernels
@pytest.mark.parametrize(
    ("puzzle", "strategy", "strips"),
    [
        (BUSHY, "rows", False),
        (BUSHY, "rows", True),
        (FRAMED, "frame", False),
        (FRAMED, "colour", True),
        (MANY_KINDS, "rows", False),
    ],
)
def test_the_twins_of_the_batch_kernel_take_just_its_steps(puzzle, strategy, strips):
    tree = search_job(puzzle, strategy, strips, without=["symmetry", "narrowing"]).tree(0)
    with running("twins"):
        by_twins = observed(tree)
    with running("compiled"):
        assert by_twins == observed(tree)
