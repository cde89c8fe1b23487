"""An oracle for JSON puzzles that follows the rules to the letter. It shares no code with squaredeal."""

from collections import Counter
from itertools import permutations, product

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
SIDES = ["top", "right", "bottom", "left"]


def turn(edges):
    return (edges[3], *edges[:3])


def mirror(edges):
    return (edges[0], edges[3], edges[2], edges[1])


def ways_to_lie(tile, rotate, flip=False):
    ways = [tuple(tile)]
    for _ in range(3 * rotate):
        ways.append(turn(ways[-1]))
    return ways + ways_to_lie(mirror(tile), rotate) if flip else ways


def kind_of(spec, tile):
    return frozenset(ways_to_lie(tile, spec.get("rotate", True), spec.get("flip", False)))


def matches(a, b, spec):
    if "*" in (a, b):
        return True
    for pair in spec.get("pairs", []):
        if a in pair or b in pair:
            return {a, b} == set(pair)
    if spec.get("match") == "halves" and len(a) == 1 and a.isalpha():
        return b == a.swapcase()
    return a == b


def cells_of(spec):
    holes = {(r - 1, c - 1) for r, c in spec.get("holes", [])}
    return [(r, c) for r in range(spec["rows"]) for c in range(spec["cols"]) if (r, c) not in holes]


def pins_of(spec):
    return {(pin["row"] - 1, pin["col"] - 1): tuple(pin["edges"]) for pin in spec.get("place", [])}


def around(spec, cell):
    """The square across each side, which may be a hole or off the board."""
    wrap, squares = spec.get("wrap", "none"), [(cell[0] + dr, cell[1] + dc) for dr, dc in STEPS]
    return [
        (r % spec["rows"] if wrap == "torus" else r, c if wrap == "none" else c % spec["cols"])
        for r, c in squares
    ]


def demands(spec):
    """For each cell, what each side must show: a colour, a set of colours, "any", or "*" for no demand."""
    cells, border = cells_of(spec), spec.get("border", "free")

    def demand(cell, side, across):
        rule = spec.get("sides", {}).get(SIDES[side], border)
        if across in cells:
            return "*"
        if 0 <= across[0] < spec["rows"] and 0 <= across[1] < spec["cols"]:
            rule = border
        rule = rule[cell[0] if side % 2 else cell[1]] if isinstance(rule, list) else rule
        return "*" if rule == "free" else rule

    border = frozenset(border) if isinstance(border, list) else border

    return {cell: tuple(demand(cell, *each) for each in enumerate(around(spec, cell))) for cell in cells}


def layouts(spec, most_mismatches):
    """Each way to fill the board with no more than so many bad joins, and how many it has."""
    cells, pins, wanted = cells_of(spec), pins_of(spec), demands(spec)
    stock, laid = Counter(kind_of(spec, tile) for tile in spec["tiles"]), {}

    def extend(rim, bad):
        if len(laid) == len(cells):
            yield tuple(laid[cell] for cell in cells), bad
            return
        cell = cells[len(laid)]
        across = around(spec, cell)
        for tile in [tile for tile in stock if stock[tile]]:
            for edges in tile:
                if pins.get(cell, edges) != edges:
                    continue
                more = sum(
                    not matches(edges[s], laid[n][(s + 2) % 4], spec)
                    for s, n in enumerate(across)
                    if n in laid
                )
                more += sum(not matches(edges[s], edges[s + 2], spec) for s in (0, 1) if across[s] == cell)
                if bad + more > most_mismatches:
                    continue
                shown = rim | {edge for edge, rule in zip(edges, wanted[cell]) if rule == "any"} - {"*"}
                if len(shown) <= 1 and all(
                    e == "*" or rule in (e, "*", "any") or (isinstance(rule, frozenset) and e in rule)
                    for e, rule in zip(edges, wanted[cell])
                ):
                    laid[cell] = edges
                    stock[tile] -= 1
                    yield from extend(shown, bad + more)
                    stock[tile] += 1
                    del laid[cell]

    return extend(set(), 0)


def tilings(spec):
    """The set of tilings, each a tuple of the cells' edges in reading order."""
    return {layout for layout, _ in layouts(spec, 0)}


def symmetries(spec, level):
    """Each is a function on {square: edges}. Every move and every permutation of the colours is tried."""
    colours, wrap = (
        sorted({edge for tile in spec["tiles"] for edge in tile} - {"*"}),
        spec.get("wrap", "none"),
    )

    def renamed(edge, names):
        if isinstance(edge, frozenset):
            return frozenset(names[each] for each in edge)
        return names.get(edge, edge)

    def make(flip, turns, down, across, names):
        def apply(laid):
            rows, cols = spec["rows"], spec["cols"]
            if flip:
                laid = {(r, cols - 1 - c): mirror(e) for (r, c), e in laid.items()}
            for _ in range(turns):
                laid, rows, cols = {(c, rows - 1 - r): turn(e) for (r, c), e in laid.items()}, cols, rows
            return {
                ((r + down) % rows, (c + across) % cols): tuple(renamed(edge, names) for edge in e)
                for (r, c), e in laid.items()
            }

        return apply

    def stock(move):
        return Counter(
            frozenset(edges for face in kind_of(spec, tile) for edges in move({(0, 0): face}).values())
            for tile in spec["tiles"]
        )

    quarter_turns = spec["rows"] == spec["cols"] and wrap != "cylinder"
    moves = product(
        range(2 if level in ("reflection", "colours") else 1),
        range(0, 4, 1 if quarter_turns else 2),
        range(spec["rows"] if wrap == "torus" else 1),
        range(1 if wrap == "none" else spec["cols"]),
    )
    found, moves = [], [(0, 0, 0, 0)] if level == "none" else list(moves)
    for order in permutations(colours) if level == "colours" else [colours]:
        names = dict(zip(colours, order))
        if all(matches(a, b, spec) == matches(names[a], names[b], spec) for a in colours for b in colours):
            for move in (make(*each, names) for each in moves):
                keeps_rules = move(demands(spec)) == demands(spec) and move(pins_of(spec)) == pins_of(spec)
                if keeps_rules and stock(move) == stock(lambda laid: laid):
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
