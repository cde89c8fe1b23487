"""The one guard that every output file goes through. A failure leaves the old file intact."""

import json
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from squaredeal.errors import InputError, is_closed_pipe
from squaredeal.puzzle import limits
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.text import option, printable

FilePath = str | os.PathLike[str]
PICTURES = (".svg", ".png", ".pdf")
_NOT_TEXT = (
    *PICTURES, ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".xlsx", ".xls", ".docx",
    ".zip", ".gz",
)  # fmt: skip
_PAUSES = (0.01, 0.05, 0.2, 0.5)  # seconds


@contextmanager
def reporting(path: FilePath) -> Iterator[None]:
    """Turn a failure to write into a message that names the file."""
    try:
        yield
    except OSError as error:
        if is_closed_pipe(error):
            raise
        raise InputError(f"{printable(os.fspath(path))}: cannot write it: {error.strerror}") from None


def suffix_of(path: FilePath) -> str:
    return Path(path).suffix.lower()


def is_same_file(one: FilePath, other: FilePath) -> bool:
    with suppress(OSError):
        return os.path.samefile(one, other)
    return os.path.realpath(one) == os.path.realpath(other)


def _holds_json_puzzle(path: FilePath, but_none_with: str | None) -> bool:
    with open(path, "rb") as file:
        data = file.read(limits.FILE_WITH_ART_BYTES)
    text = data.decode(json.detect_encoding(data), "replace")
    if but_none_with and re.search(rf'"{but_none_with}"\s*:', text):
        return False
    return bool(re.match(r"""(?is)\s*(?:\[\s*[\["{]|\{.*?["'](?:tiles|pieces|cards)["']\s*:)""", text))


def check_output(
    path: FilePath,
    keyword: str,
    puzzles: Iterable[Puzzle] = (),
    pictures: Iterable[str] = (),
    force: bool = False,
    own_key: str | None = None,
) -> None:
    """Fail now, and change nothing, if writing here would fail later, lose a puzzle or mislead.

    `pictures` are the suffixes, other than those of text, that the caller can write. Only `force` lets a JSON
    puzzle be replaced, or a file from which one of `puzzles` was read. `own_key` is a key that marks
    the caller's own kind of file, so that a challenge, or a certificate, may replace another.
    """
    if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in os.fspath(path):
        raise InputError(f"{option(keyword)} is the name of a file")
    if (suffix := suffix_of(path)) in _NOT_TEXT and suffix not in (pictures := list(pictures)):
        writes = f"draws {' and '.join(pictures)}" if pictures else "writes text"
        raise InputError(f"{option(keyword)} {writes}, but not {suffix}")
    if not force and os.path.isfile(path):
        with reporting(path):
            status = os.stat(path)
            was_read = any((status.st_dev, status.st_ino) in puzzle.origin.files for puzzle in puzzles)
            if was_read or _holds_json_puzzle(path, own_key):
                raise would_overwrite(keyword, "the puzzle", path)
    check_writable(path)


def would_overwrite(keyword: str, what: str, path: FilePath) -> InputError:
    return InputError(f"{option(keyword)} would overwrite {what}, {printable(os.fspath(path))}. {_advice()}")


def _advice() -> str:
    return f"Name another file, or replace it with {option('force', True)}"


def check_writable(path: FilePath) -> None:
    with reporting(path):
        if os.path.isdir(path) or os.path.isfile(path):
            open(path, "ab").close()
        if os.path.isfile(path) or not os.path.exists(path):
            # Not TemporaryFile: on Windows, in a denied folder, that tries new names almost for ever.
            trial = _draft_beside(Path(path).resolve())
            open(trial, "xb").close()
            trial.unlink(missing_ok=True)


def check_is_new(path: FilePath, force: bool) -> None:
    """Refuse to replace a file with a puzzle, since its owner may have mended it by hand."""
    if not force and os.path.isfile(path) and os.path.getsize(path):
        raise InputError(f"{printable(os.fspath(path))} already exists. {_advice()}")


def check_picture(path: FilePath, puzzles: Iterable[Puzzle], force: bool) -> None:
    check_output(path, "output", puzzles, PICTURES, force)
    if suffix_of(path) not in PICTURES:
        raise InputError(
            f"{option('output')} is a picture here, so its name must end in {', '.join(PICTURES)}"
        )


def _draft_beside(target: Path) -> Path:
    return target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")


def _replace(draft: Path, target: Path) -> None:
    """Rename the draft over the target.

    On Windows a virus scanner holds each new file for a moment, so a refusal is tried again.
    """
    for pause in _PAUSES:
        with suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(pause)
    os.replace(draft, target)


@contextmanager
def replacing(path: FilePath, sync: bool = True) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block ends without an error."""
    with reporting(path):
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:
                yield device
            return
        draft = _draft_beside(target := Path(path).resolve())
        try:
            with open(draft, "xb") as file:
                yield file
                file.flush()
                if sync:
                    os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            _replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)


def write(path: FilePath, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def write_all(file: BinaryIO, data: bytes) -> None:
    """Write every byte, since an unbuffered file may take only some at once."""
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) or 0 :]
