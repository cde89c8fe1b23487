"""The plain backtracker, against the brute force, however its work is cut up."""

import random

import pytest

import brute
import mixes
import squaredeal
from common import EXAMPLES
from squaredeal.engines.plain import engine

pytestmark = pytest.mark.kernels


def test_nine_tiles_are_counted_by_it_and_the_report_says_so():
    report = squaredeal.count_report(EXAMPLES / "halves-by-suffix.csv", check=True)
    assert (report.count, report.engine, report.strategy) == (4, "plain", None)
    assert report.check.agrees
    assert "plain" not in report.check.method


def test_a_count_that_is_paused_at_every_few_nodes(monkeypatch, work_clock):
    monkeypatch.setattr(engine, "_FIRST_QUOTA", 3)
    monkeypatch.setattr(engine, "_LARGEST_QUOTA", 60)
    work_clock.step = 1
    specs = [spec for spec in map(mixes.seeded, range(40)) if squaredeal.count(spec, engine="search") < 100]
    assert [squaredeal.count(spec, engine="plain") for spec in specs] == [
        len(brute.tilings(spec)) for spec in specs
    ]


def test_sets_of_faces_that_take_several_words_resume_from_a_checkpoint(tmp_path, monkeypatch, work_clock):
    work_clock.step = 0.05
    monkeypatch.setattr(engine, "_LARGEST_QUOTA", 1000)
    how = {"board": "2x2", "engine": "plain", "checkpoint": tmp_path / "c"}
    for _ in range(3):
        with pytest.raises(squaredeal.TimeLimitReached):
            squaredeal.count("4x6", time_limit=2, **how)
    assert squaredeal.count("4x6", **how) == 364_704


@pytest.mark.parametrize(("tiles", "rules"), [(16, {}), (16, {"flip": True}), (20, {"board": "3x5"})])
def test_many_sets_whose_faces_fill_a_word_or_more(tiles, rules):
    rng = random.Random(tiles)
    sets = [[rng.choices("ABCDEFGHIJK", k=4) for _ in range(tiles // 2)] * 2 for _ in range(3)]
    sets += [squaredeal.generate(f"4x{tiles // 4}", 12, seed=seed).as_dict()["tiles"] for seed in range(3)]
    rules |= {"match": "same"}
    counts = [squaredeal.count(each, engine="search", **rules) for each in sets]
    assert list(squaredeal.count_many(sets, **rules)) == counts
    assert any(counts)


def test_a_tally_ends_though_its_trial_had_no_nodes_left_for_some_faces(monkeypatch):
    monkeypatch.setattr(engine, "_FIRST_QUOTA", 3)
    plain, search = (squaredeal.tally("4x6", board="1x2", engine=each) for each in ("plain", "search"))
    assert plain.as_dict()["cells"] == search.as_dict()["cells"]
