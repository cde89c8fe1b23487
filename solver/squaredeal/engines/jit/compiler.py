"""Compiles a kernel with numba, or loads it from the cache."""

import functools
import inspect
import logging
import platform
import shutil
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from llvmlite import binding
from numba.extending import overload

from squaredeal.engines.jit import cache, intrinsics, marks, processor
from squaredeal.errors import InputError

# Kernels allocate nothing, so they can do without reference counting, which is slow to compile and run.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_TESTED = "numba>=0.61,<0.69"
_log = logging.getLogger("squaredeal")
_lock = threading.Lock()
dispatchers: dict[Callable[..., Any], Any] = {}


def _processor() -> list[object]:
    features = ""
    with suppress(RuntimeError):  # LLVM cannot tell them on every system
        features = binding.get_host_cpu_features().flatten()
    return [platform.machine(), binding.get_process_triple(), binding.get_host_cpu_name(), features]


def _circumstances() -> list[object]:
    """All that shapes the machine code, apart from our own source."""
    settings = ("CPU_NAME", "CPU_FEATURES", "ENABLE_AVX", "BOUNDSCHECK", "OPT")
    versions = [sys.version, numba.__version__, llvmlite.__version__, np.__version__]
    return [
        *_processor(),
        *versions,
        processor.LANES,
        processor.HAS_FMA,
        processor.HAS_COMPRESS,
        *(str(getattr(numba.config, s, "")) for s in settings),
    ]


def _register_helper(called: Callable[..., Any], body: Callable[..., Any]) -> None:
    def choose_body(*_: Any) -> Callable[..., Any]:
        return body

    overload(called, jit_options=_OPTIONS | {"forceinline": True}, strict=False)(choose_body)


def _register_new_functions() -> None:

    while marks.machine_ops:
        intrinsics.register(marks.machine_ops.pop())
    while marks.helpers:
        _register_helper(*marks.helpers.pop())


@functools.cache
def _announce(is_kept: bool) -> None:
    later = "later runs skip this" if is_kept else "no folder is writable to keep the result"
    _log.info("Compiling for this machine, which takes a few seconds (%s)...", later)


def _dispatcher(function: Callable[..., Any], signature: tuple[Any, ...], entry: Path | None) -> Any:
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(entry or users_folder)  # read once, as the dispatcher is made
    try:
        dispatcher = numba.njit(cache=entry is not None, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = users_folder
    dispatcher.compile(signature)
    dispatcher.disable_compile()
    return dispatcher


def _load_or_compile(function: Callable[..., Any], signature: tuple[Any, ...]) -> Any:
    with suppress(OSError):  # if the folder cannot be written, the kernel is compiled but not kept
        circumstances = [function.__name__, signature, *_circumstances()]
        entry = cache.folder() / cache.entry_name(Path(inspect.getfile(function)), circumstances)
        if entry.exists():
            try:
                return _dispatcher(function, signature, entry)
            except Exception:  # the entry is damaged; any other error comes again as it is made afresh
                shutil.rmtree(entry, ignore_errors=True)
        with cache.filling(entry) as draft:
            _announce(True)
            return _dispatcher(function, signature, draft)
    _announce(False)
    return _dispatcher(function, signature, None)


def compiled(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """The function as machine code, for arguments of these types."""
    with _lock:
        if function not in dispatchers:
            try:
                _log.debug("Began on the kernel %s", function.__name__, extra={"compiling": True})
                _register_new_functions()
                dispatchers[function] = _load_or_compile(function, tuple(map(numba.typeof, arguments)))
            except (ImportError, AttributeError, KeyError, TypeError, numba.NumbaError) as error:
                # The kernels lean on private parts of numba, which a new release of it may change.
                cause = str(error).strip().partition("\n")[0]
                raise InputError(
                    f"numba {numba.__version__} cannot compile squaredeal's kernels ({cause}). "
                    f"Upgrade squaredeal, or run: pip install '{_TESTED}'"
                ) from error
            finally:
                _log.debug("Done with the kernel %s", function.__name__, extra={"compiling": False})
        return dispatchers[function]
