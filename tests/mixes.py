"""Random small puzzles that mix all the rules."""

import random

from hypothesis import strategies as st

import brute


def puzzle_from(rng):
    """A tiling is usually planted, and the set often made symmetric, so that few cases are trivial."""
    rows, cols = rng.choice([(1, 1), (1, 2), (1, 4), (3, 1), (2, 2), (2, 2), (2, 3), (3, 2), (3, 3), (2, 4)])
    squares = [[r + 1, c + 1] for r in range(rows) for c in range(cols)]
    holes = rng.sample(squares, min(rng.choice([0, 0, 0, 1, 2]), len(squares) - 1))
    if (rows, cols) == (3, 3) and rng.random() < 0.4:
        holes = rng.choice([[[2, 2]], [[1, 1], [1, 3], [3, 1], [3, 3]], [[1, 1], [3, 3]]])
    match = rng.choice(["same", "same", "halves"])
    colours = rng.choice(
        ["Aa0", "AaBb", "AaB", "Aa"] if match == "halves" else ["R", "RG", "RG", "RGB", "RGB", "RGBY"]
    )
    spec = {"rows": rows, "cols": cols, "holes": holes, "match": match, "rotate": rng.random() < 0.7}
    spec |= {"wrap": rng.choice(["none"] * 4 + ["cylinder", "torus"]), "flip": rng.random() < 0.2}
    if match == "same" and len(colours) > 1 and rng.random() < 0.2:
        spec["pairs"] = [rng.sample([*colours, "Z"], 2)]
    cells = brute.cells_of(spec)
    large = len(cells) > 5
    rim = rng.choice([None, None, rng.choice(colours)]) if not large or len(colours) > 2 else colours[0]
    stars = rng.choice([0, 0, 0.05] if large else [0, 0, 0.1, 0.5])

    laid = {}
    for r, c in cells:
        edges = []
        for side, other in enumerate(brute.around(spec, (r, c))):
            facing = laid[other][(side + 2) % 4] if other in laid else "*"
            facing = edges[side - 2] if other == (r, c) and side > 1 else facing
            fitting = [colour for colour in colours if brute.matches(colour, facing, spec)] or ["*"]
            edges.append(
                "*" if rng.random() < stars else rim if rim and other not in cells else rng.choice(fitting)
            )
        laid[r, c] = ["*"] * 4 if rng.random() < (0.03 if large else 0.08) else edges
    tiles = list(laid.values())
    if not large:
        swap = dict(zip(colours, rng.sample(colours, len(colours))))
        extra = rng.choice([
            [],
            [],
            [rng.choice(tiles)],
            [[rng.choice(colours) for _ in range(4)]],
            [[t, left, b, r] for t, r, b, left in tiles],
            [[swap.get(edge, edge) for edge in tile] for tile in tiles],
        ])  # fmt: skip
        tiles += extra if len(tiles) + len(extra) <= 8 else []
    pinned = rng.sample(cells, min(rng.choice([0, 0, 0, 1, 2]), len(cells)))
    spec["place"] = [{"row": r + 1, "col": c + 1, "edges": laid[r, c]} for r, c in pinned]
    if not pinned and rng.random() < 0.15:
        tiles[0] = [rng.choice(colours) for _ in range(4)]
    used = rim and any(rim in tile for tile in tiles)
    spec["border"] = rng.choice([rim, "any"]) if used else "any" if rng.random() < 0.15 else "free"
    spec["tiles"] = [
        list(rng.choice(sorted(brute.kind_of(spec, tile)))) for tile in rng.sample(tiles, len(tiles))
    ]
    on_tiles = {edge for tile in tiles for edge in tile}
    spec["pairs"] = [pair for pair in spec.get("pairs", []) if on_tiles & set(pair)]
    spec["sides"] = sides_for(spec, laid, sorted(on_tiles), rng) if rng.random() < 0.25 else {}
    if len(plain := sorted(on_tiles - {"*"})) > 1 and spec["border"] != "any" and rng.random() < 0.15:
        spec["border"] = rng.sample(plain, 2) if not large or not used else sorted({rim, *plain})[:2]
    return spec


def sides_for(spec, laid, on_tiles, rng):
    """Rules for some outer sides, which the planted tiling usually keeps."""
    rows, cols, sides = range(spec["rows"]), range(spec["cols"]), {}
    outer = [
        [(0, c) for c in cols],
        [(r, cols[-1]) for r in rows],
        [(rows[-1], c) for c in cols],
        [(r, 0) for r in rows],
    ]
    for side in {"none": range(4), "cylinder": (0, 2), "torus": ()}[spec["wrap"]]:
        shown = [laid[cell][side] if cell in laid and rng.random() < 0.7 else "*" for cell in outer[side]]
        if rng.random() < 0.5 and set(shown) <= {"*", *on_tiles}:
            sides[brute.SIDES[side]] = rng.choice([shown, shown, "free", rng.choice(on_tiles)])
    return sides


def seeded(seed):
    return puzzle_from(random.Random(seed))


puzzles = st.integers(0, 2**32).map(seeded)
