"""Reading a box from pictures that these tests draw."""

import base64
import io
import json
import random
import struct
from contextlib import suppress
from pathlib import Path

import numpy as np
import pypdf
import pytest
from PIL import Image, ImageCms, PngImagePlugin

import mending
import photos
import squaredeal
from squaredeal.questions.scan import scanned
from squaredeal.read.draft import Rules
from squaredeal.read.photos import grouping, joins

SMALL = [
    ["red", "green", "blue", "blue"],
    ["red", "red", "green", "blue"],
    ["green", "green", "blue", "red"],
    ["*"] * 4,
]


@pytest.fixture(scope="module")
def small():
    """A picture of four tiles, as they are written."""
    image = Image.new("RGB", (560, 520), (150, 110, 70))
    for n, edges in enumerate(SMALL):
        image.paste(photos.plain_tile(edges, random.Random(1), False), (70 + n % 2 * 220, 60 + n // 2 * 210))
    return image


def encoded(image, form="JPEG", **how):
    image.save(data := io.BytesIO(), form, **how)
    return data.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize(
    "seed",
    [1, 2, 49, 53, 70, 154],
    ids=["pictures", "paint", "faint seams", "pale on pale", "a wild in glare", "a steep slant"],
)
def test_a_rendered_photograph_is_read_exactly(seed):
    photo = photos.photo(seed)
    found = squaredeal.scan(photo.jpeg)
    assert photos.is_same_box(found.puzzle, photo.tiles, photo.match)
    assert len(found.doubts) <= 3


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["one shape", "solved", "diamonds", "pale", "clutter", "scenery"])
def test_what_real_photographs_made_hard_is_read_exactly(kind):
    photo = photos.hard_photo(kind, 1)
    assert photos.is_same_box(squaredeal.scan(photo.jpeg).puzzle, photo.tiles, "halves")


@pytest.mark.slow
@pytest.mark.parametrize("pictures", [3, 5])
def test_a_box_need_not_have_four_pictures(pictures):
    photo = photos.hard_photo("any", 1, pictures)
    found = squaredeal.scan(photo.jpeg)
    assert photos.is_same_box(found.puzzle, photo.tiles, "halves")
    assert found.doubts or pictures > 4  # or else two pictures that are nearly alike could pass for one


@pytest.mark.slow
def test_grey_is_not_black_in_glare_and_a_picture_without_colour_is_doubted():
    photo = photos.paint_photo(["black", "grey", "red", "yellow"], 1)
    assert photos.is_same_box(squaredeal.scan(photo.jpeg).puzzle, photo.tiles, "same")
    doubts = squaredeal.scan(encoded(Image.open(io.BytesIO(photo.jpeg)).convert("L"))).doubts
    assert any("no colour" in doubt.text for doubt in doubts)


@pytest.mark.slow
def test_one_box_in_two_lights_has_one_set_of_colours():
    paints = ["blue", "purple", "orange", "green"]
    cool, warm = (
        photos.paint_photo(paints, n, 12, light) for n, light in enumerate([(0.7, 0.85, 1), (1, 0.85, 0.6)])
    )
    assert photos.is_same_box(squaredeal.scan([cool.jpeg, warm.jpeg]).puzzle, cool.tiles + warm.tiles, "same")


def test_halves_in_two_lights_are_brought_into_one():
    rng, made = random.Random(1), squaredeal.generate("3x3", 4, match="halves", seed=1)
    paints = dict(zip("abcd", photos.PAINTS.values()))
    creatures = {name: photos.creature(random.Random(1), paint) for name, paint in paints.items()}
    tiles = photos.letters(made, made.as_dict()["tiles"])
    lights = [(0.7, 0.85, 1)] * 4 + [(1, 0.85, 0.6)] * 5
    crops = [
        encoded(Image.fromarray(np.uint8(np.array(image) * light)), "PNG")
        for image, light in zip(
            (photos.picture_tile(tile, creatures, "white", rng, False) for tile in tiles), lights
        )
    ]
    corners = [{"image": n + 1, "points": [[0, 0], [159, 0], [159, 159], [0, 159]]} for n in range(9)]
    assert photos.is_same_box(squaredeal.scan(crops, corners=corners).puzzle, tiles, "halves")


def test_a_colour_profile_is_honoured(small):
    """This profile says that the first channel is blue and the last is red."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    picture = encoded(Image.merge("RGB", small.split()[::-1]), icc_profile=swapped)
    assert squaredeal.scan(picture).puzzle.as_dict()["tiles"] == SMALL


def test_a_picture_of_something_else_has_no_tiles():
    blotches = np.random.default_rng(1).integers(0, 256, (9, 12, 3), np.uint8)
    with pytest.raises(squaredeal.InputError, match="no square tiles"):
        squaredeal.scan(encoded(Image.fromarray(blotches).resize((800, 600), Image.Resampling.BICUBIC)))


@pytest.mark.slow
def test_a_keyboard_is_not_taken_for_tiles():
    desk = Image.new("RGB", (330, 330), "tan")
    desk.paste(photos.keyboard(random.Random(1)).crop((0, 0, 218, 220)), (50, 50))
    assert squaredeal.scan(encoded(desk.resize((990, 990)))).doubts


def test_corrections_teach_the_reader():
    """The second measure makes for clearer groups, but the owner's word shows that they are wrong."""
    rng, truth = np.random.default_rng(1), np.arange(32) % 4
    points = [truth + rng.normal(0, 0.12, 32), 20 * (np.arange(32) // 8)]
    measures = np.array([np.subtract.outer(each, each) ** 2 for each in [*points, points[0], points[0]]])
    known = np.full(32, -1)

    def is_right():
        labels = grouping.grouped(measures, grouping.Given(4, known, joins.Joins(), joins.NONE, False)).labels
        return len(set(zip(labels, truth))) == 4

    assert not is_right()
    known[[0, 1, 8, 17]] = truth[[0, 1, 8, 17]]
    assert is_right()


@pytest.mark.slow
def test_an_owner_who_moves_one_edge_at_a_time_reaches_the_true_groups():
    photo = photos.hard_photo("solved", 2)
    wrong, moves = mending.corrections(photo.jpeg, photo.tiles)
    assert moves <= 2 * wrong


def test_a_saved_file_keeps_the_picture_near_its_tiles_and_no_more(tmp_path, small):
    room = Image.new("RGB", (1300, 520), (150, 110, 70))
    room.paste(small)
    squaredeal.scan(encoded(room), output=tmp_path / "box.json")
    kept = squaredeal.load(tmp_path / "box.json").origin.photographs
    assert [tile["read"] for tile in kept["tiles"]] == SMALL
    picture = Image.open(io.BytesIO(base64.b64decode(kept["images"][0].partition(",")[2])))
    assert picture.getpixel((260, 250)) == pytest.approx((150, 110, 70), abs=8)
    assert picture.getpixel((1000, 250)) == pytest.approx((0, 0, 0), abs=8)


def test_a_file_that_release_0_3_0_scanned_opens_with_its_art():
    puzzle = squaredeal.load(Path(__file__).with_name("scanned-by-0.3.0.json"))
    assert (puzzle.as_dict()["tiles"], len(puzzle.origin.art)) == (SMALL, 4)


def test_the_exif_turn_is_heeded_and_no_location_is_kept(cli, cli_json, write, tmp_path, small):
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "SECRET PLACE"
    exif.get_ifd(0x8825)[18] = "SECRET PLACE"
    picture = write(encoded(small.rotate(90, expand=True), exif=exif), "box.jpg")
    found = cli_json("scan", picture, "--output", tmp_path / "box.json", "--review", tmp_path / "edges.png")
    assert (found["puzzle"]["tiles"], found["doubts"]) == (SMALL, [])
    assert found["corners"][1]["points"][0] == pytest.approx([290, 60], abs=4)
    saved = squaredeal.load(tmp_path / "box.json")
    assert saved.fingerprint() == squaredeal.load(SMALL).fingerprint()
    assert len(saved.origin.art) == 4
    assert not any(b"SECRET" in data for data in [*saved.origin.art, (tmp_path / "edges.png").read_bytes()])
    cli("solve", tmp_path / "box.json", "--output", tmp_path / "answer.svg")
    assert (tmp_path / "answer.svg").read_text().count("<image") == 4


def test_a_doubt_bars_every_answer_until_it_is_accepted(cli, cli_json, write, tmp_path, small):
    picture, saved = write(encoded(small.crop((0, 0, 560, 250)), "WEBP"), "two.webp"), tmp_path / "two.json"
    assert "2 tiles found" in cli("scan", picture, "--output", saved).stderr
    assert json.loads(saved.read_text())["doubts"][0]["about"] == "tiles"
    for source in (picture, saved, write(cli("scan", picture).stdout)):
        assert "2 tiles found" in cli("count", source, code=2).stderr
    with pytest.raises(squaredeal.InputError, match="in doubt"):
        squaredeal.solve(squaredeal.scan(picture).puzzle, rotate=False)
    assert "2 tiles found" in cli("draw", saved).stderr
    before = saved.read_bytes()
    assert "--force" in cli("scan", picture, "--accept", "--output", saved, code=2).stderr
    assert saved.read_bytes() == before
    cli("scan", picture, "--accept", "--output", saved, "--force")
    assert "doubts" not in json.loads(saved.read_text())
    assert cli_json("count", saved)["complete"]


def test_an_edge_between_two_colours_is_doubted(monkeypatch):
    monkeypatch.setitem(photos.PAINTS, "between", (32, 115, 135))
    tiles = [
        [("red", "green", "blue")[(n + side * side + n * side) % 3] for side in range(4)] for n in range(9)
    ]
    tiles[4][1] = "between"
    crops = [encoded(photos.plain_tile(edges, random.Random(1), False), "PNG") for edges in tiles]
    assert (5, 1) in [(doubt.tile, doubt.edge) for doubt in squaredeal.scan(crops, colours=3).doubts]


def test_a_correction_of_paint_carries_over_to_the_edges_that_look_alike(monkeypatch):
    monkeypatch.setitem(photos.PAINTS, "faded", (225, 120, 120))
    tiles = [["red", "green", "blue", ("red", "faded")[n % 2]] for n in range(8)]
    crops = [(encoded(photos.plain_tile(edges, random.Random(1), False), "PNG"), "") for edges in tiles]
    corners = [{"image": n + 1, "points": [[0, 0], [159, 0], [159, 159], [0, 159]]} for n in range(8)]
    assert len(scanned(crops, Rules(), corners).puzzle.palette) == 4
    said = [[None] * 4 for _ in tiles]
    said[1][0] = said[1][3] = "red"
    read = scanned(crops, Rules(), corners, edges=said).puzzle.as_dict()["tiles"]
    assert all(tile[0] == tile[3] for tile in read)


def test_mistyped_tags_and_long_notes_do_no_harm(small):
    # The orientation is 6, and the horizontal resolution is text where it should be a fraction.
    tags = struct.pack(
        "<2sHIH" + "HHI4s" * 2 + "I", b"II", 42, 8, 2, 0x112, 3, 1, b"\6", 0x11A, 2, 3, b"72", 0
    )
    notes = PngImagePlugin.PngInfo()
    notes.add_itxt("XML:com.adobe.xmp", "history " * 500_000, zip=True)
    turned = encoded(small.rotate(90, expand=True), exif=b"Exif\0\0" + tags)
    for picture in (turned, encoded(small, "PNG", pnginfo=notes)):
        assert squaredeal.scan(picture).puzzle.as_dict()["tiles"] == SMALL


def test_several_pictures_may_each_be_cropped_to_one_tile():
    crops = [encoded(photos.plain_tile(edges, random.Random(1), False), "PNG") for edges in SMALL]
    found = squaredeal.scan(crops, board="1x4", colours=3)
    assert [each["image"] for each in found.corners] == [1, 2, 3, 4]
    assert found.puzzle == squaredeal.load(SMALL, board="1x4")


def test_a_typed_puzzle_is_drawn_in_its_photographed_tiles(tmp_path, small):
    typed = ["****", "qssp", "qspp", "qqsp"]  # other names, order and turns
    drawing = squaredeal.draw(typed, art=encoded(small), output=tmp_path / "d.pdf")
    second = Image.open(io.BytesIO(drawing.puzzle.origin.art[1]))
    right, bottom = second.getpixel((140, 80)), second.getpixel((80, 140))
    assert right == pytest.approx(bottom, abs=12)
    assert right != pytest.approx(second.getpixel((80, 20)), abs=40)
    with pytest.raises(squaredeal.InputError, match="not the puzzle's"):
        squaredeal.draw(["aaaa", "bbbb", "cccc", "dddd"], art=encoded(small), output=tmp_path / "d.pdf")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda image: encoded(image)[:3000], "cut short"),
        (lambda image: b"\0\0\0\x18ftypheic" + bytes(99), "HEIC.*JPEG"),
        (lambda image: encoded(Image.new("1", (11_000, 11_000)), "PNG"), "larger than the limit"),
        (
            lambda image: encoded(Image.effect_mandelbrot((500, 400), (-2, -1, 1, 1), 60)),
            "no square tiles.*from above",
        ),
        (lambda image: b"RRGB", "not a JPEG"),
    ],
)
def test_a_bad_picture_is_refused_with_the_cause(small, spoil, cause):
    with pytest.raises(squaredeal.InputError, match=cause):
        squaredeal.scan(spoil(small))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3, 9))
