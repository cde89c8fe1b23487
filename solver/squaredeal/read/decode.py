"""Bytes to text, whichever way the file was saved."""

import codecs
import io
import json
import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from typing import IO, cast

from squaredeal.errors import refusal
from squaredeal.puzzle import limits
from squaredeal.text import printable

_WINDOWS = "squaredeal.windows-1252"
_PHOTOGRAPH = re.compile(rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP|....ftyp", re.DOTALL)
_NOT_TEXT = {
    b"\xd0\xcf\x11\xe0": "an old or locked Office file (.xls or .doc); save it as CSV or as .xlsx",
    b"{\\rtf": "a formatted document (RTF); save it as plain text",
    b"%PDF": "a formatted document (PDF); copy its tiles into a text file",
}
_BINARY = "this is binary data, not text in UTF-8, UTF-16 or Windows-1252"
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a"))


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    """Decode bytes that are not UTF-8.

    Older Windows programs save Windows-1252, whose letters beyond ASCII are not valid UTF-8.
    """
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252"), error.end


codecs.register_error(_WINDOWS, _as_windows_text)


def name_of(path: str | os.PathLike[str]) -> str:
    return "standard input" if os.fspath(path) == "-" else printable(os.fspath(path))


def is_photograph(data: bytes) -> bool:
    return bool(_PHOTOGRAPH.match(data))


def _clean(text: str) -> str:
    """Tidy decoded text. Raises UnicodeError for control characters, which no typed text has."""
    if re.search(r"[\x00-\x08\x0e-\x19\x1c-\x1f]", text):
        raise UnicodeError
    return re.sub(r"\r{1,3}\n|[\r\x0b\x0c\x85\u2028\u2029]", "\n", text.translate(_INVISIBLE))


def decode(data: bytes, name: str) -> str:
    for mark, kind in _NOT_TEXT.items():
        if data.startswith(mark):
            raise refusal(name, f"this is {kind}")
    try:
        return _clean(data.decode(json.detect_encoding(data), _WINDOWS))
    except UnicodeError:
        raise refusal(name, _BINARY) from None


def lines_of(path: str | os.PathLike[str]) -> Iterator[str]:
    """The lines of a file of any length, one at a time. `-` is standard input."""
    name = name_of(path)
    try:
        with nullcontext(sys.stdin.buffer) if os.fspath(path) == "-" else open(path, "rb") as file:
            buffered = io.BufferedReader(cast(io.RawIOBase, file))
            text = io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)), _WINDOWS)
            while line := text.readline(limits.STREAMED_LINE):
                if len(line) == limits.STREAMED_LINE:
                    raise refusal(name, f"a line is past the limit of {limits.STREAMED_LINE:,} characters")
                yield line if line.isascii() and "\0" not in line else _clean(line)
    except UnicodeError:
        raise refusal(name, _BINARY) from None
    except OSError as error:
        raise refusal(name, f"cannot read it: {error.strerror}") from None


def file_identity(file: IO[bytes]) -> tuple[int, int] | None:
    """What tells an open regular file from any other, whatever its name."""
    try:
        status = os.fstat(file.fileno())
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def read_file(path: str | os.PathLike[str]) -> tuple[bytes, tuple[int, int] | None]:
    """A puzzle file's bytes and identity. `-` is standard input."""
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            data = file.read(limits.FILE_WITH_ART_BYTES + 1)
            more = file.read(limits.PHOTO_BYTES + 1 - len(data)) if is_photograph(data) else b""
            return data + more, file_identity(file)
    except (OSError, ValueError, AttributeError) as error:
        raise refusal(name_of(path), f"cannot read it: {getattr(error, 'strerror', error)}") from None
