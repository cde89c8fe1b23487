"""Keeps compiled kernels on disk.

numba's own cache misses a change in another file, takes no lock, and trusts what it reads. So numba is only
ever shown a private folder for one kernel, an entry. Its name is a digest of all that the machine code
depends on. It is filled under another name, sealed with a checksum, and then renamed into place.
"""

import hashlib
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).parent.parent
_SEAL = "checksum"
_IMPORT = re.compile(r"^ *from squaredeal((?:\.\w+)*) import (\([^)]*\)|.*)", re.MULTILINE)
_ENTRY = re.compile(r"kernels?-[\w-]+")
_DAY = 86_400
_KEPT_DAYS, _MOST_ENTRIES = 30, 100


def sources_of(file: Path) -> list[Path]:
    """The file, and each of the package's files that it imports, however indirectly."""
    found = [file]
    for source in found:
        for module, names in _IMPORT.findall(source.read_text("utf-8")):
            stem = PACKAGE.joinpath(*module.split("."))
            for path in (stem, *(stem / name for name in re.findall(r"\w+", names))):
                if (path := path.with_suffix(".py")) not in found and path.is_file():
                    found.append(path)
    return found


def entry_name(file: Path, circumstances: Iterable[object]) -> str:
    # numba also wants the file's path and time unchanged, or it would write into the sealed entry.
    digest = hashlib.sha256(repr([str(file), file.stat().st_mtime, *circumstances]).encode())
    for source in sorted(sources_of(file)):
        digest.update(source.read_bytes())
    return f"kernel-{digest.hexdigest()[:24]}"


def _files(entry: Path) -> list[Path]:
    return sorted(path for path in entry.rglob("*") if path.is_file() and path.name != _SEAL)


def _checksum(entry: Path) -> bytes:
    digest = hashlib.sha256(entry.name.partition("_")[0].encode())
    for path in _files(entry):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest().encode()


class Cache:
    def __init__(self, users_folder: str) -> None:
        choices = (users_folder, platformdirs.user_cache_dir("squaredeal"), PACKAGE / "__pycache__")
        self.roots = [Path(root) for root in choices if root]
        self.root = next(filter(self._is_writable, self.roots), None)

    @staticmethod
    def _is_writable(root: Path) -> bool:
        try:
            (trial := root / f"kernel-trial_{secrets.token_hex(4)}").mkdir(parents=True)
            trial.rmdir()
        except OSError:
            return False
        return True

    def find(self, name: str) -> Path | None:
        """The entry, if it is there and whole. A damaged one is removed, so that it is made again."""
        if self.root is None or not (entry := self.root / name).exists():
            return None
        with suppress(OSError):
            if (entry / _SEAL).read_bytes() == _checksum(entry):
                with suppress(OSError):
                    os.utime(entry)
                return entry
        self.discard(entry)
        return None

    @staticmethod
    def discard(entry: Path) -> None:
        shutil.rmtree(entry, ignore_errors=True)

    @contextmanager
    def filling(self, name: str) -> Iterator[Path]:
        """A folder that becomes the entry, unless another process gets there first."""
        assert self.root is not None
        draft = self.root / f"{name}_{secrets.token_hex(4)}"
        draft.mkdir()
        try:
            yield draft
            with suppress(OSError):
                (draft / _SEAL).write_bytes(_checksum(draft))
                draft.rename(self.root / name)
                self._prune(self.root)
        finally:
            self.discard(draft)

    def _prune(self, root: Path) -> None:
        """Remove entries that have lain unused for long, and the oldest if there are many."""
        entries = [path for path in root.iterdir() if _ENTRY.fullmatch(path.name)]
        ages = sorted((time.time() - entry.stat().st_mtime, entry) for entry in entries)
        for rank, (age, entry) in enumerate(ages):
            if age > _KEPT_DAYS * _DAY or rank >= _MOST_ENTRIES:
                self.discard(entry)
