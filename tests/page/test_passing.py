"""Notes and choices end with their subject, and a move is kept before the solver has judged it."""

import base64
import json

import pytest
from playwright.sync_api import expect

import squaredeal
from owner import BOX, enter, go, open_box, paste, press, saved, sees, slow_down

pytestmark = pytest.mark.slow


def shared_link(page):
    press(page, "Share")
    return page.get_by_label("The link").input_value()


def test_the_start_buttons_open_their_puzzle_after_a_shelf_is_restored(page):
    page.get_by_label("Restore a shelf").set_input_files(saved(page, "Save the shelf"))
    expect(page.get_by_text("already here")).to_be_in_viewport()
    press(page, "Paint it")
    sees(page, "leave them unturned")
    go(page, "Puzzles")
    expect(page.get_by_text("already here")).to_be_hidden()


def test_a_chosen_tile_and_a_booklets_fault_stay_behind(page):
    press(page, "Play Square Deal")
    page.locator(".loose").first.click()
    go(page, "Print")
    enter(page, "How many", "0")
    press(page, "Make the booklet")
    page.locator(".booklet .bad, .booklet .finding").wait_for()
    paste(page, BOX)
    expect(page.locator("#banner")).to_be_empty()
    go(page, "Solitaire")
    sees(page, "Choose a tile")


def test_a_move_shows_and_is_stored_while_the_solver_is_busy(page):
    paste(page, BOX)
    go(page, "Solitaire")
    page.locator(".loose").first.click()
    slow_down(page, 60_000)
    page.locator(".board .piece").first.press("Enter")
    expect(page.locator(".loose")).to_have_count(3)
    page.reload()
    expect(page.locator(".loose")).to_have_count(3)


def test_ones_own_link_adds_nothing_and_a_damaged_one_can_be_dismissed(page, address):
    paste(page, BOX)
    page.goto(f"{shared_link(page)}.")
    sees(page, "How many?")
    page.goto(f"{address.split('#')[0]}#puzzle=AAAA")
    press(page, "Dismiss")
    expect(page.get_by_text("damaged")).to_be_hidden()
    expect(page.get_by_role("listitem")).to_have_count(2)


def test_a_shared_challenge_keeps_its_secret_and_can_be_followed_by_another(page, address):
    made = squaredeal.generate("3x3", 5, seed=1)
    solved = [list(made.palette.spell(face)) for face in next(squaredeal.solve(made)).faces]
    data = json.dumps({"tiles": solved, "place": [{"row": 1, "col": 1, "edges": solved[0]}]})
    page.goto(f"{address.split('#')[0]}#play={base64.urlsafe_b64encode(data.encode()).decode()}")
    sees(page, "A challenge for you")
    puzzle = open_box(page)["tiles"]["now"]["puzzle"]
    assert puzzle["tiles"] == sorted(puzzle["tiles"]) != solved and not puzzle["place"]
    go(page, "Solve")
    sees(page, "This may give away")
    go(page, "Solitaire")
    press(page, "New challenge")
    sees(page, "This challenge is")


@pytest.mark.parametrize("size", [(320, 568), (568, 320)])
def test_no_word_is_broken_on_a_small_screen(phone, size):
    phone.set_viewport_size(dict(zip(("width", "height"), size)))
    broken = """() => {
      const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
      const found = [];
      for (let node = walker.nextNode(); node; node = walker.nextNode())
        for (const word of node.data.matchAll(/\\w+/g)) {
          const range = new Range();
          range.setStart(node, word.index);
          range.setEnd(node, word.index + word[0].length);
          if (range.getClientRects().length > 1) found.push(word[0]);
        }
      return found;
    }"""
    for screen, ready in (
        ("Puzzles", "Your puzzles"),
        ("Tiles", "have a tiling"),
        ("Solitaire", "Choose a tile"),
    ):
        go(phone, screen)
        sees(phone, ready)
        assert phone.evaluate(broken) == []
