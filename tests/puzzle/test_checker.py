import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import brute
import mixes
import squaredeal

SPEC = {"rows": 1, "cols": 3, "holes": [[1, 3]], "border": "R", "tiles": ["RGRR", "RRRG", "RBRR"]}


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("RGRR RRRB .", "row 1, column 1: its right edge 'G' does not match 'B' at row 1, column 2"),
        ("GRRR RRBR .", "row 1, column 2: its bottom edge 'B' is on the border, which must show 'R'"),
        ("RBRR RRRB .", "row 1, column 2: 'R,R,R,B' is used more often than the set holds it"),
        ("RRRR RRRR .", "row 1, column 1: no tile of the set can show 'R,R,R,R'"),
        ("RGRR RRRX .", "row 1, column 2: its left edge 'X' is not a colour of the set"),
        ("RGRR RRRG RBRR", "row 1, column 3: a tile lies in a hole"),
        ("RGRR . .", "row 1, column 2: the cell is empty"),
        ("RGRR RRRG", "row 1 has 2 cells, but the board is 1x3"),
    ],
)
def test_faults_are_named(line, fault):
    assert fault in squaredeal.verify(SPEC, line).faults


@pytest.mark.parametrize(
    ("change", "fault"),
    [({"turns": 1}, "cannot show"), ({"tile": 9}, "no tile 9"), ({"tile": 1, "turns": 2}, "used twice")],
)
def test_tile_numbers_and_turns_are_checked(change, fault):
    tiling = next(squaredeal.solve(SPEC)).as_dict()
    assert squaredeal.verify(SPEC, json.dumps(tiling))
    tiling["grid"][0][1] |= change
    assert fault in squaredeal.verify(SPEC, tiling).faults[0]


@given(mixes.puzzles, st.randoms(use_true_random=False))
def test_it_accepts_just_the_brute_force_tilings(spec, rng):
    assume(0 < squaredeal.count(spec) < 2000)
    every, cells = brute.tilings(spec), brute.cells_of(spec)
    for _ in range(10):
        faces = list(rng.choice(sorted(every)))
        faces[rng.randrange(len(faces))] = rng.choice(brute.ways_to_lie(rng.choice(spec["tiles"]), True))
        laid = dict(zip(cells, map("".join, faces)))
        line = " / ".join(
            " ".join(laid.get((r, c), ".") for c in range(spec["cols"])) for r in range(spec["rows"])
        )
        assert bool(squaredeal.verify(spec, line)) == (tuple(faces) in every)
