"""Writes a file so that a failure leaves the old one intact."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from squaredeal.errors import InputError, printable


@contextmanager
def reporting(path: str | os.PathLike[str]) -> Iterator[None]:
    """Turn a failure to write into a message that names the file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{printable(os.fspath(path))}: cannot write it: {error.strerror}") from None


@contextmanager
def replacing(path: str | os.PathLike[str], sync: bool = True) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block ends without an error."""
    with reporting(path):
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:
                yield device
            return
        target = Path(path).resolve()
        draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")
        try:
            with open(draft, "xb") as file:
                if target.exists():
                    open(target, "ab").close()  # a read-only file is not to be replaced
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                if sync:
                    os.fsync(file.fileno())
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
        if sync:
            with suppress(OSError):  # some systems cannot sync a folder
                folder = os.open(target.parent, os.O_RDONLY)
                try:
                    os.fsync(folder)
                finally:
                    os.close(folder)


def check_writable(path: str | os.PathLike[str]) -> None:
    """Fail now, and change nothing, if `replacing` would fail later."""
    with reporting(path):
        if os.path.isdir(path) or os.path.isfile(path):
            open(path, "ab").close()
        if os.path.isfile(path) or not os.path.exists(path):
            tempfile.TemporaryFile(dir=Path(path).resolve().parent).close()


def write_all(file: BinaryIO, data: bytes) -> None:
    """An unbuffered file may take only some of the bytes."""
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) or 0 :]
