import contextlib
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import squaredeal
from common import EXAMPLES, SAMPLES
from squaredeal.puzzle.rules.table import BY_KEY
from squaredeal.text import addressing

TEXTS = [(name, options, count) for name, options, count in SAMPLES if name != "framed-7x7.txt"]


def separated(mark, quote=""):
    def change(text):
        def line(old):
            fields = old.split(",") if "," in old else old.split()
            return (
                old
                if old.startswith("#") or ":" in old
                else mark.join(quote + field + quote for field in fields)
            )

        return "\n".join(map(line, text.splitlines()))

    return change


SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "stray spaces": lambda text: "".join(f"  {line} \t\n" for line in text.splitlines()),
}
TYPINGS = {
    "windows-1252": lambda text: f"# caf\xe9\n{text}".encode("cp1252"),
    "semicolons": separated(";"),
    "tabs": separated("\t"),
    "commas and spaces": separated(" , "),
    "quotes": separated(",", '"'),
    "quotes and spaces": separated(" ", '"'),
    "empty rows": lambda text: ",,,\n\n" + text.replace("\n", "\n;;\n\n"),
    "trailing commas": lambda text: separated(",")(text).replace("\n", ",,\n"),
    "comments": lambda text: text.replace("\n", "  # checked, twice\n"),
}


@pytest.mark.parametrize(("name", "options", "count"), TEXTS)
def test_examples_however_saved(cli_json, write, name, options, count):
    text = (EXAMPLES / name).read_text()
    changes = SAVINGS | ({} if name.endswith(".json") else TYPINGS)
    if name.endswith(".csv"):
        changes |= {
            "title": lambda text: f"My box, as typed\nDate: 1 May\nSaved by: me\n\n{text}",
            "capitals": str.upper,
        }
    for how, change in changes.items():
        assert cli_json("count", write(change(text)), *options)["count"] == str(count), how


@pytest.mark.parametrize(
    ("text", "rules", "tiles"),
    [
        ("Red,green,RED,blue", {}, ["Red green Red blue"]),
        ("a A b B", {"match": "same"}, ["a a b b"]),
        ("RGBB RRGG\nR G B R\n****", {}, ["R G B B", "R R G G", "R G B R", "* * * *"]),
        ("blue pink gray teal", {}, ["blue pink gray teal"]),
        ("RGBB RRGG GGBB RRRR", {"board": "2x2"}, ["R G B B", "R R G G", "G G B B", "R R R R"]),
        ("layout: edges\nwolf bear lion wolf", {}, ["wolf bear lion wolf"]),
        ("order: ltrb\n1 2 3 4", {}, ["2 3 4 1"]),
        ('name,t,r,b,l\n"two\nlines",1,2,3,4', {}, ["1 2 3 4"]),
        ("1 +1 1.0 \uff11", {"match": "halves"}, ["1 1 1 1"]),
        ("order: ltrb\n1 2 3 4", {"order": "trbl"}, ["1 2 3 4"]),
        ("#,W,N,E,S\n#1,4,1,2,3", {}, ["1 2 3 4"]),
        ("#ff0000,#00ff00,#0000ff,#ff0000 # web colours", {}, ["#ff0000 #00ff00 #0000ff #ff0000"]),
        ("top right bottom left count\n1 2 3 4 0\n5 6 7 8 1", {}, ["5 6 7 8"]),
        ('{"pieces": [[1, "1", 2, 3]], "name": "x", "hints": []}', {}, ["1 1 2 3"]),
    ],
)
def test_layouts(write, text, rules, tiles):
    assert squaredeal.load(write(text), **rules).as_dict()["tiles"] == [tile.split() for tile in tiles]


