"""What the site takes from others: each pinned, checked against its hash, and shipped with its licence."""

import base64
import hashlib
import re
import shutil
import sys
import sysconfig
import tarfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from squaredeal.errors import InputError

# The next Pyodide, 314.0.8, uses wasm-gc on iOS, where that has crashed on loading (WebKit bug 293113).
_PYODIDE, _OPENCV = "pyodide@314.0.7", "@techstark/opencv-js@4.12.0-release.1"
_PLATFORM = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"]  # that of this Pyodide
_WHEELS = ["numpy==2.6.0", "openpyxl==3.1.5", "et_xmlfile==2.0.0", "defusedxml==0.7.1"]
SHA256 = {
    "pyodide": "66b7949e5a0cba2250b586d7e368bf12fb482800748d182c4618254b685ffaa0",
    "techstark": "e5745fae26adb6ba79e90ef3bf3b639b5b696187f7230c1b346785bc4a759a85",
    "numpy": "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    "openpyxl": "5282c12b107bffeef825f4617dc029afaf41d0ea60823bbb665ef3079dc79de2",
    "et_xmlfile": "7a91720bc756843502c3b7504c77b8fe44217c85c537d85037f0f536151b2caa",
    "defusedxml": "a352e7e428770286cc899e2542b6cdaedb2b4953ff269a210103ec58f6198a61",
}
_OPENCV_FILE = "opencv-4.12.0.js"
# Some file servers give a file that ends in .mjs a type that browsers will not run.
_FROM_NPM = {
    "pyodide": {
        "pyodide.mjs": "pyodide/pyodide.js",
        "pyodide.asm.mjs": "pyodide/pyodide.asm.js",
        "pyodide.asm.wasm": "pyodide/pyodide.asm.wasm",
        "pyodide-lock.json": "pyodide/pyodide-lock.json",
        "python_stdlib.zip": "pyodide/python_stdlib.zip",
    },
    "techstark": {"dist/opencv.js": _OPENCV_FILE},
}
_NOTICE = """This site carries the work of others, under these licences.

Pyodide 314.0.7, in pyodide/: the Mozilla Public License 2.0, https://mozilla.org/MPL/2.0/
  Its source is at https://github.com/pyodide/pyodide. It is a build of CPython, whose licence is below, made
  with Emscripten and musl, which have the MIT licence: https://github.com/emscripten-core/emscripten
OpenCV 4.12.0, in opencv-4.12.0.js and .wasm: the Apache License 2.0, which is below.
  Its source is at https://github.com/opencv/opencv. We moved the WebAssembly out of the script.
NumPy, openpyxl, et_xmlfile and defusedxml, in python.zip: their licences are below.
"""


def _checked(folder: Path, name: str) -> Path:
    (path,) = folder.glob(f"{name}-*")
    if hashlib.sha256(path.read_bytes()).hexdigest() != SHA256[name]:
        raise InputError(
            f"{path.name} is not the file that was expected: its SHA-256 differs. It was not used"
        )
    return path


def _is_licence(name: str) -> bool:
    return any(word in Path(name).name.upper() for word in ("LICEN", "COPYING")) and not name.endswith("/")


def _move_out_wasm(script: Path) -> None:
    """Give the WebAssembly that a script holds in base 64 a file of its own.

    A browser takes far more memory to load it from within the script.
    """
    before, encoded, after = re.split(
        rb'(?<=wasmBinaryFile=")data:[^,]*,([^"]*)', script.read_bytes(), maxsplit=1
    )
    (wasm := script.with_suffix(".wasm")).write_bytes(base64.b64decode(encoded))
    script.write_bytes(before + wasm.name.encode() + after)


def fetch(folder: Path, run: Callable[..., None]) -> None:
    """Download what the site needs: the wheels into the folder, and the files for the site itself into
    `site`.
    """
    npm = shutil.which("npm") or "npm"
    run("Fetching Pyodide and OpenCV", npm, "pack", _PYODIDE, _OPENCV, "--pack-destination", folder)
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary", ":all:", *_PLATFORM]
    run("Fetching numpy", *pip, *_WHEELS, "--dest", folder)
    (folder / "site" / "pyodide").mkdir(parents=True)
    ours = Path(sysconfig.get_path("stdlib"), "LICENSE.txt")  # CPython's; Pyodide's package has no copy
    licences = {"CPython": ours.read_bytes() if ours.exists() else b"https://docs.python.org/3/license.html"}
    for name in SHA256:
        if (path := _checked(folder, name)).suffix == ".whl":
            with zipfile.ZipFile(path) as wheel:
                licences |= {each: wheel.read(each) for each in filter(_is_licence, wheel.namelist())}
            continue
        with tarfile.open(path) as archive:
            files = {each.name: file.read() for each in archive if (file := archive.extractfile(each))}
        for source, target in _FROM_NPM[name].items():
            (folder / "site" / target).write_bytes(files[f"package/{source}"])
        licences |= {f"{path.stem}/{Path(each).name}": files[each] for each in filter(_is_licence, files)}
    _move_out_wasm(folder / "site" / _OPENCV_FILE)
    texts = (f"\n\n===== {name} =====\n\n".encode() + text for name, text in licences.items())
    (folder / "site" / "licences.txt").write_bytes(_NOTICE.encode() + b"".join(texts))
