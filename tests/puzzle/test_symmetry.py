import hashlib

import pytest
from hypothesis import given, settings

import brute
import mixes
import squaredeal
from squaredeal.engines.storing import store_symmetries
from squaredeal.options import LEVELS
from squaredeal.puzzle.group import Group
from squaredeal.read.builtin import all_tiles


@pytest.mark.parametrize(
    ("source", "rules", "sizes"),
    [
        ("5x5", {}, [1, 4, 8, 48]),
        ("4x6", {}, [1, 2, 4, 24]),
        ("macmahon", {}, [1, 2, 4, 8]),
        ("5x5", {"place": ["1,1=****"]}, [1, 1, 2, 12]),
        (all_tiles("ABCDE"), {"board": "2x2"}, [1, 4, 8, 960]),
    ],
)
def test_group_sizes(source, rules, sizes):
    puzzle = squaredeal.load(source, **rules)
    assert [len(Group(puzzle, level).subgroup(1000)[0]) for level in LEVELS] == sizes


@pytest.mark.slow
@settings(max_examples=300)
@given(mixes.puzzles)
def test_refinement_finds_what_trying_every_permutation_finds(spec):
    for level in LEVELS:
        group = Group(squaredeal.load(spec), level)
        assert len(group.subgroup(10_000)[0]) == group.size() == len(brute.symmetries(spec, level))


@pytest.mark.parametrize(
    ("tiles", "rules", "most", "digest"),
    [
        ("RGB", {"board": "2x2"}, 400, "59f31501a53c"),
        ("RG", {"board": "2x2", "wrap": "torus"}, 400, "5f4c5d896dd1"),
        ("ABCDE", {"board": "2x2"}, 400, "bc296492b666"),
    ],
)
def test_the_order_of_symmetries_never_changes(tiles, rules, most, digest):
    """Stored work names its stages, and format 1 its parts, by this order. The digests are from 0.2.0."""
    puzzle = squaredeal.load(all_tiles(tiles), **rules)
    stored = store_symmetries(Group(puzzle).subgroup(most)[0], puzzle.board, len(tiles))
    assert hashlib.sha256(repr(stored).encode()).hexdigest()[:12] == digest
