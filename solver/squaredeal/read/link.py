"""Links to the Eternity II viewer at e2.bucas.name. They are parsed and written, but never opened.

A link has four letters a cell, in reading order: `a` is colour 0, the border, `b` is 1, and so on. The viewer
has a picture for each letter up to `w`. It counts a join as matched if its letters are equal, and not `a`.
"""

import re
from string import ascii_lowercase
from urllib.parse import parse_qsl

from squaredeal.errors import InputError, refusal
from squaredeal.findings import Place
from squaredeal.puzzle.checker import Claim, Grid
from squaredeal.puzzle.puzzle import Puzzle, check_plain_squares
from squaredeal.puzzle.rules.values import whole_number
from squaredeal.puzzle.tiles import WILD, unpack
from squaredeal.puzzle.tiling import Tiling
from squaredeal.read.draft import Draft, Listed
from squaredeal.text import counted

_VIEWER = "https://e2.bucas.name/"
_EMPTY = "aaaa"
_LETTERS = ascii_lowercase[:23]
# With `motifs_order`, the letters `a`, `b`, `c`... stand for the pictures that otherwise have these letters.
_MARIE = "abglqejotchmrfkpudinsvw"
_MOTIFS_ORDERS = {"jef": "atojeqlgbupkfrmhcwvsnid", "marie": _MARIE, "jblackwood": _MARIE}


def is_link(text: str) -> bool:
    return (
        bool(re.match(r"\s*<?(?:https?://|e2\.bucas\.name)", text, re.IGNORECASE)) and "board_edges=" in text
    )


def _cells(text: str, where: Place) -> tuple[int, int, list[str], list[str]]:
    """The rows, the columns, and each cell's letters: as the viewer means them, and as they are written.

    A link may have been wrapped over several lines.
    """
    fields = dict(parse_qsl(re.split("[#?]", "".join(text.split()).strip("<>"), maxsplit=1)[-1]))
    if not {"board_w", "board_h", "board_edges"} <= set(fields):
        raise refusal(where, "a viewer link needs board_w, board_h and board_edges")
    rows, cols = (whole_number(fields[key], key, where) for key in ("board_h", "board_w"))
    letters = fields["board_edges"]
    if not re.fullmatch("[a-z]*", letters) or len(letters) != 4 * rows * cols or min(rows, cols) < 1:
        raise refusal(where, f"board_edges must have four small letters for each of the {rows}x{cols} cells")
    written = [letters[n : n + 4] for n in range(0, len(letters), 4)]
    meaning = str.maketrans(_LETTERS, _MOTIFS_ORDERS.get(fields.get("motifs_order", ""), _LETTERS))
    return rows, cols, [cell.translate(meaning) for cell in written], written


def read(text: str, name: str) -> Draft:
    """The tiles that lie on the link's board, as a puzzle."""
    rows, cols, cells, _ = _cells(text, where := Place(name))
    draft = Draft(name, order_is_known=True)
    draft.rules.state("board", (rows, cols), where)
    for n, cell in enumerate(cells):
        if cell != _EMPTY:
            draft.add(
                Listed(
                    tuple(str(ascii_lowercase.index(letter)) for letter in cell),
                    Place(name, part=f"cell {n + 1}"),
                )
            )
    if empty := cells.count(_EMPTY):
        draft.note(
            "empty-cells", f"the link has {counted(empty, 'empty cell')}, so it does not hold the whole set"
        )
    if any("0" in tile.edges for tile in draft.tiles):
        draft.rules.state("border", "0", where)
    return draft


def _names(puzzle: Puzzle) -> dict[str, str]:
    """The colour for each letter. Numbered colours keep their numbers, and others follow the border's.

    If the colour of `a` can lie inside the board, it has a second letter too, which the viewer can score.
    """
    names = puzzle.palette.names
    if all(re.fullmatch("[0-9]|1[0-9]|2[0-5]", name) for name in names):
        by_letter = {ascii_lowercase[int(name)]: name for name in names}
    else:
        border = puzzle.palette.name(puzzle.border_colours[0]) if puzzle.border_colours else ""
        in_order = [border, *(name for name in names if name != border)]
        by_letter = {letter: name for letter, name in zip(ascii_lowercase, in_order) if name}
    if "a" in by_letter:
        colour = puzzle.palette.number(by_letter["a"])
        edges = sum(unpack(tile).count(colour or 0) for tile in puzzle.tiles)
        if edges > sum(shown == (colour,) for shown in puzzle.demands.values()):
            by_letter[next((c for c in ascii_lowercase[1:] if c not in by_letter), "{")] = by_letter["a"]
    return by_letter


def grid_of(text: str, puzzle: Puzzle, where: Place) -> Grid:
    rows, cols, *readings = _cells(text, where)
    name_of = _names(puzzle)
    faces = {puzzle.palette.spell(face) for face in puzzle.faces}
    # A solver that writes `motifs_order` numbers its tile file as the letters are written.
    spelt = [[tuple(name_of.get(letter, letter) for letter in cell) for cell in cells] for cells in readings]
    shown = max(spelt, key=lambda cells: sum(cell in faces for cell in cells))

    def claim(row: int, col: int) -> Claim | None:
        """What the link says of one cell.

        `aaaa` is an empty cell, unless the set has a tile that is all of that colour.
        """
        n = row * cols + col
        is_empty = readings[0][n] == _EMPTY and (
            shown[n] not in faces or (row, col) in puzzle.rectangle.holes
        )
        return None if is_empty else Claim(shown[n])

    return [[claim(row, col) for col in range(cols)] for row in range(rows)]


def check_fits(puzzle: Puzzle) -> None:
    """Refuse a puzzle whose layouts the viewer could not draw, or would score otherwise than we do."""
    check_plain_squares(puzzle, "a viewer link")
    names = _names(puzzle)
    if any(WILD in unpack(tile) for tile in puzzle.tiles):
        fault = "has no letter for '*'"
    elif any(mate != colour for colour, mate in enumerate(puzzle.palette.mates)):
        fault = "can match only equal colours, and not halves or pairs"
    elif len(puzzle.border_colours) > 1:
        fault = "has only one colour for the border"
    elif puzzle.rectangle.wrap != "none":
        fault = "has no board that wraps round"
    elif not set(names) <= set(_LETTERS) or len(set(names.values())) < len(puzzle.palette):
        fault = f"has letters for only {len(_LETTERS) - 1} colours, numbered from 1, and a border"
    else:
        return
    raise InputError(f"a viewer link {fault}, so it cannot show this puzzle")


def link_to(tiling: Tiling) -> str:
    board = tiling.puzzle.rectangle
    letter_of = {name: c for c, name in _names(tiling.puzzle).items()}
    cells = (cell for row in tiling.grid for cell in row)
    letters = "".join("".join(map(letter_of.__getitem__, cell.edges)) if cell else _EMPTY for cell in cells)
    return f"{_VIEWER}#board_w={board.cols}&board_h={board.rows}&board_edges={letters}"
