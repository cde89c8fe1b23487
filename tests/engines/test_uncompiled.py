"""The kernels mean the same in Python as compiled. Small puzzles rely on that, since they load no numba."""

from collections import Counter
from contextlib import contextmanager

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import brute
import mixes
import squaredeal
from squaredeal.engines.jit.kernels import Kernel
from squaredeal.engines.plain import walk
from squaredeal.options import LEVELS


def few_tilings(spec, most):
    assume(any(edge != "*" for tile in spec["tiles"] for edge in tile) and squaredeal.count(spec) <= most)
    return brute.tilings(spec)


def check_listing(spec, level, every, **method):
    listed = list(map(brute.shown, squaredeal.solve(spec, up_to=level, **method)))
    assert sorted(brute.class_names(spec, level, listed)) == sorted(
        set(brute.class_names(spec, level, every))
    )


@contextmanager
def backtracking_compiled_after(calls):
    """Each walk of the plain backtracker makes so many short calls in Python, and the rest compiled."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("squaredeal.engines.plain.engine._FIRST_QUOTA", 4)
        patch.setattr(walk, "stays_uncompiled", lambda quota, _: quota < 4 * 2**calls)
        yield


@pytest.mark.kernels
@pytest.mark.parametrize("calls", [0, 1, 99])
@given(mixes.puzzles, st.sampled_from(LEVELS))
def test_the_plain_backtracker_agrees_with_brute_force(calls, spec, level):
    every = few_tilings(spec, 300)
    with backtracking_compiled_after(calls):
        assert squaredeal.count(spec, engine="plain") == len(every)
        check_listing(spec, level, every)


@pytest.mark.kernels
@given(mixes.puzzles, st.sampled_from(["rows", "planned", "frame", "colour"]), st.sampled_from(LEVELS))
def test_the_search_agrees_with_brute_force(spec, strategy, level):
    every = few_tilings(spec, 300)
    assert squaredeal.count(spec, strategy=strategy, without=["narrowing"]) == len(every)
    check_listing(spec, level, every, strategy=strategy)


@pytest.mark.kernels
@given(mixes.puzzles)
def test_the_sieve_agrees_with_brute_force(spec):
    every = few_tilings(spec, 300)
    assert squaredeal.count(spec, engine="sieve") == len(every)
    first = [n + 1 for n in brute.cells_of(spec)[0]]
    (cell,) = squaredeal.tally(spec, engine="sieve", cell=[first]).as_dict()["cells"]
    counts = {tuple(face["edges"]): int(face["count"]) for face in cell["faces"]}
    assert counts == Counter(tiling[0] for tiling in every)


@settings(max_examples=12)
@given(mixes.puzzles)
def test_the_machine_operations_mean_what_their_python_bodies_say(spec):
    assume(len(spec["tiles"]) <= 5)
    every = few_tilings(spec, 100)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Kernel, "__call__", Kernel._uncompiled)
        for method in (
            {"engine": "sieve"},
            *({"strategy": name} for name in ("rows", "memo", "constrained")),
        ):
            assert squaredeal.count(spec, **method) == len(every)
