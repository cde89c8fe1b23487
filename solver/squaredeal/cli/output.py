"""Sends tilings to the terminal, a text file or a picture."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from squaredeal.cli import console
from squaredeal.errors import InputError, TimeLimitReached
from squaredeal.formats import atomic, tilings
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiling import Tiling

if TYPE_CHECKING:
    import numpy as np


class Printer:
    def __init__(self, puzzle: Puzzle, form: str | None, path: str | None) -> None:
        self.puzzle, self.path = puzzle, None if path == "-" else path
        suffix = Path(path or "").suffix.lower()
        self.is_image = suffix in (".svg", ".png")
        if self.is_image and form not in (None, "picture"):
            raise InputError(f"a {suffix} file holds a picture, so it cannot take the {form} format")
        if suffix in (".jpg", ".jpeg", ".gif", ".pdf", ".webp", ".bmp"):
            raise InputError(f"--output draws .svg and .png, but not {suffix}")
        self.form = (
            suffix[1:] if self.is_image else form or ("json" if suffix in (".json", ".jsonl") else "picture")
        )
        self.written = 0
        if self.path is not None:
            atomic.check_writable(self.path)
        if self.form == "picture":
            from squaredeal.pictures.terminal import TerminalPicture

            self._picture = TerminalPicture(puzzle)
        if self.form == "line":
            from squaredeal.formats.bulk import LineEncoder

            self._lines = LineEncoder(puzzle)

    def check_room(self, how_many: int) -> None:
        from squaredeal.pictures.scene import MOST_TILES

        most = max(1, MOST_TILES // (self.puzzle.board.rows * self.puzzle.board.cols))
        if self.is_image and how_many > most:
            raise InputError(
                f"a picture holds at most {most:,} tilings of this board; ask for fewer, as with --limit"
            )

    def _drawn(self, tiling: Tiling) -> str:
        if self.path is not None or not console.wants_colour(sys.stdout):
            return self._picture.plain(tiling)
        from rich.console import Console

        screen, painted = Console(force_terminal=True), self._picture.painted(tiling)
        if len(painted.plain.partition("\n")[0]) > screen.width:
            return self._picture.plain(tiling)  # wrapped lines of paint would be unreadable
        with screen.capture() as captured:
            screen.print(painted, end="")
        return captured.get()

    def _text(self, tiling: Tiling, caption: str = "") -> bytes:
        if self.form != "picture":
            return f"{tilings.as_json(tiling) if self.form == 'json' else tilings.as_line(tiling)}\n".encode()
        before = "\n" if self.written else f"{self._picture.key()}\n"
        return "".join([before, f"{caption}\n" * bool(caption), self._drawn(tiling), "\n"]).encode()

    def encode(self, rows: "np.ndarray") -> Iterator[bytes]:
        """Rows of face numbers, as text."""
        from squaredeal.tasks.solve import tilings as tilings_of

        if self.form == "line":
            yield from self._lines(rows)
            self.written += len(rows)
            return
        for tiling in tilings_of(self.puzzle, [rows]):
            yield self._text(tiling)
            self.written += 1

    def stream(self, batches: Iterable["np.ndarray"]) -> None:
        from squaredeal.tasks.solve import tilings as tilings_of

        if self.is_image:
            self.print(tilings_of(self.puzzle, batches))
        else:
            self._send(data for rows in batches for data in self.encode(rows))

    def print(self, found: Iterable[Tiling], captions: Sequence[str] = ()) -> None:
        if self.is_image:
            self._draw(found, captions)
            return

        def pieces() -> Iterator[bytes]:
            for tiling in found:
                yield self._text(tiling, captions[self.written] if captions else "")
                self.written += 1

        self._send(pieces())

    def _draw(self, found: Iterable[Tiling], captions: Sequence[str]) -> None:
        from squaredeal.pictures import images, scene

        sheet = []
        for tiling in found:
            sheet.append(tiling)
            self.check_room(len(sheet))
        if sheet and self.path:
            data = (images.svg if self.form == "svg" else images.png)(scene.scene(sheet, captions))
            with atomic.replacing(self.path) as file:
                file.write(data)
        self.written = len(sheet)

    def _send(self, pieces: Iterable[bytes]) -> None:
        """A file that holds something is replaced only by a run that ends well, or at its time limit."""
        stopped = None
        with ExitStack() as stack:
            file: BinaryIO | None = None
            try:
                for data in pieces:
                    file = file or self._open(stack)
                    if file.isatty():
                        console.bar.clear()
                    file.write(data)
                    file.flush()
            except TimeLimitReached as stop:
                stopped = stop
        if stopped:
            raise stopped

    def _open(self, stack: ExitStack) -> BinaryIO:
        if self.path is None:
            sys.stdout.flush()
            return sys.stdout.buffer
        if os.path.isfile(self.path) and os.path.getsize(self.path):
            return stack.enter_context(atomic.replacing(self.path, sync=False))
        stack.enter_context(atomic.reporting(self.path))
        return stack.enter_context(open(self.path, "wb"))
