"""Every rule goes through every form and comes back the same. A rule with no case here fails."""

import json

import pytest

import squaredeal
from squaredeal.findings import Place
from squaredeal.puzzle.rules.table import OPTIONS, RULES
from squaredeal.read.draft import Rules
from squaredeal.read.sources import RuleOptions
from squaredeal.text import addressing

TILES = ["RGBY", "RRGB", "GGBR", "YBRG"]
# For each rule: a value as it is typed, the same as JSON gives it, and what the "Rules:" line then says.
CASES = {
    "board": ("1x4", {"rows": 1, "cols": 4}, ""),
    "border": ("R", {"border": "R"}, "border R"),
    "wrap": ("torus", {"wrap": "torus"}, "wraps as a torus"),
    "side": ("top=R,*", {"sides": {"top": ["R", "*"]}}, "top side R,*"),
    "rotate": (False, {"rotate": False}, "may not be turned"),
    "flip": (True, {"flip": True}, "may be flipped"),
    "match": ("halves", {"match": "halves"}, "other half"),
    "pair": ("G=R", {"pairs": [["G", "R"]]}, "G meets R"),
    "hole": ("1,2", {"holes": [[1, 2]]}, "hole at 1,2"),
    "place": ("2,1=GBYR", {"place": [{"row": 2, "col": 1, "edges": list("GBYR")}]}, "pinned at 2,1"),
    "order": ("ltrb", {"order": "ltrb"}, ""),
    "rim": ("R,*,*,*,*,*,*,G", {"rim": list("R******G")}, "the frame shows R"),
}


def test_the_keywords_and_the_cases_are_those_of_the_table():
    """Some rules do not suit these tiles.

    They have their cases with the misread files, and with the shapes.
    """
    assert (
        {*CASES, "layout", "shape", "repeat", "as_written"}
        == set(OPTIONS)
        == set(RuleOptions.__annotations__) - {"mesh"}
    )
    assert {part for rule in OPTIONS.values() for part in rule.parts} == RULES.keys() - {*OPTIONS, "mesh"}


@pytest.mark.parametrize("name", CASES)
def test_a_rule_means_the_same_in_every_form(name, cli_json, write):
    typed, as_json, words = CASES[name]
    tiles = ["RrGg"] * 4 if name == "match" else TILES
    puzzle = squaredeal.load(tiles, **{name: typed})
    assert puzzle != squaredeal.load(tiles, match="same")
    assert words in puzzle.rules_in_words()
    assert name == "order" or as_json.items() <= puzzle.rules.items()
    setting = "\n".join([f"{name}: {typed}", *tiles]).encode()
    forms = [
        setting,
        {"tiles": tiles} | as_json,
        puzzle.as_json().encode(),
        json.dumps(puzzle.as_dict()).encode(),
    ]
    assert [squaredeal.load(form) for form in forms] == [puzzle] * len(forms)
    assert squaredeal.load(puzzle, rotate=puzzle.rotate) == puzzle  # laying a rule over it loses no other
    flags = [f"--{'' if typed else 'no-'}{name}"] if isinstance(typed, bool) else [f"--{name}", typed]
    assert cli_json("count", write("\n".join(tiles)), *flags)["fingerprint"] == puzzle.fingerprint()


def test_an_unknown_key_is_no_rule():
    with pytest.raises(KeyError):
        Rules().state("orders", "ltrb", Place("file"))
    with pytest.raises(TypeError, match="rows"):
        squaredeal.load(TILES, rows=2)


def refusal_of(source, **rules):
    with pytest.raises(squaredeal.InputError) as caught:
        squaredeal.load(source, **rules)
    return caught.value.finding


def test_a_refusal_is_data_that_each_reader_words():
    finding = refusal_of(b"RRRR\nAaBb\nRRRR\nRRRR")
    assert (finding.kind, finding.rule, finding.tiles, finding.place.line) == (
        "letter-case",
        "match",
        (2,),
        2,
    )
    assert [remedy[:2] for remedy in finding.remedies] == [("match", "halves"), ("match", "same")]
    assert "`match='halves'`" in finding.text
    with addressing("terminal"):
        assert "--match halves" in finding.text
    assert "match" not in finding.fact


def test_a_bad_value_names_its_rule():
    assert refusal_of(b"border: Q\nRGBB").rule == "border"
    assert refusal_of(TILES, hole=["9,9"]).rule == "hole"


def test_warnings_and_reasons_carry_their_edges_and_remedies():
    (warning,) = squaredeal.load(["RRRR", "RRRR", "RRRQ", "RRRR"]).origin.notices
    assert (warning.kind, warning.tiles, warning.edges) == ("lone-colour", (3,), ((3, 3),))
    found = squaredeal.diagnose(["1234", "5672"], board="2x1", rotate=False)
    assert ("board", "1x2") in [remedy[:2] for each in found for remedy in each.remedies]
