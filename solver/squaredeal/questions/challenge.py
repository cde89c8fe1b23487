"""`challenge`: puzzles whose clues leave exactly one tiling."""

import base64
import json
import logging
import random
import re
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Unpack

from squaredeal import clock, options
from squaredeal.control import Control
from squaredeal.engines.listing import all_rows, any_tiling
from squaredeal.errors import InputError, TimeLimitReached
from squaredeal.progress import Progress
from squaredeal.puzzle import limits
from squaredeal.puzzle.group import group_of
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.tiles import WILD, pack
from squaredeal.puzzle.tiling import Tiling, tilings_from
from squaredeal.questions.designing.clues import Clues, ClueSearch
from squaredeal.questions.designing.grading import LEVELS, MOST_GUESSES, grade
from squaredeal.questions.load import load
from squaredeal.questions.scan import Art, with_art
from squaredeal.read.sources import RuleOptions, Source, takes_rules
from squaredeal.text import counted, option, printable, quoted
from squaredeal.write import files
from squaredeal.write.pictures.booklet import Entry, booklet
from squaredeal.write.pictures.paper import PAPERS
from squaredeal.write.pictures.rendering import rendered, speller

_MOST_CHALLENGES = 1000
MOST_CELLS = 400
_ATTEMPTS = 24  # for one challenge, before one of another level will do
_WEIGHTS = {"easy": 1, "medium": 2, "hard": 20}  # of their shares of the time


@dataclass(frozen=True)
class Challenge:
    """A few tiles laid, with one way to finish.

    `puzzle` has the clues as its pins, and `answer` is its only tiling.
    """

    puzzle: Puzzle
    answer: Tiling
    level: str
    effort: int
    deductions: int
    guesses: int

    def as_dict(self) -> dict[str, Any]:
        """The challenge as a JSON puzzle. Its key `challenge` only describes it."""
        about = {
            "level": self.level,
            "effort": self.effort,
            "deductions": self.deductions,
            "guesses": self.guesses,
        }
        return self.puzzle.as_dict() | {"challenge": about | {"answer": self.answer.as_dict()}}

    def link(self, site: str) -> str:
        """The address that opens it in the solitaire of the page at `site`. It leaves out the answer."""
        check_site(site)
        text = json.dumps(
            self.puzzle.as_dict() | {"name": f"A challenge ({self.level})"}, separators=(",", ":")
        )
        data = base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")
        if len(data) > limits.LINK_CHARACTERS:
            raise InputError(
                f"this puzzle is too large for a link, whose limit is {limits.LINK_CHARACTERS:,} characters"
            )
        return f"{site.partition('#')[0]}#play={data}"

    def __str__(self) -> str:
        return json.dumps(self.as_dict())


def check_site(site: str) -> None:
    if not isinstance(site, str) or not re.fullmatch(r"https?://[^\s/#]\S*", site) or not site.isprintable():
        raise InputError(
            f"{option('site')} is the page's address, beginning https:// or http://, not {quoted(site)}"
        )


