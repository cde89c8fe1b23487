"""The main paths once more in Firefox."""

import json
from pathlib import Path

import pytest

import photos
from owner import BOX

pytestmark = pytest.mark.slow


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def sees(self, words):
        self.driver.find_element("xpath", f"//body[contains(., {json.dumps(words)})]")

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def press(self, name):
        kinds = "self::button or self::a or self::summary"
        self.driver.find_element("xpath", f"//*[{kinds}][normalize-space()={json.dumps(name)}]").click()


@pytest.fixture
def firefox(driver, address):
    driver.navigate(address)
    driver.execute_script("localStorage.clear(); sessionStorage.clear()")
    driver.refresh()
    (firefox := Firefox(driver)).press("Puzzles")
    return firefox


def test_a_pasted_box_is_counted_and_a_game_outlasts_a_reload(firefox):
    firefox.press("Type or paste them")
    firefox.find("textarea").send_keys(BOX)
    firefox.press("Read the text")
    firefox.sees("These tiles have a tiling")
    firefox.press("Solve")
    firefox.sees("solutions")
    firefox.press("Solitaire")
    firefox.sees("ways to finish")
    firefox.press("Hint")
    firefox.find(".marked .outline").click()
    firefox.find(".board rect[rx]")
    firefox.driver.refresh()
    firefox.find(".board rect[rx]")
    assert len(firefox.driver.find_elements("css selector", ".loose")) == 3


def test_a_photograph_is_solved_in_its_own_tiles(firefox, write):
    firefox.find("input[capture]").send_keys(str(write(photos.photo(1).jpeg, "box.jpg")))
    firefox.sees("9 tiles outlined")
    firefox.press("Solve")
    firefox.find(".board image")
    firefox.driver.refresh()
    firefox.find(".photo .arrow")
    assert len(firefox.driver.find_elements("css selector", ".photo .arrow")) == 9


def test_what_release_0_2_0_stored_is_opened(firefox):
    stored = (Path(__file__).parent / "stored-by-0.2.0.json").read_text()
    firefox.driver.execute_script("localStorage.clear(); sessionStorage.clear()")
    firefox.driver.execute_script("localStorage.squaredeal = arguments[0]", [stored])
    firefox.driver.refresh()
    firefox.press("Solitaire")
    firefox.sees("1 way to finish")
    assert len(firefox.driver.find_elements("css selector", ".loose")) == 10
