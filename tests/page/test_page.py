"""The main jobs, in a real browser: what is shown is what is solved, in an owner's words."""

import json
import re

import pypdf
import pytest
from playwright.sync_api import expect

import brute
import squaredeal
from common import EXAMPLES
from owner import BOX, control, deal, enter, follow_hint, go, make_a_move, paint, paste, press, saved, sees

pytestmark = pytest.mark.slow

SLIPPED = (
    (EXAMPLES / "halves-by-suffix.csv").read_text().replace("8,crow/tail,hare/tail", "8,crow/tail,hare/head")
)


def saved_puzzle(page):
    return json.loads(saved(page, "Save as a file").read_text())


def test_a_pasted_box_is_counted_and_stepped_through(page):
    paste(page, BOX)
    go(page, "Solve")
    count = len(brute.tilings(squaredeal.load(BOX.encode()).as_dict()))
    expect(page.locator(".figure")).to_have_text(f"{count // 4} solutions")
    sees(page, f"there are {count} tilings")
    enter(page, "Go to a tiling by its number", str(count - 1))
    sees(page, f"Tiling number {count - 1}")
    press(page, "Next")
    expect(control(page, "Next")).to_be_disabled()
    assert saved(page, "Save this picture").read_text().count("<svg") == 1


def test_next_works_while_the_count_runs_and_a_stopped_count_restarts(page):
    page.get_by_label("Open a file").set_input_files(EXAMPLES / "box-five-colours.txt")
    sees(page, "Your tiles")
    go(page, "Solve")
    sees(page, "A tiling")
    for _ in range(22):
        shown = page.locator(".board").text_content()
        press(page, "Next")
        expect(page.locator(".board")).not_to_have_text(shown)
    page.locator(".count").get_by_role("button", name="Stop").click()
    press(page, "Start again")
    sees(page, re.compile("Counting…"))


def test_a_misspelt_colour_is_marked_and_mended(page):
    tiles = [
        ["0", "red", "blue", "0"],
        ["0", "0", "blue", "red"],
        ["blue", "red", "0", "0"],
        ["blue", "0", "0", "rde"],
    ]
    paste(page, json.dumps({"border": "0", "tiles": tiles}), 4)
    expect(page.locator('[data-tile="3"] .badge')).to_be_visible()
    go(page, "Solve")
    press(page, "It is right as written")
    press(page, "Find the closest layout")
    sees(page, "3 of 4 joins match")
    sees(page, "A red ✕ marks")
    press(page, "Mend tile 4")
    sees(page, "1 solution")


def test_a_guess_is_not_offered_as_a_mend(page):
    paste(page, SLIPPED, 9)
    sees(page, "Only the box can say")
    expect(page.locator(".badge")).to_have_count(0)
    assert not re.search(r"--\w|squaredeal \w|line 1|Mend", page.locator("main").inner_text())
    go(page, "Check against the box")
    press(page, "Tile 9, right")
    page.get_by_role("group", name="Choose one").get_by_role("button", name="hare/tail").click()
    sees(page, "These tiles have a tiling")


def test_the_rule_to_blame_can_be_dropped(page):
    paste(page, "board: 1x2\nrotate: no\nRYYR\nGGYG", 2)
    sees(page, "without the rule 'tiles may not be turned'")
    expect(control(page, "Turn")).to_be_disabled()
    press(page, "Drop that rule")
    expect(page.get_by_label("Tiles may be turned")).to_be_checked()


def test_what_was_said_of_one_file_is_not_applied_to_the_next(page):
    paste(page, "RRRR\nGGGG", 0)
    press(page, "1x2")
    sees(page, "Your tiles")
    paste(page, BOX)
    expect(page.get_by_label("Rows")).to_have_value("2")


def test_names_have_no_say_in_the_rules(page):
    paste(page, (EXAMPLES / "halves-by-suffix.csv").read_text(), 9)
    before = squaredeal.count(saved_puzzle(page))
    press(page, "crow/head")
    enter(page, "The chosen colour", "beak")
    page.get_by_label("Add a colour").fill("fox/middle")
    press(page, "Add a wild")  # the first click after typing counts, and so does what was typed
    expect(page.locator("[data-tile]")).to_have_count(10)
    expect(control(page, "fox/middle")).to_be_visible()
    press(page, "Undo")
    assert squaredeal.count(saved_puzzle(page)) == before > 0
    assert len({each.get_attribute("fill") for each in page.locator("[data-side]").all()}) == 8


def test_a_removed_colour_takes_its_rules_with_it(page):
    paste(page, "border: R\npair: R=G\nRGBB\nRRGB\nGGBR\nBBBB", 4)
    press(page, "R")
    press(page, "Remove it")
    puzzle = saved_puzzle(page)
    assert (puzzle["border"], puzzle["pairs"]) == ("free", [])


def test_blank_tiles_follow_the_board_and_come_ready_paired(page):
    press(page, "Paint heads and tails")
    enter(page, "Rows", "4")
    enter(page, "Columns", "4")
    expect(page.locator("[data-tile]")).to_have_count(16)
    expect(page.get_by_label("It meets")).to_have_value("owl tail")
    paint(page, "fox head", 0, 1)
    sees(page, "63 edges still to paint")