def test_an_odd_picture_is_doubted_or_refused(seed):
    with suppress(squaredeal.InputError):
        assert squaredeal.scan(photos.odd_picture(seed)).doubts


def test_an_output_never_replaces_the_photograph(cli, write, small):
    picture = write(encoded(small, "PNG"), "box.png")
    assert "overwrite" in cli("scan", picture, "--review", picture, code=2).stderr


@pytest.mark.parametrize("art", [["x"] * 4, [None], ["data:image/svg+xml;base64,AAAA"] * 4])
def test_bad_art_is_refused(art):
    with pytest.raises(squaredeal.InputError, match="art"):
        squaredeal.load(json.dumps({"tiles": SMALL, "art": art}).encode())


def test_a_sheet_prints_names_in_full_and_keeps_its_answers(tmp_path):
    sums = [["7+5", "elephant", "12", "3 x 4 + 1"], ["13", "12", "éléphant", "7+5"]]
    pairs = ["7+5=12", "elephant=éléphant", "3 x 4 + 1=13"]
    for name in ("sheet.pdf", "sheet.svg", "sheet.png"):
        squaredeal.draw(sums, board="1x2", pair=pairs, cut_out=True, output=tmp_path / name)
    text = pypdf.PdfReader(tmp_path / "sheet.pdf").pages[0].extract_text()
    assert "elephant" in text
    assert "an edge meets its partner" in text
    assert text.count("meets") == 1
    assert "1a" not in text
