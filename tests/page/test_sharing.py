"""Links, the shelf as a file, and actions whose replies are slow."""

import base64
import json
import re

import pytest
from playwright.sync_api import expect

import squaredeal
from common import EXAMPLES
from owner import BOX, control, deal, enter, go, open_box, paste, press, saved, sees, slow_down

pytestmark = pytest.mark.slow
SMALL = {"name": "<b>Mine</b>", "tiles": [line.split() for line in BOX.replace("wild", "*").splitlines()]}


def data_of(puzzle):
    return base64.urlsafe_b64encode(json.dumps(puzzle).encode()).decode()


def names_on_shelf(page):
    go(page, "Puzzles")
    sees(page, "Your puzzles")
    return page.locator(".shelved > .name").all_inner_texts()


def test_a_link_adds_its_puzzle_once_and_its_name_stays_text(page, address):
    for data in (data_of(SMALL), data_of(SMALL).rstrip("=")):
        page.goto(f"{address}#puzzle={data}")
        sees(page, "A tiling")
        expect(page).to_have_url(f"{address}#solve")
    page.reload()
    assert names_on_shelf(page) == ["<b>Mine</b>", "Square Deal"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (data_of(SMALL)[:41], "damaged"),
        ("%", "damaged"),
        ("A" * 100_001, "too long"),
        (data_of({"tiles": [["a"]]}), "cannot be opened"),
        (data_of({"tiles": [], "rotate": True, "holes": [], "place": 1}), "cannot be opened"),
    ],
    ids=["cut short", "not base 64", "too long", "not a puzzle", "a rule of the wrong type"],
)
def test_a_bad_link_says_so_and_adds_nothing(page, address, data, cause):
    page.goto(f"{address}#play={data}")
    sees(page, cause)
    assert names_on_shelf(page) == ["Square Deal"]


def test_a_link_outlasts_a_failed_first_load(page, address):
    page.route("**/api/read", lambda route: route.abort(), times=1)
    page.goto(f"{address}#puzzle={data_of(SMALL)}")
    sees(page, "cannot be opened")
    page.reload()
    expect(page.locator("h1")).to_have_text(SMALL["name"])


def test_a_link_and_a_file_keep_an_open_question(page):
    page.get_by_label("Open a file").set_input_files(EXAMPLES / "pieces.json")
    sees(page, "frames the board")
    with pytest.raises(squaredeal.InputError, match="frames the board"):
        squaredeal.count(saved(page, "Save as a file"))
    press(page, "Share")
    friend = page.context.browser.new_page()
    friend.goto(page.get_by_label("The link").input_value())
    sees(friend, "frames the board")
    expect(friend.get_by_text("435,190")).to_have_count(0)
    friend.close()


def test_a_challenge_is_shared_from_the_page_and_from_the_command(page, address, cli):
    link = cli("challenge", "4x6", "--level", "easy", "--seed", 1, "--site", address).stdout.strip()
    assert b"answer" not in base64.urlsafe_b64decode(link.partition("#play=")[2] + "==")
    page.goto(link)
    expect(page.locator(".ways .figure")).to_have_text("1 way")
    loose = page.locator(".loose").count()
    press(page, "Share")
    link = page.get_by_label("The link").input_value()
    friend = page.context.browser.new_page()
    friend.goto(link)
    expect(friend.locator(".loose")).to_have_count(loose)
    friend.close()
    assert "https://" in cli("challenge", "--site", "example", code=2).stderr


def test_quick_moves_all_land_though_replies_are_slow(phone):
    go(phone, "Solitaire")
    expect(phone.locator(".loose")).to_have_count(25)
    slow_down(phone)
    for tile, cell in ((0, 0), (1, 24), (2, 12)):
        phone.get_by_role("button", name=re.compile(f"^tile {tile + 1},")).tap()
        phone.locator(f'[data-drop="{cell}"]').tap()
    press(phone, "Undo")
    expect(phone.locator('[data-drop="24"]')).to_have_accessible_name(re.compile("tile 2,"))
    phone.wait_for_function("import('./store.js').then((store) => store.box().solitaire.later.length)")
    assert [each["tile"] for each in open_box(phone)["solitaire"]["now"]["laid"]] == [1, 2]


def test_a_flip_cannot_be_undone_and_the_computer_moves_after_a_redo(page):
    page.evaluate("Math.random = () => 0")  # the first tile of this deal fits
    deal(page, "strong")
    press(page, re.compile("You: flip"))
    sees(page, "You: lay tile")
    expect(control(page, "Undo")).to_have_attribute("aria-disabled", "true")
    slow_down(page, 300)
    page.locator(".fits").first.press("Enter")
    sees(page, "The computer: thinking")
    press(page, "Undo")
    press(page, "Redo")
    sees(page, re.compile("The computer (flipped|laid)"))