def test_too_few_tiles_are_named_at_once(page):
    paste(page, BOX)
    press(page, "Delete")
    expect(page.locator(".verdict")).to_contain_text("Too few tiles")


def test_a_doubt_about_halves_is_settled_before_any_count(page):
    paste(page, "owl+, owl-, fox+, fox-\n" * 4)
    go(page, "Solve")
    sees(page, "Settle this first")
    expect(page.locator(".figure")).to_have_count(0)
    press(page, "They are halves of pictures")
    count = squaredeal.count(b"owl+, owl-, fox+, fox-\n" * 4, match="halves")
    sees(page, f"there are {count} tilings")
    expect(page.get_by_text("Settle this first")).to_have_count(0)


def test_a_frame_is_made_the_border_by_a_button(page):
    paste(page, (EXAMPLES / "pieces.json").read_text(), 12)
    go(page, "Solve")
    press(page, "It is the border")
    sees(page, "there are 4 tilings")


def test_doubts_outlast_saving_and_bar_every_count(page):
    doubts = [{"tile": 2, "edge": 1, "or": "blue"}, {"about": "tiles", "text": "there may be more tiles"}]
    paste(page, json.dumps(squaredeal.load(BOX.encode()).as_dict() | {"doubts": doubts}), 4)
    file = saved(page, "Save as a file")
    with pytest.raises(squaredeal.InputError, match=r"right edge of tile 2 may be blue.*more tiles"):
        squaredeal.count(file)
    go(page, "Solitaire")
    sees(page, "is in doubt")
    go(page, "Solve")
    go(page, "Settle it by sight")
    press(page, "Every tile has its outline")
    go(page, "Solve it")
    sees(page, "1 edge could not be read")
    expect(page.locator(".figure")).to_have_count(0)
    go(page, "Settle it by sight")
    press(page, "It is red")
    go(page, "Solve it")
    sees(page, f"there are {squaredeal.count(BOX.encode())} tilings")


def test_names_stay_text(page):
    paste(page, json.dumps([["<img src=x>", "b", "b", "b"]]))
    expect(control(page, re.compile("<img src=x>"))).to_be_visible()
    expect(page.locator("main img")).to_have_count(0)


def test_the_ways_follow_each_move_of_the_solitaire(page):
    paste(page, BOX)
    go(page, "Solitaire")
    page.locator(".loose").first.drag_to(page.locator('[data-drop="3"]'))
    page.locator('[data-drop="3"]:has([data-side])').drag_to(page.locator('[data-drop="0"]'))
    count = squaredeal.count(BOX.encode(), place=["1,1=#1r0"])
    expect(page.locator(".ways .figure")).to_have_text(f"{count} ways")
    for _ in range(3):
        follow_hint(page)
    sees(page, "Solved!")
    page.reload()
    press(page, "Undo")
    expect(page.locator(".loose")).to_have_count(1)


def test_two_friends_play_to_the_end_and_are_told_why_it_ended(page):
    press(page, "Square Deal, 4x6")
    sees(page, "Your tiles")
    deal(page)
    while not re.search("won|draw", page.locator(".message").inner_text()):
        make_a_move(page)
        assert page.evaluate("document.activeElement.closest('.table') !== null")
    expect(page.locator(".message")).to_contain_text(re.compile("[Nn]obody can move|last tile"))


def test_the_computer_answers(page):
    deal(page, "random")
    make_a_move(page)
    if page.locator(".fits").count():
        make_a_move(page)
    sees(page, re.compile("The computer flipped"))
    sees(page, "You: flip a tile")


def test_printing_keeps_its_settings_and_says_what_came_out(page):
    paste(page, BOX)
    go(page, "Print")
    page.get_by_label("Size").select_option("letter")
    enter(page, "Width in mm", "25.4")
    enter(page, "How many", "500")
    page.reload()
    sheet = pypdf.PdfReader(saved(page, "Make the cut-outs")).pages[0]
    assert (sheet.mediabox.width, "is 25.4 mm" in sheet.extract_text()) == (612, True)
    assert "for My puzzle" in pypdf.PdfReader(saved(page, "Make the booklet")).pages[0].extract_text()
    sees(page, "You asked for 500")


@pytest.mark.parametrize(
    ("example", "cells"), [("Seven hexagons", 7), ("MacMahon's triangles", 24), ("Matching corners", 24)]
)
def test_other_shapes_are_solved_played_and_printed(page, example, cells):
    press(page, example)
    expect(page.locator("[data-tile]")).to_have_count(cells)
    go(page, "Solitaire")
    page.get_by_label("Show the ways that remain").uncheck()
    expect(page.locator(".loose")).to_have_count(cells)
    for _ in range(2):
        follow_hint(page)
    go(page, "Print")
    assert pypdf.PdfReader(saved(page, "Make the cut-outs")).pages
    go(page, "Solve")
    expect(page.locator(".board .piece")).to_have_count(cells)


def test_triangles_are_painted(page):
    press(page, "Paint triangles")
    enter(page, "Cells along a side", "1")
    expect(page.locator("[data-tile]")).to_have_count(1)
    for side, colour in enumerate(["red", "red", "blue"]):
        paint(page, colour, 0, side)
    go(page, "Solve")
    sees(page, "there are 3 tilings")
