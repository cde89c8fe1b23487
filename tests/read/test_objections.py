"""Good evidence of a misreading gives a refusal that says what settles it. Weak evidence gives a count."""

import json
import random
from pathlib import Path

import pytest

import brute
import squaredeal
from common import EXAMPLES

MISREAD = Path(__file__).parent / "misread"
PLAIN = "red green blue blue\nred red green blue\ngreen green blue red\nblue red red red\n"
NINE = (Path(__file__).parent / "typed" / "title.txt").read_text().partition("\n")[2]


def four_tiles(*names):
    return [[names[(tile + side * side) % len(names)] for side in range(4)] for tile in range(4)]


@pytest.mark.parametrize(
    ("source", "rules", "counts"),
    [
        (EXAMPLES / "halves-by-sign.txt", {}, [4, 0]),
        (EXAMPLES / "pieces.json", {}, [4, 435_190]),
        (MISREAD / "framed-with-no-border.txt", {"board": "3x4"}, [4]),
        (MISREAD / "signs-with-no-match.txt", {"board": "2x3"}, [14]),
        (MISREAD / "partners-add-up.txt", {}, [8]),
        (MISREAD / "halves-two-kinds-of-mark.txt", {"match": "halves", "shape": "triangle"}, [150]),
    ],
)
def test_each_remedy_settles_its_refusal(source, rules, counts):
    with pytest.raises(squaredeal.InputError, match=r"line \d") as caught:
        squaredeal.count(source, **rules)
    remedies = caught.value.finding.remedies
    found = [squaredeal.count(source, **rules | {each.rule: each.value}) for each in remedies]
    assert found[: len(counts)] == counts


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PLAIN.replace("red", "grey", 2).replace("red", "gray"), "line 1: 'grey' and 'gray'"),
        (PLAIN.replace("blue", "light-blue", 1).replace(" blue", " lightblue"), "spelt in two ways"),
        (PLAIN.replace("blue red red", "bleu red red"), "line 4: 'bleu' and 'blue'"),
        (PLAIN.replace("red red red", "red red red)))"), "line 4: .*stray bracket"),
        (PLAIN.replace("blue red red red", "any any any any"), "line 4: 'any' looks like a wild"),
        (PLAIN.replace("blue red red red", "? ? ? ?"), "looks like a wild"),
        (PLAIN.replace("blue red red", "wild red red"), "looks like a wild"),
        (f"no rotation\n{PLAIN}", "line 1: .*state a rule"),
        (f"tiles must not turn\n{PLAIN}", "line 1: .*state a rule"),
        (f"The border is red\ntop right bottom left\n{PLAIN}", "line 1: .*state a rule"),
        (f"board: 2x2\nmy very own puzzle\n{PLAIN}", "line 2 has 4 edges in colours that no other"),
        (f"board: 2x2\n{PLAIN}\n{PLAIN}", "line 7: .*2 puzzles of 4 tiles"),
        ("\n".join([NINE] * 4), "4 puzzles of 9 tiles"),
    ],
)
def test_as_written_takes_what_is_otherwise_refused(cli, write, text, cause):
    with pytest.raises(squaredeal.InputError, match=cause):
        squaredeal.load(text.encode())
    assert "--as-written" in cli("count", write(text), code=2).stderr
    cli("draw", write(text), "--as-written", "--board", "2x2")
    assert not squaredeal.load(text.encode(), as_written=True, board="2x2").origin.objections


@pytest.mark.parametrize(
    "names",
    [
        ["c10", "c11", "c12"],
        ["c1", "c2", "c3"],
        ["1", "2", "3", "4"],
        ["light blue", "dark blue", "light green", "dark green"],
        ["blue", "light blue", "green", "light green"],
        ["sky blue", "navy blue", "lime green", "forest green"],
        ["1", "2", "3", "4", "5", "6"],
        ["cat", "bat", "car", "cat", "cat"],
        ["#ff0000", "#00ff00", "#0000ff", "#ffff00"],
        ["(", ")", "x"],
        ["BL", "BR", "GR", "RD"],
    ],
)
def test_ordinary_names_are_counted(names):
    spec = {"tiles": four_tiles(*names), "rows": 2, "cols": 2}
    assert squaredeal.count(spec) == len(brute.tilings(spec))


@pytest.mark.parametrize(
    "title", ["Turn the turtles", "The border collies", "Grandma's framed puzzle", "My very own puzzle", "17"]
)
def test_an_ordinary_title_is_skipped(title):
    assert squaredeal.count(f"{title}\n{NINE}".encode()) == 412


def test_a_wild_that_is_taken_as_written_stays_so_when_it_is_saved():
    puzzle = squaredeal.load([["wild"] * 4, ["red"] * 4], board="1x2", as_written=True)
    again = squaredeal.load(puzzle.as_json().encode()), squaredeal.load(puzzle, rotate=False)
    assert [squaredeal.count(each) for each in (puzzle, *again)] == [0, 0, 0]


@pytest.mark.parametrize(
    "keys",
    [
        {"border": "free", "rotate": True, "match": "same"},
        {"border": "free", "rotate": True, "holes": [], "place": []},
    ],
    ids=["by scan or generate", "by the first page"],
)
def test_a_saved_puzzle_is_never_refused_for_its_names_or_frame(keys):
    framed = json.loads((EXAMPLES / "pieces.json").read_text())["pieces"]
    assert squaredeal.count({"rows": 3, "cols": 4, "tiles": framed} | keys) == 435_190
    spec = {"rows": 2, "cols": 2, "tiles": four_tiles("grey", "gray", "any", "1", "-1")}
    assert squaredeal.count(spec | keys) == len(brute.tilings(spec))


