"""What an owner does on the page."""

import re

from playwright.sync_api import expect

BOX = "red green blue blue\nred red green blue\ngreen green blue red\nwild wild wild wild\n"


def control(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str) or None).first


def pause_if_near(page, target):
    """A second click on the same spot, at once, would be taken for half of a double tap."""
    target.scroll_into_view_if_needed()
    target.evaluate(
        """(element) => {
          const remember = (event) => { window.lastClick = event };
          window.isWatching ??= !addEventListener("click", remember, true);
          const [{ x, y, width, height }, last] = [element.getBoundingClientRect(), window.lastClick];
          if (!last || Math.hypot(x + width / 2 - last.clientX, y + height / 2 - last.clientY) > 40) return;
          return new Promise((go) => setTimeout(go, last.timeStamp + 450 - performance.now()));
        }"""
    )


def press(page, name):
    pause_if_near(page, control(page, name))
    control(page, name).click()


def go(page, screen):
    pause_if_near(page, link := page.get_by_role("link", name=screen, exact=True).first)
    is_tab = link.evaluate("link => !!link.closest('nav')")
    link.click()
    if is_tab:  # Until the new screen is drawn, the old one may have a button of the same name.
        expect(link).to_have_attribute("aria-current", "page")


def sees(page, words):
    expect(page.get_by_text(words).first).to_be_visible()


def paste(page, text, tiles=None):
    go(page, "Puzzles")
    page.get_by_text("Type or paste").click()
    page.get_by_label("Tiles as text").fill(text)
    press(page, "Read the text")
    if tiles != 0:
        expect(page.locator("[data-tile]")).to_have_count(tiles or len(text.splitlines()))


def paint(page, colour, tile, side):
    press(page, colour)
    page.locator(f'[data-tile="{tile}"]').press(str(side + 1))


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")


def saved(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path()


def follow_hint(page):
    press(page, "Hint")
    page.locator(".marked .outline").wait_for()  # By now the hand of a new game has been drawn.
    left = page.locator(".loose").count()
    page.locator(".marked .outline").click()
    expect(page.locator(".loose")).to_have_count(left - 1)


def deal(page, opponent="friend"):
    go(page, "Two players")
    page.get_by_label("Against").select_option(opponent)
    press(page, "Deal")
    sees(page, re.compile("flip a tile"))


def make_a_move(page):
    """In the two-player game, with the keyboard. Returns once the move is shown."""
    before = page.locator(".table").inner_text()
    if (
        easy := page.locator(".table").get_by_role("button", name=re.compile("flip one|Pass"), disabled=False)
    ).count():
        easy.first.press("Enter")
    else:
        for tile in page.locator(".turn .loose").all():
            if not page.locator(".fits").count():
                tile.press("Enter")
                expect(tile).to_have_attribute("aria-pressed", "true")
        before = page.locator(".table").inner_text()
        page.locator(".fits").first.press("Enter")
    expect(page.locator(".table")).not_to_have_text(before, use_inner_text=True)


def slow_down(page, milliseconds=500):
    """Every reply from now on is this late."""
    page.evaluate(
        """(late) => {
          const { fetch } = window;
          window.fetch = (...given) => new Promise((go) => setTimeout(go, late)).then(() => fetch(...given));
        }""",
        milliseconds,
    )


def open_box(page):
    """What the browser has stored of the puzzle on show."""
    return page.evaluate("import('./store.js').then((store) => store.box())")
