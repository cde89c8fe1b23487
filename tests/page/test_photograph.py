"""From a photograph to the answer, on a phone."""

import io
import json
import re

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

import brute
import mending
import photos
import squaredeal
from owner import enter, go, open_box, press, saved, sees, slow_down

pytestmark = pytest.mark.slow


def upload(name, jpeg):
    return {"name": name, "mimeType": "image/jpeg", "buffer": jpeg}


def blank_picture():
    Image.new("RGB", (400, 300), "tan").save(data := io.BytesIO(), "JPEG")
    return upload("table.jpg", data.getvalue())


def is_read(phone, tiles=9):
    expect(phone.get_by_text(f"{tiles} tiles outlined.", exact=True)).to_be_visible()


def photographed(phone):
    photo = photos.hard_photo("one shape", 1)
    phone.get_by_label("Photograph my puzzle").set_input_files(upload("a.jpg", photo.jpeg))
    is_read(phone)
    return photo


def tiles_now(phone):
    phone.wait_for_function("import('./store.js').then((store) => !store.box().tiles.now.isUnread)")
    return open_box(phone)["tiles"]["now"]


def is_right(phone, photo):
    return photos.is_same_box(squaredeal.load(tiles_now(phone)["puzzle"]), photo.tiles, "halves")


def see_groups(phone):
    go(phone, "Tiles")
    go(phone, "See the edges in groups")


def outline(phone, tile):
    return phone.get_by_role("button", name=f"The outline of tile {tile}", exact=True)


def tap_at(phone, point):
    """At a point of the first photograph, in its own pixels."""
    script = """(svg, [x, y]) => {
      svg.scrollIntoView();
      return new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()).toJSON();
    }"""
    on_screen = phone.locator("svg.photo").first.evaluate(script, list(point))
    phone.touchscreen.tap(on_screen["x"], on_screen["y"])


def test_a_tap_outlines_a_tile_and_four_taps_a_block(phone):
    photo = photographed(phone)
    quads = np.array([shot["outline"]["points"] for shot in tiles_now(phone)["shots"]])
    slow_down(phone)
    for tile in (9, 8):
        outline(phone, tile).tap()
        assert not Axe().run(phone).violations_count
        press(phone, "Remove this tile")
    sees(phone, "7 tiles found")  # This warning moves the picture down as it appears.
    for quad in quads[7:]:  # the second tap comes before the first is answered
        tap_at(phone, quad.mean(0) + 15)
    is_read(phone)
    assert is_right(phone, photo)

    solved = photos.hard_photo("solved", 1)
    phone.get_by_label("Retake picture 1").set_input_files(upload("b.jpg", solved.jpeg))
    sees(phone, "Finding the tiles")
    expect(phone.get_by_text("Finding the tiles")).to_be_hidden()
    quads = np.array([shot["outline"]["points"] for shot in tiles_now(phone)["shots"]])
    for tile in (9, 5, 1):
        outline(phone, tile).tap()
        press(phone, "Remove this tile")
    press(phone, "Mark a block")
    for tile, corner in ((0, 0), (8, 2), (2, 1), (6, 3)):
        tap_at(phone, quads[tile, corner] + 4)
    press(phone, "Outline it")
    is_read(phone)
    assert is_right(phone, solved)


def test_a_changed_number_of_tiles_is_doubted_and_the_board_follows_it_through_a_file(phone):
    photographed(phone)
    quads = np.array([shot["outline"]["points"] for shot in tiles_now(phone)["shots"]])
    outline(phone, 5).tap()
    press(phone, "Remove this tile")
    is_read(phone, 8)
    phone.evaluate("import('./parts/draft.js').then(({edit, settle}) => edit((now) => settle(now, 'tiles')))")
    go(phone, "Tiles")
    file = saved(phone, "Save as a file")
    go(phone, "Puzzles")
    phone.get_by_label("Open a file").set_input_files(file)
    go(phone, "See the photograph")
    is_read(phone, 8)
    scale = tiles_now(phone)["shots"][0]["outline"]["points"][2][0] / quads[0, 2, 0]
    phone.wait_for_timeout(450)  # or this might be taken for the second half of a double tap
    tap_at(phone, scale * quads[4].mean(0))
    is_read(phone)
    assert [tiles_now(phone)["puzzle"][key] for key in ("rows", "cols")] == [3, 3]
    sees(phone, "Every tile has its outline")

    outline(phone, 1).tap()
    phone.wait_for_timeout(450)
    slow_down(phone)
    before = np.array(tiles_now(phone)["shots"][0]["outline"]["points"])
    for corner in (1, 3):  # the second drag begins while the first is being read
        knob = phone.get_by_role("button", name=f"Corner {corner} of tile 1").locator(".knob").bounding_box()
        x, y = knob["x"] + knob["width"] / 2, knob["y"] + knob["height"] / 2
        phone.mouse.move(x, y)
        phone.mouse.down()
        phone.wait_for_timeout(900 if corner == 3 else 0)
        phone.mouse.move(x + 4, y + 4, steps=3)
        phone.mouse.up()
    moved = np.abs(np.array(tiles_now(phone)["shots"][0]["outline"]["points"]) - before).max(1)
    assert [0 < each < 40 for each in moved] == [True, False, True, False]


