"""Tiles as people really type, paste and save them."""

import io
import random
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import squaredeal
import styles

TYPED = Path(__file__).parent / "typed"
CASES = [line.split("\t") for line in (TYPED / "counts.tsv").read_text().splitlines()[1:]]
FOUR = "1 2 3 4\n2 1 4 3\n3 4 1 2\n4 3 2 1\n"
LEGESPIEL = (TYPED / "legespiel.xml").read_text()


def tiles_of(text, **rules):
    return squaredeal.load(text if isinstance(text, bytes) else text.encode(), **rules).as_dict()["tiles"]


def notices(text, **rules):
    return " ".join(notice.text for notice in squaredeal.load(text.encode(), **rules).origin.notices)


@pytest.mark.parametrize(("name", "options", "count"), CASES)
def test_each_kind_of_file_gives_its_count(cli_json, name, options, count):
    assert cli_json("count", TYPED / name, *options.split())["count"] == count


@pytest.mark.slow
@pytest.mark.parametrize("style", styles.STYLES)
def test_random_sets_come_back_from_every_style(style):
    for seed in range(600 if style is styles.plain_list else 40):
        rng = random.Random(seed)
        names = rng.choice(list(styles.NAMES.values()))
        edges = rng.sample(names * 8, 36)
        tiles = [edges[n : n + 4] for n in range(0, 36, 4)]
        written = style(tiles, rng)
        assert tiles_of(written) == tiles, written


@pytest.mark.parametrize(
    "spelling",
    [
        "{} head|{} tail", "{}_top|{}_bottom", "{}|-{}", "{}+|{}-", "+{}|-{}", "{}|{}'",
        "{} 1|{} 2", "{}1|{}2", "{}H|{}T", "front {}|back {}", "{} (a)|{} (b)", "{}:in|{}:out",
        "{}|{} tail", "{}head|{}tail", "{}|~{}", "{}.l|{}.r",
    ],
)  # fmt: skip
def test_halves_in_any_usual_spelling(spelling):
    head, tail = spelling.split("|")
    tiles = [
        [
            (head if name.endswith("head") else tail).format(
                {"o": "barn owl", "e": "elk"}.get(name[0], name[:3])
            )
            for name in line.split()
        ]
        for line in (TYPED / "halves-no-flag.txt").read_text().splitlines()
    ]
    puzzle = squaredeal.load(tiles, match="halves")
    assert squaredeal.count(puzzle) == squaredeal.count(puzzle.as_dict()) == 8
    assert "inferred" in puzzle.origin.notices[0].text
    if "head" in head:
        assert squaredeal.count(tiles) == 8
    else:
        with pytest.raises(squaredeal.InputError, match="match='halves'"):
            squaredeal.count(tiles)


def test_match_same_restores_the_plain_reading():
    puzzle = squaredeal.load(TYPED / "halves-no-flag.txt", match="same")
    assert (puzzle.rules["match"], puzzle.origin.notices) == ("same", ())
    assert squaredeal.load(squaredeal.load(TYPED / "halves-spaced.csv"), match="same").palette.pairs == ()


def test_a_lone_half_does_not_meet_itself():
    assert (
        squaredeal.count([["owl head", "owl tail", "fox head", "fox head"], ["fox head"] * 4], board="1x2")
        == 0
    )


def test_halves_that_cannot_be_guessed_get_no_false_proof(cli):
    arguments = [TYPED / "halves-sum-to-nine.txt", "--match", "halves"]
    said = cli("solve", *arguments, code=2).stderr
    assert "--pair" in said
    assert "Proof" not in said
    assert "--pair" in cli("repair", *arguments, code=2).stderr


@pytest.mark.parametrize(
    ("text", "rules", "tiles"),
    [
        ("Joker joker JOKER joker", {}, ["* * * *"]),
        (
            "wild red red red\nwild wild wild wild",
            {"board": "1x2", "as_written": True},
            ["wild red red red", "wild wild wild wild"],
        ),
        ("RGBB\nwild", {"board": "1x2"}, ["R G B B", "* * * *"]),
        ("* R G B\n* G R B", {"board": "1x2"}, ["* R G B", "* G R B"]),
        ("1 2 3 4 #123", {}, ["1 2 3 4"]),
        ("#bad tile was here\nred red green green", {}, ["red red green green"]),
        (
            "#1 red red green blue\n#2 red blue green blue",
            {"board": "1x2"},
            ["red red green blue", "red blue green blue"],
        ),
        ("0 R G B B\n1 R R G G", {"board": "1x2"}, ["R G B B", "R R G G"]),
        ("border: #f00\n#f00 #f00 #f00 #f00", {}, ["#f00 #f00 #f00 #f00"]),
        ("LTRB\n1234", {}, ["2 3 4 1"]),
        ("[[1 2 3 4]\n [4 3 2 1]]", {"board": "1x2"}, ["1 2 3 4", "4 3 2 1"]),
        ("{'tiles': [(1, 2, 3, 4)],}", {}, ["1 2 3 4"]),
        ("rows: 1\ncols: 1\ntiles:\n  - [1, 2, 3, 4]", {}, ["1 2 3 4"]),
        ("https://e2.bucas.name/#board_w=2&board_h=1&board_edges=abaaaaab", {}, ["0 1 0 0", "0 0 0 1"]),
    ],
)
def test_what_is_plain_is_read(text, rules, tiles):
    assert tiles_of(text, **rules) == [tile.split() for tile in tiles]


def test_a_size_with_x_is_rows_by_columns():
    assert [str(squaredeal.load(f"{size}\n{FOUR}".encode()).board) for size in ("1x4", "1 4")] == [
        "1x4",
        "4x1",
    ]


