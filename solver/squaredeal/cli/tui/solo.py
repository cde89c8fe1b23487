"""The solitaire's screen."""

import threading
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from squaredeal.cli.tui.widgets import Slot, TileApp, TileGrid, in_rows, log_silenced
from squaredeal.control import Control
from squaredeal.errors import Cancelled, TimeLimitReached
from squaredeal.game.rules import next_face
from squaredeal.game.solitaire import Solitaire
from squaredeal.puzzle.mesh import Address
from squaredeal.puzzle.puzzle import Puzzle, check_plain_squares
from squaredeal.questions.hint import Hint, next_step

_HINT_SECONDS = 15


class SoloApp(TileApp):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("x,backspace,delete", "lift", "Lift", key_display="x"),
        Binding("u", "undo", "Undo"),
        Binding("h", "hint", "Hint"),
    ]

    def __init__(self, puzzle: Puzzle) -> None:
        check_plain_squares(puzzle, "the solitaire in a terminal, unlike the page's,")
        super().__init__(puzzle)
        self.history = [Solitaire.begin(puzzle)]
        self.hand = TileGrid(puzzle, "hand")
        self.faces = list(puzzle.tiles)  # how each tile in hand lies
        self.held = next(iter(self.state.hand), None)
        self.cursor = puzzle.board.addresses[0]
        self.news = "Click a tile to choose it, again to turn it, then a cell marked + to lay it."
        self._thinking: threading.Event | None = None

    @property
    def state(self) -> Solitaire:
        return self.history[-1]

    def side_panel(self) -> ComposeResult:
        yield self.hand

    def board_width(self) -> int:
        return self.puzzle.rectangle.cols * self.board.pitch + 1

    def _slot(self, square: Address) -> Slot:
        cell = self.puzzle.board.cell_at.get(square)
        frame = "[]" if square == self.cursor else "  "
        if cell is None:
            return Slot(frame=frame)
        if cell in self.state.laid:
            return Slot(self.state.laid[cell][1], frame=frame)
        fits = self.held is not None and not self.state.objection(cell, self.faces[self.held])
        shade = "303036" if sum(square) % 2 else "3a3a42"
        return Slot(
            mark="+" if fits else ".", style=f"{'bold #70ff70' if fits else 'dim'} on #{shade}", frame=frame
        )

    def redraw(self) -> None:
        board, hand = self.puzzle.rectangle, self.state.hand
        self.board.show(
            [[self._slot((row, col)) for col in range(board.cols)] for row in range(board.rows)], board.rows
        )
        slots = [Slot(self.faces[t], str(t + 1)[-4:], frame="[]" if t == self.held else "  ") for t in hand]
        self.hand.show(in_rows(slots, self.hand_width()), 0)
        self.board.reveal(self.cursor)
        if self.held is not None:
            self.hand.reveal(divmod(hand.index(self.held), self.hand_width()))
        border = self.puzzle.rules["border"]
        heading = f"{self.puzzle.name}, border {border!r}: {len(self.state.laid)} of {board.size} laid"
        self.status.update(Text.assemble((heading, "bold"), "\n", self.news))

    def _become(self, state: Solitaire, news: str = "") -> None:
        if state is not self.state:
            self.history.append(state)
        if self.held not in state.hand:
            self.held = next((t for t in state.hand if t > (self.held or 0)), next(iter(state.hand), None))
        self.say("Solved!" if state.is_full and state.movable else news)

    def action_step(self, down: int, across: int) -> None:
        self.cursor = (
            (self.cursor[0] + down) % self.puzzle.rectangle.rows,
            (self.cursor[1] + across) % self.puzzle.rectangle.cols,
        )
        self.redraw()

    def action_choose(self, step: int) -> None:
        if self.held is not None:
            hand = self.state.hand
            self.held = hand[(hand.index(self.held) + step) % len(hand)]
            self.redraw()

    def action_turn(self) -> None:
        if self.held is not None:
            self.faces[self.held] = next_face(self.puzzle, self.held, self.faces[self.held])
        self.say("" if len(self.puzzle.poses) > 1 else "Tiles may not be turned in this puzzle.")

    def action_place(self) -> None:
        cell = self.puzzle.board.cell_at.get(self.cursor)
        if cell is None or self.held is None:
            self.say("That is a hole." if cell is None else "No tile is left.")
        elif objection := self.state.objection(cell, self.faces[self.held]):
            self.say(objection)
        else:
            self._become(self.state.lay(cell, self.held, self.faces[self.held]))

    def action_lift(self) -> None:
        cell = self.puzzle.board.cell_at.get(self.cursor)
        if cell not in self.state.movable:
            self.say("That tile is pinned." if cell in self.state.laid else "There is no tile here to lift.")
            return
        tile, self.faces[tile] = self.state.laid[cell]
        self.held = tile
        self._become(self.state.lift(cell))

    def action_undo(self) -> None:
        if len(self.history) > 1:
            undone = self.history.pop()
            self.held = next((tile for tile in self.state.hand if tile not in undone.hand), self.held)
        self._become(self.state)

    def action_hint(self) -> None:
        self.say("Thinking...")
        if self._thinking is None:
            self._thinking = threading.Event()
            self._think(self.state, self._thinking)

    @work(thread=True)
    def _think(self, state: Solitaire, cancel: threading.Event) -> None:
        with log_silenced():
            try:
                with Control(time_limit=_HINT_SECONDS, cancel=cancel).active() as control:
                    found = next_step(state.as_puzzle(), state.movable, control)
            except (TimeLimitReached, Cancelled):
                found = None
        if self.is_running:
            self.call_from_thread(self._advise, state, found)

    def _advise(self, state: Solitaire, found: Hint | None) -> None:
        self._thinking = None
        if state is not self.state:
            return
        if found is None:
            self.say(f"No hint turned up in {_HINT_SECONDS} seconds.")
        elif found.cell is None:
            self.say("Solved!" if found.tiling else "This cannot be finished, even by lifting one tile.")
        else:
            self.cursor = self.puzzle.board.addresses[found.cell]
            if found.tiling:
                self.held = state.tile_for(found.tiling.faces[found.cell])
                self.faces[self.held] = found.tiling.faces[found.cell]
            lay = "It can be finished. Press Enter to lay this tile here."
            lift = "This is a dead end. Press x to lift this tile."
            self.say(lay if found.tiling else lift)

    def on_unmount(self) -> None:
        if self._thinking:
            self._thinking.set()

    def on_tile_grid_clicked(self, event: TileGrid.Clicked) -> None:
        (row, col), board = event.square, self.puzzle.rectangle
        if event.grid is self.hand:
            chosen = dict(enumerate(self.state.hand)).get(row * self.hand_width() + col, self.held)
            if chosen == self.held:
                self.action_turn()
            self.held = chosen
            self.redraw()
        elif event.button == 3:
            self.action_turn()
        elif row < board.rows and col < board.cols:
            self.cursor = event.square
            (self.action_lift if board.cell_at.get(self.cursor) in self.state.laid else self.action_place)()
