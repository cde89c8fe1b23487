"""Writes a list of tiles in each of the styles that people use."""

import csv
import io
import json

import openpyxl

NAMES = {
    "words": ["red", "green", "yellow", "black", "orange"],
    "letters": list("RGYKO"),
    "numbers": list("01234"),
    "two words": ["light blue", "dark red", "pale green", "deep pink", "navy"],
    "short hex": ["#f00", "#0f0", "#00f", "#ff0", "#123"],
    "long hex": ["#ff0000", "#00ff00", "#0000ff", "#ffff00", "#123456"],
    "emoji": ["\u2764\ufe0f", "\U0001f49a", "\U0001f499", "\U0001f44d\U0001f3fd", "\u2b50"],
}
PREFIXES = [
    "",
    "",
    "- ",
    "* ",
    "\u2022 ",
    "{}. ",
    "{}) ",
    "({}) ",
    "{}: ",
    "Tile {}: ",
    "Piece {} - ",
    "t{} = ",
    "- Tile {}: ",
]
BRACKETS = ["{}", "{}", "[{}]", "({})", "{{{}}},", "[{}],"]
FIRST_LINES = ["", "", "", "My puzzle\n", "3x3\n", "3 3\n", "9\n", "3\n", "# typed in May\n", "Tiles:\n"]
SIDES = [
    ["top", "right", "bottom", "left"],
    ["North", "East", "South", "West"],
    ["Edge 1", "Edge 2", "Edge 3", "Edge 4"],
]
NOTES = ["", "same as #2", "a; b; c; d", 'the "odd" one', "two\nlines", "x, y", "#N/A", "board: 2x2"]


def plain_list(tiles, rng):
    joints = [", ", ",", "; ", "\t", " | ", " - ", "-", "/"]
    joints += [" "] * all(" " not in name for tile in tiles for name in tile)
    prefix, brackets, joint = rng.choice(PREFIXES), rng.choice(BRACKETS), rng.choice(joints)
    quote = rng.choice(["", "", "'", '"']) if joint in (", ", ",") else ""
    if tiles[0][0].startswith("#"):
        joint, quote = rng.choice([", ", " ", "\t"]), ""
    comment = rng.choice(["", "", "  # checked"])
    lines = (
        prefix.format(n) + brackets.format(joint.join(quote + name + quote for name in tile))
        for n, tile in enumerate(tiles, 1)
    )
    return rng.choice(FIRST_LINES) + "".join(f"{line}{comment}\n" for line in lines)


def rows_of(tiles, rng):
    headings = rng.choice(SIDES)
    order = [0, 1, 2, 3] if "1" in headings[0] else rng.sample(range(4), 4)
    rows = [["name", *(headings[n] for n in order), "note", "count"]]
    rows += [
        [f"t{n}", *(tile[side] for side in order), rng.choice(NOTES), rng.choice([1, ""])]
        for n, tile in enumerate(tiles)
    ]
    return (
        [["My box"], []] * rng.randrange(2)
        + rows
        + [["Total", "", "", "", "", "", len(tiles)]] * rng.randrange(2)
    )


def table(tiles, rng):
    text = io.StringIO()
    csv.writer(
        text, delimiter=rng.choice(",;\t"), quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    ).writerows(rows_of(tiles, rng))
    return text.getvalue()


def markdown(tiles, rng):
    return "".join(
        f"| {' | '.join(row)} |\n" for row in [rng.choice(SIDES), [rng.choice([":-:", "---"])] * 4, *tiles]
    )


def workbook(tiles, rng):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows_of(tiles, rng):
        book.active.append([int(cell) if str(cell).isdigit() else cell for cell in row])
    book.save(data)
    return data.getvalue()


def program(tiles, rng):
    start, each, end = rng.choice(
        [
            ("tiles = [", "[{}]", "]"),
            ("TILES = (", "({})", ")"),
            ("const pieces = [", "[{}]", "];"),
            ("const char *tiles[9][4] = {", "{{{}}}", "};"),
            ("tiles = np.array([", "[{}]", "])"),
            ("var tiles = List.of(", "new Tile({})", ");"),
            ("[", "({})", "]"),
        ]
    )
    gap = rng.choice([" ", "\n    "])
    return (
        start
        + gap.strip(" ")
        + f",{gap}".join(each.format(", ".join(f'"{name}"' for name in tile)) for tile in tiles)
        + end
    )


def json_data(tiles, rng):
    each = rng.choice([list, lambda tile: dict(zip(SIDES[0], tile)), lambda tile: {"id": 1, "edges": tile}])
    data = list(map(each, tiles))
    return json.dumps(
        rng.choice([data, {"tiles": data}, {"n": 3, "m": 3, "pieces": data, "family": "x"}]),
        indent=rng.choice([None, 2]),
    )


STYLES = [plain_list, table, markdown, workbook, program, json_data]
