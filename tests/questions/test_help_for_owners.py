"""Explanations, repairs and hints."""

import json
import re

import pytest
from hypothesis import assume, given, settings

import brute
import mixes
import squaredeal
from common import EXAMPLES


@pytest.mark.parametrize(
    ("arguments", "remark"),
    [
        (["4x6", "--board", "1x24", "--border", "R"], "needs 50 edges of 'R', but the tiles have only 32"),
        (["4x6", "--place", "1,1=RRRR", "--place", "1,2=GGGG"], "matches the"),
        ([EXAMPLES / "tetravex.txt", "--no-rotate"], "--order ltrb"),
        ([EXAMPLES / "tetravex.txt", "--no-rotate", "--order", "ltrb", "--board", "4x3"], "--board 3x4"),
        (
            [EXAMPLES / "halves-by-suffix.csv", "--border", "any", "--match", "halves"],
            "no colour can make the border",
        ),
    ],
)
def test_no_tiling_is_explained(cli, arguments, remark):
    assert remark in cli("solve", *arguments, code=1).stderr
    counted = cli("count", *arguments, "--json")
    assert json.loads(counted.stdout)["count"] == "0"
    assert remark in counted.stderr


def test_parity_and_a_lone_colour(cli, write):
    said = cli("solve", write("0120 0021\n2100 2009"), "--board", "2x2", "--border", 0, code=1).stderr
    assert "parity" in said
    assert "only once may be a typing slip: '9' (tile 4)" in said


@pytest.mark.parametrize(
    ("one", "other", "is_refused"),
    [
        ("1", "1.0", True),
        ("01", "1", True),
        ("light blue", "Light-Blue", True),
        ("green", "green.", True),
        ("1", "10", False),
        ("1", "-1", False),
        ("1-2", "12", False),
    ],
)
def test_colours_that_look_alike(cli, write, one, other, is_refused):
    file = write({"rows": 1, "cols": 2, "match": "same", "tiles": [[one] * 4, [other] * 4]})
    assert ("spelt in two ways" in cli("count", file, code=2 if is_refused else 0).stderr) == is_refused


@pytest.mark.slow
@settings(max_examples=25)
@given(mixes.puzzles)
def test_repairs_are_all_the_changes_of_an_edge_or_a_direction_that_work(spec):
    assume(not spec["place"] and len(spec["tiles"]) <= 4 and spec["border"] != "free")
    spec["tiles"][0][0] = "Z"
    assume(not isinstance(spec["border"], list))
    assume(spec["border"] == "any" or any(spec["border"] in tile for tile in spec["tiles"]))
    assume(not brute.tilings(spec) and not spec["pairs"] and not spec["sides"])
    colours = {edge for tile in spec["tiles"] for edge in tile} - {"*"}
    colours |= {colour.swapcase() for colour in colours if spec["match"] == "halves"}
    expected = [
        (n + 1, mended)
        for n, tile in enumerate(spec["tiles"])
        for side in range(4)
        for colour in colours
        for mended in [(*tile[:side], colour, *tile[side + 1 :])]
        if brute.tilings(spec | {"tiles": [*spec["tiles"][:n], mended, *spec["tiles"][n + 1 :]]})
    ]
    expected += [
        (n + 1, brute.mirror(tile))
        for n, tile in enumerate(spec["tiles"])
        if brute.tilings(spec | {"tiles": [*spec["tiles"][:n], brute.mirror(tile), *spec["tiles"][n + 1 :]]})
    ]
    assert sorted((r.tile, r.edges) for r in squaredeal.repair(spec).repairs) == sorted(expected)


def test_repair_finds_a_slip_in_a_boxed_puzzle(cli_json, write):
    text = (EXAMPLES / "halves-by-suffix.csv").read_text()
    found = cli_json(
        "repair", write(text.replace("8,crow/tail,hare/tail", "8,crow/tail,hare/head")), "--match", "halves"
    )
    mended = {"tile": 9, "edges": ["crow/tail", "hare/tail", "crow/head", "fox/tail"], "evidence": False}
    assert mended in found["repairs"]
    assert cli_json("repair", write(text), "--match", "halves") == {"repairs": [], "solvable": True}


def test_a_tile_is_named_only_on_evidence(cli, write):
    text = (EXAMPLES / "halves-by-suffix.csv").read_text()

    def said(command, slip, code):
        return cli(
            command, write(text.replace("8,crow/tail,hare/tail", slip)), "--match", "halves", code=code
        ).output

    guessed = said("solve", "8,crow/tail,hare/head", 1)
    assert re.search(r"\d+ changes to a single tile would give a tiling. Only the box", guessed)
    assert "uneven halves" not in guessed  # a right box has them too
    assert "Tile " not in guessed
    assert re.search(r"hare/head \(\d+\): tile .*9 right", said("repair", "8,crow/tail,hare/head", 0))
    assert "Tile 9 (crow/tail,hair/tail" in said("solve", "8,crow/tail,hair/tail", 1)


@pytest.mark.parametrize(
    ("rules", "blamed"),
    [
        ({"rotate": False}, ("rotate", True)),
        ({"wrap": "torus"}, ("wrap", "none")),
        ({"border": "R"}, ("border", "free")),
        ({"place": ["1,1=RRYY"]}, ("place", [])),
    ],
)
def test_a_rule_that_alone_is_to_blame_is_named(rules, blamed):
    findings = squaredeal.diagnose(["RYYR", "GGYG"], board="1x2", **rules)
    assert [each.remedies[0][:2] for each in findings if each.kind == "rule"] == [blamed]


def test_an_order_comes_with_its_mirror_image_unless_the_sides_are_named():
    puzzle = squaredeal.load(EXAMPLES / "tetravex.txt", rotate=False)
    (hint,) = (each for each in squaredeal.diagnose(puzzle) if each.kind == "order")
    assert [remedy.value for remedy in hint.remedies] == ["ltrb", "rtlb"]
    named = "\n".join(["top,right,bottom,left", *map(",".join, puzzle.as_dict()["tiles"])]).encode()
    assert "order" not in [each.kind for each in squaredeal.diagnose(named, board="3x4", rotate=False)]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["5x5", "macmahon"])
def test_following_hints_fills_the_board(cli_json, name):
    laid = []
    while step := cli_json("hint", name, *laid)["next"]:
        laid += ["--place", f"{step['row']},{step['col']}={''.join(step['edges'])}"]
    assert len(laid) == 2 * squaredeal.load(name).board.size
    assert cli_json("count", name, *laid)["count"] == "1"


def test_a_hint_says_which_tile_to_take_back(cli, cli_json):
    laid = ["--place", "2,2=GGGG", "--place", "2,3=BBBB", "--place", "3,2=RRRR", "--place", "5,5=RRGB"]
    take_back = {"row": 2, "col": 2, "edges": list("GGGG")}
    assert cli_json("hint", *laid, code=1) == {"solvable": False, "next": None, "take_back": take_back}
    assert (
        "one tile is not enough"
        in cli("hint", *laid, "--place", "5,4=GRGR", "--place", "4,5=BGBG", code=1).stdout
    )
