"""Every change can be undone, and looking changes nothing."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from common import EXAMPLES
from owner import BOX, deal, follow_hint, go, make_a_move, open_box, paint, paste, press, saved, sees

pytestmark = pytest.mark.slow

SCREENS = ["Puzzles", "Tiles", "Solve", "Solitaire", "Two players", "Print"]


def stored(page):
    return page.evaluate("Object.entries(localStorage).sort()")


def test_games_outlast_painting_and_new_games_can_be_undone(page):
    deal(page)
    make_a_move(page)
    table = page.locator(".table").text_content()
    go(page, "Solitaire")
    press(page, "New challenge")
    expect(page.locator(".ways .figure")).to_have_text("1 way")
    follow_hint(page)
    left = page.locator(".loose").count()
    go(page, "Tiles")
    paint(page, "G", 0, 0)
    go(page, "Solitaire")
    sees(page, "This game keeps the tiles")
    press(page, "Empty board")
    expect(page.locator(".loose")).to_have_count(25)
    press(page, "Undo")
    expect(page.locator(".loose")).to_have_count(left)
    go(page, "Two players")
    press(page, "Deal")
    expect(page.locator(".table")).not_to_have_text(table)
    press(page, "Undo")
    expect(page.locator(".table")).to_have_text(table)


def test_an_older_tab_overwrites_nothing(page, address):
    go(page, "Tiles")
    newer = page.context.new_page()
    newer.goto(f"{address}#tiles")
    paint(newer, "G", 0, 0)
    expect(page.locator('[data-tile="0"]')).to_have_accessible_name(re.compile("top G"))
    before = stored(page)
    for screen in SCREENS:
        go(page, screen)
        expect(page).to_have_title(re.compile(screen))
    assert stored(page) == before


def test_a_half_painted_puzzle_is_kept_saved_and_opened(page):
    press(page, "Paint it")
    page.locator('[data-tile="0"] [data-side="0"]').click(position={"x": 30, "y": 4})
    paint(page, "blue", 0, 1)
    paint(page, "blue", 0, 2)
    sees(page, "33 edges still to paint")
    page.reload()
    press(page, "Undo")
    file = saved(page, "Save as a file")
    assert json.loads(file.read_text())["tiles"][0] == ["red", "blue", "", ""]
    go(page, "Puzzles")
    page.get_by_label("Open a file").set_input_files(file)
    sees(page, "34 edges still to paint")
    assert saved(page, "Save as a file").read_text().count("yellow") == 1


def test_each_puzzle_on_the_shelf_has_its_own_games(page):
    go(page, "Solitaire")
    expect(page.locator(".loose")).to_have_count(25)
    follow_hint(page)
    paste(page, BOX)
    go(page, "Puzzles")
    press(page, "Remove Square Deal")
    press(page, "Bring back")
    page.get_by_role("listitem").get_by_role("button", name="Square Deal", exact=True).click()
    go(page, "Solitaire")
    expect(page.locator(".loose")).to_have_count(24)


def test_work_outlives_the_server_and_its_file_opens_each_time(page, start_server):
    process, address = start_server(EXAMPLES / "settings.txt", "--port", 0)
    page.goto(address)
    sees(page, "Your tiles")
    paste(page, BOX)
    process.kill()
    process.wait()
    press(page, "Add a wild")
    expect(page.get_by_role("alert")).to_contain_text("Your work is kept")
    start_server(EXAMPLES / "settings.txt", "--port", address.split(":")[2].strip("/"))
    sees(page, "5 tiles, 1 spare")
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_contain_text("settings")


def test_what_release_0_2_0_stored_opens_whole(page):
    """That release wrote the file itself, in a browser. Never regenerate it."""
    work = (Path(__file__).parent / "stored-by-0.2.0.json").read_text()
    page.evaluate(
        "work => { localStorage.clear(); sessionStorage.clear(); localStorage.squaredeal = work }", work
    )
    page.reload()
    go(page, "Solitaire")
    expect(page.locator(".ways .figure")).to_have_text("1 way")
    expect(page.locator(".loose")).to_have_count(10)
    press(page, "Undo")
    expect(page.locator(".loose")).to_have_count(11)
    go(page, "Two players")
    for place, edges in {
        "4, column 3": "RRRR",
        "3, column 3": "BGRG",
        "3, column 2": "GGGG",
        "2, column 2": "RRGR",
    }.items():
        shown = "top {}, right {}, bottom {}, left {}".format(*edges)
        expect(page.get_by_role("button", name=re.compile(f"Row {place}: .*{shown}"))).to_be_visible()
    page.reload()
    go(page, "Tiles")
    press(page, "Undo")
    sees(page, "9 tiles, none spare")
    sees(page, "These tiles have a tiling")
    go(page, "Puzzles")
    expect(page.get_by_role("listitem")).to_have_count(1)


def test_what_release_0_3_0_stored_opens_whole_and_its_mends_outlast_a_new_reading(page):
    """That release wrote the file itself, in a browser. Never regenerate it."""
    work = json.loads((Path(__file__).parent / "stored-by-0.3.0.json").read_text())
    script = """async ({ local, images }) => {
      localStorage.clear();
      sessionStorage.clear();
      Object.assign(localStorage, local);
      const opening = indexedDB.open("squaredeal", 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore("images");
      await new Promise((resolve) => (opening.onsuccess = resolve));
      const writing = opening.result.transaction("images", "readwrite");
      for (const [key, url] of Object.entries(images)) writing.objectStore("images").put(url, key);
      await new Promise((resolve) => (writing.oncomplete = resolve));
    }"""
    page.evaluate(script, work)
    page.reload()
    go(page, "Tiles")
    expect(page.locator("[data-tile] image")).to_have_count(4)
    go(page, "See the photograph")
    page.get_by_role("button", name="The outline of tile 3").click()
    press(page, "Remove this tile")
    expect(page.get_by_text("3 tiles outlined.", exact=True)).to_be_visible()
    assert open_box(page)["tiles"]["now"]["puzzle"]["tiles"][0] == ["blue", "green", "blue", "blue"]
    go(page, "Puzzles")
    page.get_by_role("listitem").get_by_role("button", name=re.compile("^Square Deal")).click()
    go(page, "Solitaire")
    expect(page.locator(".loose")).to_have_count(24)
    go(page, "Two players")
    expect(page.locator(".table")).to_be_visible()


def test_a_shelf_and_a_link_of_release_0_4_0_open_whole_with_their_dates(page, address):
    """That release wrote both files itself, in a browser. Never regenerate them."""
    file = Path(__file__).parent / "shelf-by-0.4.0.json"
    shelf = json.loads(file.read_text())
    page.get_by_label("Restore a shelf").set_input_files(file)
    sees(page, "3 puzzles restored")
    page.on("dialog", lambda dialog: dialog.accept("Renamed"))
    for name in ("Rename My puzzle", "Remove Renamed", "Bring back"):
        press(page, name)
    again = json.loads(saved(page, "Save the shelf").read_text())
    boxes = {each["id"]: each for each in again["boxes"]}
    for old in shelf["boxes"]:
        assert boxes[old["id"]] | {"name": old["name"]} == old | {"removed": False}
    assert again["images"] == shelf["images"]
    page.goto(address + (Path(__file__).parent / "link-by-0.4.0.txt").read_text().strip())
    expect(page).to_have_url(f"{address}#solve")
    assert len(open_box(page)["tiles"]["now"]["puzzle"]["tiles"]) == 5


def test_a_blank_puzzle_never_overwrites_a_removed_one(page):
    press(page, "Remove Square Deal")
    for _ in range(2):
        go(page, "Tiles")
        paint(page, "red", 0, 0)
        go(page, "Puzzles")
        press(page, "Remove My puzzle")
    expect(page.get_by_role("button", name="Bring back")).to_have_count(3)


def test_the_second_tap_of_a_double_tap_presses_nothing_new(phone):
    """The button's place is taken by a tile, whose edge a stray tap would paint."""
    before = open_box(phone)["tiles"]
    go(phone, "Tiles")
    tile = phone.locator('[data-tile="1"]').bounding_box()
    go(phone, "Puzzles")
    x, y = tile["x"] + tile["width"] / 2, tile["y"] + 6
    phone.locator(".shelved > .name").evaluate(
        "(button, [x, y]) => Object.assign(button.style, {position: 'fixed', zIndex: 9, left: x, top: y})",
        [f"{x - 20}px", f"{y - 20}px"],
    )
    phone.evaluate(
        "Object.defineProperty(Event.prototype, 'timeStamp', {get: () => (window.at = -~window.at)})"
    )
    phone.touchscreen.tap(x, y)
    sees(phone, "Your tiles")
    phone.touchscreen.tap(x, y)
    assert open_box(phone)["tiles"] == before
    phone.evaluate("window.at += 1000")
    phone.touchscreen.tap(x, y)
    assert open_box(phone)["tiles"] != before


def test_a_picture_that_the_browser_did_not_keep_is_reported(page):
    page.evaluate(
        """() => {
          const { put } = IDBObjectStore.prototype;
          IDBObjectStore.prototype.put = function (...given) {
            const request = put.apply(this, given);
            request.addEventListener("success", () => this.transaction.abort());
            return request;
          };
        }"""
    )
    page.get_by_label("Open a file").set_input_files(
        Path(__file__).parents[1] / "read/photos/scanned-by-0.3.0.json"
    )
    sees(page, "will not store your work")
