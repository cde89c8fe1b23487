"""The page by touch on a phone, by keyboard, and as a screen reader meets it."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from owner import control, deal, go, press, sees

pytestmark = pytest.mark.slow


def in_view(page, *selectors):
    for selector in selectors:
        expect(page.locator(selector).first).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def touch(page, start, end, rest):
    """A finger comes down on one element, perhaps rests there, and slides to another."""
    session = page.context.new_cdp_session(page)
    boxes = [each.bounding_box() for each in (start, end)]
    (x, y), (to_x, to_y) = ((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes)
    session.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
    if rest:
        page.locator(".ghost").wait_for()
    for share in (0.3, 0.6, 1):
        point = {"x": x + share * (to_x - x), "y": y + share * (to_y - y)}
        session.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [point]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("device", ["page", "phone"])
def test_what_is_needed_is_in_view_together(request, device):
    page = request.getfixturevalue(device)
    go(page, "Tiles")
    in_view(page, "[data-tile]", ".swatches", ".verdict")
    page.locator("[data-tile]").last.scroll_into_view_if_needed()
    in_view(page, ".swatches", ".verdict")
    go(page, "Solve")
    in_view(page, ".board", ".figure")
    go(page, "Solitaire")
    in_view(page, ".board", ".loose", ".message", ".ways")
    deal(page)
    in_view(page, ".board", ".seat:nth-of-type(2)", ".seat:nth-of-type(3)", ".message")


def test_a_double_tap_lays_once_and_only_a_held_tile_is_dragged(phone):
    go(phone, "Solitaire")
    phone.clock.install()
    phone.locator(".loose").first.tap()
    phone.locator('[data-drop="0"]').dblclick()
    expect(phone.locator(".loose")).to_have_count(24)
    phone.clock.pause_at("2100-01-01")  # so that the swipe is quick, however slow this machine is
    touch(phone, phone.locator(".loose").first, phone.locator('[data-drop="12"]'), rest=False)
    phone.clock.resume()
    phone.wait_for_timeout(800)  # a touch would only stop the page, while the swipe is still scrolling it
    phone.evaluate("scrollTo(0, 0); document.querySelector('.tray').scrollTo(0, 0)")
    touch(phone, phone.locator(".loose").first, phone.locator('[data-drop="14"]'), rest=True)
    expect(phone.locator('[data-drop="14"]')).to_have_accessible_name(re.compile("tile 2,"))
    expect(phone.locator(".loose")).to_have_count(23)


def test_a_move_takes_a_few_keys_and_keeps_the_focus(page):
    go(page, "Solitaire")
    page.locator(".loose").first.focus()
    for key in ("ArrowRight", "Enter", "r", "Shift+Tab", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
        page.evaluate("new Promise(setTimeout)")
    expect(page.locator(":focus")).to_have_accessible_name(
        "Row 2, column 2: tile 2, top G, right R, bottom R, left R"
    )
    press(page, "Undo")
    expect(control(page, "Undo")).to_be_focused()


def test_axe_finds_no_fault_on_any_screen(phone):
    deal(phone)
    ready = {"puzzles": "Examples", "tiles": "have a tiling", "edges": "have a tiling", "solve": "A tiling"}
    ready |= {"solitaire": "Choose a tile", "two-players": "flip a tile", "print": "Paper"}
    for screen, words in ready.items():
        phone.evaluate(f"location.hash = '{screen}'")
        sees(phone, words)
        results = Axe().run(phone)
        assert not results.violations_count, results.generate_report()
