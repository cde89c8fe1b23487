"""Keeps compiled kernels on disk.

numba's own cache misses a change in another file, and takes no lock. So numba is only
ever shown a private folder for one kernel, an entry. Its name is a digest of all that the machine code
depends on. It is filled under another name, and then renamed into place.
"""

import hashlib
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PACKAGE = Path(__file__).parents[2]
_IMPORT = re.compile(r"^ *from squaredeal((?:\.\w+)*) import (\([^)]*\)|.*)", re.MULTILINE)


def folder() -> Path:
    import numba
    from numba.misc.appdirs import user_cache_dir

    return Path(numba.config.CACHE_DIR or user_cache_dir("squaredeal", appauthor=False))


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
    # numba also wants the file's path and time unchanged, or it would write into the finished entry.
    digest = hashlib.sha256(repr([str(file), file.stat().st_mtime, *circumstances]).encode())
    for source in sorted(sources_of(file)):
        digest.update(source.read_bytes())
    return f"kernel-{digest.hexdigest()[:24]}"


@contextmanager
def filling(entry: Path) -> Iterator[Path]:
    """A folder that becomes the entry, unless another process gets there first."""
    draft = entry.with_name(f"{entry.name}_{secrets.token_hex(4)}")
    draft.mkdir(parents=True)
    try:
        yield draft
        with suppress(OSError):
            draft.rename(entry)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
