"""A booklet of challenges: a cover with the rules, a page for each challenge, and the answers."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from squaredeal.puzzle.drawing.boards import Painter, paragraph
from squaredeal.puzzle.drawing.scene import (
    FAINT,
    PAPER,
    Label,
    Polygon,
    Rgb,
    Scene,
    Shape,
    Speller,
    in_rows,
    ring,
    stacked,
    text_line,
)
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.tiles import WILD, unpack
from squaredeal.puzzle.tiling import Tiling
from squaredeal.text import counted, printable
from squaredeal.write.pictures.paper import PAPERS, fitted

_MARGIN, _BAND, _ANSWERS_A_PAGE = 48, 96, 6
_NAVY = (28, 42, 74)
_LEVELS = {"easy": (1, (22, 122, 78)), "medium": (2, (186, 104, 0)), "hard": (3, (172, 32, 52))}  # stars, ink


class Entry(NamedTuple):
    level: str
    answer: Tiling  # its puzzle's pins are the clues


def _rules(puzzle: Puzzle) -> list[str]:
    has_wild = any(WILD in unpack(tile) for tile in puzzle.tiles)
    return [
        "Lay the clues as the board shows them. A clue has a dark square at its centre, "
        "and must stay as it is.",
        "Fill every empty cell with a loose tile, so that touching edges match."
        + (" A wild edge matches anything." if has_wild else "")
        + (f" You will have {counted(puzzle.spares, 'tile')} left over." if puzzle.spares else ""),
        f"For this set: {puzzle.rules_in_words(discreetly=True)}.",
        "Each challenge has exactly one answer. The answers are at the back.",
        "One star needs no guess: look for a cell that only one tile fits, "
        "or a tile that fits only one cell. "
        "Two stars need a guess or two, and three stars need more.",
    ]


class _Booklet:
    def __init__(self, puzzle: Puzzle, paper: str, spelt: Speller) -> None:
        self.spelt = spelt
        self.puzzle, (self.width, self.height) = puzzle, PAPERS[paper]
        self.room = self.width - 2 * _MARGIN
        self.key = Painter(puzzle, discreetly=True, spelt=self.spelt).key(self.room)
        self.pages: list[Scene] = []

    def _band(self, title: str, subtitle: str, ink: Rgb, depth: float = _BAND) -> list[Shape]:
        """A coloured head with a row of triangles below it, clear of the strip that printers cannot reach."""
        left, right = _MARGIN / 2, self.width - _MARGIN / 2
        step = (right - left) / 24
        teeth = [(right - n * step / 2, depth + n % 2 * step / 2) for n in range(49)]
        size = 26 if depth == _BAND else 44
        return [
            Polygon([(left, left), (right, left), *teeth], ink),
            Label((_MARGIN, depth - 20 - size * 0.9), title, size, PAPER, False, True),
            Label((_MARGIN, depth - 16), subtitle[:70], 11, PAPER, False),
        ]

    def _add(self, shapes: list[Shape]) -> None:
        number = Label((self.width / 2, self.height - 28), str(len(self.pages) + 1), 9, FAINT)
        self.pages.append(Scene(self.width, self.height, [*shapes, number] if self.pages else shapes))

    def cover(self, challenges: int) -> None:
        painter, tiles = Painter(self.puzzle, discreetly=True, spelt=self.spelt), self.puzzle.tiles
        subtitle = counted(challenges, "solitaire puzzle")
        if self.puzzle.name != Puzzle.name:
            subtitle += f" for {printable(self.puzzle.name)}"
        shown = [tiles[n * len(tiles) // 10] for n in range(10)] if len(tiles) > 10 else tiles
        sample = in_rows([painter.tiles.loose(tile) for tile in shown], 5, 14)
        heading = text_line("How to play", 20, _NAVY, True)
        words = stacked(
            [heading, *(paragraph(rule, self.room, 12) for rule in _rules(self.puzzle)), self.key], 12
        )
        self._add(
            [
                *self._band("Challenges", subtitle, _NAVY, 170),
                *fitted(sample, _MARGIN, 220, self.room, 200, 1.1),
                *fitted(words, _MARGIN, 450, self.room, self.height - 450 - _MARGIN),
            ]
        )

    def challenge(self, number: int, entry: Entry) -> None:
        puzzle, (stars, ink) = entry.answer.puzzle, _LEVELS[entry.level]
        painter = Painter(puzzle, discreetly=True, spelt=self.spelt)
        loose = len(puzzle.tiles) - len(puzzle.pins)
        subtitle = f"{entry.level.capitalize()}: {counted(len(puzzle.pins), 'clue')}, and {loose} loose"
        shapes = self._band(f"Challenge {number}", subtitle, ink)
        for n in range(3):
            points = ring((self.width - _MARGIN - 82 + 34 * n, 60), [14, 6] * 5)
            shapes.append(Polygon(points, PAPER if n < stars else None, PAPER))
        split = 0.62 * self.height
        tiles = painter.loose_tiles(max(7, math.ceil(math.sqrt(2 * loose))))
        self._add(
            [
                *shapes,
                *fitted(painter.board(dict(puzzle.pins)), _MARGIN, 130, self.room, split - 130, 1.3),
                Label((self.width / 2, split + 24), "The loose tiles", 13, ink, bold=True),
                *fitted(
                    stacked([tiles, self.key], 14),
                    _MARGIN,
                    split + 42,
                    self.room,
                    self.height - split - 92,
                    0.9,
                ),
            ]
        )

    def answers(self, first: int, entries: Sequence[Entry]) -> None:
        shapes = self._band("Answers", "The clues have a dark square at their centre", _NAVY)
        width, height = self.room / 2, (self.height - 160) / 3
        for n, entry in enumerate(entries):
            x, y = _MARGIN + n % 2 * width, 126 + n // 2 * height
            shapes.append(
                Label((x + width / 2, y), f"Challenge {first + n}", 11, _LEVELS[entry.level][1], bold=True)
            )
            board = Painter(entry.answer.puzzle, discreetly=True, spelt=self.spelt).tiling(entry.answer)
            shapes += fitted(board, x + 10, y + 12, width - 20, height - 32)
        self._add(shapes)


def booklet(puzzle: Puzzle, entries: Sequence[Entry], paper: str, spelt: Speller) -> list[Scene]:
    book = _Booklet(puzzle, paper, spelt)
    book.cover(len(entries))
    for number, entry in enumerate(entries, 1):
        book.challenge(number, entry)
    for start in range(0, len(entries), _ANSWERS_A_PAGE):
        book.answers(start + 1, entries[start : start + _ANSWERS_A_PAGE])
    return book.pages
