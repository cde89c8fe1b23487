"""Links mean to us what they mean to the viewer."""

import pytest

import squaredeal

VIEWER = "https://e2.bucas.name/#board_w=1&board_h=1&board_edges="


def link_of(cli, write, tiles, *options, code=0):
    return cli("best", write({"tiles": tiles}), "--format", "link", *options, code=code)


@pytest.mark.parametrize(("order", "written"), [("jef", "vddo"), ("marie", "sggl"), ("jblackwood", "sggl")])
def test_an_order_of_motifs_names_the_same_pictures(order, written):
    plain = squaredeal.load(f"{VIEWER}ijjm".encode())
    assert squaredeal.load(f"{VIEWER}{written}&motifs_order={order}".encode()) == plain


def test_a_link_with_letters_past_the_viewers_still_opens():
    assert squaredeal.load(f"{VIEWER}xyzb".encode()).as_dict()["tiles"] == [["23", "24", "25", "1"]]


@pytest.mark.parametrize(
    ("tiles", "options", "cause"),
    [
        ([["a", "b", "A", "B"]], ["--match", "halves"], "only equal colours"),
        ([["a", "a", "a", "a"]], ["--wrap", "torus"], "wraps"),
        ([["23", "1", "1", "1"]], [], "only 22 colours"),
    ],
)
def test_no_link_is_written_that_the_viewer_would_misread(cli, write, tiles, options, cause):
    assert cause in link_of(cli, write, tiles, *options, code=2).stderr


def test_the_border_is_written_as_the_viewers_border(cli, write):
    tiles = [["0", "1", "0", "0"], ["0", "0", "0", "1"]]
    link = link_of(cli, write, tiles, "--board", "1x2", "--border", "0").stdout.strip()
    assert link.endswith("=abaaaaab")


def test_an_inner_join_is_never_written_as_border(cli, cli_json, write):
    tiles = [["1", "0", "1", "1"], ["1", "1", "1", "0"]]
    link = link_of(cli, write, tiles, "--board", "1x2", "--no-rotate", "--side", "left=1").stdout.strip()
    letters = link.rpartition("=")[2]
    assert letters[1] == letters[7] != "a"
    cli("verify", write({"tiles": tiles}), link, "--board", "1x2")
