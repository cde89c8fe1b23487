"""Gathers the site's files: the page, Pyodide, numpy, OpenCV, this package, and its kernels."""

import hashlib
import importlib.metadata
import importlib.util
import json
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from squaredeal import version
from squaredeal.engines.jit import cache, wasm_calling
from squaredeal.errors import InputError, missing_extra
from squaredeal.page.site import downloads
from squaredeal.text import printable
from squaredeal.write import files

_STAND_INS = {"opencv.py": "cv2.py", "codec.py": "squaredeal/read/photos/codec.py"}
_STAMPED = ("offline.js", "workers.js")  # These are told which build they are of.
_LIST = "files.json"  # of a site's own files, with their sizes
_HERE, _PACKAGE = Path(__file__).parent, Path(version.__file__).parent
_log = logging.getLogger("squaredeal")


def _run(doing: str, *command: str | Path, **environment: str) -> None:
    _log.info("%s...", doing)
    done = subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        last_lines = " ".join(done.stderr.strip().splitlines()[-3:])
        raise InputError(f"{doing} failed: {printable(last_lines)}")


def _kept(name: str, make: Callable[[Path], None]) -> Path:
    """A folder that is slow to make, and so is kept with the compiled kernels."""
    if not (folder := cache.folder() / name).exists():
        with cache.filling(folder) as draft:
            make(draft)
    return folder


def _kernels_digest() -> str:
    sources = [source for part in ("engines", "game", "puzzle") for source in (_PACKAGE / part).rglob("*.py")]
    digest = hashlib.sha256(repr([version.__version__, importlib.metadata.version("numba")]).encode())
    for source in sorted(sources):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:24]


def _compile_kernels(folder: Path) -> None:
    # numba shows the LLVM code only of what it has just compiled, so it is given an empty cache.
    with tempfile.TemporaryDirectory() as empty:
        program = [sys.executable, "-m", "squaredeal.page.site.kernels", str(folder)]
        # Unoptimised, that code has no instruction of this machine's own, such as Arm's interleaved loads.
        settings = {"NUMBA_CACHE_DIR": empty, "NUMBA_DISABLE_JIT": "0", "NUMBA_OPT": "0"}
        environment = wasm_calling.ENVIRONMENT | settings
        _run("Compiling the kernels, which takes a minute or two", *program, **environment)


def _gather_python(folder: Path, fetched: Path, kernels: Path) -> None:
    """The packages that a worker imports."""
    for wheel in fetched.glob("*.whl"):
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(folder, [name for name in archive.namelist() if _is_needed(name)])
    shutil.copytree(
        _PACKAGE, folder / "squaredeal", ignore=shutil.ignore_patterns("__pycache__", "static", "cli")
    )
    shutil.copytree(kernels, folder / "squaredeal" / wasm_calling.FOLDER.relative_to(_PACKAGE))
    for source, target in _STAND_INS.items():
        shutil.copy(_HERE / "stand_ins" / source, folder / target)


def _is_needed(name: str) -> bool:
    return name.endswith((".py", ".so")) and not {"tests", "f2py", "testing"} & set(name.split("/"))


def _assemble(site: Path) -> None:
    pins = hashlib.sha256(Path(downloads.__file__).read_bytes()).hexdigest()[:16]
    fetched = _kept(f"downloads-{pins}", lambda folder: downloads.fetch(folder, _run))
    kernels = _kept(f"wasm-{_kernels_digest()}", _compile_kernels)
    shutil.copytree(_HERE.parent / "static", site)
    # The site's own transport takes the place of the server's.
    shutil.copytree(_HERE / "static", site, dirs_exist_ok=True)
    shutil.copytree(fetched / "site", site, dirs_exist_ok=True)
    with tempfile.TemporaryDirectory() as python:
        _gather_python(Path(python), fetched, kernels)
        (site / "package.json").write_text('{"type": "module"}')
        _run("Packing the Python", shutil.which("node") or "node", _HERE / "packing.mjs", site, python)
        (site / "package.json").unlink()
    contents = {path.relative_to(site).as_posix(): path.read_bytes() for path in sorted(site.rglob("*.*"))}
    digest = hashlib.sha256(b"".join(contents.values())).hexdigest()[:16]
    # A browser fetches the site afresh when `offline.js` changes. The page refuses another build's Python.
    for name in _STAMPED:
        (site / name).write_bytes(contents[name].replace(b"{digest}", digest.encode()))
    with zipfile.ZipFile(site / "python.zip", "a") as archive:
        archive.writestr(zipfile.ZipInfo("build.txt"), digest)
    (site / _LIST).write_text(json.dumps({name: (site / name).stat().st_size for name in contents}))


def _own_files(site: Path) -> list[str]:
    """The files that an earlier build wrote.

    The list may be anyone's, so it can name nothing outside the folder.
    """
    try:
        names = list(json.loads((site / _LIST).read_text("utf-8")).keys())
    except (OSError, ValueError, AttributeError):
        return []
    inside = [name for name in names if site.resolve() in (site / name).resolve().parents]
    return [*inside, _LIST] if "offline.js" in inside else []


def build(folder: Path) -> int:
    """Writes the site, in place of any earlier build, and leaves other files alone.

    Returns its size in bytes.
    """
    if not all(map(importlib.util.find_spec, ("pip", "ziglang"))):
        raise missing_extra("building the site needs pip and a linker for WebAssembly", "site")
    if not (shutil.which("npm") and shutil.which("node")):
        raise InputError("building the site needs Node.js 18 or later, with npm. On Debian: apt install npm")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{printable(str(folder))} is a file, and the site needs a folder")
    if (folder / "index.html").exists() and not _own_files(folder):
        raise InputError(f"{printable(str(folder))} holds another site. Give a new folder")
    with tempfile.TemporaryDirectory() as draft:
        _assemble(site := Path(draft, "site"))
        old, new = _own_files(folder), _own_files(site)
        if clashes := [name for name in new if name not in old and (folder / name).exists()]:
            raise InputError(
                f"the site would overwrite {printable(str(folder / clashes[0]))}. Give a new folder"
            )
        for name in new:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            files.write(folder / name, (site / name).read_bytes())
        for name in set(old) - set(new):
            (folder / name).unlink(missing_ok=True)
    return sum((folder / name).stat().st_size for name in new)
