from xml.etree import ElementTree

import pytest
from PIL import Image

import squaredeal
from common import EXAMPLES
from squaredeal.puzzle.drawing.boards import MARGIN
from squaredeal.puzzle.drawing.inks import inks
from squaredeal.puzzle.drawing.tiles import TILE

SVG = "{http://www.w3.org/2000/svg}"


def test_a_png_shows_each_edge_in_its_colour(cli, tmp_path):
    cli("solve", "4x6", "--output", tmp_path / "x.png")
    image = Image.open(tmp_path / "x.png")
    spots = [(0.3, 0.08), (0.92, 0.3), (0.3, 0.92), (0.08, 0.3)]
    for row, cells in enumerate(next(squaredeal.solve("4x6", limit=1)).grid):
        for col, cell in enumerate(cells):
            pixels = [
                image.getpixel((2 * (MARGIN + (col + x) * TILE), 2 * (MARGIN + (row + y) * TILE)))
                for x, y in spots
            ]
            assert tuple("RGB"[pixel.index(max(pixel))] for pixel in pixels) == cell.edges


def test_a_sheet_has_every_tile_and_its_number(cli, tmp_path):
    cli("pick", "macmahon", "--number", 1, "--number", 5000, "--output", tmp_path / "x.svg")
    root = ElementTree.parse(tmp_path / "x.svg")
    texts = [element.text for element in root.iter(f"{SVG}text")]
    assert sum(len(shape.get("points").split()) == 3 for shape in root.iter(f"{SVG}polygon")) == 2 * 24 * 4
    assert [texts.count(text) for text in ("24", "No. 1", "No. 5,000")] == [2, 1, 1]


def test_names_stay_text(cli, write, tmp_path):
    names = ["<script>alert(1)</script>", '"/><x', "&", "\x01]]>"]
    cli("solve", write({"tiles": [names]}), "--output", tmp_path / "x.svg")
    root = ElementTree.parse(tmp_path / "x.svg")
    assert {element.tag.removeprefix(SVG) for element in root.iter()} == {"svg", "rect", "polygon", "text"}
    assert all(name in "".join(root.getroot().itertext()) for name in names[:3])


@pytest.mark.parametrize(
    "puzzle",
    [
        squaredeal.load(EXAMPLES / "halves-by-suffix.csv", match="halves"),
        squaredeal.load(EXAMPLES / "halves-by-case.txt", match="halves"),
        squaredeal.load([["R", "red", "rose", "\u8d64"]]),
        squaredeal.load([[f"colour {n}"] * 4 for n in range(64)]),
    ],
)
def test_every_colour_has_its_own_paint_and_label(puzzle):
    found = inks(puzzle.palette).values()
    assert len({ink.paint for ink in found}) == len({ink.label for ink in found}) == len(puzzle.palette) + 1


def test_too_large_a_sheet_is_refused(cli, tmp_path):
    assert "at most" in cli("solve", "4x6", "--all", "--output", tmp_path / "x.svg", code=2).stderr
    assert not list(tmp_path.iterdir())
