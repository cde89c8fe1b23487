"""Figures of any size are worded, and none is worded wrongly."""

import math

import pytest

import squaredeal
from squaredeal import text
from squaredeal.cli.console import Bar
from squaredeal.puzzle.drawing.inks import plain_inks


@pytest.mark.parametrize("seconds", [1e200, 1.7e308, 10**400, math.inf])
def test_no_forecast_is_too_large_to_print(seconds):
    assert text.time_range(seconds, seconds) == text.duration(seconds) == "more than 1.00e100 years"
    assert text.time_range(60, seconds) == "more than 60 seconds"
    progress = squaredeal.Progress(0)
    progress.seconds_range = seconds, seconds
    Bar()(progress)


def test_no_key_reads_as_a_sum():
    pairs = [["12 + 7", "19"], ["3 x 14", "42"], ["100 - 1", "99"]]
    tiles = [["0", *pair, "0"] for pair in pairs] + [["0"] * 4]
    puzzle = squaredeal.load(tiles, border="0", pair=["=".join(pair) for pair in pairs])
    labels = {ink.name: ink.label for ink in plain_inks(puzzle.palette).values()}
    assert labels["0"] == "0"
    assert len(set(labels.values())) == len(labels)
    assert all(label == name or label.startswith("#") for name, label in labels.items())
