"""Writes tilings: to a stream, a text file or a picture."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import BinaryIO
from urllib.parse import quote

import numpy as np

from squaredeal import clock, options
from squaredeal.errors import InputError, TimeLimitReached
from squaredeal.puzzle import limits
from squaredeal.puzzle.colours import Palette
from squaredeal.puzzle.drawing import boards
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.tiles import Face
from squaredeal.puzzle.tiling import Tiling, showing, tilings_from
from squaredeal.text import option
from squaredeal.write import files
from squaredeal.write.pictures.rendering import rendered, speller, terminal_picture

_CHUNK_BYTES = 400_000  # stays in the cache
Output = files.FilePath | BinaryIO
Rows = list[list[str]]  # the text for each place on the board
FORMATS = ("picture", "line", "json")


def _escaped(name: str) -> str:
    if name == "/":
        return "%2F"
    return "".join(
        "%2E" if c == "." else quote(c) if c in ",%" or c.isspace() or not c.isprintable() else c
        for c in name
    )


def _inert(name: str) -> str:
    # A quote or a semicolon could start a new field, in which the same danger would lie.
    name = name.replace('"', "%22").replace(";", "%3B")
    return f"%{ord(name[0]):02X}{name[1:]}" if name[0] in "=+-@" else name


def face_text(palette: Palette, face: Face, for_spreadsheet: bool = False) -> str:
    """A face as the line form writes it.

    A spreadsheet would run a field that starts like a formula, so for one that character is encoded too.
    """
    names = list(map(_escaped, palette.spell(face)))
    if for_spreadsheet:
        names = [_inert(name) for name in names]
    return ("" if all(len(name) == 1 for name in palette.names) else ",").join(names)


def _line_of(rows: Rows) -> str:
    return " / ".join(map(" ".join, rows))


def _json_of(rows: Rows) -> str:
    return '{"grid": [' + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]}"


def as_line(tiling: Tiling, for_spreadsheet: bool = False) -> str:
    board, palette = tiling.puzzle.board, tiling.puzzle.palette
    texts = [face_text(palette, face, for_spreadsheet) for face in tiling.faces]
    return _line_of([["." if cell is None else texts[cell] for cell in row] for row in board.grid])


def as_json(tiling: Tiling) -> str:
    return json.dumps(tiling.as_dict())


class RecordEncoder:
    """Writes many tilings at once, as records with a field for each cell.

    Each face has a text. The short ones are padded with NULs, which are dropped at the end.
    """

    def __init__(self, puzzle: Puzzle, faces: list[str], hole: str, record: Callable[[Rows], str]) -> None:
        texts = [text.encode() for text in faces]
        width = max(map(len, texts))
        self.padded = min(map(len, texts)) < width
        self.texts = np.array(texts, f"S{width}").view(f"V{width}")
        rows = [[hole if cell is None else "\0" * width for cell in row] for row in puzzle.board.grid]
        template = f"{record(rows)}\n".encode()
        offsets = np.flatnonzero(np.frombuffer(template, np.uint8) == 0)[::width].tolist()
        self.lines = np.tile(np.frombuffer(template, np.uint8), (max(4, _CHUNK_BYTES // len(template)), 1))
        self.fields = [self.lines[:, at : at + width].view(self.texts.dtype)[:, 0] for at in offsets]

    def __call__(self, rows: np.ndarray) -> Iterator[bytes]:
        for first in range(0, len(rows), len(self.lines)):
            chunk = self.texts.take(rows[first : first + len(self.lines)].T)
            for field, texts in zip(self.fields, chunk):
                field[: len(texts)] = texts
            data = self.lines[: chunk.shape[1]].tobytes()
            yield data.replace(b"\0", b"") if self.padded else data


def _encoder(puzzle: Puzzle, form: str, for_spreadsheet: bool) -> RecordEncoder | None:
    """An encoder for many tilings at once, or None if a cell's text depends on more than its face."""
    if form == "line":
        faces = [face_text(puzzle.palette, face, for_spreadsheet) for face in puzzle.faces]
        return RecordEncoder(puzzle, faces, ".", _line_of)
    if form == "json" and len(puzzle.copies) == len(puzzle.tiles):
        faces = [json.dumps(showing(puzzle)[face][0].as_dict()) for face in puzzle.faces]
        return RecordEncoder(puzzle, faces, "null", _json_of)
    return None