@pytest.mark.parametrize(
    ("text", "rules", "notice"),
    [
        (f"7\n{FOUR}", {}, "line 1 holds only the number 7"),
        (f"my very own puzzle\n{FOUR}", {}, "line 1 is read as a title"),
    ],
)
def test_what_is_doubtful_is_said(text, rules, notice):
    assert notice in notices(text, **rules)


@pytest.mark.parametrize(
    ("text", "rules", "cause"),
    [
        (f"0 0 2 2\n{FOUR}", {}, "line 1 has four numbers"),
        (f"w w 2 2\n{FOUR}", {}, "line 1 has 2 edges in colours that no other tile has"),
        ("top,right,bottom,left,count\n1,1,1,1,4\nTotal,,,,5", {}, "line 3 gives a total of 5"),
        (
            "yellow yellow red red\nyelow yelow red red\n" + "yellow red yellow red\n" * 2,
            {},
            "line 2: 'yelow'",
        ),
        ("red green blue\nred green blue red", {}, "line 1: a tile has four edges"),
        ("#f00 red red red\nred red red red", {}, "line 1: this could be a comment, or a tile"),
        ("t,r,b,l,count\n1,2,3,4,#SPILL!", {}, "line 2: a cell holds the spreadsheet error #SPILL!"),
        ('t,r,b,l,note\n1,2,3,4,"oops\n1,2,3,4,', {}, "line 2: a quotation mark is opened"),
        (
            "pig/head cow/tail cow/head pig/head\n" * 2
            + "pig/tial cow/tail cow/head pig/head\npig/tail cow/tail cow/head pig/head",
            {"match": "halves"},
            "line 3: 'pig/tial'",
        ),
        (FOUR * 2 + "1 1 1 1\n2 2 2 2", {}, "3x3 with 1 spare tile"),
        (FOUR, {"board": "3x3"}, "count column"),
        (FOUR, {"pair": ["1=1"]}, "with itself"),
        (FOUR, {"pair": ["1=2", "2=3"]}, "in two pairs"),
        (FOUR, {"place": ["1,1=#5r3"]}, "no tile 5"),
        (FOUR, {"place": ["1,1=#1r3"], "rotate": False}, "may not be turned"),
        (FOUR, {"wrap": "cylinder", "side": ["left=1"]}, "no left side"),
        (FOUR, {"side": ["top=1,2,3"]}, "2 cells, but 3 colours"),
        ('{"tiles": ["RGBB"], "wibble": 1, "wobble": 2}', {}, "'wibble', 'wobble'"),
        ("tiles = [[1, 2, 3, 4],\n[1, 2", {}, "line 2: a bracket is opened"),
        ("tiles:\n  - top: red\n    right: blue", {}, "YAML"),
        ("<html><body>1 2 3 4</body></html>", {}, "HTML"),
        ("<tiles><tile/></tiles>", {}, "not a Legespiel puzzle"),
        ('<!DOCTYPE x [<!ENTITY a "b">]><x>&a;</x>', {}, "entities"),
        (LEGESPIEL.replace('matchWithIds="2"', 'matchWithIds="2,3"'), {}, "several pictures"),
        (LEGESPIEL.replace('matchWithIds="2"', 'matchWithIds="3"'), {}, "does not match it in turn"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_refused(text, rules, cause):
    with pytest.raises(squaredeal.InputError, match=cause):
        squaredeal.load(text.encode(), **rules)


def test_a_pin_can_name_a_tile_as_a_picture_labels_it():
    cell = next(squaredeal.solve("5x5", seed=3)).grid[1][2]
    assert next(squaredeal.solve("5x5", place=[f"2,3=#{cell.tile}r{cell.turns}"])).grid[1][2] == cell


def test_a_legespiel_picture_may_match_itself_or_nothing():
    def pair_of_cards(match):
        cards = '<card north="1" east="1" south="1" west="1"/>' * 2
        return f'<p><picture id="1" name="owl head" matchWithIds="{match}"/>{cards}</p>'.encode()

    assert [squaredeal.count(pair_of_cards(match), board="1x2") for match in ("1", "")] == [1, 0]


def test_a_workbook_with_an_unsaved_formula_is_refused():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in (["top", "right", "bottom", "left", "count"], [1, 1, 1, 1, "=2+2"]):
        book.active.append(row)
    book.save(data)
    with pytest.raises(squaredeal.InputError, match=r"line 2: .*UNSAVED_FORMULA"):
        squaredeal.load(data.getvalue())


def test_a_workbook_is_measured_unpacked():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 50_000_000)
    with pytest.raises(squaredeal.InputError, match=r"unpacked.*limit"):
        squaredeal.load(data.getvalue())


def read_or_refused(data, **rules):
    try:
        return bool(squaredeal.load(data, **rules).tiles)
    except squaredeal.InputError as error:
        return bool(str(error))


@settings(max_examples=600)
@given(st.sampled_from(CASES), st.randoms(use_true_random=True), st.booleans())
def test_any_damage_gives_a_puzzle_or_a_message(case, rng, halves):
    data = bytearray((TYPED / case[0]).read_bytes())
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data))
        data[at : at + rng.randrange(4)] = bytes(
            rng.choices(b"\n ,;#*\"'/:=-01aA[](){}<>@|\xff", k=rng.randrange(3))
        )
    assert read_or_refused(bytes(data), match="halves" if halves else None)


def test_a_numbered_list_that_a_spreadsheet_has_quoted():
    quoted = b'"1. blue"," red"," green"," red"\n"2. red"," blue"," green"," red"\n'
    assert squaredeal.load(quoted, board="1x2") == squaredeal.load(
        b"blue red green red\nred blue green red", board="1x2"
    )
