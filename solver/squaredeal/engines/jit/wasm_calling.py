"""In a browser, calls the kernels that `wasm_building` made."""

import ctypes
import json
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

FOLDER = Path(__file__).with_name("wasm")
# numba's settings for code that any processor with 128-bit vectors can run. Both sides must agree on them.
ENVIRONMENT = {"SQUAREDEAL_LANES": "4", "NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
_RESULT_WORDS = 16
_RETURNED, _RETURNED_NONE = 0, -2  # numba's codes


def _flatten(description: Any, value: Any, words: list[int]) -> None:
    """Appends a value's words, as numba passes them. A description is a form and its details."""
    form, details = description
    if form == "tuple":
        for part, item in zip(details, value, strict=True):
            _flatten(part, item, words)
    elif form == "scalar":
        words.append(struct.unpack("q", struct.pack("d", value))[0] if details == "float64" else int(value))
    elif [value.dtype.str, value.ndim] == details[:2] and (value.flags.c_contiguous or details[2] == "A"):
        address = value.__array_interface__["data"][0]
        words += [0, 0, value.size, value.itemsize, address, *value.shape, *value.strides]
    else:
        # numpy's default integer has 32 bits here, so an array that does not name its type ends up wrong.
        raise TypeError(f"a kernel needs an array of {details}, and not of {value.dtype}{value.shape}")


def loaded(name: str) -> Callable[..., Any]:
    takes, (form, gives) = json.loads((FOLDER / f"{name}.json").read_text())
    entry = ctypes.CDLL(str(FOLDER / f"{name}.so")).entry

    def call(*arguments: Any) -> Any:
        result = np.zeros(_RESULT_WORDS + 1, np.int64)
        words = [result.ctypes.data, result[_RESULT_WORDS:].ctypes.data]
        _flatten(takes, arguments, words)
        packed = np.array([word % 2**64 for word in words], np.uint64)
        if entry(ctypes.c_void_p(packed.ctypes.data)) not in (_RETURNED, _RETURNED_NONE):
            raise RuntimeError(f"the kernel {name} raised an error")
        if form == "tuple":
            return tuple(result[: len(gives)].tolist())
        return bool(result[0] & 1) if gives == "bool" else int(result[0])

    return call
