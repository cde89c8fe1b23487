"""The puzzles that `bench` runs when it is given none."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from squaredeal.design.generate import generate
from squaredeal.formats.loading import load
from squaredeal.model.puzzle import Puzzle


class Entrant(NamedTuple):
    """A puzzle and, if it is one of a generated family, which one."""

    puzzle: Puzzle
    colours: int | None = None
    seed: int | None = None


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


def family(
    boards: Sequence[object], colours: Sequence[int], seeds: int, frame: bool, rotate: bool
) -> Iterator[Entrant]:
    for board, number, seed in product(boards, colours, range(1, seeds + 1)):
        puzzle = generate(board, number, frame=frame, rotate=rotate, seed=seed)
        name = f"{'framed' if frame else 'open'} {puzzle.board}, {number} colours, seed {seed}"
        yield Entrant(replace(puzzle, name=name), number, seed)
