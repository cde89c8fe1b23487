"""Tallies, symmetry in the open, checks, exports and the closest layout, against brute force."""

import random
from collections import Counter

import pytest
import xcover
from hypothesis import assume, given, settings
from pysat.formula import CNF
from pysat.solvers import Solver

import brute
import mixes
import squaredeal


def few_tilings(spec, most=500):
    assume(any(edge != "*" for tile in spec["tiles"] for edge in tile) and squaredeal.count(spec) <= most)
    return brute.tilings(spec)


@pytest.mark.slow
@given(mixes.puzzles)
def test_tally(spec):
    tilings = few_tilings(spec)
    for engine in ("search", "sieve"):
        cells = squaredeal.tally(spec, engine=engine).as_dict()["cells"]
        found = [{tuple(face["edges"]): int(face["count"]) for face in cell["faces"]} for cell in cells]
        assert found == [Counter(tiling[n] for tiling in tilings) for n in range(len(brute.cells_of(spec)))]


@pytest.mark.slow
@settings(max_examples=150)
@given(mixes.puzzles)
def test_symmetric_tilings_and_fixed_counts(spec):
    tilings = few_tilings(spec, 200)
    cells = brute.cells_of(spec)
    moves = brute.symmetries(spec, "colours")
    boards = {tiling: dict(zip(cells, tiling)) for tiling in tilings}
    keeping = {tiling: sum(move(board) == board for move in moves) for tiling, board in boards.items()}
    report = squaredeal.count_report(spec, up_to="colours").as_dict()
    assert int(report["symmetries"]) == len(moves)
    assert sum(int(each["size"]) * int(each["count"]) for each in report["fixed"]) == sum(keeping.values())
    listed = list(map(brute.shown, squaredeal.solve(spec, up_to="colours", symmetric=True)))
    expected = set(brute.class_names(spec, "colours", [t for t in tilings if keeping[t] > 1]))
    assert sorted(brute.class_names(spec, "colours", listed)) == sorted(expected)


@pytest.mark.slow
@settings(max_examples=30)
@given(mixes.puzzles)
def test_every_kind_of_check_agrees(spec):
    count = len(few_tilings(spec))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("squaredeal.questions.count._estimate_agrees", lambda *_: None)
        for _ in range(2):
            for engine in ("search", "sieve"):
                report = squaredeal.count_report(spec, engine=engine, check=True)
                assert (report.count, report.check.agrees) == (count, True)
            patch.setattr("squaredeal.engines.choosing.recount._by_other_engine", lambda *_: None)


def test_a_check_catches_a_wrong_count(cli_json, monkeypatch):
    monkeypatch.setattr("squaredeal.engines.sieve.job.SieveJob.counts", lambda *_: Counter({0: 7}))
    assert not cli_json("count", "4x6", "--board", "2x2", "--engine", "sieve", "--check", code=1)["check"][
        "agrees"
    ]


@given(mixes.puzzles)
def test_the_models_of_the_cnf_are_the_tilings(spec):
    count = len(few_tilings(spec))
    with Solver(
        name="minisat22", bootstrap_with=CNF(from_string=squaredeal.export(spec, to="cnf").text).clauses
    ) as solver:
        assert sum(1 for _ in solver.enum_models()) == count


@given(mixes.puzzles)
def test_the_covers_of_the_dlx_are_the_tilings(spec):
    spec = spec | {"tiles": list({brute.kind_of(spec, tile): tile for tile in spec["tiles"]}.values())}
    try:
        text = squaredeal.export(spec, to="dlx").text
    except squaredeal.InputError:
        assume(False)
    count = len(few_tilings(spec))
    items, *options = [line for line in text.splitlines() if not line.startswith("|")]
    primary, _, secondary = (part.split() for part in items.partition("|"))
    options = [option.split() for option in options]
    covers = xcover.covers(options, primary, secondary, colored=True) if options else []
    assert sum(1 for _ in covers) == count


