"""Tilings for a terminal, as plain text."""

import shutil
from collections.abc import Mapping, Sequence

from squaredeal.puzzle.drawing.labels import labels
from squaredeal.puzzle.polygons import Polygons
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.rectangle import Rectangle
from squaredeal.puzzle.remarks import remarks
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import Face, unpack
from squaredeal.puzzle.tiling import Tiling, identify
from squaredeal.text import printable

Slot = tuple[Face | None, str] | None  # a face, if any, with its caption; None for a hole
_CUBE_FACES = ("up", "left", "front", "right", "back", "down")
_WRAPS = {
    "cylinder": "The right side meets the left",
    "torus": "The right side meets the left, and the bottom the top",
}


def plain_tile(edge_labels: Sequence[str], width: int, middle: str = "") -> list[str]:
    top, right, bottom, left = edge_labels
    inside = left + middle.center(width - len(left) - len(right)) + right
    return [
        f"\\{top.center(width - 4)}/".center(width),
        inside,
        f"/{bottom.center(width - 4)}\\".center(width),
    ]


class TerminalPicture:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle, self.labels = puzzle, labels(puzzle.palette)
        self._need = 2 * max(map(len, self.labels.values())) + len(str(len(puzzle.tiles))) + 4
        self._is_listed = puzzle.corners or not isinstance(puzzle.board, Rectangle)  # it has no grid of edges

    def _named(self, face: Face, cell: int | None = None) -> str:
        names = map(printable, self.puzzle.palette.spell(face))
        if self.puzzle.corners:
            first = self.puzzle.board.side_name(0, cell)
            return f"corners {', '.join(names)}, clockwise from the start of its {first} edge"
        return ", ".join(
            f"{self.puzzle.board.side_name(side, cell)} {name}" for side, name in enumerate(names)
        )

    def _listed(self, faces: Mapping[Cell, Face]) -> list[str]:
        """Lines that list the faces, row by row and from the left in each."""
        board, laid, lines = self.puzzle.board, identify(self.puzzle, faces), []
        is_cube = isinstance(board, Polygons) and board.outline and board.outline.form == "cube"
        for r, row in enumerate(board.grid):
            lines.append(f"Row {r + 1}" + (f", the {_CUBE_FACES[r]} face:" if is_cube else ":"))
            for c, cell in enumerate(row, 1):
                shown = (
                    "a hole"
                    if cell is None
                    else f"{laid[cell].label:<5} {self._named(faces[cell], cell)}"
                    if cell in faces
                    else "empty"
                )
                lines.append(f"  {c:>2}. {shown}")
        return lines

    def colour_key(self) -> list[str]:
        names = self.puzzle.palette.names
        pairs = [
            f"{self.labels[n]} = {printable(name)}" for n, name in enumerate(names) if self.labels[n] != name
        ]
        return [", ".join(pairs)] if pairs else []

    def key(self) -> str:
        step = "quarter turn" if self.puzzle.board.sides == 4 else "step of one side"
        lines = [f"7r1 = tile 7 of the set, after 1 clockwise {step}"]
        if self.puzzle.flip:
            lines.append("7f1 = the same, but first flipped left to right")
        if self._is_listed:
            return "\n".join(lines)
        if self.puzzle.rectangle.wrap in _WRAPS:
            lines.append(f"{_WRAPS[self.puzzle.rectangle.wrap]}, as the ~ and : marks show")
        return "\n".join(lines + self.colour_key())

    def drawn(self, tiling: Tiling) -> str:
        if self._is_listed:
            return "\n".join(self._listed(dict(zip(self.puzzle.board.cells, tiling.faces))))
        board = self.puzzle.rectangle
        slots = {
            board.addresses[cell]: (tiling.faces[cell], laid.label) for cell, laid in tiling.laid.items()
        }
        rows = [[slots.get((r, c)) for c in range(board.cols)] for r in range(board.rows)]
        bad = {(cell, side) for join in tiling.mismatches() for cell, side in join.ends}
        return self.grid(rows, bad)

    def unsolved(self) -> str:
        """The rules, the loose tiles by number, and then the board if it has pins, holes or wrapped sides."""
        puzzle, pins = self.puzzle, dict(self.puzzle.pins)
        lines = [puzzle.summary(), f"Rules: {puzzle.rules_in_words()}", *remarks(puzzle).splitlines()]
        if self._is_listed:
            tiles = (f"  {n:>2}. {self._named(tile)}" for n, tile in enumerate(puzzle.tiles, 1))
            return "\n".join([*lines, "The tiles:", *tiles, *(self._listed(pins) if pins else ())])
        board, laid = puzzle.rectangle, identify(puzzle, pins)
        lines += self.key().split("\n") if pins else self.colour_key()
        pinned = {each.tile for each in laid.values()}
        loose = [(tile, str(n)) for n, tile in enumerate(puzzle.tiles, 1) if n not in pinned]
        across = max(1, (shutil.get_terminal_size().columns - 1) // (max(11, self._need | 1) + 1))
        if loose:
            lines.append("The loose tiles:")
        lines += [self.grid([loose[n : n + across]]) for n in range(0, len(loose), across)]
        if pins or board.holes or board.wrap != "none":
            slots: dict[tuple[int, int], Slot] = {
                at: (pins[cell], laid[cell].label) if cell in pins else (None, "")
                for at, cell in board.cell_at.items()
            }
            rows = [[slots.get((r, c)) for c in range(board.cols)] for r in range(board.rows)]
            lines += ["The board:", self.grid(rows, set())]
        return "\n".join(lines)

    def grid(self, rows: Sequence[Sequence[Slot]], bad: set[tuple[Cell, int]] | None = None) -> str:
        """Draw rows of tiles.

        With `bad`, the rows are the board's, and those sides of its cells are marked as mismatched.
        """
        width, board, height = max(11, self._need | 1), self.puzzle.rectangle, len(rows)
        wrap = "none" if bad is None else board.wrap
        marked = {(*board.addresses[cell], side) for cell, side in bad or ()}

        def rule(r: int) -> str:
            line = "~" if wrap == "torus" and r in (0, height) else "-"
            pieces = (
                ("X" if {(r, c, 0), (r - 1, c, 2)} & marked else line) * width
                for c in range(len(rows[min(r, height - 1)]))
            )
            return "+" + "+".join(pieces) + "+"

        def bar(r: int, c: int) -> str:
            if {(r, c, 3), (r, c - 1, 1)} & marked:
                return "X"
            return ":" if wrap != "none" and c in (0, board.cols) else "|"

        def lines_of(slot: Slot) -> list[str]:
            if slot is None or slot[0] is None:
                return (
                    ["#" * width] * 3 if slot is None else [text.center(width) for text in ("", slot[1], "")]
                )
            return plain_tile([self.labels[edge] for edge in unpack(slot[0])], width, slot[1])

        lines = [rule(0)]
        for r, row in enumerate(rows):
            for parts in zip(*map(lines_of, row)):
                lines.append("".join(bar(r, c) + part for c, part in enumerate(parts)) + bar(r, len(row)))
            lines.append(rule(r + 1))
        return "\n".join(lines)
