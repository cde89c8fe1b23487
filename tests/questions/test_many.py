"""The bulk path gives what a loop over `count` would."""

import json
import random

import pytest

import brute
import mixes
import squaredeal

pytestmark = pytest.mark.kernels


@pytest.mark.parametrize(
    "rules",
    [
        {"match": "halves"},
        {"match": "same", "border": "A"},
        {"match": "halves", "board": "2x3", "flip": True},
        {"match": "same", "order": "ltrb", "rotate": False},
    ],
)
def test_random_lists(rules):
    rng = random.Random(1)
    sets = [[rng.choices("AaBbCcDd*", [9] * 8 + [1], k=4) for _ in range(9)] for _ in range(25)]
    sets += [["".join(tile) for tile in sets[0]], [sets[1][0]] * 9]
    sets = [tiles for tiles in sets if any("A" in tile for tile in tiles)]
    assert list(squaredeal.count_many(iter(sets), **rules)) == [
        squaredeal.count(each, engine="search", **rules) for each in sets
    ]


@pytest.mark.parametrize("said", [{"order": "tlbr"}, {"Order": "ltrb"}, {"border": "A,B"}, {"flip": True}])
def test_a_rule_in_the_data_holds_for_every_set_of_a_family(said):
    """The first set reads alike in any order, so it cannot show that the others need their edges moved."""
    rng = random.Random(2)
    sets = [[[colour] * 4 for colour in "ABCA"]]
    sets += [[list("ABCA"), *(rng.choices("ABC", k=4) for _ in range(3))] for _ in range(40)]
    puzzles = [{"tiles": tiles, "rotate": False, "side": {"top": "A"}} | said for tiles in sets]
    assert list(squaredeal.count_many(puzzles)) == list(map(squaredeal.count, puzzles))


def test_a_time_limit_says_how_many_were_counted(work_clock):
    counts = squaredeal.count_many([["AAAA"], ["AAAB"], "5x5"], time_limit=0.05)
    with pytest.raises(squaredeal.TimeLimitReached, match=r"2 puzzles counted so far$"):
        list(counts)


def test_mixes_of_rules_against_brute_force():
    specs = [spec for spec in map(mixes.seeded, range(80)) if squaredeal.count(spec) < 500]
    assert list(squaredeal.count_many(specs)) == [len(brute.tilings(spec)) for spec in specs]


def test_a_list_that_is_changed_between_puzzles():
    def changing(tiles):
        for colour in "ABA":
            tiles[0][:] = [colour] * 4
            yield tiles

    assert list(squaredeal.count_many(changing([list("AAAA"), list("AAAA")]), board="1x2")) == [1, 0, 1]


def test_a_bad_puzzle_is_named_in_its_turn(cli, write):
    counts = squaredeal.count_many([["AAAA"], ["AAAA"], ["AAAAA"]])
    assert [next(counts), next(counts)] == [1, 1]
    with pytest.raises(squaredeal.InputError, match=r"puzzle 3, tile 1: .*four edges"):
        next(counts)
    result = cli(
        "count", "--each", write(f'{json.dumps({"tiles": ["ABAB"]})}\n\n["AAAA"]\n{{"tiles": '), code=2
    )
    assert result.stdout == "2\n1\n"
    assert "line 4" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_reads_a_file_however_it_was_saved(cli, write, encoding):
    file = write('["RRGG", "RGBB", "RRBB", "GGBB"]\r\n\r\n{"tiles": ["RRRR"]}\r\n'.encode(encoding))
    assert cli("count", "--each", file).stdout.split() == ["44", "1"]


def test_each_refuses_a_key_that_is_given_twice(cli):
    line = '{"tiles": ["RRGG"], "tiles": ["RRRR"]}'
    assert "given twice" in cli("count", "--each", "-", stdin=line, code=2).stderr


@pytest.mark.parametrize("up_to", ["none", "rotation", "reflection", "colours"])
@pytest.mark.parametrize("form", [list, squaredeal.load, lambda tiles: json.dumps({"tiles": tiles}).encode()])
def test_any_form_of_a_set_and_any_level(form, up_to):
    """Sets in few colours often have symmetries, which make some of their classes smaller than others."""
    rng = random.Random(3)
    sets = [[rng.choices(colours, k=4) for _ in range(4)] for colours in ("AB", "ABC", "ABCD") * 12]
    sets += [[list("AAAA")] * 4, [list("AABB")] * 4, [list("ABAB"), list("ABCC"), list("ABAB"), list("BACC")]]
    expected = [squaredeal.count(each, up_to=up_to, engine="search") for each in sets]
    assert list(squaredeal.count_many(map(form, sets), up_to=up_to)) == expected
