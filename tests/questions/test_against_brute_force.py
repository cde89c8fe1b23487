"""Search = sieve = brute force, over random mixes of all the rules."""

import random
from itertools import permutations, product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import brute
import mixes
import squaredeal
from common import search_job
from questions_check import check_questions
from squaredeal.control import Control
from squaredeal.engines import listing
from squaredeal.engines.choosing import budgets, requests
from squaredeal.engines.search.job import Tactics
from squaredeal.engines.search.plan import SearchPlan
from squaredeal.engines.search.strategies import STRATEGIES
from squaredeal.options import LEVELS, PRUNING, Method
from squaredeal.puzzle.group import group_of
from squaredeal.puzzle.tiling import tilings_from

LISTERS = ["auto", *(name for name, strategy in STRATEGIES.items() if strategy.lists)]
switches = st.sets(st.sampled_from(PRUNING))


def small(spec, most=3000):
    assume(any(edge != "*" for tile in spec["tiles"] for edge in tile))
    assume(squaredeal.count(spec, engine="sieve") <= most)
    return brute.tilings(spec)


@pytest.mark.slow
@settings(max_examples=100)
@given(mixes.puzzles, switches)
def test_every_engine_and_strategy_counts_alike(spec, without):
    expected = len(small(spec))
    assert squaredeal.count(spec) == squaredeal.count(spec, engine="plain", without=without) == expected
    assert squaredeal.count(spec, engine="sieve", without=without) == expected
    assert {
        name: squaredeal.count(spec, strategy=name, without=without) for name in STRATEGIES
    } == dict.fromkeys(STRATEGIES, expected)


@pytest.mark.slow
@settings(max_examples=30)
@given(mixes.puzzles)
def test_tally_pick_and_hint(spec):
    check_questions(squaredeal.load(spec), small(spec, 500))


@pytest.mark.slow
@pytest.mark.parametrize("level", LEVELS)
@given(spec=mixes.puzzles, strategy=st.sampled_from(LISTERS), without=switches, seed=st.integers())
def test_listing_gives_one_tiling_of_each_class(level, spec, strategy, without, seed):
    every = small(spec, 1500)
    classes = sorted(set(brute.class_names(spec, level, every)))
    found = list(squaredeal.solve(spec, up_to=level, strategy=strategy, without=without, seed=seed))
    listed = list(map(brute.shown, found))
    assert set(listed) <= every
    assert sorted(brute.class_names(spec, level, listed)) == classes
    assert all(squaredeal.verify(spec, tiling) for tiling in found[:5])
    assert [squaredeal.count(spec, up_to=level, engine=engine) for engine in ("search", "sieve")] == [
        len(classes)
    ] * 2


@pytest.mark.slow
@given(mixes.puzzles, st.integers())
def test_counts_survive_shuffling_turning_and_renaming(spec, seed):
    rng = random.Random(seed)
    names = {"*": "*", "0": "sky"} | {
        letter: f"{whole}/{'head' if letter.isupper() else 'tail'}" if spec["match"] == "halves" else whole
        for capital, whole in zip("ABRGY", rng.sample(["owl", "fox", "hare", "crow", "elk"], 5))
        for letter in (capital, capital.lower())
    }
    tiles = [
        rng.choice(brute.ways_to_lie([names[e] for e in tile], spec["rotate"])) for tile in spec["tiles"]
    ]
    border = spec["border"]
    disguised = spec | {
        "pairs": [[names.get(e, e) for e in pair] for pair in spec["pairs"]],
        "sides": {
            side: [names[e] for e in rule] if isinstance(rule, list) else names.get(rule, rule)
            for side, rule in spec["sides"].items()
        },
        "tiles": rng.sample(tiles, len(tiles)),
        "border": [names[each] for each in border] if isinstance(border, list) else names.get(border, border),
        "place": [pin | {"edges": [names[e] for e in pin["edges"]]} for pin in spec["place"]],
    }
    for level in ("none", "colours"):
        assert squaredeal.count(disguised, up_to=level) == squaredeal.count(spec, up_to=level)


