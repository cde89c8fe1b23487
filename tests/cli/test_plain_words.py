"""The command line, as the owner of the boxed game meets it."""

import io

import PIL.Image
import pytest
from click.shell_completion import ShellComplete

import squaredeal
from squaredeal.cli.main import main
from squaredeal.read.builtin import PUZZLES, all_tiles

NAMED = "red, red, green, blue\ngreen, red, red, red\nblue, blue, red, green\nred, red, red, red\n"


@pytest.mark.parametrize("command", [["count"], ["count", "--json"], ["solve"], ["draw"], ["estimate"]])
def test_the_built_in_box_is_called_an_assumption(cli, command):
    said = cli(*command, "4x6", "--board", "1x2")
    assert "our assumption" in said.stdout + said.stderr
    assert "export --to text" in said.stdout + said.stderr


def test_other_sets_are_not_called_an_assumption(cli, tmp_path):
    cli("export", "4x6", "--to", "text", "-o", tmp_path / "mine.txt")
    for puzzle in ("macmahon", tmp_path / "mine.txt"):
        assert "assumption" not in cli("count", puzzle, "--board", "1x2").stdout
    assert "--force" in cli("export", "--to", "text", "-o", tmp_path / "mine.txt", code=2).stderr


@pytest.mark.parametrize(
    "puzzle",
    [
        *map(squaredeal.load, PUZZLES),
        squaredeal.load("5x5", place=["3,3=****"], hole=["1,1"], side=["top=R"], flip=True, rotate=False),
        squaredeal.load("4x6", border="R,G", wrap="cylinder"),
        squaredeal.load(NAMED.encode(), pair=["red=blue"], repeat=True, board="3x3"),
        squaredeal.generate("3x3", 4, match="halves", seed=1),
        squaredeal.generate("4x4", 5, frame=True, seed=1),
        squaredeal.generate("hexagon:2", 3, shape="hexagon", seed=1),
    ],
    ids=repr,
)
def test_exported_text_is_the_same_puzzle(puzzle):
    assert squaredeal.load(squaredeal.export(puzzle, to="text").text.encode()) == puzzle


def test_names_that_text_cannot_hold_are_refused():
    with pytest.raises(squaredeal.InputError, match="keep it as JSON"):
        squaredeal.export(squaredeal.load([["a, b", "c", "c", "c"]], as_written=True), to="text")


def test_a_tile_typed_twice_is_remarked_on(cli, write):
    tiles = all_tiles("RGB")
    lost, tiles[5] = tiles[5], tiles[2][1:] + tiles[2][0]
    said = cli("count", write("\n".join(tiles)), "--board", "1x2").stdout
    assert "identical: 3 = 6." in said
    assert "complete set of 24 tiles in 3 colours, but it lacks" in said
    lacking = said.partition("it lacks ")[2][:7].replace(",", "")
    assert lacking in lost * 2


def test_printed_labels_can_be_typed_back():
    by_label = squaredeal.load(NAMED.encode(), place=["1,1=RRGB"], border="R")
    assert by_label == squaredeal.load(NAMED.encode(), place=["1,1=red,red,green,blue"], border="red")


def test_draw_starts_with_the_tiles(cli):
    assert "The board:" not in cli("draw").stdout
    pinned = cli("draw", "--place", "1,1=RRGB").stdout
    assert pinned.index("The loose tiles:") < pinned.index("The board:")


def test_help_is_grouped_and_cuts_nothing_short(cli):
    listing, options = cli("help").stdout, cli("help", "count").stdout
    assert listing == cli("--help").stdout
    assert "..." not in listing.partition("\n")[2]
    assert all(f"  {name} " in listing for name in main.commands)
    assert options.index("--show") < options.index("--board") < options.index("--engine")
    cli("help", "nothing", code=2)


def test_quiet_leaves_only_the_answer_and_errors(cli):
    said = cli("solve", "macmahon", "-q", "-j", 1, "--format", "line")
    assert (said.stderr, len(said.stdout.splitlines())) == ("", 1)
    assert "no such file" in cli("solve", "nowhere.txt", "-q", code=2).stderr
    assert "Rules:" in cli("solve", "macmahon").stderr


def test_completion_offers_files_built_ins_and_choices(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.txt").touch()

    def offered(*words):
        items = ShellComplete(main, {}, "squaredeal", "_").get_completions(list(words[:-1]), words[-1])
        return ["any file" if item.type == "file" else item.value for item in items]

    assert offered("count", "m") == ["macmahon", "mine.txt"]
    assert offered("count", "mi") == offered("solve", "-o", "") == ["any file"]
    assert offered("count", "--up-to", "r") == ["rotation", "reflection"]
    assert offered("count", "--border", "") == ["free", "any"]
    assert offered("count", "--strategy", "fr") == ["frame", "frame-memo"]


@pytest.mark.parametrize(("given", "kept"), [(2400, 1182), (400, 800), (100, 600)])
def test_cut_outs_keep_300_dpi_where_the_image_has_it(tmp_path, given, kept):
    PIL.Image.new("RGB", (given, given), "red").save(tmp_path / "a.png")
    drawn = squaredeal.draw([list("aaaa")], cut_out=True, size=100, art=tmp_path, output=tmp_path / "t.pdf")
    assert PIL.Image.open(io.BytesIO(drawn.puzzle.origin.art[0])).width == kept
    assert b"/Width %d" % kept in (tmp_path / "t.pdf").read_bytes()