def covers_with_multiplicities(text):
    """Counts as DLX3 would. Every cell is covered once, so it is enough to choose an option for each."""
    items, *options = [line.split() for line in text.splitlines() if not line.startswith("|")]
    bounds = {}
    for item in items[: items.index("|")] if "|" in items else items:
        numbers, _, name = item.rpartition("|")
        bounds[name] = [int(n) for n in (numbers or "1").split(":")]

    def count(cells, used, colours):
        if not cells:
            return all(limits[0] <= used[name] <= limits[-1] for name, limits in bounds.items())
        total = 0
        for option in (option for option in options if option[0] == cells[0]):
            shown = dict(item.split(":") for item in option if ":" in item)
            more = used + Counter(item for item in option if ":" not in item)
            if all(colours.get(j, c) == c for j, c in shown.items()) and all(
                more[n] <= bounds[n][-1] for n in more
            ):
                total += count(cells[1:], more, colours | shown)
        return total

    return count([name for name in bounds if not name.startswith("t")], Counter(), {})


@settings(max_examples=25)
@given(mixes.puzzles)
def test_the_covers_of_the_dlx3_are_the_tilings(spec):
    count = len(few_tilings(spec))
    assert covers_with_multiplicities(squaredeal.export(spec, to="dlx3").text) == count


def test_dlx_refuses_identical_tiles():
    with pytest.raises(squaredeal.InputError, match=r"identical tiles.*dlx3"):
        squaredeal.export(["AAAA"] * 4, to="dlx")


def test_the_fingerprint_ignores_order_and_turns_but_not_rules():
    def fingerprint(tiles, **rules):
        return squaredeal.count_report(tiles, board="1x2", **rules).as_dict()["fingerprint"]

    assert (
        fingerprint(["RGBB", "GGRB"])
        == fingerprint(["bggr", "brgb"])
        == "92885655b54c2ae1c2b6c7b07f77bbfbd20a243159fbf400a76b7a88f785a660"
    )
    assert (
        len(
            {
                fingerprint(["RGBB", "GGRB"], **rules)
                for rules in ({}, {"flip": True}, {"wrap": "torus"}, {"border": "R"})
            }
        )
        == 4
    )


@pytest.mark.kernels
@given(mixes.puzzles)
def test_best_proves_the_optimum(spec):
    assume(len(spec["tiles"]) <= 6 and any(edge != "*" for tile in spec["tiles"] for edge in tile))
    layout = squaredeal.best(spec, time_limit=None, jobs=1)
    if layout is None:
        assert next(iter(brute.layouts(spec, 99)), None) is None
        return
    bad = layout.joins - layout.matched
    assert layout.optimal
    assert (brute.shown(layout.tiling), bad) in brute.layouts(spec, bad)
    assert not bad or next(iter(brute.layouts(spec, bad - 1)), None) is None


@pytest.mark.kernels
def test_a_layout_is_rescored_and_gone_on_from_as_a_link(cli, cli_json, write, work_clock):
    puzzle = write(squaredeal.generate("10x10", 16, frame=True, rim_colours=3, seed=1).as_json())
    link = cli("best", puzzle, "--time-limit", 0.3, "--format", "link").stdout.strip()
    (score,) = cli_json("verify", puzzle, link, "--score")["scores"]
    assert score["joins"] == 180
    assert cli_json("best", puzzle, "--start", link, "--time-limit", 0)["matched"] >= score["matched"] > 120


@pytest.mark.kernels
def test_a_first_tiling_of_a_large_board_is_valid_and_repeatable():
    puzzle = squaredeal.generate("12x12", 4, frame=True, seed=random.Random(1).randrange(99))
    first, again = (next(squaredeal.solve(puzzle, limit=1, jobs=jobs)) for jobs in (1, 2))
    assert squaredeal.verify(puzzle, first)
    assert first == again