def test_a_survey_is_never_ended_by_a_frame_or_a_sum(cli):
    framed = [line.split() for line in (MISREAD / "framed-with-no-border.txt").read_text().splitlines()]
    summed = [line.split() for line in (MISREAD / "partners-add-up.txt").read_text().splitlines()]
    sets = [
        {"tiles": framed, "board": "3x4"},
        {"tiles": summed},
        {"tiles": summed, "repeat": True, "board": "1x2"},
    ]
    counts = cli("count", "--each", "-", stdin="\n".join(map(json.dumps, sets))).stdout.split()
    assert counts == [str(squaredeal.count(each, border="free", match="same")) for each in sets]


@pytest.mark.parametrize(
    "names",
    ["123", "1234", "012345", "0123456789", "RGB", "ABCDEFGHIJKLMNOPQRST", ["red", "green", "blue", "grey"]],
)
@pytest.mark.parametrize(("rows", "cols"), [(2, 2), (3, 3), (3, 4), (5, 5)])
def test_random_sets_are_not_refused(names, rows, cols):
    rng, refused = random.Random(1), 0
    for _ in range(120):
        text = "\n".join(" ".join(rng.choices(names, k=4)) for _ in range(rows * cols))
        try:
            squaredeal.load(text.encode(), board=(rows, cols))
        except squaredeal.InputError:
            refused += (rows * cols, len(set(text.split()))) != (9, 8)  # the shape of a box of pictures
    assert refused <= 1


@pytest.mark.parametrize(("board", "colours"), [("3x3", 4), ("3x4", 3), ("4x4", 3), ("5x5", 4), ("7x7", 10)])
def test_a_planted_frame_is_noticed(board, colours):
    for seed in range(5):
        tiles = squaredeal.generate(board, colours, frame=True, seed=seed).as_dict()["tiles"]
        with pytest.raises(squaredeal.InputError, match="frames the board"):
            squaredeal.load(tiles, board=board)


@pytest.mark.parametrize(
    "halves",
    [
        ["QUEEN_UPPER", "QUEEN_LOWER", "BARGE_PORT", "BARGE_STARBOARD"],
        ["whale nose", "whale fluke", "ship bow", "ship stern"],
        ["HorseMane", "HorseRump", "CarBonnet", "CarBoot"],
        ["bow-ship", "stern-ship", "roof-house", "door-house"],
    ],
)
def test_halves_with_words_of_their_own_need_a_match_and_then_pair_off(halves):
    tiles = [[halves[int(n)] for n in tile] for tile in ("0123", "0022", "1133", "0213")]
    with pytest.raises(squaredeal.InputError, match="match='halves'"):
        squaredeal.count(tiles)
    spec = {"tiles": tiles, "rows": 2, "cols": 2}
    paired = len(brute.tilings(spec | {"pairs": [halves[:2], halves[2:]]}))
    assert squaredeal.count(tiles, match="halves") == paired != len(brute.tilings(spec))
    assert squaredeal.count(tiles, match="same") == len(brute.tilings(spec))


def test_a_third_half_is_refused_whatever_the_words():
    assert squaredeal.count(MISREAD / "halves-own-words.txt", match="halves") == 8
    with pytest.raises(squaredeal.InputError, match=r"line 10.*'BOOT_FALSCH' is a third half"):
        squaredeal.count(MISREAD / "halves-one-odd.txt", match="halves")


def test_a_saved_file_keeps_its_open_question():
    saved = squaredeal.draw(EXAMPLES / "pieces.json").puzzle.as_json().encode()
    with pytest.raises(squaredeal.InputError, match="frames the board"):
        squaredeal.count(saved)
    assert squaredeal.count(saved, border="0") == squaredeal.count(saved.replace(b'"free"', b'"0"')) == 4
    assert squaredeal.count(saved, border="free") == 435_190


def test_draw_shows_a_doubtful_puzzle_and_its_doubt(cli):
    assert "spelt in two ways" in cli("draw", MISREAD / "two-spellings.txt", "--board", "2x3").stderr
    drawn = squaredeal.draw(EXAMPLES / "pieces.json").puzzle
    with pytest.raises(squaredeal.InputError, match="frames the board"):
        squaredeal.count(drawn, rotate=True)
    assert squaredeal.count(drawn, border="0") == 4


@pytest.mark.parametrize(
    ("text", "arguments", "cause"),
    [
        ('{"tiles": ["RGBB"], "width": NaN}', [], "must be a whole number"),
        (
            '{"tiles": [["", "R", "", "R"]], "rotate": true, "holes": [], "place": [], "colours": ["R"]}',
            [],
            "2 edges still to paint",
        ),
        ("RGB", ["--shape", "triangle", "--side", "top=R"], "--rim"),
        (f"5 tiles\n{PLAIN}", [], "but the file lists 4"),
        (f"# left top right bottom\nrotate: no\n{PLAIN}", [], "--order ltrb"),
    ],
)
def test_a_refusal_names_the_true_cause(cli, write, text, arguments, cause):
    assert cause in cli("count", write(text), *arguments, code=2).stderr
