"""The sieve may swap a pin for all its images, to get back the symmetry that it spoilt."""

import random
from collections import Counter
from itertools import permutations

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import brute
import squaredeal
from common import sieve_job
from squaredeal.control import Control
from squaredeal.engines.choosing import budgets, requests
from squaredeal.engines.driving.driver import finish
from squaredeal.engines.faces import FaceCounter
from squaredeal.engines.sieve.engine import _sums
from squaredeal.engines.sieve.job import SieveJob
from squaredeal.options import Method


def symmetric_and_pinned(seed):
    """A few tiles with every renaming of their colours, and one or two of them pinned."""
    rng = random.Random(seed)
    rows, cols = rng.choice([(1, 2), (1, 3), (2, 2), (2, 2), (1, 4), (2, 3)])
    colours = rng.choice(["RG", "RG", "RGB"] if rows * cols < 5 else ["RG"])
    spec = {"rows": rows, "cols": cols, "holes": [], "match": "same", "rotate": rng.random() < 0.8}
    spec |= {"wrap": rng.choice(["none"] * 5 + ["cylinder"]), "flip": rng.random() < 0.2, "border": "free"}
    tiles = [list("****")] * rng.choice([0, 0, 1, 2])
    while len(tiles) < rows * cols + rng.choice([0, 0, 1]):
        tile = rng.choices([*colours, "*"], [6] * len(colours) + [1], k=4)
        renamings = (dict(zip(colours, other)) for other in permutations(colours))
        kinds = {min(brute.kind_of(spec, [new.get(edge, edge) for edge in tile])) for new in renamings}
        tiles += map(list, sorted(kinds))
    pins = zip(rng.sample(brute.cells_of(spec), rng.choice([1, 1, 1, 2])), rng.sample(tiles, 2))
    place = [{"row": r + 1, "col": c + 1, "edges": edges} for (r, c), edges in pins]
    return spec | {"tiles": tiles, "place": place}


def loosened_counts(request, places_wild=False):
    loosened = request.loosened()
    if not loosened:
        return None
    sums = [each.with_wild_placed() if places_wild else each for each in _sums(request, *loosened)]
    return +finish(SieveJob(sums, request.asked, budgets.effort(), 10**9), Control(1), "")


@pytest.mark.slow
@pytest.mark.parametrize("refined", [False, True])
@given(spec=st.integers(0, 2**32).map(symmetric_and_pinned))
def test_it_counts_the_brute_force_tilings_in_all_and_by_face(refined, spec):
    try:
        puzzle = squaredeal.load(spec)
    except squaredeal.InputError:  # two pins clash
        assume(False)
    with pytest.MonkeyPatch.context() as patch:
        if refined:
            patch.setattr(budgets, "POLICY", budgets.POLICY._replace(planning_share=1e12))
        total = loosened_counts(requests.for_tilings(puzzle, Method()))
        assume(total is not None and total.total() < 5000)
        every = brute.tilings(spec)
        assert total.total() == len(every)
        cases = FaceCounter(puzzle, Method(), Control(1)).cases
        for cell in puzzle.board.cells:
            if (counts := loosened_counts(requests.for_faces(puzzle, Method(), cell, cases))) is not None:
                spelt = {tuple(puzzle.palette.spell(puzzle.faces[face])): n for face, n in counts.items()}
                assert spelt == Counter(tiling[cell] for tiling in every)


@pytest.mark.parametrize(
    ("board", "tiles"), [((1, 5), "RRRG GGGR RRRR GGGG"), ((2, 3), "RRRG GGGR RRRR GGGG RRGG")]
)
def test_a_wild_may_be_placed_as_well(board, tiles):
    spec = {
        "rows": board[0],
        "cols": board[1],
        "holes": [],
        "match": "same",
        "rotate": True,
        "border": "free",
    }
    spec |= {"wrap": "none", "flip": False, "tiles": list(map(list, ["****", *tiles.split()]))}
    spec |= {"place": [{"row": 1, "col": 1, "edges": list("RRRG")}]}
    puzzle, every = squaredeal.load(spec), brute.tilings(spec)
    assert loosened_counts(requests.for_tilings(puzzle, Method()), True).total() == len(every) > 0
    cases = FaceCounter(puzzle, Method(), Control(1)).cases
    counts = loosened_counts(requests.for_faces(puzzle, Method(), 2, cases), True)
    spelt = {tuple(puzzle.palette.spell(puzzle.faces[face])): n for face, n in counts.items()}
    assert spelt == Counter(tiling[2] for tiling in every)


def test_it_is_done_only_where_symmetry_repays_the_extra_tile():
    def is_loosened(*place):
        return sieve_job(squaredeal.load("5x5", place=place)).sums[0].pin is not None

    assert is_loosened("1,1=RRGB")
    assert not is_loosened("3,3=****")
    assert not is_loosened("1,1=RRGB", "2,3=RGBB")