class TilingWriter:
    def __init__(
        self, puzzle: Puzzle, output: Output, form: str | None, colour: bool = False, force: bool = False
    ) -> None:
        """A file's suffix gives the format, if `form` does not. `colour` paints pictures for a terminal."""
        self.puzzle, self.output, self.written = puzzle, output, 0
        self.path = output if isinstance(output, str | os.PathLike) else None
        if self.path is None and not hasattr(output, "write"):
            raise InputError(f"{option('output')} is the name of a file, or a binary stream")
        suffix = ""
        if self.path is not None:
            files.check_output(self.path, "output", [puzzle], files.PICTURES, force)
            suffix = files.suffix_of(self.path)
        self.is_image = suffix in files.PICTURES
        if form is not None and options.one_of(form, FORMATS, "format") != "picture" and self.is_image:
            raise InputError(f"a {suffix} file holds a picture, so it cannot take the {form} format")
        self.form = form or ("json" if suffix in (".json", ".jsonl") else "picture")
        self._suffix = suffix
        if self.form == "picture":
            self._picture = terminal_picture(puzzle, colour)
        self._records = _encoder(puzzle, self.form, for_spreadsheet=suffix == ".csv")

    @contextmanager
    def telling_how_far(self) -> Iterator[None]:
        """If a time limit ends this block, the number of tilings written is the error's `partial`."""
        try:
            yield
        except TimeLimitReached as stop:
            stop.partial = self.written
            raise

    def check_room(self, how_many: int) -> None:
        most = max(1, limits.PICTURE_TILES // sum(map(len, self.puzzle.board.grid)))
        if self.is_image and how_many > most:
            raise InputError(
                f"a picture holds at most {most:,} tilings of this board; ask for fewer, "
                f"as with {option('limit')}"
            )

    def _text(self, tiling: Tiling, caption: str = "") -> bytes:
        clock.check_deadline()
        if self.form == "json":
            return f"{as_json(tiling)}\n".encode()
        if self.form == "line":
            return f"{as_line(tiling, self._suffix == '.csv')}\n".encode()
        lines = ["" if self.written else self._picture.key(), *filter(None, [caption])]
        return "\n".join([*lines, self._picture.drawn(tiling), ""]).encode()

    def encode(self, rows: np.ndarray) -> Iterator[bytes]:
        """Rows of FaceIds, as text."""
        if self._records:
            yield from self._records(rows)
            self.written += len(rows)
            return
        for tiling in tilings_from(self.puzzle, [rows]):
            yield self._text(tiling)
            self.written += 1

    def write_rows(self, batches: Iterable[np.ndarray]) -> None:
        if self.is_image:
            self.write(tilings_from(self.puzzle, batches))
        else:
            self._send(data for rows in batches for data in self.encode(rows))

    def write(self, found: Iterable[Tiling], caption: Callable[[int], str] | None = None) -> None:
        """Write tilings. `caption` gives a picture's caption, from its place in the list."""

        def pieces() -> Iterator[bytes]:
            for n, tiling in enumerate(found):
                yield self._text(tiling, caption(n) if caption and self.form == "picture" else "")
                self.written += 1

        if self.is_image:
            self._draw(found, caption)
        else:
            self._send(pieces())

    def _draw(self, found: Iterable[Tiling], caption: Callable[[int], str] | None) -> None:
        sheet = []
        for tiling in found:
            sheet.append(tiling)
            self.check_room(len(sheet))
        if sheet and self.path:
            captions: Sequence[str] = list(map(caption, range(len(sheet)))) if caption else ()
            files.write(
                self.path, rendered([boards.sheet(sheet, captions, speller(self._suffix))], self._suffix)
            )
        self.written = len(sheet)

    def _send(self, pieces: Iterable[bytes]) -> None:
        """Write the output.

        A file that holds something is replaced only by a run that ends well, or at its time limit.
        """
        stopped = None
        with ExitStack() as stack:
            file: BinaryIO | None = None
            try:
                for data in pieces:
                    file = file or self._open(stack)
                    file.write(data)
                    file.flush()
            except TimeLimitReached as stop:
                stopped = stop
        if stopped:
            raise stopped

    def _open(self, stack: ExitStack) -> BinaryIO:
        if not isinstance(path := self.output, str | os.PathLike):
            return path
        if os.path.isfile(path) and os.path.getsize(path):
            return stack.enter_context(files.replacing(path, sync=False))
        stack.enter_context(files.reporting(path))
        return stack.enter_context(open(path, "wb"))