def test_no_reading_undoes_what_the_owner_did(phone):
    photographed(phone)
    first = tiles_now(phone)["puzzle"]["tiles"]
    other = next(name for name in first[1] if name != first[0][0])
    slow_down(phone)
    see_groups(phone)
    press(phone, "Tile 1, top")
    phone.get_by_role("group", name="Choose one").get_by_role("button", name=other, exact=True).tap()
    go(phone, "Back to the tiles")
    press(phone, other)
    expect(phone.get_by_label("The chosen colour")).to_have_value(other)
    enter(phone, "The chosen colour", "my name")
    press(phone, "Add a wild")
    enter(phone, "Rows", "2")
    go(phone, "See the photograph")
    enter(phone, "How many colours or whole pictures", "4")
    before = outline(phone, 1).get_attribute("points")
    outline(phone, 1).tap()
    corner = phone.get_by_role("button", name="Corner 1 of tile 1").locator(".knob")
    box = corner.bounding_box()
    phone.mouse.move(
        x := box["x"] + box["width"] / 2 + 15, y := box["y"] + box["height"] / 2
    )  # a finger is wide
    phone.mouse.down()
    phone.mouse.move(x + 2, y + 2)
    phone.mouse.up()
    expect(outline(phone, 1)).not_to_have_attribute("points", before)
    see_groups(phone)  # while it is still being read
    now = tiles_now(phone)
    assert (now["puzzle"]["tiles"][0][0], now["puzzle"]["tiles"][9]) == ("my name", ["*"] * 4)
    assert (now["puzzle"]["rows"], now["number"]) == (2, 4)
    assert " ".join(f"{x:g},{y:g}" for x, y in now["shots"][0]["outline"]["points"]) != before

    go(phone, "Back to the tiles")
    file = saved(phone, "Save as a file")
    go(phone, "Puzzles")
    phone.get_by_label("Open a file").set_input_files(file)
    go(phone, "See the photograph")
    outline(phone, 9).tap()
    press(phone, "Remove this tile")
    is_read(phone, 8)
    assert tiles_now(phone)["puzzle"]["tiles"][0][0] == "my name"


def test_halves_are_paired_by_sight_and_a_pairing_with_a_tiling_is_offered(phone):
    photo = photographed(phone)
    see_groups(phone)
    (one, _), (_, other), *_ = tiles_now(phone)["puzzle"]["pairs"]
    press(phone, f"Find what {one} meets")
    choice = phone.get_by_role("group", name="Choose one").get_by_role("button", name=other, exact=True)
    expect(choice.locator("image")).to_have_count(2)
    assert not Axe().run(phone).violations_count
    choice.tap()
    assert [one, other] in tiles_now(phone)["puzzle"]["pairs"]
    press(phone, "Undo")
    assert is_right(phone, photo)


def test_a_failed_picture_is_named_and_leaves_no_puzzle(phone):
    phone.get_by_label("Choose photos").set_input_files([blank_picture()])
    sees(phone, re.compile(r"table\.jpg.*no square tiles"))
    expect(phone.get_by_role("listitem")).to_have_count(1)
    good = upload("good.jpg", photos.paint_photo(["red", "green", "blue"], 1, 9).jpeg)
    phone.get_by_label("Choose photos").set_input_files([good, blank_picture()])
    is_read(phone)
    sees(phone, re.compile(r"Picture 2 \(table\.jpg\)"))
    phone.get_by_label("Add a photo").set_input_files([good])
    is_read(phone, 18)
    assert len(tiles_now(phone)["colours"]) == 3
    press(phone, "Remove picture 1")
    is_read(phone)


def test_a_photograph_is_solved_in_its_own_tiles_kept_and_saved(phone):
    photo = photographed(phone)
    go(phone, "Next: check it")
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


def test_a_doubted_reading_is_counted_only_once_its_joins_are_confirmed(phone):
    photo = photographed(phone)
    corners = [shot["outline"] for shot in tiles_now(phone)["shots"]]
    truth = mending.true_edges(photo.jpeg, corners, photo.tiles)
    phone.evaluate(
        """import('./parts/draft.js').then(({ edit, JOINS }) => edit((now) => {
          const [[a, b], [c, d], ...others] = now.puzzle.pairs;
          Object.assign(now, { doubts: [JOINS] }).puzzle.pairs = [[a, d], [c, b], ...others];
        }))"""
    )
    go(phone, "Solve")
    sees(phone, "Settle this first")
    go(phone, "Check the joins")
    taps = 0
    while phone.locator(".join, .good").first.wait_for() or not phone.locator(".good").count():
        assert not Axe().run(phone).violations_count
        for join in phone.locator(".join").all():
            edges = re.findall(r"Tile (\d+), (\w+)", join.get_attribute("aria-label"))
            one, other = (truth[4 * (int(tile) - 1) + brute.SIDES.index(side)] for tile, side in edges)
            if (one == other.swapcase()) == (join.get_attribute("aria-pressed") == "true"):
                join.press("Enter")
                taps += 1
        checked = len(tiles_now(phone).get("joins", []))
        phone.get_by_role("button", name=re.compile("Read it again|They all fit|These are right")).press(
            "Enter"
        )
        phone.wait_for_function(
            f"import('./store.js').then((s) => s.box().tiles.now.joins?.length > {checked})"
        )
        tiles_now(phone)
        phone.wait_for_timeout(100)
    assert taps and is_right(phone, photo)
    go(phone, "Solve it")
    sees(phone, f"{squaredeal.count(photo.tiles, match='halves')} tilings")


def test_an_edge_leaves_its_group_alone_and_a_wild_one_stays_in_view(phone):
    photographed(phone)
    before = tiles_now(phone)["puzzle"]
    see_groups(phone)
    for edge, choice in (("Tile 1, top", "None of these"), ("Tile 2, top", "Wild")):
        press(phone, edge)
        press(phone, choice)
        after = tiles_now(phone)["puzzle"]
    assert np.flatnonzero(np.array(before["tiles"]) != np.array(after["tiles"])).tolist() == [0, 4]
    assert sorted(map(sorted, after["pairs"])) == sorted(map(sorted, before["pairs"]))
    sees(phone, "wild (1)")