@given(mixes.puzzles)
def test_labelled_count_tells_tiles_and_turns_apart(spec):
    assume(len(spec["tiles"]) == len(brute.cells_of(spec)) <= 4)
    every = small(spec)
    lyings = [brute.ways_to_lie(tile, spec["rotate"], spec["flip"]) for tile in spec["tiles"]]
    labelled = sum(faces in every for order in permutations(lyings) for faces in product(*order))
    assert squaredeal.load(spec).labellings * len(every) == labelled


@pytest.mark.slow
@given(mixes.puzzles)
def test_a_group_too_large_to_list_gives_the_same_classes(spec):
    """With the caps lowered, small puzzles take the path that huge groups take."""
    every = small(spec, 400)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("squaredeal.questions.counting.LARGEST_LISTED_GROUP", 1)
        patch.setattr("squaredeal.engines.choosing.requests._MOST_LEX_SYMMETRIES", 1)
        classes = squaredeal.count(spec, up_to="colours", without=["symmetry"])
    assert classes == len(set(brute.class_names(spec, "colours", every)))


@pytest.mark.slow
def test_forty_interchangeable_colours():
    spec = {"rows": 1, "cols": 3, "tiles": [[n] * 4 for n in range(40)] + ["****"] * 2}
    # One colour, at an end or in the middle; or two, either side of a wild.
    assert squaredeal.count(spec) == 3 * 40 + 40 * 39
    assert squaredeal.count(spec, up_to="colours") == len(list(squaredeal.solve(spec, up_to="colours"))) == 3


def test_only_wilds():
    spec = {"tiles": ["****"] * 4, "border": "any"}
    for method in ({"engine": "search"}, {"engine": "sieve"}, {"strategy": "colour"}):
        assert squaredeal.count(spec, up_to="colours", **method) == 1


@pytest.mark.slow
@pytest.mark.parametrize("strategy", [name for name, strategy in STRATEGIES.items() if strategy.strips])
@given(spec=mixes.puzzles, level=st.sampled_from(LEVELS), without=switches)
def test_strips_list_the_same_tilings(strategy, spec, level, without):
    """Only long searches get strips unasked."""
    every, puzzle = small(spec, 1000), squaredeal.load(spec)
    job = search_job(puzzle, strategy, True, True, level, without)
    rows = listing.rows_of(job, job.units(), Control(1), None)
    listed = list(map(brute.shown, tilings_from(puzzle, rows)))
    assert set(listed) <= every
    assert sorted(brute.class_names(spec, level, listed)) == sorted(
        set(brute.class_names(spec, level, every))
    )


@pytest.mark.kernels
@pytest.mark.slow
@pytest.mark.parametrize("strategy", ["rows", "corner", "planned", "frame", "memo"])
@given(spec=mixes.puzzles, strips=st.booleans())
def test_each_order_counts_the_tilings_that_symmetries_fix(strategy, spec, strips):
    every, cells, puzzle = small(spec, 500), brute.cells_of(spec), squaredeal.load(spec)
    boards = [dict(zip(cells, tiling)) for tiling in every]
    expected = [sum(move(board) == board for board in boards) for move in brute.symmetries(spec, "colours")]
    jobs = [
        SearchPlan(
            requests.for_fixed_tilings(puzzle, Method(), s),
            Tactics(strategy, strips=strips and STRATEGIES[strategy].strips),
        )
        for s in group_of(puzzle).subgroup()[0]
    ]
    assert sorted(sum(job.run(unit, 100).sums[0] for unit in job.units()) for job in jobs) == sorted(expected)


@pytest.mark.slow
@given(mixes.puzzles)
def test_what_only_long_searches_get_changes_no_answer(spec):
    """With time to spare for planning, `auto` probes every strategy, varies the pivot and builds strips."""
    every = small(spec, 300)
    assume(every)
    numbers = [1, len(every)]
    expected = squaredeal.pick(spec, numbers)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(budgets, "POLICY", budgets.POLICY._replace(planning_share=1e12))
        assert squaredeal.count(spec, engine="search") == len(every)
        assert sorted(map(brute.shown, squaredeal.solve(spec))) == sorted(every)
        assert squaredeal.pick(spec, numbers, engine="search") == expected
