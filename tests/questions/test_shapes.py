"""Triangles, hexagons, cubes, meshes, rims, corners and endless copies."""

import json
from contextlib import suppress
from itertools import product
from pathlib import Path

import pypdf
import pytest
import xcover
from pysat.formula import CNF
from pysat.solvers import Solver

import brute
import shapes
import squaredeal
from questions_check import check_questions
from squaredeal.engines.search.strategies import STRATEGIES
from squaredeal.errors import OutOfReach

CASES = json.loads((Path(__file__).parent / "shapes.json").read_text())
NUTS = "123456 143652 146235 162453 164253 165324 165432"
NINE = ["Aba", "bbB", "aaB", "bBb", "AAb", "BBb", "baB", "aaA", "BAA"]
ICE = {"repeat": True, "pair": ["I=O"], "side": ["top=I", "bottom=I", "left=O", "right=O"]}
METHODS = [{"engine": name} for name in ("auto", "plain", "sieve", "meet", "transfer")] + [
    {"strategy": name} for name in STRATEGIES
]


@pytest.mark.parametrize("case", CASES)
def test_the_counts_of_a_separate_brute_force(case):
    puzzle = squaredeal.load(case["puzzle"])
    assert {level: squaredeal.count(puzzle, up_to=level) for level in case["counts"]} == {
        level: int(n) for level, n in case["counts"].items()
    }
    assert squaredeal.load(puzzle.as_json().encode()) == puzzle == squaredeal.load(puzzle, rotate=True)


def with_few_tilings(seed, most=400):
    """The first mix from this seed on that is small enough, on the same board."""
    while squaredeal.count(spec := shapes.seeded(seed)) > most:
        seed += 1000
    return spec, set((oracle := shapes.Oracle(spec)).tilings()), oracle


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(50))
def test_every_engine_and_level_agrees_with_brute_force(seed):
    spec, tilings, oracle = with_few_tilings(seed)
    puzzle, counts = squaredeal.load(spec), []
    for method in METHODS:
        with suppress(OutOfReach):
            counts.append(squaredeal.count(puzzle, **method))
    assert len(counts) > 5
    assert set(counts) == {len(tilings)}
    assert sorted(map(brute.shown, squaredeal.solve(puzzle))) == sorted(tilings)
    for level in ("rotation", "reflection", "colours"):
        classes = oracle.classes(tilings, level)
        assert (
            squaredeal.count(puzzle, up_to=level)
            == len(list(squaredeal.solve(puzzle, up_to=level)))
            == classes
        )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(50))
def test_tally_pick_and_hint_agree_with_brute_force(seed):
    spec, tilings, _ = with_few_tilings(seed)
    check_questions(squaredeal.load(spec), tilings)


def test_a_tally_of_corners_reflects_them_rightly():
    cells = squaredeal.tally("corners", board="2x3").as_dict()["cells"]
    assert {"edges": list("BBBG"), "count": "2211"} in cells[2]["faces"]


def test_a_mesh_whose_routes_disagree_has_no_false_symmetry():
    spec = {
        "mesh": list(map(list, ["abx", "bcx", "cax", "bay", "cby", "acy"])),
        "tiles": ["RRR"] * 4 + ["RRG"] * 2,
    }
    assert squaredeal.count(spec, up_to="rotation") == 2


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(100, 120))
def test_every_command_takes_them(seed, cli, write, tmp_path):
    spec, tilings, _ = with_few_tilings(seed)
    puzzle, file = squaredeal.load(spec), write(spec)
    for form in ("line", "json"):
        listing = cli("solve", file, "--all", "--format", form).stdout
        assert f"Checked {len(tilings)}: all valid" in cli("verify", file, "-", stdin=listing).stdout
    with Solver(bootstrap_with=CNF(from_string=squaredeal.export(puzzle).text)) as solver:
        assert sum(1 for _ in solver.enum_models()) == len(tilings)
    if max(puzzle.copies.values()) == 1:
        items, *options = [
            line for line in squaredeal.export(puzzle, to="dlx").text.splitlines() if line[0] != "|"
        ]
        primary, _, secondary = (part.split() for part in items.partition("|"))
        assert sum(
            1 for _ in xcover.covers(list(map(str.split, options)), primary, secondary, colored=True)
        ) == len(tilings)
    (challenge,) = squaredeal.challenge(puzzle, level="easy", seed=1, output=tmp_path / "book.pdf")
    assert squaredeal.count(challenge.puzzle) == 1
    assert squaredeal.count_report(puzzle, check=True).check.agrees
    assert squaredeal.hint(puzzle).solvable
    for command in (
        ["draw"],
        ["solve"],
        ["estimate"],
        ["solve", "--output", tmp_path / "a.svg"],
        ["tally", "--output", tmp_path / "b.svg"],
    ):
        assert cli(command[0], file, *command[1:]).output


