import random

import pytest

import brute
import squaredeal
from common import COUNT_4X6, COUNT_5X5, EXAMPLES, SAMPLES
from squaredeal import generate
from squaredeal.control import Control
from squaredeal.engines.choosing import chooser, requests
from squaredeal.options import Method
from squaredeal.read.builtin import all_tiles

KNOWN = [
    ("macmahon", {}, 106_624, 13_328),
    ("4x6", {}, COUNT_4X6, 4_624_668_869_510_740),
    ("5x5", {}, COUNT_5X5, 287_357_300_711_024_550),
    ("5x5", {"place": ["3,3=****"]}, 1_034_357_222_368_938_720, None),
    ("5x5", {"place": ["1,1=RRGB"]}, 139_147_375_165_626_008, None),
    ("5x5", {"border": "R"}, 101_879_072, None),
    ("4x6", {"board": "2x2"}, 364_704, 7_708),
    ("4x6", {"board": "3x3"}, 33_012_691_296, None),
]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "rules", "total", "classes"), KNOWN)
def test_built_ins(name, rules, total, classes):
    puzzle = squaredeal.load(name, **rules)
    assert squaredeal.count(puzzle) == total
    assert classes is None or squaredeal.count(puzzle, up_to="colors") == classes


@pytest.mark.parametrize("engine", ["search", "sieve"])
def test_macmahon_by_each_engine(engine):
    assert squaredeal.count("macmahon", engine=engine) == 106_624


def test_macmahon_lists_its_classes():
    found = list(squaredeal.solve("macmahon", up_to="colours"))
    assert len(set(found)) == len(found) == 13_328


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "wild", "total"), [("4x6", [], COUNT_4X6), ("5x5", ["* * * *"], COUNT_5X5)]
)
def test_tiles_shuffled_turned_and_renamed_in_a_file(write, board, wild, total):
    rng, names = random.Random(1), {"R": "sea", "G": "moss", "B": "7"}
    lines = [
        " ".join(names[e] for e in rng.choice(brute.ways_to_lie(tile, True))) for tile in all_tiles("RGB")
    ] + wild
    assert (
        squaredeal.count(squaredeal.load(write("\n".join(rng.sample(lines, len(lines)))), board=board))
        == total
    )


@pytest.mark.parametrize(("name", "options", "count"), SAMPLES)
def test_examples(cli_json, name, options, count):
    assert cli_json("count", EXAMPLES / name, *options)["count"] == str(count)


def test_a_count_past_64_bits():
    """On one row, a plain tally over (tiles used, last edge) is an independent check, if slow for all 24."""
    tiles = all_tiles("RGB")
    assert squaredeal.count(squaredeal.load("4x6", board="1x24")) == 2_053_723_843_411_589_254_348_800

    stock = dict.fromkeys((tiles[4], tiles[11], tiles[14], tiles[16]), 9)
    tally = {(tuple(stock.values()), None): 1}
    for _ in range(36):
        after = {}
        for (left, edge), ways in tally.items():
            for n, tile in enumerate(stock):
                for face in set(brute.ways_to_lie(tile, True)):
                    if left[n] and edge in (None, face[3]):
                        key = (*left[:n], left[n] - 1, *left[n + 1 :]), face[1]
                        after[key] = after.get(key, 0) + ways
        tally = after
    puzzle = squaredeal.load([tile for tile in stock for _ in range(9)], board="1x36")
    assert sum(tally.values()) > 2**64
    assert squaredeal.count(puzzle, engine="sieve") == sum(tally.values())


@pytest.mark.slow
@pytest.mark.parametrize("strategy", ["auto", "rows", "constrained"])
def test_400_tiles_and_64_colours(strategy):
    puzzle = generate("20x20", 180 if strategy == "rows" else 64, frame=True, rotate=False, seed=1)
    assert squaredeal.verify(puzzle, next(squaredeal.solve(puzzle, strategy=strategy)))


def test_a_probe_that_dies_out_does_not_lure_auto_from_the_sieve():
    """Here the search is several times slower, though one narrow probe of its strips says otherwise."""
    puzzle, method = squaredeal.load("5x5", border="R"), Method()
    job = chooser.choose(requests.for_tilings(puzzle, method), Control(2))
    assert job.recipe()["engine"] == "sieve"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "rules", "total"),
    [
        ("4x6", {"wrap": "cylinder"}, 1_288_605_575_175_840),
        ("4x6", {"side": ["top=R", "bottom=R", "left=G", "right=G"]}, 24_293_204),
        ([f"{n:04b}" for n in range(16)], {"rotate": False, "border": "0"}, 652),
        (EXAMPLES / "box-three-colours.txt", {}, 7_269_378_489_549_116_844),
    ],
    ids=["cylinder", "sides", "two colours", "a typed-in box"],
)
def test_counts_that_other_programs_gave(source, rules, total):
    assert squaredeal.count(source, **rules) == total


@pytest.mark.slow
def test_scarce_tilings_are_listed_by_class():
    found = list(squaredeal.solve("corners", up_to="colours"))
    assert len(found) == len(set(found)) == 12_334
