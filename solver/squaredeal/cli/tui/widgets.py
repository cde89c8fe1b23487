"""A grid of tiles that can be clicked, and the keys and layout that both games share."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, ScrollableContainer, VerticalScroll
from textual.geometry import Region
from textual.message import Message
from textual.widgets import Footer, Static

from squaredeal.puzzle.drawing.inks import inks
from squaredeal.puzzle.drawing.terminal import plain_tile
from squaredeal.puzzle.mesh import Address
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.tiles import Face, unpack
from squaredeal.write.pictures.painted import painted_tile

LINES = 3


class Slot(NamedTuple):
    """One square of a grid: a face, or else a mark on an empty square."""

    face: Face | None = None
    mark: str = ""
    style: str = ""
    frame: str = "  "  # drawn to its left and right


class TileGrid(Static):
    class Clicked(Message):
        def __init__(self, grid: "TileGrid", square: Address, button: int) -> None:
            super().__init__()
            self.grid, self.square, self.button = grid, square, button

    def __init__(self, puzzle: Puzzle, name: str) -> None:
        super().__init__(id=name)
        self.inks = inks(puzzle.palette)
        self.tile_width = max(5, 2 * max(len(ink.label) for ink in self.inks.values()) + 3) + 1
        self.pitch, self.row_pitch = self.tile_width + 1, LINES
        self._drawn: dict[Slot, list[Text]] = {}

    def _lines(self, slot: Slot) -> list[Text]:
        if slot not in self._drawn:
            width = self.tile_width
            if slot.face is None:
                lines = [Text(text.center(width), slot.style) for text in ("", slot.mark, "")]
            elif self.app.no_color:
                lines = [
                    *map(Text, plain_tile([self.inks[e].label for e in unpack(slot.face)], width, slot.mark))
                ]
            else:
                lines = painted_tile([self.inks[e] for e in unpack(slot.face)], width, LINES, slot.mark)
            self._drawn[slot] = lines
        return self._drawn[slot]

    def show(self, rows: Sequence[Sequence[Slot]], rows_in_view: int) -> None:
        """Draw the board.

        Neighbours share the column between them. Rows get a line between them if the screen has room.
        """
        self.row_pitch = LINES + (rows_in_view * (LINES + 1) + 3 <= self.app.size.height)
        lines = []
        for row in rows:
            marks = [" ", *(slot.frame[1] for slot in row)]
            marks = [slot.frame[0].strip() or mark for slot, mark in zip(row, marks)] + marks[-1:]
            for line in range(LINES):
                pieces = [
                    (Text(mark, "bold yellow"), self._lines(slot)[line]) for mark, slot in zip(marks, row)
                ]
                lines.append(
                    Text().join(
                        [*(piece for pair in pieces for piece in pair), Text(marks[-1], "bold yellow")]
                    )
                )
            lines += [Text()] * (self.row_pitch - LINES)
        self.update(Text("\n", no_wrap=True).join(lines))

    def area_of(self, square: Address) -> Region:
        return Region(square[1] * self.pitch, square[0] * self.row_pitch, self.pitch + 1, LINES)

    def reveal(self, square: Address) -> None:
        if isinstance(self.parent, ScrollableContainer | VerticalScroll):
            self.parent.scroll_to_region(
                self.area_of(square).translate(self.virtual_region.offset), animate=False
            )

    def on_click(self, event: events.Click) -> None:
        self.post_message(
            self.Clicked(self, (event.y // self.row_pitch, max(0, event.x - 1) // self.pitch), event.button)
        )


def in_rows(slots: list[Slot], across: int) -> list[list[Slot]]:
    return [slots[n : n + across] for n in range(0, len(slots), across)]


class TileApp(App[None]):
    """A board with a cursor on the left, hands on the right, and a line that says what is going on."""

    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    CSS = """
    #status { height: auto; min-height: 2; padding: 0 1; }
    #left { width: auto; max-width: 65%; scrollbar-size: 1 1; }
    #right { width: 1fr; padding-left: 2; scrollbar-size: 1 1; }
    TileGrid { width: auto; height: auto; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(-1, 0)", "Move", key_display="arrows", priority=True),
        Binding("down", "step(1, 0)", show=False, priority=True),
        Binding("left", "step(0, -1)", show=False, priority=True),
        Binding("right", "step(0, 1)", show=False, priority=True),
        Binding("tab", "choose(1)", "Tile", priority=True),
        Binding("shift+tab", "choose(-1)", show=False, priority=True),
        Binding("r", "turn", "Turn"),
        Binding("enter,space", "place", "Place", key_display="enter"),
        Binding("q,ctrl+c", "quit", "Quit", key_display="q"),
    ]

    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__()
        self.puzzle = puzzle
        self.board = TileGrid(puzzle, "board")
        self.status = Static(id="status")
        self.cursor: Address = (0, 0)
        self.news = ""

    def side_panel(self) -> ComposeResult:
        raise NotImplementedError

    def redraw(self) -> None:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield self.status
        with Horizontal():
            yield ScrollableContainer(self.board, id="left", can_focus=False)
            yield VerticalScroll(*self.side_panel(), id="right", can_focus=False)
        yield Footer()

    def say(self, news: str) -> None:
        self.news = news
        self.redraw()

    def hand_width(self) -> int:
        """How many tiles fit side by side next to the board."""
        return max(
            1,
            (self.size.width - min(self.board_width(), int(0.65 * self.size.width)) - 4) // self.board.pitch,
        )

    def board_width(self) -> int:
        raise NotImplementedError

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)


@contextmanager
def log_silenced() -> Iterator[None]:
    """A block in which the package logs nothing.

    A message written straight to the terminal would spoil the screen.
    """
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
