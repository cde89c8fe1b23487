"""The calls behind the screen for entering tiles."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import squaredeal
from squaredeal.control import Control
from squaredeal.findings import Doubt, Finding, Place
from squaredeal.page.calls.drafts import draft_from, draft_of, stand_in
from squaredeal.page.calls.job import Data, Job
from squaredeal.page.calls.wire import board_view, content_of, field, puzzle_in
from squaredeal.puzzle.rules.table import OPTIONS
from squaredeal.questions.load import load_to_check
from squaredeal.read import json_photographs

_STARTS: dict[str, Callable[[], "squaredeal.Puzzle"]] = {
    "5x5": lambda: squaredeal.load("5x5"),
    "4x6": lambda: squaredeal.load("4x6"),
    "macmahon": lambda: squaredeal.load("macmahon"),
    "pictures": lambda: squaredeal.generate("3x3", 4, match="halves", distinct=True, seed=1),
    "triangles": lambda: squaredeal.load("triangles"),
    "corners": lambda: squaredeal.load("corners"),
    "hexagons": lambda: squaredeal.generate("hexagon:2", 6, shape="hexagon", distinct=True, seed=1),
    "tetravex": lambda: squaredeal.generate("3x3", 9, rotate=False, seed=1),
    "framed": lambda: squaredeal.generate("5x5", 7, frame=True, seed=1),
}


def _unpaired_halves(puzzle: "squaredeal.Puzzle") -> list[Finding]:
    """The objections about unpaired halves. The page finds every other one again as it checks the tiles.

    It spells halves out, so not these.
    """
    return [each for each in puzzle.origin.objections if each.kind == "match" and puzzle.palette.halves]


def opened(puzzle: "squaredeal.Puzzle") -> Data:
    origin = puzzle.origin
    doubts = [*origin.doubts, *(Doubt("pairing", each.fact) for each in _unpaired_halves(puzzle))]
    return {
        "draft": draft_of(puzzle) | {"typed": bool(origin.order)},
        "findings": [notice.as_dict() for notice in origin.notices],
        "art": puzzle.art_as_urls(),
        "photographs": origin.photographs,
        "doubts": [doubt.as_dict() for doubt in doubts],
    }


def start(data: Data, job: Job) -> Data:
    if (name := field(data, "name", str)) not in _STARTS:
        raise squaredeal.InputError("there is no such example")
    example = opened(_STARTS[name]())
    return example | {"draft": example["draft"] | {"typed": False}}


def _unfinished(content: bytes) -> Data | None:
    """The draft in a half-painted file.

    The page saves a puzzle whatever state it is in, and must open that file again.
    """
    with suppress(ValueError, RecursionError, AttributeError):
        if (saved := json.loads(content)).keys() >= {"rotate", "holes", "place", "tiles"}:
            beside: Data = {key: field(saved, key, list, []) for key in ("colours", "art", "doubts")}
            unsettled = field(saved, "unsettled", list, [])
            kept = saved.get("photographs")
            beside["photographs"] = kept and json_photographs.photographs(kept, Place("the file"))
            puzzle = {key: value for key, value in saved.items() if key not in (*beside, "unsettled")}
            draft = draft_from(puzzle, beside.pop("colours"))
            draft |= {"vouched": "names" not in unsettled, "asksBorder": "border" in unsettled}
            return {"draft": draft, "findings": []} | beside
    return None


def read(data: Data, job: Job) -> Data:
    """Read a file or pasted text, in base 64, with the rules that the owner `said` to settle its refusals."""
    content = content_of(data.get("content"))
    said = {key: value for key, value in field(data, "said", dict, {}).items() if key in OPTIONS}
    try:
        with Control(1, None, None, job.cancel).active():
            puzzle = load_to_check(content, **said)
    except squaredeal.InputError:
        if unfinished := _unfinished(content):
            return unfinished
        raise
    if unpaired := _unpaired_halves(puzzle):
        raise squaredeal.InputError(unpaired[0])
    return opened(puzzle)


def amend(data: Data, job: Job) -> Data:
    """The draft with a remedy applied. Pairs add to those that it has, and a null value drops the rule."""
    puzzle, rule, value = field(data, "puzzle", dict), field(data, "rule", str), data.get("value")
    replaced = ("board", "rows", "cols") if rule == "board" else () if rule == "pair" else (rule, f"{rule}s")
    kept = {key: each for key, each in puzzle.items() if key not in replaced}
    return draft_from(kept if value is None else kept | {rule: value}, field(data, "colours", list))


def look(data: Data, job: Job) -> Data:
    """What it takes to draw a draft: an ink for each colour, and the board before any holes are made."""
    puzzle, colours = field(data, "puzzle", dict), field(data, "colours", list)
    whole = stand_in(puzzle | {"tiles": [], "holes": [], "place": [], "sides": {}, "rim": []}, colours)
    inks, palette = squaredeal.draw(whole).inks(), whole.palette
    spelt = ((name, palette.name(palette.number(str(name)) or 0)) for name in colours)
    return {"inks": [[name, inks[own]] for name, own in [*spelt, ("*", "*")]], "board": board_view(whole)}


def check(data: Data, job: Job) -> Data:
    """The rules and any objection at once; then whether there is a tiling and, if not, every known cause."""
    puzzle = puzzle_in(data)
    objections = [each for each in puzzle.origin.objections if each.kind != "photograph"]
    known: Data = {
        "rules": puzzle.rules_in_words(),
        "spares": puzzle.spares * (not puzzle.repeat),
        "objections": [each.as_dict() for each in objections[:1]],
        "warnings": [each.as_dict() for each in puzzle.origin.notices],
    }
    if objections:
        return known
    job.tell(partial=dict(known))
    # Having no tiling helps the owner to settle a photograph's doubts, so that much is told in spite of them.
    puzzle = replace(puzzle, origin=replace(puzzle.origin, doubts=(), objections=()))
    known["solvable"] = next(squaredeal.solve(puzzle, limit=1, jobs=1, cancel=job.cancel), None) is not None
    job.tell(partial=dict(known))
    if not known["solvable"]:
        # On the page a pair says what a half is. It is no rule that an owner could do without.
        causes = squaredeal.diagnose(puzzle, jobs=1, cancel=job.cancel)
        known["causes"] = [each.as_dict() for each in causes if (each.kind, each.rule) != ("rule", "pair")]
    return known
