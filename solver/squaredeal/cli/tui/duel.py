"""The two-player game's screen."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from squaredeal.cli.tui.widgets import Slot, TileApp, TileGrid, in_rows, log_silenced
from squaredeal.game.players import COMPUTERS, dice
from squaredeal.game.rules import FLIP, PASS, SPAN, Game, Lay, Move, Table, Turn, next_face
from squaredeal.puzzle.mesh import Address
from squaredeal.puzzle.puzzle import Puzzle

_BACKS = ("#3c3c55", "#48486a", "#323246")
_VIEW = SPAN + 1  # room for the laid tiles and every open square


class DuelApp(TileApp):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("f", "flip", "Flip"), Binding("n", "deal", "New game")]

    def __init__(
        self,
        puzzle: Puzzle,
        names: Sequence[str],
        seed: int | None,
        hand: int,
        gap_turn: bool,
        pause: float = 0.5,
    ) -> None:
        super().__init__(puzzle)
        self.names, self.seed, self.hand, self.gap_turn, self.pause = names, seed, hand, gap_turn, pause
        self.titles = [Static(), Static()]
        self.hands = [TileGrid(puzzle, "hand1"), TileGrid(puzzle, "hand2")]
        self.finished: list[Game] = []
        self.held: int | None = None
        self._deal()

    def _deal(self) -> None:
        self.game = Game.deal(
            self.puzzle, self.hand, self.gap_turn, dice(self.seed, len(self.finished), "deal")
        )
        self.rng = dice(self.seed, len(self.finished), "moves")
        self.faces = list(self.puzzle.tiles)  # how each tile in hand lies
        self.cursor, self.news = (0, 0), "The first to lay all their tiles wins."

    @property
    def table(self) -> Table:
        return self.game.table

    @property
    def humans_turn(self) -> bool:
        return self.names[self.table.player] == "human" and self.table.moves not in ([], [PASS])

    @property
    def lays(self) -> list[Lay]:
        """The legal places for the tile in hand."""
        return [m for m in self.table.moves if isinstance(m, Lay) and m.tile == self.held]

    @property
    def corner(self) -> Address:
        """The square at the top left of the view."""
        rows, cols = zip(*self.table.board, *self.table.open_squares)
        return (min(rows) + max(rows) - _VIEW + 2) // 2, (min(cols) + max(cols) - _VIEW + 2) // 2

    def side_panel(self) -> ComposeResult:
        for title, hand in zip(self.titles, self.hands):
            yield title
            yield hand

    def board_width(self) -> int:
        return _VIEW * self.board.pitch + 1

    def on_mount(self) -> None:
        self._next()

    def _who(self, player: int) -> str:
        return f"Player {player + 1} ({self.names[player]})"

    def _slot(self, square: Address) -> Slot:
        frame = "[]" if square == self.cursor and self.humans_turn else "  "
        if square in self.table.board:
            return Slot(self.table.board[square], "o" * (square == list(self.table.board)[-1]), frame=frame)
        faces = [lay.face for lay in self.lays if lay.square == square]
        if self.held is None or not faces:
            return Slot(mark="." * (square in self.table.open_squares), style="dim", frame=frame)
        if self.faces[self.held] in faces:
            return Slot(mark="+", style="bold #70ff70 on #1d4a26", frame=frame)
        return Slot(mark="turn", style="#d0d070 on #34341e", frame=frame)

    def _prompt(self) -> str:
        table, who = self.table, self._who(self.table.player)
        if not table.moves:
            result = "A draw" if table.winner is None else f"{self._who(table.winner)} wins"
            return f"{result}, with {min(table.left)} left against {max(table.left)}. Press n or q."
        if not self.humans_turn:
            return f"{who} is to move..."
        options = ["flip a tile (f)"] * (FLIP in table.moves) + ["lay the tile in brackets on a +"] * bool(
            self.lays
        )
        return f"{who}: {', or '.join(options)}."

    def redraw(self) -> None:
        table, (top, left) = self.table, self.corner
        self.board.show(
            [[self._slot((top + row, left + col)) for col in range(_VIEW)] for row in range(_VIEW)], _VIEW
        )
        for player, (title, hand) in enumerate(zip(self.titles, self.hands)):
            moving = player == table.player and bool(table.moves)
            title.update(
                Text(f"{'> ' * moving}{self._who(player)}: {table.left[player]} left", "bold" * moving)
            )
            slots = [
                Slot(self.faces[t], frame="[]" if t == self.held else "  ") for t in table.face_up[player]
            ]
            slots += [
                Slot(mark="?", style=f"#9a9ab0 on {_BACKS[n % 3]}")
                for n in range(len(slots), table.left[player])
            ]
            hand.show(in_rows(slots, self.hand_width()), 2 * -(-self.hand // self.hand_width()) + 1)
        self.status.update(Text.assemble((self._prompt(), "bold"), "\n", self.news))

    def _report(self, turn: Turn) -> str:
        if turn.laid:
            return f"{self._who(turn.player)} laid a tile."
        return f"{self._who(turn.player)} " + ("passed." if turn.flipped is None else "flipped a misfit.")

    def _play(self, move: Move, game: Game | None = None) -> None:
        if game in (None, self.game):
            self.game = self.game.after(move)
            self.news = " ".join(map(self._report, self.game.turns[-2:]))
            self._next()

    def _next(self) -> None:
        """Get ready for whoever is to move."""
        game, self.held = self.game, None
        if not self.table.moves:
            self.finished.append(game)
        elif self.humans_turn:
            self.action_choose(1)
        else:
            self.set_timer(self.pause, lambda: self._think(game))
        self.redraw()

    @work(thread=True)
    def _think(self, game: Game) -> None:
        with log_silenced():
            move = COMPUTERS.get(self.names[game.table.player], COMPUTERS["random"])(game.table, self.rng)
        if self.is_running:
            self.call_from_thread(self._play, move, game)

    def _hold(self, tile: int) -> None:
        self.held = tile
        lay = min(self.lays, key=lambda lay: (lay.face != self.faces[tile], lay.square != self.cursor))
        self.cursor, self.faces[tile] = lay.square, lay.face
        self.redraw()

    def _playable(self) -> list[int]:
        return list(
            dict.fromkeys(m.tile for m in self.table.moves if isinstance(m, Lay) and self.humans_turn)
        )

    def action_choose(self, step: int) -> None:
        if tiles := self._playable():
            self._hold(tiles[(tiles.index(self.held) + step) % len(tiles) if self.held in tiles else 0])

    def action_step(self, down: int, across: int) -> None:
        (top, left), (row, col) = self.corner, self.cursor
        self.cursor = top + (row - top + down) % _VIEW, left + (col - left + across) % _VIEW
        self.redraw()

    def action_turn(self) -> None:
        if self.held is not None:
            self.faces[self.held] = next_face(self.puzzle, self.held, self.faces[self.held])
            self.redraw()

    def action_place(self) -> None:
        """Lays the tile if it fits as it lies. If it fits only turned, it is turned, and not yet laid."""
        faces = [lay.face for lay in self.lays if lay.square == self.cursor]
        if self.held is None:
            self.say("Flip a tile first." if self.humans_turn else self.news)
        elif not faces:
            self.say("It does not fit there.")
        elif self.faces[self.held] in faces:
            self._play(Lay(self.held, self.cursor, self.faces[self.held]))
        else:
            self.faces[self.held] = faces[0]
            self.say("Turned to fit. Place it again to lay it.")

    def action_flip(self) -> None:
        if self.humans_turn and FLIP in self.table.moves:
            self._play(FLIP)
        elif self.humans_turn:
            self.say(
                "The flipped tile must be laid." if self.table.flipped is not None else "None is face down."
            )

    def action_deal(self) -> None:
        if self.table.moves:
            self.say("Finish this game first, or quit.")
        else:
            self._deal()
            self._next()

    def on_tile_grid_clicked(self, event: TileGrid.Clicked) -> None:
        (row, col), player = event.square, self.table.player
        if event.button == 3:
            self.action_turn()
        elif event.grid is self.board:
            self.cursor = self.corner[0] + row, self.corner[1] + col
            self.action_place()
        elif (
            event.grid is self.hands[player]
            and (n := row * self.hand_width() + col) < self.table.left[player]
        ):
            tile = dict(enumerate(self.table.face_up[player])).get(n)
            if tile is None:
                self.action_flip()
            elif tile == self.held:
                self.action_turn()
            elif tile in self._playable():
                self._hold(tile)
            else:
                self.say("That tile cannot be laid now.")
