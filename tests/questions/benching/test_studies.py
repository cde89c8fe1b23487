"""Families of puzzles, files of runs, and summaries."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import squaredeal
from squaredeal import bench, generate
from squaredeal.engines.choosing import plugins
from squaredeal.questions.benching import rounds
from squaredeal.questions.benching.run_file import RunFile
from squaredeal.write.pictures import plots

STUDY = {"board": "3x3", "colours": "4-5", "seeds": 2, "strategy": ["rows", "constrained"], "rounds": 1}


@pytest.mark.parametrize(
    "rules",
    [
        {"match": "halves"},
        {"match": "corners"},
        {"wrap": "torus"},
        {"wrap": "torus", "board": "1x4", "match": "halves"},
        {"wrap": "cylinder", "frame": True, "rim_colours": 2},
        {"hole": [(2, 2)], "frame": True, "rotate": False},
        {"shape": "hexagon", "board": "hexagon:2", "flip": True},
    ],
)
def test_a_planted_family_has_tilings_under_its_rules(rules, tmp_path):
    runs = bench(**STUDY | rules, runs=tmp_path / "runs.jsonl").runs
    assert len(runs) == 8 and all(run.count for run in runs)
    data = json.loads(json.loads((tmp_path / "runs.jsonl").read_text().splitlines()[0])["definition"])
    assert all(data[key] == rules[key] for key in rules.keys() & {"match", "wrap", "rotate", "flip"})
    assert squaredeal.count(data) == runs[0].count


def test_a_family_refuses_a_rule_that_it_cannot_plant_for():
    with pytest.raises(squaredeal.InputError, match=r"`border`.*`frame"):
        bench(**STUDY, border="1")


def test_an_unplanted_family_crosses_from_solvable_to_not():
    how = {"colours": [2, 12], "seeds": 6, "frame": True, "unplanted": True, "first": True, "rounds": 1}
    runs = bench(strategy="rows", **how).runs
    assert sum(run.found for run in runs[:6]) >= 4 and not any(run.found for run in runs[6:])


def test_an_unplanted_puzzle_has_the_edges_and_the_frame_of_a_planted_one():
    def census(**how):
        tiles = generate("5x5", 6, frame=True, rim_colours=2, match="halves", seed=1, **how).as_dict()[
            "tiles"
        ]
        return Counter(edge for tile in tiles for edge in tile), Counter(tile.count("0") for tile in tiles)

    assert census(unplanted=True) == census()


@pytest.mark.parametrize("colours", ["5-3", "many", "3-9999", "0"])
def test_a_faulty_range_of_colours(colours):
    with pytest.raises(squaredeal.InputError, match="colours"):
        bench(colours=colours)


@pytest.mark.parametrize("kept_of_last_line", [0, 5, 200, -1])
def test_a_file_of_runs_resumes_after_a_kill(tmp_path, monkeypatch, kept_of_last_line):
    path = tmp_path / "runs.jsonl"
    whole = bench(**STUDY, runs=path).runs
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(lines[:4]) + lines[4][:kept_of_last_line])
    timed, honest = set(), rounds.measured
    monkeypatch.setattr(rounds, "measured", lambda task, _: timed.add(task.blank.identity) or honest(task))
    resumed = bench(**STUDY, runs=path).runs
    kept = 4 + (kept_of_last_line == -1)
    assert resumed[:kept] == whole[:kept]
    assert [run.identity in timed for run in whole] == [False] * kept + [True] * (8 - kept)
    assert list(pd.read_json(path, lines=True)["nodes"]) == [run.nodes for run in whole]


def test_other_settings_are_other_runs(tmp_path):
    for more in ({}, {"node_limit": 9}, {"first": True}, {"without": ["symmetry"]}, {"wrap": "torus"}, {}):
        bench(**STUDY | more, runs=tmp_path / "runs.jsonl")
    assert len(RunFile(tmp_path / "runs.jsonl").runs) == 5 * 8


@pytest.mark.parametrize(
    "text", ["Some notes", '{"a": 1}\n', '{"format": "squaredeal run", "format_version": 2}']
)
def test_another_kind_of_file_is_left_as_it_is(write, text):
    with pytest.raises(squaredeal.InputError, match="line 1"):
        bench(**STUDY, runs=(path := write(text, "runs.jsonl")))
    assert Path(path).read_text() == text


def test_the_first_format_of_a_file_of_runs_opens_whole(write):
    text = (Path(__file__).parent / "format1.jsonl").read_text()
    runs = RunFile(write(text, "runs.jsonl")).runs.values()
    assert len(runs) == len(text.splitlines())
    for run, line in zip(runs, map(json.loads, text.splitlines())):
        assert (
            run.as_dict().items()
            >= {key: line[key] for key in line.keys() - {"format", "format_version", "definition"}}.items()
        )


@pytest.mark.slow
def test_runs_side_by_side_are_those_of_one_process(monkeypatch):
    monkeypatch.setattr(plugins, "registered", {})
    monkeypatch.setattr("squaredeal.questions.bench.usable_cores", lambda: 2)
    squaredeal.register_strategy("last", lambda state: max(state.candidates))
    one, two = (
        bench(**STUDY | {"strategy": ["rows", "last"]}, parallel=n, time_limit=None).runs for n in (1, 2)
    )
    assert [(run.identity, run.count, run.nodes) for run in one] == [
        (run.identity, run.count, run.nodes) for run in two
    ]


def made_up(*rows):
    (blank,) = bench(generate("1x1", 1), strategy="rows", time_limit=10, rounds=1).runs
    stopped = {"reason": "stopped", "stopped": "time", "count": None}
    return squaredeal.Bench(
        tuple(
            replace(
                blank,
                puzzle=puzzle,
                strategy=name,
                seconds=seconds,
                nodes=nodes,
                **{} if finished else stopped,
            )
            for puzzle, name, seconds, nodes, finished in rows
        )
    )


def test_a_summary_never_averages_a_stopped_run_as_if_it_had_finished():
    result = made_up(
        ("easy", "rash", 1, 50, True),
        ("easy", "steady", 4, 10, True),
        ("hard", "rash", 10, 7, False),
        ("hard", "steady", 8, 900, True),
    )
    steady, rash = result.as_dict()["summary"]
    keys = ("strategy", "finished", "par2", "par2_nodes", "seconds_ratio", "nodes_ratio")
    assert [steady[key] for key in keys] == ["steady", 2, 6, 455, pytest.approx(2), 1]
    assert [rash[key] for key in keys] == ["rash", 1, 10.5, None, 1, pytest.approx(5)]


@pytest.mark.parametrize(("finished", "is_bound"), [((1, 1, 0), False), ((1, 0, 0), True), ((0, 1, 1), True)])
def test_a_plotted_median_is_marked_if_stopped_runs_could_raise_it(finished, is_bound):
    runs = made_up(*((str(n), "rows", 1, 10 * n, each) for n, each in enumerate(finished, 1)))
    assert plots._median(runs.as_dict()["runs"], "nodes") == (20, is_bound)
