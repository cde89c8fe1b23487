"""An oracle for JSON puzzles that follows the rules to the letter. It shares no code with squaredeal."""

from collections import Counter
from itertools import permutations

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]


def turn(edges):
    return (edges[3], *edges[:3])


def ways_to_lie(tile, rotate):
    ways = [tuple(tile)]
    for _ in range(3 * rotate):
        ways.append(turn(ways[-1]))
    return ways


def matches(a, b, match):
    if "*" in (a, b):
        return True
    if match == "halves" and len(a) == 1 and a.isalpha():
        return b == a.swapcase()
    return a == b


def cells_of(spec):
    holes = {(r - 1, c - 1) for r, c in spec.get("holes", [])}
    return [(r, c) for r in range(spec["rows"]) for c in range(spec["cols"]) if (r, c) not in holes]


def pins_of(spec):
    return {(pin["row"] - 1, pin["col"] - 1): tuple(pin["edges"]) for pin in spec.get("place", [])}


def tilings(spec):
    """The set of tilings, each a tuple of the cells' edges in reading order."""
    cells, pins, border = cells_of(spec), pins_of(spec), spec.get("border", "free")
    rotate, match = spec.get("rotate", True), spec.get("match", "same")
    stock = Counter(frozenset(ways_to_lie(tile, rotate)) for tile in spec["tiles"])
    found, laid = set(), {}

    def extend(rim):
        if len(laid) == len(cells):
            found.add(tuple(laid[cell] for cell in cells))
            return
        r, c = cell = cells[len(laid)]
        around = [(r + dr, c + dc) for dr, dc in STEPS]
        for tile in [tile for tile in stock if stock[tile]]:
            for edges in tile:
                if pins.get(cell, edges) != edges:
                    continue
                if not all(
                    matches(edges[s], laid[n][(s + 2) % 4], match) for s, n in enumerate(around) if n in laid
                ):
                    continue
                shown = rim | {edges[s] for s, n in enumerate(around) if n not in cells} - {"*"}
                if border == "free" or len(shown) <= 1:
                    laid[cell] = edges
                    stock[tile] -= 1
                    extend(shown)
                    stock[tile] += 1
                    del laid[cell]

    extend(set() if border in ("free", "any") else {border})
    return found


def symmetries(spec, level):
    """Each is a function on {square: edges}. Every move and every permutation of the colours is tried."""
    colours = sorted({edge for tile in spec["tiles"] for edge in tile} - {"*"})
    rotate, match, border = spec.get("rotate", True), spec.get("match", "same"), spec.get("border", "free")
    blank = dict.fromkeys(cells_of(spec), ("*",) * 4)

    def make(flip, turns, names):
        def apply(laid):
            rows, cols = spec["rows"], spec["cols"]
            if flip:
                laid = {(r, cols - 1 - c): (e[0], e[3], e[2], e[1]) for (r, c), e in laid.items()}
            for _ in range(turns):
                laid, rows, cols = {(c, rows - 1 - r): turn(e) for (r, c), e in laid.items()}, cols, rows
            return {square: tuple(names.get(edge, edge) for edge in e) for square, e in laid.items()}

        return apply

    def stock(tiles):
        return Counter(frozenset(ways_to_lie(tile, rotate)) for tile in tiles)

    found = []
    for order in permutations(colours) if level == "colours" else [colours]:
        names = dict(zip(colours, order))
        if names.get(border, border) != border:
            continue
        if any(matches(a, b, match) != matches(names[a], names[b], match) for a in colours for b in colours):
            continue
        for flip in range(2 if level in ("reflection", "colours") else 1):
            for turns in range(0, 1 if level == "none" else 4, 1 if spec["rows"] == spec["cols"] else 2):
                move = make(flip, turns, names)
                moved = [edges for tile in spec["tiles"] for edges in move({(0, 0): tuple(tile)}).values()]
                if (
                    move(blank) == blank
                    and move(pins_of(spec)) == pins_of(spec)
                    and stock(moved) == stock(spec["tiles"])
                ):
                    found.append(move)
    return found


def class_names(spec, level, some_tilings):
    """For each tiling, the least one in its class."""
    cells, moves = cells_of(spec), symmetries(spec, level)
    images = ([move(dict(zip(cells, tiling))) for move in moves] for tiling in some_tilings)
    return [min(tuple(image[cell] for cell in cells) for image in each) for each in images]


def shown(tiling):
    """A squaredeal Tiling in the oracle's form."""
    return tuple(cell.edges for row in tiling.grid for cell in row if cell)
