"""The puzzles of a benchmark: a user's, a generated family, or the built-in suite."""

import logging
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from squaredeal import clock, options
from squaredeal.errors import InputError, refusal
from squaredeal.puzzle import limits
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.questions.generate import generate
from squaredeal.questions.load import load
from squaredeal.read.builtin import PUZZLES
from squaredeal.read.sources import puzzle_from
from squaredeal.text import option, printable, quoted

MOST_PUZZLES = 100_000
_PLANTED_RULES = ("shape", "match", "wrap", "hole", "rotate")  # `generate` plants a tiling that obeys these
_LOOSENING_RULES = ("flip", "repeat", "as_written")  # and these cannot take a tiling away


class Entrant(NamedTuple):
    """A puzzle and, if it is one of a generated family, which one."""

    puzzle: Puzzle
    colours: int | None = None
    seed: int | None = None
    planted: bool | None = None


@dataclass(frozen=True)
class Family:
    """The options that only a family takes."""

    colours: list[int]
    seeds: int | None
    frame: bool
    rim_colours: int
    unplanted: bool

    def refuse_if_given(self) -> None:
        for name in ("seeds", "frame", "rim_colours", "unplanted"):
            if getattr(self, name):
                raise InputError(f"{option(name)} is for a family, which needs {option('colours')}")

    def members(self, boards: list[Any], rules: dict[str, Any]) -> list[Entrant]:
        seeds = options.whole(1 if self.seeds is None else self.seeds, "seeds", 1, 10_000)
        if len(boards) * len(self.colours) * seeds > MOST_PUZZLES:
            raise InputError(f"a family has at most {MOST_PUZZLES:,} puzzles; give fewer {option('seeds')}")
        rules = {key: value for key, value in rules.items() if value not in (None, (), [])}
        if str(rules.get("border")) == ("0" if self.frame else "free"):
            del rules["border"]
        for key in sorted(rules.keys() - {*_PLANTED_RULES, *_LOOSENING_RULES}):
            advice = f"; for a border, use {option('frame', True)}" if key == "border" else ""
            raise InputError(f"a family cannot be generated to obey {option(key)}{advice}")
        wishes = {key: rules.pop(key) for key in _PLANTED_RULES if key in rules}
        wishes |= {"frame": self.frame, "rim_colours": self.rim_colours, "unplanted": self.unplanted}
        kind = "unplanted " * self.unplanted + ("framed" if self.frame else "open")
        members = []
        for board, colours, seed in product(boards, self.colours, range(1, seeds + 1)):
            clock.check_deadline()
            puzzle = puzzle_from(generate(board, colours, seed=seed, **wishes), **rules)
            name = f"{kind} {puzzle.board}, {colours} colours, seed {seed}"
            members.append(Entrant(replace(puzzle, name=name), colours, seed, not self.unplanted))
        return members


def numbers_of_colours(given: int | str | Iterable[int | str]) -> list[int]:
    """The numbers of colours for a family.

    Each given value is a number, or text such as "3-15" or "4,6,8".
    """
    numbers: list[int] = []
    for item in options.several(given, "colours"):
        if not isinstance(item, str):
            numbers.append(options.whole(item, "colours", 1))
            continue
        for piece in item.split(","):
            ends = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:(?:-|\N{EN DASH}|\.\.)\s*([0-9]{1,9})\s*)?", piece)
            if not ends or int(ends[1]) > int(ends[2] or ends[1]):
                raise InputError(
                    f"{option('colours')} is a number or a range such as 3-15, not {quoted(item)}"
                )
            low, high = (options.whole(int(n), "colours", 1, limits.COLOURS) for n in ends.groups(ends[1]))
            numbers += range(low, high + 1)
    return list(dict.fromkeys(numbers))


def _puzzles_in(source: Any, rules: dict[str, Any]) -> list[Puzzle]:
    """The puzzles in a file or a folder. A folder's other files are named, and left out."""
    if not (isinstance(source, str | os.PathLike) and os.path.isdir(source)) or source in PUZZLES:
        return [load(source, **rules)]
    puzzles = []
    for path in sorted(Path(source).iterdir()):
        try:
            puzzles += [load(path, **rules)] if path.is_file() and not path.name.startswith(".") else []
        except InputError as error:
            logging.getLogger("squaredeal").warning("Left out: %s", error)
    if not puzzles:
        raise refusal(printable(os.fspath(source)), "there is no puzzle in this folder")
    return puzzles


def entrants(puzzles: Any, family: Family, rules: dict[str, Any]) -> list[Entrant]:
    is_one_source = isinstance(puzzles, str | bytes | os.PathLike | dict | Puzzle)
    sources = [puzzles] if is_one_source else options.several(puzzles, "puzzles")
    board = rules.pop("board", None)
    is_one_size = isinstance(board, tuple) and all(isinstance(n, int) for n in board)
    boards = [] if not board else [board] if is_one_size else options.several(board, "board")
    if family.colours:
        if sources:
            raise InputError(
                f"{option('colours')} generates its own puzzles, so it cannot go with one of yours"
            )
        return family.members(boards or ["4x4"], rules)
    family.refuse_if_given()
    if len(boards) > 1:
        raise InputError(f"{option('board')} may be repeated only for a family, with {option('colours')}")
    rules["board"] = boards[0] if boards else None
    if sources:
        return [Entrant(puzzle) for source in sources for puzzle in _puzzles_in(source, rules)]
    return [Entrant(puzzle_from(puzzle, **rules)) for puzzle in suite()]


def suite() -> list[Puzzle]:
    """One puzzle of each kind that favours a different strategy."""
    puzzles = {
        "macmahon": load("macmahon"),
        "framed 7x7, 10 colours": generate("7x7", 10, frame=True, rim_colours=3, seed=5),
        "framed 5x6, 2 colours": generate("5x6", 2, frame=True, seed=1),
        "open 7x7, 14 colours": generate("7x7", 14, seed=1),
        "6 tiles x 3 on 3x6": load(generate("3x4", 3, seed=2).as_dict()["tiles"][:6] * 3, board="3x6"),
        "24 tiles on 2x4": load("4x6", board="2x4"),
    }
    return [replace(puzzle, name=name) for name, puzzle in puzzles.items()]
