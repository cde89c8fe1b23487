"""Compiles a kernel with numba, or loads it from the cache."""

import functools
import inspect
import logging
import platform
import re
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
from numba.extending import overload, overload_method

from squaredeal.engines.jit import cache, intrinsics, marks, processor
from squaredeal.errors import InputError
from squaredeal.text import printable

# Kernels allocate nothing, so they can do without reference counting, which is slow to compile and run.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INLINED = _OPTIONS | {"forceinline": True}
_TESTED = "numba>=0.62,<0.69"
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


def _register_helper(function: Callable[..., Any]) -> None:
    overload(function, jit_options=_INLINED, strict=False)(lambda *_: function)


def _register_method(function: Callable[..., Any]) -> None:
    @functools.wraps(function)
    def body_for(record: Any, *_: Any) -> Callable[..., Any] | None:
        return function if getattr(record.instance_class, function.__name__, None) is function else None

    options = _INLINED | {"boundscheck": True}  # users' functions call these
    overload_method(numba.types.NamedTuple, function.__name__, jit_options=options, strict=False)(body_for)


def _register_new_functions() -> None:
    while marks.machine_ops:
        intrinsics.register(marks.machine_ops.pop())
    while marks.helpers:
        _register_helper(marks.helpers.pop())
    while marks.methods:
        _register_method(marks.methods.pop())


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


def uncached(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """As `compiled`, for a kernel that has a user's code in it. The cache would miss a change in that."""
    with _lock:
        _register_new_functions()
        return _dispatcher(function, tuple(map(numba.typeof, arguments)), None)


def _cause_and_line(error: Exception, function: Callable[..., Any]) -> str:
    """The cause of a compile error: the first telling line of numba's message, and the user's line that it
    cites.
    """
    code, text = function.__code__, re.sub(r"\x1b\[[\d;]*m", "", str(error))
    lines = [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("Failed in")]
    cited = re.search(rf'{re.escape(Path(code.co_filename).name)}(?:", line | \()(\d+)', text)
    where = f"line {cited[1] if cited else code.co_firstlineno} of {code.co_filename}"
    return printable(f"on {where}: {lines[0][:200] if lines else repr(error)}")


def users_score(function: Any, arguments: tuple[Any, ...], what: str) -> Any:
    """A user's function that returns a number, compiled with every index checked."""
    function = getattr(function, "py_func", function)  # the user may have marked it for numba already
    with _lock:
        _register_new_functions()
        try:
            options = {"nogil": True, "error_model": "numpy", "boundscheck": True, "forceinline": True}
            dispatcher = numba.njit(**options)(function)
            dispatcher.compile(tuple(map(numba.typeof, arguments)))
            gives = dispatcher.nopython_signatures[0].return_type
            if not isinstance(gives, numba.types.Integer | numba.types.Float | numba.types.Boolean):
                raise TypeError(f"it must always return a number, and not {gives}")
        except Exception as error:  # numba raises errors of many kinds for code that it does not support
            raise InputError(f"numba cannot compile {what}, {_cause_and_line(error, function)}") from error
        return dispatcher
