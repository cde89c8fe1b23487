"""Makes the certificate of a count, and says whether one is about a given puzzle.

`check_certificate.py` explains the proof. Its hash is the one source of the prime and of the weights.
"""

import json
import logging
import math
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from typing import Any

from squaredeal import check_certificate as checker
from squaredeal.control import Control
from squaredeal.engines.choosing import budgets
from squaredeal.engines.protocol import Plan
from squaredeal.errors import InputError, OutOfReach
from squaredeal.options import Method
from squaredeal.puzzle.colours import NO_MATE
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.rectangle import Rectangle
from squaredeal.text import duration, option, time_range
from squaredeal.write import files

Certificate = dict[str, Any]
RunStage = Callable[[str, Callable[[], Plan], Control, str], Counter[int]]
_WORTH_TELLING = 15  # seconds
_DAY, _TEN_YEARS = 86_400, 3e8  # the longest forecasts that are accepted without a checkpoint, and with one


def _uncovered_rule(puzzle: Puzzle) -> str | None:
    board = puzzle.board
    rules = {
        "boards other than rectangles of squares": not isinstance(board, Rectangle),
        "boards that wrap round": isinstance(board, Rectangle) and board.wrap != "none",
        "matching corners": puzzle.corners,
        "flipping tiles": puzzle.flip,
        "endless copies": puzzle.repeat,
        "a border of any one colour": puzzle.border == "any",
        "a rule for each side, or a given rim": puzzle.sides or puzzle.rim,
    }
    return next((name for name, is_used in rules.items() if is_used), None)


def statement(puzzle: Puzzle, total: int) -> Certificate:
    """A certificate with no rounds yet. Its tiles are in the order of `Puzzle.copies`, as the sieve's are."""
    if rule := _uncovered_rule(puzzle):
        raise OutOfReach(f"a certificate does not cover {rule}")
    board, palette = puzzle.rectangle, puzzle.palette
    halves = [(colour, mate) for colour, mate in enumerate(palette.mates[: len(palette)]) if colour != mate]
    return {
        "format": checker.FORMAT,
        "version": checker.VERSION,
        "rows": board.rows,
        "cols": board.cols,
        "holes": [[row + 1, col + 1] for row, col in sorted(board.holes)],
        "rotate": bool(puzzle.rotate),
        "border": list(map(palette.name, puzzle.border_colours)),
        "pairs": [
            [palette.name(colour), *([] if mate == NO_MATE else [palette.name(mate)])]
            for colour, mate in halves
            if mate == NO_MATE or colour < mate
        ],
        "place": [[*puzzle.cells[cell], *palette.spell(face)] for cell, face in puzzle.pins],
        "tiles": [list(palette.spell(kind)) for kind, copies in puzzle.copies.items() for _ in range(copies)],
        "count": str(total),
        "rounds": [],
    }


def is_about(given: Certificate, puzzle: Puzzle) -> bool:
    """Whether a well-formed certificate states this puzzle, in any order and with any turns."""

    def meaning(certificate: Certificate) -> list[object]:
        def keys(names: list[str]) -> list[str]:
            return list(map(puzzle.palette.key, names))

        stated = checker.Puzzle(certificate)
        names = {name for key in ("tiles", "pairs") for each in certificate[key] for name in each}
        return [
            [certificate[key] for key in ("rows", "cols", "rotate")],
            len(
                names | set(stated.border)
            ),  # Two spellings of one colour would be two colours to the checker.
            set(stated.cells),
            set(keys(stated.border)),
            {frozenset(keys(pair)) for pair in certificate["pairs"]},
            {cell: keys(list(face)) for cell, face in stated.pins.items()},
            Counter(stated.kind(keys(tile)) for tile in certificate["tiles"]),
        ]

    try:
        return meaning(given) == meaning(statement(puzzle, 0))
    except (OutOfReach, checker.Malformed):
        return False


