"""Joins that fit, and joins that do not, as evidence about the groups."""

from itertools import permutations

import numpy as np
import pytest

import mending
import photos
import squaredeal
from squaredeal.read.photos import grouping
from squaredeal.read.photos.joins import NONE, Joins
from squaredeal.read.photos.numerics import Dendrogram, assignment, robust_fit

TRUTH = np.arange(32) % 8  # Groups 0 and 1 meet, and so on.
UNKNOWN = np.full(32, -1)


def measures(looks):
    """Edges with the same look are alike, but for some noise."""
    points = np.eye(8)[looks] + np.random.default_rng(0).normal(0, 0.08, (len(looks), 8))
    return np.array([((points[:, None] - points) ** 2).sum(-1) / 2] * 4)


def is_right(groups):
    return groups.number == len(set(zip(groups.labels, TRUTH))) == 8


def test_joins_tell_apart_halves_that_look_the_same():
    looks = np.where(TRUTH == 2, 0, TRUTH)
    fits = [(edge, edge + 1) for edge in range(0, 32, 2)]
    assert not is_right(grouping.grouped(measures(looks), grouping.Given(None, UNKNOWN, Joins(), NONE, True)))
    joins = Joins.of(fits, [(2, 1)])
    assert is_right(grouping.grouped(measures(looks), grouping.Given(None, UNKNOWN, joins, NONE, True)))


def test_tiles_are_taken_to_lie_solved_though_one_join_does_not_match():
    across = np.array([(edge, edge + 1) for edge in range(0, 22, 2)] + [(24, 27)])
    groups = grouping.grouped(measures(TRUTH), grouping.Given(None, UNKNOWN, Joins(), across, True))
    assert is_right(groups) and len(grouping.meeting(groups.labels, across)) == 4
    assert not grouping.meeting(groups.labels, np.random.default_rng(0).permutation(32)[:24].reshape(-1, 2))


@pytest.mark.slow
def test_an_owner_who_sees_only_joins_reaches_the_true_count(monkeypatch):
    """The reader is made to start from six groups, where there are eight."""
    photo = photos.hard_photo("one shape", 1)
    corners = squaredeal.scan(photo.jpeg).corners
    monkeypatch.setattr(grouping, "_NUMBERS", [6])
    checked = mending.checking_joins(photo.jpeg, photo.tiles, corners=corners)
    assert checked.taps and checked.count == squaredeal.count(photo.tiles, match="halves")


@pytest.mark.parametrize("shape", [(1, 1), (5, 5), (3, 6), (6, 3)])
def test_an_assignment_is_the_cheapest(shape):
    for costs in np.random.default_rng(0).integers(-4, 5, (20, *shape)):
        wide = costs if shape[0] <= shape[1] else costs.T
        least = min(wide[range(len(wide)), way].sum() for way in permutations(range(max(shape)), min(shape)))
        rows, columns = assignment(costs)
        assert costs[rows, columns].sum() == least and len(set(rows)) == len(set(columns)) == min(shape)


def test_a_dendrogram_joins_the_nearest_clusters():
    points = np.array([0, 1, 10, 12, 30.0])
    tree = Dendrogram(np.abs(points[:, None] - points), "average")
    assert tree.heights == [1, 2, 10.5, 24.25]
    assert (tree.into(2).tolist(), tree.below(5).tolist()) == ([0, 0, 0, 0, 1], [0, 0, 1, 1, 2])
    assert Dendrogram(np.abs(points[:, None] - points), "ward").heights[2] == pytest.approx(10.5 * 2**0.5)


def test_a_robust_fit_ignores_an_outlier():
    x, y = np.arange(8.0), np.array([1, 3, 5, 7, 99, 11, 13, 15.0])
    assert robust_fit(lambda line: line[0] * x + line[1] - y, np.zeros(2), 0.5) == pytest.approx(
        [2, 1], abs=0.01
    )
