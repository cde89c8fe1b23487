"""Holds `tally`, `pick` and `hint` to the tilings that a brute force found."""

from collections import Counter
from contextlib import suppress

import brute
import squaredeal
from squaredeal.errors import OutOfReach


def _check_tallies(puzzle, tilings):
    for engine in ("auto", "plain", "sieve", "meet", "transfer"):
        with suppress(OutOfReach):
            cells = squaredeal.tally(puzzle, engine=engine).as_dict()["cells"]
            tallies = [{tuple(face["edges"]): int(face["count"]) for face in cell["faces"]} for cell in cells]
            assert tallies == [Counter(each[cell] for each in tilings) for cell in range(len(cells))]


def _check_picks(puzzle, tilings):
    in_order = sorted(
        tilings, key=lambda tiling: [(name == "*", name.lower(), name) for face in tiling for name in face]
    )
    numbers = sorted({1, len(tilings) // 3 + 1, len(tilings)}) if tilings else []
    for engine in ("auto", "sieve") if tilings else ():
        with suppress(OutOfReach):
            picked = squaredeal.pick(puzzle, numbers, engine=engine)
            assert list(map(brute.shown, picked)) == [in_order[number - 1] for number in numbers]


def _check_hints(puzzle, tilings):
    """A few faces are laid in the last free cell, in turn, whether or not a tiling has them there."""
    free = [cell for cell in puzzle.board.cells if cell not in dict(puzzle.pins)]
    cell_at = {(row + 1, col + 1): cell for cell, (row, col) in enumerate(puzzle.board.addresses)}
    for face in puzzle.faces[:: len(puzzle.faces) // 3 + 1] if free else ():
        laid = puzzle.placement(free[-1], face)
        left = [tiling for tiling in tilings if list(tiling[free[-1]]) == laid["edges"]]
        try:
            hint = squaredeal.hint(puzzle, place=[laid])
        except squaredeal.InputError:  # every copy of that tile is pinned already
            assert not left
            continue
        assert hint.solvable == bool(left)
        if hint.next:
            assert hint.next.edges in {tiling[cell_at[hint.next.row, hint.next.col]] for tiling in left}
        assert (hint.take_back is not None) == (bool(tilings) and not left)


def check_questions(puzzle, tilings):
    _check_tallies(puzzle, tilings)
    _check_picks(puzzle, tilings)
    _check_hints(puzzle, tilings)