@takes_rules
def challenge(
    puzzle: Source = "5x5",
    *,
    number: int = 1,
    level: str = "mixed",
    seed: int | None = None,
    output: files.FilePath | None = None,
    paper: str = "a4",
    art: Art = None,
    force: bool = False,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> list[Challenge]:
    """Challenges from easy to hard, no two the same up to symmetry. There are none if there is no tiling.

    `output` gets a booklet if it is a .pdf, and otherwise a JSON puzzle on each line. At the time limit it
    gets those that are finished, and so does the error, as its `partial`.
    """
    loaded = with_art(load(puzzle, time_limit=time_limit, cancel=cancel, **rules), art, output, force)
    made: list[Challenge] = []
    options.whole(number, "number", 1, _MOST_CHALLENGES)
    level = options.one_of(level, (*LEVELS, "mixed"), "level")
    paper = options.one_of(paper, tuple(PAPERS), "paper")
    if loaded.board.size > MOST_CELLS:
        raise InputError(
            f"a challenge has at most {MOST_CELLS} cells, and this board has {loaded.board.size:,}"
        )
    if output is not None:
        files.check_output(output, "output", [loaded], [".pdf"], force, own_key="challenge")
    with Control(1, time_limit, progress, cancel).whole_run() as control:
        try:
            for each in challenges(loaded, number, level, options.seed(seed), control):
                made.append(each)
        except TimeLimitReached as stop:
            stop.partial = made
            raise
        finally:
            made.sort(key=lambda each: (LEVELS.index(each.level), each.effort))
            if made and output is not None:
                with clock.unlimited():
                    _save(loaded, made, output, paper)
    return made


def _save(puzzle: Puzzle, made: list[Challenge], output: files.FilePath, paper: str) -> None:
    if files.suffix_of(output) == ".pdf":
        pages = booklet(puzzle, [Entry(each.level, each.answer) for each in made], paper, speller(".pdf"))
        files.write(output, rendered(pages, ".pdf", f"Challenges for {printable(puzzle.name)}"))
    else:
        files.write(output, "".join(f"{each}\n" for each in made).encode())


def _proved(puzzle: Puzzle, control: Control) -> Challenge:
    """Prove by a full search that the clues leave one tiling, however they were found."""
    rows = all_rows(puzzle, control, 1)
    if rows is None or len(rows) != 1:
        raise ArithmeticError("the clues do not leave exactly one tiling")
    answer = next(tilings_from(puzzle, [rows]))
    steps = grade(puzzle, answer.faces)
    return Challenge(
        puzzle, answer, steps.level, steps.effort, steps.singles + steps.look_aheads, steps.guesses
    )


def _attempt(start: Tiling, level: str, control: Control, rng: random.Random, until: float) -> Challenge:
    search = ClueSearch(start.puzzle, control, rng)

    def suffices(clues: Clues) -> bool:
        guesses = grade(search.with_clues(clues), start.faces).guesses
        return not guesses or (
            guesses <= MOST_GUESSES.get(level, guesses) and search.completions(clues, 1) is not None
        )

    def on_move(fraction: float) -> bool:
        control.report("Making a hard challenge", fraction)
        return control.elapsed() < until

    thinned = partial(search.thinned, start.faces, suffices)
    clues = search.fewest(thinned, on_move) if level == "hard" else thinned()
    return _proved(search.with_clues(clues), control.aside())


def _class_of(challenge: Challenge, puzzle: Puzzle) -> bytes:
    """A key that is the same for any two challenges that a symmetry of the puzzle maps to each other."""
    pins, blank = dict(challenge.puzzle.pins), pack([WILD] * puzzle.board.sides)
    return group_of(puzzle).lex_leader([pins.get(cell, blank) for cell in puzzle.board.cells])


def challenges(
    puzzle: Puzzle, number: int, level: str, seed: int | None, control: Control
) -> Iterator[Challenge]:
    """Make challenges.

    There are none if the puzzle has no tiling, and fewer than `number` if no more are to be found.
    """
    rng = options.seeded(seed)
    seen = set[bytes]()
    log = logging.getLogger("squaredeal")
    levels = [LEVELS[3 * n // max(number, 3)] if level == "mixed" else level for n in range(number)]
    total, done, strays = sum(map(_WEIGHTS.__getitem__, levels)), 0, 0
    for wanted in levels:
        part = control.portion(done / total, (done + _WEIGHTS[wanted]) / total)
        until = control.elapsed() + 0.8 * control.remaining() * _WEIGHTS[wanted] / (total - done)
        done, new = done + _WEIGHTS[wanted], dict[bytes, Challenge]()
        for _ in range(_ATTEMPTS):
            part.report(f"Making challenge {len(seen) + 1} of {number}", 0)
            if (start := any_tiling(puzzle, part.aside(), rng.getrandbits(32))) is None:
                return
            made = _attempt(start, wanted, part, rng, until)
            if (key := _class_of(made, puzzle)) not in seen:
                new[key] = made
                if made.level == wanted or control.elapsed() > until:
                    break
        if not new:
            log.warning("Found only %s, up to symmetry.", counted(len(seen), "different challenge"))
            break
        key = min(new, key=lambda key: (new[key].level != wanted, -new[key].effort))
        seen.add(key)
        strays += new[key].level != wanted
        yield new[key]
    if strays:
        log.warning(
            "%s came out at another level than was asked. Each bears its own.", counted(strays, "challenge")
        )