def test_a_tab_keeps_its_own_puzzle(page, address):
    other = page.context.new_page()
    other.goto(f"{address}#puzzles")
    paste(other, BOX)
    page.reload()
    expect(page.locator("h1")).to_have_text("Square Deal")
    go(other, "Puzzles")
    other.on("dialog", lambda dialog: dialog.accept())
    press(other, "Remove Square Deal")
    press(other, "Delete")
    sees(page, "removed in another tab")
    expect(page.locator("h1")).to_have_text("Square Deal")
    press(page, "Bring it back")
    assert "Square Deal" in names_on_shelf(other)


def test_each_file_becomes_a_puzzle_and_a_double_tap_removes_one(phone):
    files = [{"name": f"{name}.txt", "mimeType": "text/plain", "buffer": BOX.encode()} for name in "ab"]
    phone.get_by_label("Open a file").set_input_files(files)
    expect(phone.locator("h1")).to_have_text("b")
    assert names_on_shelf(phone) == ["b", "a", "Square Deal"]
    control(phone, "Remove b").dblclick(delay=40)
    expect(phone.locator(".shelved > .name")).to_have_text(["a", "Square Deal"])


def test_the_shelf_is_saved_and_restored_with_its_games(page, address):
    paste(page, BOX)
    go(page, "Solitaire")
    page.locator(".loose").first.click()
    page.locator('[data-drop="0"]').click()
    expect(page.locator(".loose")).to_have_count(3)
    go(page, "Puzzles")
    page.once("dialog", lambda dialog: dialog.accept("Ours"))
    press(page, "Rename My puzzle")
    file = saved(page, "Save the shelf")
    new = page.context.browser.new_page()
    new.goto(address)
    new.get_by_role("listitem").wait_for()
    for outcome in ("1 puzzle restored", "0 puzzles restored"):
        new.get_by_label("Restore a shelf").set_input_files(file)
        sees(new, outcome)
    press(new, "Ours")
    go(new, "Solitaire")
    expect(new.locator(".loose")).to_have_count(3)
    new.close()


def test_renaming_a_colour_to_another_asks_first(page):
    paste(page, BOX)
    page.once("dialog", lambda dialog: dialog.dismiss())
    enter(page, "The chosen colour", "green")
    assert len(open_box(page)["tiles"]["now"]["colours"]) == 3


def test_a_booklet_is_finished_on_another_screen(page):
    go(page, "Print")
    enter(page, "How many", "1")
    slow_down(page, 800)
    with page.expect_download() as download:
        press(page, "Make the booklet")
        go(page, "Tiles")
        sees(page, "Making the booklet")
    assert download.value.path().read_bytes().startswith(b"%PDF")


def test_a_triangle_lands_as_the_hand_shows_it(page):
    press(page, "MacMahon's triangles")
    expect(page.locator("h1")).to_have_text("MacMahon's triangles")
    go(page, "Solitaire")
    press(page, "Hint")
    sees(page, "is turned ready")
    press(page, "Turn")
    sees(page, "Hint turns it ready")
    page.locator(".marked .outline").click()
    sees(page, "That cell points")
    expect(page.locator(".loose")).to_have_count(24)


@pytest.mark.parametrize("size", [(320, 568), (360, 640), (667, 375)])
def test_a_small_or_sideways_phone_shows_everything(phone, size):
    phone.set_viewport_size(dict(zip(("width", "height"), size)))
    go(phone, "Solitaire")
    expect(phone.locator('[data-drop="24"]')).to_be_in_viewport(ratio=1)
    widths = phone.evaluate_handle(
        """() => {
          const widths = new Set();
          setInterval(() => widths.add(document.querySelector(".board")?.clientWidth), 10);
          return widths;
        }"""
    )
    sees(phone, "13,793,150,434,129,178,400 ways")
    (width,) = widths.evaluate("(widths) => [...widths]")  # the board keeps its size while they are counted
    assert width > 200
    go(phone, "Puzzles")
    press(phone, "Paint heads and tails")
    expect(phone.locator(".swatches").get_by_role("button")).to_have_count(9)
    hidden = """[document.documentElement, ...document.querySelectorAll('.swatches, nav')].map(
      (each, n) => each.scrollWidth - each.clientWidth + (n && each.scrollHeight - each.clientHeight))"""
    assert max(phone.evaluate(hidden)) <= 0


def test_a_cut_out_hexagon_is_as_wide_as_was_asked(tmp_path):
    squaredeal.draw(
        [list("aabbcc")], shape="hexagon", board="hexagon:1", cut_out=True, size=45, output=tmp_path / "a.svg"
    )
    text = (tmp_path / "a.svg").read_text()
    xs = [
        float(x)
        for points in re.findall('<polygon points="([^"]*)"', text)[:6]
        for x in re.split("[ ,]", points)[::2]
    ]
    assert (max(xs) - min(xs)) * 25.4 / 72 == pytest.approx(45, abs=0.1)
    assert text.count("<polyline") == 12
