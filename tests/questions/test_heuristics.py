"""Users' heuristics, which are compiled into the search. They choose the tree, and can change no count."""

import pytest
from hypothesis import assume, given

import brute
import mixes
import squaredeal
from squaredeal import generate, register_heuristic, register_strategy
from squaredeal.engines.choosing import plugins, requests
from squaredeal.engines.choosing.listing import searches
from squaredeal.engines.search.path_range import END, START
from squaredeal.options import Method

PUZZLE = generate("3x4", 6, seed=1)


def by_failures(state, cell):
    return state.options[cell] / (1 + state.parameters.weight * state.failures[cell])


def by_mates(state, cell, face):
    """Uses every part of the state that `by_failures` does not."""
    score = 0.0
    for side in range(4):
        other = state.neighbours[cell, side]
        if other >= 0 and state.laid[other] < 0:
            for mate in range(len(state.edges)):
                score += state.fits(other, mate) and state.meets(
                    state.edges[face, side], state.edges[mate, 0]
                )
    return score * (-1) ** state.depth


@pytest.fixture(autouse=True, scope="module")
def registered():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plugins, "registered", {})
        register_heuristic("learning", by_failures, by_mates, parameters={"weight": 1})
        register_heuristic("compiled", by_failures, parameters={"weight": 1})
        yield


def walk_of(strategy, **method):
    (job,) = searches(requests.for_tilings(PUZZLE, Method(strategy=strategy, **method))).ranked()
    walk = job.tree(0).walk(START, END, lambda _: True, 10**5)
    return walk.nodes.tolist(), walk.failures, walk.found.tolist()


def in_python(state):
    weight = state.parameters.weight
    return min(state.candidates, key=lambda at: len(state.candidates[at]) / (1 + weight * state.failures[at]))


def test_the_same_choices_give_the_same_nodes_compiled_or_in_python():
    register_strategy("python", in_python, parameters={"weight": 1})
    nodes, failures, found = walk_of("compiled")
    assert (nodes, failures, found) == walk_of("python") != walk_of("constrained")
    assert 0 < failures < sum(nodes) and found


def test_a_parameter_reaches_the_scores():
    assert walk_of("compiled", parameters=(("weight", 0.0),)) == walk_of("constrained")


def test_a_score_for_faces_changes_the_order_of_the_tilings():
    scored, unscored = (walk_of(name, parameters=(("weight", 0.0),))[2] for name in ("learning", "compiled"))
    assert scored != unscored and sorted(scored) == sorted(unscored)


@given(mixes.puzzles)
def test_it_lists_what_brute_force_does(spec):
    assume(any(edge != "*" for tile in spec["tiles"] for edge in tile) and squaredeal.count(spec) <= 300)
    listed = map(brute.shown, squaredeal.solve(spec, strategy="learning"))
    assert sorted(listed) == sorted(brute.tilings(spec))


def test_threads_and_checkpoints_change_no_count(tmp_path, work_clock):
    puzzle, stops = generate("4x4", 6, seed=1), 0
    how = {"strategy": "compiled", "checkpoint": tmp_path / "c", "jobs": 3}
    work_clock.step = 0.05
    while True:
        try:
            count = squaredeal.count(puzzle, time_limit=1.5, **how)
            break
        except squaredeal.TimeLimitReached:
            stops += 1
    assert stops and count == squaredeal.count(puzzle, engine="plain")


def test_scores_that_are_no_numbers_lose_no_tiling():
    register_heuristic("nan", lambda state, cell: float("nan"), lambda state, cell, face: float("nan"))
    assert squaredeal.count(PUZZLE, strategy="nan") == squaredeal.count(PUZZLE)


def uses_a_set_of_texts(state, cell):
    return len(open("x").read())


def writes_to_the_state(state, cell):
    state.laid[cell] = 3
    return 0


@pytest.mark.parametrize("score", [uses_a_set_of_texts, writes_to_the_state])
def test_a_score_that_cannot_be_compiled_is_named_by_its_line(score):
    register_heuristic("faulty", score)
    line = score.__code__.co_firstlineno + 1
    with pytest.raises(squaredeal.InputError, match=f"line {line} of .*test_heuristics.py"):
        squaredeal.count(PUZZLE, strategy="faulty")


def test_an_index_out_of_range_is_an_error_and_no_crash():
    register_heuristic("astray", lambda state, cell: state.options[cell + 10**7])
    with pytest.raises(squaredeal.InputError, match=r"astray.*IndexError"):
        squaredeal.count(PUZZLE, strategy="astray")


@pytest.mark.parametrize("parameters", [{"without": 1}, {"a b": 1}, {"weight": "heavy"}, ["weight"]])
def test_parameters_are_named_numbers(parameters):
    with pytest.raises(squaredeal.InputError, match="parameter"):
        register_heuristic("faulty", by_failures, parameters=parameters)
