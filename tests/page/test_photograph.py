"""From a photograph to the answer, on a phone."""

import json
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import photos
import squaredeal
from owner import go, press, saved, sees

pytestmark = pytest.mark.slow


def photographed(phone):
    photo = photos.photo(1)
    phone.get_by_label("Take a photo").set_input_files(
        {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photo.jpeg}
    )
    sees(phone, "9 tiles outlined")
    return photo


def test_an_outline_is_dragged_removed_and_added(phone):
    photographed(phone)
    (outline := phone.get_by_role("button", name="The outline of tile 9")).tap()
    assert not Axe().run(phone).violations_count
    box, before = outline.bounding_box(), outline.get_attribute("points")
    (corner := phone.get_by_role("button", name="Corner 1 of tile 9")).drag_to(
        corner, target_position={"x": 6, "y": 6}
    )
    expect(outline).not_to_have_attribute("points", before)
    press(phone, "Remove this tile")
    sees(phone, "8 tiles outlined")
    press(phone, "Add a tile")
    phone.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    sees(phone, "9 tiles outlined")


def test_a_photograph_is_solved_in_its_own_tiles_kept_and_saved(phone):
    photo = photographed(phone)
    go(phone, "Next: check the edges")
    go(phone, "Solve it")
    phone.reload()
    expect(phone.locator(".board image")).to_have_count(9)
    expect(phone.locator(".photo .arrow")).to_have_count(9)
    go(phone, "Solitaire")
    expect(phone.locator(".loose image")).to_have_count(9)
    go(phone, "Tiles")
    puzzle = json.loads(saved(phone, "Save as a file").read_text())
    assert photos.is_same_box(squaredeal.load(puzzle), photo.tiles, "halves")
    assert all(re.match("data:image/jpeg", url) for url in puzzle["art"])