@pytest.mark.parametrize(
    ("text", "rules", "cause"),
    [
        ("RGBB\nRGB\n", {}, "line 2: 'RGB' is not a tile"),
        ("t,r,b,l,count\n1,2,3,4,#REF!", {}, "line 2: a cell holds the spreadsheet error"),
        ("id,top,right,bottom\n1,2,3,4", {}, "line 1: this header has no column for the left"),
        ("1 2 3 4\n1 2 3\n", {}, "line 2: a tile has four edges, but there are 3"),
        ("1,2,3,4\n1,,2,3", {}, "line 2: an edge has no colour"),
        ("RGBB RRGG GGB RRRR\nRGRG GBGB RBRB BBBB\nGGGG RRRG RRRB GGGR", {}, "line 1: 'GGB' is not a tile"),
        ("RGBB RRGG GGBB RRRR", {}, "line 1: this is ambiguous"),
        ("N E S W\nN N E E\nS W W S\nN N N N", {}, "line 1: this is ambiguous"),
        ("AaBb", {}, "line 1: both .* --match"),
        ("a/x a/y a/z b/x", {"match": "halves"}, "line 1: 'a/z' is a third half"),
        ("boarder: R\nRGBB", {}, "line 1: the setting 'boarder' is not understood .*'border'"),
        ("boarder: R\ntop,right,bottom,left\nR,G,B,B", {}, "line 1: the setting 'boarder'"),
        ("top,right,bottom,left,cuont\nR,G,B,B,2", {}, "line 1: the column 'cuont'"),
        ("top,right,bottom,left\nR,G,B", {}, "line 2: 3 fields, but the header has 4"),
        ("top,right,bottom,left\nR,G,B,B", {"order": "ltrb"}, "line 1: the header gives the order"),
        ("top,right,bottom,left,count\nR,G,B,B,999999999999", {}, "line 2: more tiles than the limit"),
        ("board: 2x2\nRGBB", {}, "too few tiles: 1, for a 2x2 board.*line 1"),
        ("board: 2x2\nboard: 3x3\nRGBB", {}, "line 2: rows is given twice"),
        ("RGBB\n" * 24, {}, "--board, such as 4x6"),
        ("RGBB", {"board": "99999x99999"}, "--board: .*limit"),
        ("RGBB", {"board": "0x3"}, "at least one row"),
        ("border: Q\nRGBB", {}, "line 1: the border colour 'Q' is not in the set"),
        ("RGBB", {"place": ["2,1=RGBB"]}, "--place: the pin at 2,1 is off the 1x1 board"),
        ("RGBB", {"place": ["1,1=RRRR"]}, "not in the set"),
        ("RGBB @", {"place": ["1,1=GBBR"]}, "conflicts"),
        ("RGBB @\nRRRR", {"board": "1x2", "hole": ["1,1"]}, "line 1: .* lies in a hole"),
        ("RGBB\nRRRR", {"board": "1x2", "place": ["1,1=RGBB", "1,2=GBBR"]}, "already pinned"),
        ('{"tiles": [[1,2,3,4]],\n "boarder": 1}', {}, "line 2: the key 'boarder'"),
        ('{"tiles": [[1,2,3,4]], "hints": [1]}', {}, "the key 'hints'"),
        ('{"tiles": [[1,2,3,4]], "border": 1, "border": 2}', {}, "'border' is given twice"),
        ('{"tiles": [[1,2,3,true]]}', {}, "tile 1: a colour is a string or an integer"),
        ('{"tiles":\n [[1,2,3,4]', {}, "line 2, column 12: broken JSON"),
        pytest.param("[" * 100_000, {}, "nested too deeply", id="deep"),
        pytest.param("RGBB " * 500_000, {}, "larger than the limit", id="large"),
        pytest.param(
            "\n".join(f"{n} {n} {n} {n}" for n in range(256)), {}, "256 colours, past the limit", id="colours"
        ),
        (b"PK\x03\x04....", {}, "save it as CSV"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", {}, "damaged"),
        ("# nothing\n", {}, "no tiles"),
    ],
)
def test_bad_input_names_its_cause(write, text, rules, cause):
    with addressing("terminal"), pytest.raises(squaredeal.InputError, match=cause):
        squaredeal.load(write(text), **rules)


def test_options_add_holes_and_pins_and_beat_the_rest(write):
    spec = {"rows": 2, "cols": 2, "border": "R", "holes": [[1, 1]], "tiles": ["RRGG"] * 4}
    rules = squaredeal.load(
        write(spec), board=(1, 4), border="any", hole=["1,2"], place=[(1, 3, "GRRG")]
    ).rules
    assert (rules["cols"], rules["border"], rules["holes"]) == (4, "any", [[1, 1], [1, 2]])
    assert rules["place"] == [{"row": 1, "col": 3, "edges": list("GRRG")}]


def read_or_refuse(data):
    """Anything but InputError escapes, and a puzzle that is read must survive being written."""
    with contextlib.suppress(squaredeal.InputError):
        puzzle = squaredeal.load(data)
        again = json.loads(json.dumps(puzzle.as_dict()))
        return squaredeal.load(json.dumps(again).encode()).as_dict() == again
    return True


SCRAPS = [
    *"\n\n\n ,;\t@#*\"'/:=-0139RGBrg\0\xe9\xdf",
    "RGBB",
    "top,right,bottom,left",
    ",count",
    "board: ",
    "2x2",
    "hole: 1,1",
    "match: halves\n",
    "place: 1,1=",
]
json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 5)
    | st.floats()
    | st.sampled_from(["R", "RGBB", "*", "", "any", "2x2", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["row", "col", "edges", "x"]), inner)
    ),
)


@settings(max_examples=400)
@given(
    st.binary(max_size=60) | st.lists(st.sampled_from(SCRAPS), max_size=30).map(lambda s: "".join(s).encode())
)
def test_any_text_is_read_or_refused(data):
    assert read_or_refuse(data)


@pytest.mark.slow
@settings(max_examples=300)
@given(st.dictionaries(st.sampled_from([*BY_KEY, "tiles", "pieces"]), json_values, max_size=3))
def test_any_json_is_read_or_refused(changes):
    assert read_or_refuse(json.dumps({"tiles": ["RGBB"] * 4} | changes).encode())


@settings(max_examples=300)
@given(st.sampled_from(TEXTS), st.integers(0, 400), st.integers(0, 6), st.sampled_from(SCRAPS))
def test_damaged_examples_are_read_or_refused(sample, at, length, scrap):
    text = re.sub(
        "^", "match: same\n" * (sample[0] == "halves-by-case.txt"), (EXAMPLES / sample[0]).read_text()
    )
    at %= len(text)
    assert read_or_refuse((text[:at] + scrap + text[at + length :]).encode())