def as_text(certificate: Certificate) -> str:
    """The certificate as JSON, with a line for each key, tile and round."""

    def shown(key: str, value: Any) -> str:
        if key in ("tiles", "rounds") and value:
            return "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n ]"
        return json.dumps(value)

    return "{" + ",\n ".join(f'"{key}": {shown(key, value)}' for key, value in certificate.items()) + "}\n"


class Prover:
    """Makes a certificate.

    It is set up before the count, so a puzzle that it cannot certify is refused at once.
    """

    def __init__(self, puzzle: Puzzle, method: Method, control: Control, can_resume: bool) -> None:
        from squaredeal.engines.sieve.engine import RoundJob, polynomial_of

        self.puzzle = puzzle
        try:
            checker.check_form(blank := statement(puzzle, 0))
            checker.Puzzle(blank)
            polynomial = polynomial_of(puzzle, budgets.effort(control=control))
        except (checker.Malformed, OutOfReach) as reason:
            raise InputError(f"this puzzle cannot be certified: {reason}") from None
        self.copies, self._job = polynomial.copies, partial(RoundJob, polynomial, memory=method.memory_bytes)
        self._seconds = [self._job(1, [0] * n, self._points(n)).seconds() for n in range(len(self.copies))]
        forecast = sum(self._seconds) / control.jobs
        if forecast > (_TEN_YEARS if can_resume else _DAY):
            advice = f"; to try it all the same, give {option('checkpoint')}" * (forecast < _TEN_YEARS)
            raise InputError(
                f"a certificate is out of reach: it would take about {duration(forecast)}{advice}"
            )
        if forecast > _WORTH_TELLING:
            times = time_range(*budgets.likely_range(forecast, "sieve"))
            logging.getLogger("squaredeal").info("The certificate may take %s.", times)

    def _points(self, number: int) -> list[int]:
        """Where a round's polynomial must be summed. Its value at the first point follows from the claim.

        The first round's polynomial is odd or even, since F is homogeneous. So it needs no negative point.
        """
        copies, degree = self.copies[number], sum(self.copies[: number + 1])
        return [copies - 2 * j for j in range(1, degree + 1) if number or copies >= 2 * j]

    def _values(self, number: int, sums: Counter[int], claim: int, prime: int) -> list[int]:
        copies, degree = self.copies[number], sum(self.copies[: number + 1])

        def given(first: int) -> list[int]:
            known = {**sums, copies: first}
            points = range(copies, copies - 2 * degree - 1, -2)
            return [(known[x] if x in known else (-1) ** copies * known[-x]) % prime for x in points]

        # The difference is a linear function of the first value.
        without, with_one = (checker.difference(given(first), copies, prime) for first in (0, 1))
        return given((claim - without) * pow(with_one - without, -1, prime))

    def _certificate(self, total: int, run_stage: RunStage, control: Control) -> Certificate:
        certificate = statement(self.puzzle, total)
        prime, rounds, weights = checker.prime_for(certificate), certificate["rounds"], list[int]()
        claim, whole = total % prime, sum(self._seconds) or math.inf
        for number, end in enumerate(accumulate(self._seconds)):
            share = control.portion((end - self._seconds[number]) / whole, end / whole)
            job = partial(self._job, prime, weights, self._points(number))
            sums = run_stage(f"round {number + 1} modulo {prime}", job, share, "Certifying")
            rounds.append(self._values(number, sums, claim, prime))
            weights.append(checker.random_number(certificate, rounds) % prime)
            claim = checker.interpolated(rounds[-1], self.copies[number], weights[-1], prime)
        return certificate

    def write(self, total: int, path: files.FilePath, run_stage: RunStage, control: Control) -> None:
        """Prove the total. The certificate is checked first, in the very form in which it will be read."""
        data = as_text(self._certificate(total, run_stage, control)).encode()
        if flaw := checker.flaw_in(checker.parsed(data)):
            raise ArithmeticError(f"the count's certificate does not hold, so the count may be wrong: {flaw}")
        files.write(path, data)
