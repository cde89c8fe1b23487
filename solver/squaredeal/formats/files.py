"""The one guard that every output file goes through. A failure leaves the old file intact."""

import errno
import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from squaredeal.errors import InputError
from squaredeal.model.puzzle import Puzzle
from squaredeal.text import option, printable

if sys.platform != "win32":
    import fcntl

FilePath = str | os.PathLike[str]
PICTURES = (".svg", ".png", ".pdf")
_NOT_TEXT = (
    *PICTURES,
    ".jpg",
    ".jpeg",
    ".gif",
    ".webp",
    ".bmp",
    ".tif",
    ".tiff",
    ".xlsx",
    ".xls",
    ".docx",
    ".zip",
    ".gz",
)
_DRAFT = re.compile(r"\..+\.[0-9a-f]{8}\.part")
_REPLACE_WAITS = (0.01, 0.05, 0.1, 0.3, 0.5, 1, 2)  # seconds


def is_closed_pipe(error: BaseException) -> bool:
    """Windows reports a closed pipe as an invalid argument."""
    return isinstance(error, BrokenPipeError) or (
        sys.platform == "win32"
        and isinstance(error, OSError)
        and error.errno == errno.EINVAL
        and not error.filename
    )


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


def check_output(
    path: FilePath, keyword: str, puzzles: Iterable[Puzzle] = (), pictures: Iterable[str] = ()
) -> None:
    """Fail now, and change nothing, if writing here would fail later, lose a puzzle or mislead.

    `pictures` are the suffixes, other than those of text, that the caller can write.
    """
    if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in os.fspath(path):
        raise InputError(f"{option(keyword)} is the name of a file")
    if (suffix := suffix_of(path)) in _NOT_TEXT and suffix not in (pictures := list(pictures)):
        writes = f"draws {' and '.join(pictures)}" if pictures else "writes text"
        raise InputError(f"{option(keyword)} {writes}, but not {suffix}")
    with reporting(path):
        if os.path.isdir(path) or os.path.isfile(path):
            status = os.stat(path)
            for puzzle in puzzles:
                if puzzle.origin.file == (status.st_dev, status.st_ino):
                    raise InputError(
                        f"{option(keyword)} would overwrite the puzzle, {printable(os.fspath(path))}"
                    )
    check_writable(path)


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
    """For a puzzle, which its owner may have mended by hand since it was last written."""
    if not force and os.path.isfile(path) and os.path.getsize(path):
        advice = f"Name another file, or replace it with {option('force', True)}"
        raise InputError(f"{printable(os.fspath(path))} already exists. {advice}")


def check_picture(path: FilePath, puzzles: Iterable[Puzzle]) -> None:
    check_output(path, "output", puzzles, PICTURES)
    if suffix_of(path) not in PICTURES:
        raise InputError(
            f"{option('output')} is a picture here, so its name must end in {', '.join(PICTURES)}"
        )


def _draft_beside(target: Path) -> Path:
    return target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")


def _remove_dead_drafts(target: Path) -> None:
    """Those that a killed run left. A live one is locked or, on Windows, cannot be removed."""
    with suppress(OSError):
        for name in os.listdir(target.parent):
            if name.startswith(f".{target.name[:100]}.") and _DRAFT.fullmatch(name):
                with suppress(OSError):
                    if sys.platform != "win32":
                        with open(target.parent / name, "rb") as file:
                            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    os.unlink(target.parent / name)


@contextmanager
def _new_file(draft: Path) -> Iterator[BinaryIO]:
    """A file that has this name once the block has ended well.

    On Linux it has none before, so it cannot be left behind.
    """
    try:
        if not os.path.isdir("/proc/self/fd"):
            raise OSError
        descriptor, is_named = os.open(draft.parent, getattr(os, "O_TMPFILE") | os.O_WRONLY, 0o666), False  # noqa: B009
    except (AttributeError, OSError):
        descriptor, is_named = (
            os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), 0o666),
            True,
        )
    with open(descriptor, "wb") as file:
        if sys.platform != "win32":
            with suppress(OSError):
                fcntl.flock(file, fcntl.LOCK_EX)
        yield file
        if not is_named:
            os.link(f"/proc/self/fd/{descriptor}", draft, src_dir_fd=descriptor)


def _replace(draft: Path, target: Path) -> None:
    """On Windows a virus scanner or an indexer may hold the file for a moment."""
    for wait in _REPLACE_WAITS:
        with suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(wait)
    return os.replace(draft, target)


@contextmanager
def replacing(path: FilePath, sync: bool = True) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block ends without an error."""
    with reporting(path):
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:
                yield device
            return
        target = Path(path).resolve()
        _remove_dead_drafts(target)
        if target.exists():
            open(target, "ab").close()  # a read-only file is not to be replaced
        draft = _draft_beside(target)
        try:
            with _new_file(draft) as file:
                yield file
                file.flush()
                if sync:
                    os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            _replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
        if sync:
            _sync_folder(target.parent)


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # some systems cannot
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write(path: FilePath, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def write_all(file: BinaryIO, data: bytes) -> None:
    """An unbuffered file may take only some of the bytes."""
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) or 0 :]
