"""`load`: reads a puzzle, and refuses one that is probably not the puzzle that was meant."""

import logging
import threading
from dataclasses import replace
from typing import Unpack

from squaredeal.control import Control
from squaredeal.errors import InputError
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.read.building import build
from squaredeal.read.objections import lone_colour_warning
from squaredeal.read.sources import Photograph, RuleOptions, Source, draft_of, rules_from, takes_rules

_log = logging.getLogger("squaredeal")


@takes_rules
def load(
    source: Source = "5x5",
    *,
    time_limit: float | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> Puzzle:
    """Read a puzzle, or raise InputError. Remarks on the reading go to the logger `squaredeal`.

    `source` is a built-in name, a path, `-` for standard input, a viewer link, the bytes of a file or of a
    photograph, the data of a JSON puzzle, a list of tiles, or a Puzzle. The rules take what the options of
    the same names take. `hole`, `place`, `pair` and `side` are lists, such as `["2,2", (3, 3)]` and
    `["1,1=RGBB", (1, 2, "RRGB")]`.
    """
    with Control(1, time_limit, None, cancel).active():
        puzzle = load_to_check(source, **rules)
    if puzzle.origin.objections:
        raise InputError(puzzle.origin.objections[0])
    return puzzle


def load_to_check(source: Source, **rules: Unpack[RuleOptions]) -> Puzzle:
    """As `load`, but it takes a puzzle that has objections too, so that its owner can see what was read."""
    options = rules_from(rules)
    if isinstance(source, Puzzle) and not options.said:
        return source
    if isinstance(draft := draft_of(source, options), Photograph):
        from squaredeal.questions.scan import scanned

        puzzle = scanned([(draft.data, draft.name)], options).puzzle
        puzzle = replace(puzzle, origin=replace(puzzle.origin, files=(draft.file,) if draft.file else ()))
        _log.warning("Read from the picture: %s", puzzle)
    else:
        puzzle = build(draft, options)
    slip = None if puzzle.origin.objections else lone_colour_warning(puzzle)
    notices = (*puzzle.origin.notices, *filter(None, [slip]))
    for notice in notices:
        if not isinstance(source, Puzzle) or notice not in source.origin.notices:
            _log.warning("%s", notice.text)
    return replace(puzzle, origin=replace(puzzle.origin, notices=notices))
