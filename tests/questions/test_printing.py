"""Challenges, booklets, cut-outs and art."""

import io
import json
import re
from xml.etree import ElementTree

import pypdf
import pytest
from hypothesis import assume, given, settings
from PIL import Image

import brute
import mixes
import squaredeal
from squaredeal.questions.designing.grading import grade
from squaredeal.write.pictures import fonts
from squaredeal.write.pictures.art import art_from

MM = 72 / 25.4
OWLS = [["owl/head", "owl/tail", "fox/head", "fox/tail"]]


@pytest.mark.slow
@settings(max_examples=30)
@given(mixes.puzzles)
def test_challenges_have_one_tiling_and_differ_up_to_symmetry(spec):
    assume(any(edge != "*" for tile in spec["tiles"] for edge in tile) and squaredeal.count(spec) < 3000)
    made = squaredeal.challenge(spec, number=3, seed=1)
    assert bool(made) == bool(brute.tilings(spec))
    for each in made:
        assert brute.tilings(spec | {"place": each.as_dict()["place"]}) == {brute.shown(each.answer)}
        assert squaredeal.load(each.as_dict()) == each.puzzle
        assert (each.level == "easy") == (each.guesses == 0)
    assert len({each.puzzle for each in made}) == len(made)


def test_turned_copies_of_a_challenge_count_as_one(caplog):
    assert len(squaredeal.challenge(["ABCD"], number=4, seed=1)) == 1
    assert "only 1 different challenge" in caplog.text


@pytest.mark.slow
def test_a_hard_challenge_for_the_5x5_has_few_clues():
    (made,) = squaredeal.challenge(level="hard", seed=1)
    assert (made.level, squaredeal.count(made.puzzle, engine="sieve")) == ("hard", 1)
    assert len(made.puzzle.pins) <= 9


def test_grades_count_the_steps():
    puzzle = squaredeal.load(["ABCD", "EFGB"], board="1x2", place=["1,1=ABCD"])
    assert grade(puzzle, next(squaredeal.solve(puzzle)).faces) == (1, 0, 0, 0)
    open_board = squaredeal.load(["ABCD"])
    assert grade(open_board, open_board.tiles) == (0, 0, 1, 3)


def test_the_command_prints_puzzles_or_says_that_there_are_none(cli, write):
    line = cli("challenge", "4x6", "--board", "3x3", "--seed", 1).stdout
    assert "can be finished" in cli("hint", write(line)).stdout
    assert cli("verify", write(line), "-", stdin=json.dumps(json.loads(line)["challenge"]["answer"]))
    assert "has a tiling" in cli("challenge", "macmahon", "--board", "2x12", code=1).stderr


def test_a_booklet_has_a_cover_a_page_each_and_answers(tmp_path):
    squaredeal.challenge(number=7, level="easy", seed=1, paper="letter", output=tmp_path / "b.pdf")
    pages = pypdf.PdfReader(tmp_path / "b.pdf").pages
    texts = [page.extract_text() for page in pages]
    assert len(pages) == 1 + 7 + 2
    assert (pages[0].mediabox.width, pages[0].mediabox.height) == (612, 792)
    assert ("How to play" in texts[0], "Challenge 7" in texts[7], "Answers" in texts[9]) == (True,) * 3


@pytest.mark.parametrize(("size", "pages"), [(30, 1), (45, 2), (90, 7)])
def test_cut_outs_are_true_to_size(tmp_path, size, pages):
    squaredeal.draw(cut_out=True, size=size, output=tmp_path / "c.pdf")
    read = pypdf.PdfReader(tmp_path / "c.pdf").pages
    assert (len(read), round(read[0].mediabox.width / MM)) == (pages, 210)
    drawing = read[0].get_contents().get_data().decode()
    squares = re.findall(r"([\d.]+) [\d.]+ m ([\d.]+) [\d.]+ l(?: [\d.]+ [\d.]+ l){2} h", drawing)
    assert {round((float(right) - float(left)) / MM, 2) for left, right in squares} == {size}


def test_names_stay_text_in_pictures(tmp_path):
    name = "<b>(x) \\ &amp;"
    for suffix in ("pdf", "svg"):
        squaredeal.draw([[name, "b", "b", "b"]], output=tmp_path / f"d.{suffix}")
    assert name in " ".join(pypdf.PdfReader(tmp_path / "d.pdf").pages[0].extract_text().split())
    assert name in " ".join("".join(ElementTree.parse(tmp_path / "d.svg").getroot().itertext()).split())


def test_an_image_is_split_across_its_join(tmp_path):
    image = Image.new("RGB", (40, 40), "red")
    image.paste("blue", (0, 20, 40, 40))
    for name in ("Owl.png", "fox.bmp"):
        image.save(tmp_path / name)
    puzzle = squaredeal.load([[half] * 4 for half in ("owl/head", "owl/tail")], board="1x2")
    for data, colour in zip(art_from(tmp_path, puzzle), [(255, 0, 0), (0, 0, 255)]):
        tile = Image.open(io.BytesIO(data))
        assert tile.getpixel((300, 60))[:3] == tile.getpixel((540, 300))[:3] == colour


def test_an_image_may_have_16_bits_and_a_decomposed_name(tmp_path):
    Image.new("I;16", (8, 8), 0x8000).save(tmp_path / "e\u0301lan.png")
    tile = art_from(tmp_path, squaredeal.load([["\u00e9lan"] * 4]))[0]
    assert Image.open(io.BytesIO(tile)).getpixel((300, 60))[:3] == (128, 128, 128)


def test_hebrew_is_drawn_from_the_right():
    assert fonts.runs("1: \u05d0\u05d1\u05d2", lambda _: "font") == [("font", "1: \u05d2\u05d1\u05d0")]


def test_a_missing_or_unreadable_image_is_named(tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / "fox.png")
    with pytest.raises(squaredeal.InputError, match=r"add 'owl\.png'"):
        squaredeal.draw(OWLS, art=tmp_path, output=tmp_path / "d.pdf")
    (tmp_path / "owl.png").write_text("not a picture")
    with pytest.raises(squaredeal.InputError, match=r"owl\.png: cannot read"):
        squaredeal.draw(OWLS, art=tmp_path, output=tmp_path / "d.pdf")


def test_a_generated_picture_puzzle_is_distinct_and_unique():
    spec = squaredeal.generate("3x3", 4, match="halves", distinct=True, unique=True, seed=1).as_dict()
    assert len({brute.kind_of(spec, tile) for tile in spec["tiles"]}) == 9
    assert len({edge.lstrip("-") for tile in spec["tiles"] for edge in tile}) == 4
    letters = {
        str(sign * n): "abcd"[n - 1].upper() if sign > 0 else "abcd"[n - 1]
        for n in range(1, 5)
        for sign in (1, -1)
    }
    assert (
        len(brute.tilings(spec | {"tiles": [[letters[edge] for edge in tile] for tile in spec["tiles"]]}))
        == 4
    )


def test_unique_says_how_close_it_came(cli, work_clock):
    arguments = ["generate", "--board", "4x4", "--colours", 3, "--unique"]
    assert "only one tiling: " in cli(*arguments, "--time-limit", 0.5, code=3).stderr
