"""Grades a challenge by solving it as a careful person would.

The person keeps, for each empty cell, the faces that match its laid neighbours and whose tile is still loose.
They always take the simplest step that there is:

1. A single: only one face is left for a cell or, with no spare tile, only one place for a tile.
2. A look ahead: strike from a cell the faces that nothing left for a neighbouring cell would match.
3. A guess, at the cell with the fewest faces. The model is told the right one, and goes on.
"""

from collections.abc import Sequence
from typing import NamedTuple

from squaredeal import clock
from squaredeal.puzzle.problem import FaceSet, cases, catalogue_of
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import Face

LEVELS = ("easy", "medium", "hard")
MOST_GUESSES = {"easy": 0, "medium": 2}


class Grade(NamedTuple):
    singles: int = 0
    look_aheads: int = 0
    guesses: int = 0
    wrong_options: int = 0  # over all the guesses

    @property
    def level(self) -> str:
        return next((level for level, most in MOST_GUESSES.items() if self.guesses <= most), "hard")

    @property
    def effort(self) -> int:
        return self.singles + 2 * self.look_aheads + 25 * self.wrong_options


class _Person:
    def __init__(self, puzzle: Puzzle, answer: Sequence[Face]) -> None:
        self.puzzle, self.catalogue = puzzle, catalogue_of(puzzle)
        self.answer = [self.catalogue.id_of[face] for face in answer]
        self.stock = list(self.catalogue.stock)
        # A border of any one colour is taken as known once a clue shows it.
        possible = [case.domains for case in cases(puzzle) if all(case.domains)]
        self.options: dict[int, FaceSet] = dict.fromkeys(puzzle.board.cells, 0)
        for domains in possible:
            for cell, domain in enumerate(domains):
                self.options[cell] |= domain
        for cell, _ in puzzle.pins:
            self.lay(cell)

    def lay(self, cell: int) -> None:
        face, kind = self.answer[cell], self.catalogue.kind[self.answer[cell]]
        del self.options[cell]
        self.stock[kind] -= 1
        if not self.stock[kind]:
            self.options = {
                other: faces & ~self.catalogue.of_kind[kind] for other, faces in self.options.items()
            }
        for _, side, other, other_side in self.puzzle.board.joins_of[cell]:
            if other in self.options:
                self.options[other] &= self.catalogue.accepts[other_side][self.catalogue.edges[face][side]]

    def single(self) -> int | None:
        for cell, faces in self.options.items():
            if faces.bit_count() == 1:
                return cell
        for kind, loose in enumerate(() if self.puzzle.spares else self.stock):
            own = self.catalogue.of_kind[kind]
            places = [cell for cell, faces in self.options.items() if faces & own] if loose else []
            for cell in places if len(places) == loose else ():
                if (self.options[cell] & own).bit_count() == 1:
                    return cell
        return None

    def look_ahead(self) -> bool:
        """Works on the most nearly settled cell that can lose a face."""
        for cell in sorted(self.options, key=lambda cell: self.options[cell].bit_count()):
            before = self.options[cell]
            for _, side, other, other_side in self.puzzle.board.joins_of[Cell(cell)]:
                if other in self.options:
                    accepted = self.catalogue.accepts[other_side]
                    shown = self.catalogue.shows[side].items()
                    self.options[cell] &= sum(
                        faces for edge, faces in shown if accepted[edge] & self.options[other]
                    )
            if self.options[cell] != before:
                return True
        return False


def grade(puzzle: Puzzle, answer: Sequence[Face]) -> Grade:
    """Grade a challenge by the steps that solve it.

    The puzzle's pins are the clues. With no guess, the steps themselves prove that there is one answer.
    """
    person = _Person(puzzle, answer)
    singles = look_aheads = guesses = wrong_options = 0
    while person.options:
        clock.check_deadline()
        if (cell := person.single()) is not None:
            singles += 1
        elif person.look_ahead():
            look_aheads += 1
            continue
        else:
            cell = min(person.options, key=lambda cell: person.options[cell].bit_count())
            guesses = guesses + 1
            wrong_options = wrong_options + person.options[cell].bit_count() - 1
        person.lay(cell)
    return Grade(singles, look_aheads, guesses, wrong_options)