@pytest.mark.parametrize(
    ("tiles", "rules", "count"),
    [
        (NUTS.encode(), {"board": "hexagon:2"}, 6),
        (["D000"], {"repeat": True, "border": "0", "board": "8x8"}, 12_988_816),
        (["D000"], {"repeat": True, "border": "0", "board": "12x12"}, 53_060_477_521_960_000),
        (["IIOO", "IOIO"], ICE | {"board": "7x7"}, 218_348),
        (["IIOO", "IOIO"], ICE | {"board": "12x12"}, 12_611_311_859_677_500),
        (list(product("AB", repeat=4)), {"repeat": True, "rotate": False, "board": "4x4"}, 2**40),
    ],
)
def test_known_counts(tiles, rules, count):
    assert squaredeal.count(tiles, **rules) == count


@pytest.mark.slow
def test_the_built_in_counts():
    assert squaredeal.count("triangles") == 11_853_792
    assert [squaredeal.count("corners", up_to=level) for level in ("none", "colours")] == [296_016, 12_334]


def test_a_transfer_matrix_heeds_wild_edges():
    spec = {"tiles": ["AB*B", "BBCA"], "rows": 2, "cols": 2}
    with_copies = spec | {"tiles": [list(tile) for tile in spec["tiles"]] * 4}
    assert squaredeal.count(spec, repeat=True, engine="transfer") == len(brute.tilings(with_copies))


def test_a_transfer_matrix_resumes_from_its_checkpoint(tmp_path):
    rules = {"repeat": True, "border": "0", "board": "8x8", "checkpoint": tmp_path / "c"}
    with suppress(squaredeal.TimeLimitReached):
        squaredeal.count(["D000"], time_limit=0, **rules)
    assert squaredeal.count(["D000"], **rules) == 12_988_816


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(NINE),
        "\n".join(map(" ".join, NINE)),
        "\n".join(f"{n}. {', '.join(tile)}" for n, tile in enumerate(NINE, 1)),
        "id,edge 1,edge 2,edge 3\n" + "\n".join(f"{n},{','.join(tile)}" for n, tile in enumerate(NINE, 1)),
        "shape: triangle\nlayout: words\n" + " ".join(NINE[:4]) + "\n" + " ".join(NINE[4:]),
        "order: anticlockwise\n" + "\n".join(tile[0] + tile[:0:-1] for tile in NINE),
        json.dumps(list(map(list, NINE))),
        f"tiles = {[tuple(tile) for tile in NINE]}",
    ],
)
def test_every_reader_takes_triangles(text):
    assert squaredeal.load(text.encode(), match="halves") == squaredeal.load(
        NINE, match="halves", board="triangle:3"
    )


@pytest.mark.parametrize(
    ("source", "rules", "cause"),
    [
        (["ABC", "ABCD"], {}, "tile 2: this tile has 4 edges"),
        (NINE, {"rim": "A,B"}, "rim has 2 colours.*9 outer sides"),
        (NINE, {"rotate": False}, "must be allowed to turn"),
        (NINE, {"wrap": "torus"}, "only for rectangles"),
        (NINE, {"board": "3x3"}, "3 edges"),
        (NINE, {"place": ["1,2=AAb"]}, "off the triangle:3 board"),
        (b"red red red red\nred red red", {}, "line 2: a tile has four edges"),
        (NINE[:8], {}, "fill no board exactly"),
        (["AAAA"], {"repeat": True}, "need a board"),
        (["AAA*"], {"match": "corners"}, "whole wild"),
        (NINE, {"mesh": ["abc", "abd"]}, "list of cells"),
        (NINE, {"mesh": [list("abc"), list("abd")]}, "cells 1 and 2"),
        (NINE, {"mesh": [list("abc"), list("xyz")]}, "not connected"),
    ],
)
def test_bad_input_names_the_place(source, rules, cause):
    with pytest.raises(squaredeal.InputError, match=cause):
        squaredeal.load(source, **{"match": "halves"} | rules)


def test_what_stays_square_refuses_clearly(cli):
    for command in (["best"], ["play", "--players", "random,random"]):
        assert "only with square tiles" in cli(*command, "triangles", code=2).stderr


def test_a_slip_in_triangles_is_explained_and_mended(cli, write):
    file = write("shape: triangle\nborder: rim\nrim rim blue\nrim rim blue\nrim rim bleu\nblue blue blue")
    assert "change its right edge from bleu to blue" in cli("solve", file, "--as-written", code=1).stderr


@pytest.mark.parametrize(
    ("board", "shape", "match"),
    [
        ("triangle:3", "triangle", "halves"),
        ("hexagon:2", "hexagon", "same"),
        ("cube:1", None, "same"),
        ("3x3", None, "corners"),
    ],
)
def test_generated_puzzles_are_solvable_and_can_be_cut_out(tmp_path, board, shape, match):
    puzzle = squaredeal.generate(board, shape=shape, match=match, seed=1)
    assert squaredeal.count(puzzle)
    squaredeal.draw(puzzle, cut_out=True, size=25, output=tmp_path / "c.pdf")
    assert len(pypdf.PdfReader(tmp_path / "c.pdf").pages) == 1
