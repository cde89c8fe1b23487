"""How kernels are compiled and cached.

numba's cache goes stale, silently, when a callee in another file changes. So the cache folder is named
after a digest of every file that holds jitted code, and of the bounds-check setting, which numba's own
key leaves out.
"""

import functools
import hashlib
import logging
import os
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar, cast

import platformdirs

from squaredeal import clock

with clock.paused():
    import numba
    from llvmlite import ir
    from numba.core import cgutils, event
    from numba.extending import lower_builtin, type_callable

Function = TypeVar("Function", bound=Callable[..., Any])
log = logging.getLogger("squaredeal")

# Kernels allocate nothing, so they can do without reference counting, which is slow to compile and run.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_compiling = threading.Lock()


@functools.cache
def _cache_folder() -> str | None:
    package = Path(__file__).parent
    digest = hashlib.sha256(str(numba.config.BOUNDSCHECK).encode())
    for path in [package / "jit.py", *sorted(package.rglob("*kernel.py")), *sorted(package.rglob("*ops.py"))]:
        digest.update(path.read_bytes())
    for root in (numba.config.CACHE_DIR, platformdirs.user_cache_dir("squaredeal"), package / "__pycache__"):
        if root:
            folder = os.path.join(root, f"kernels-{digest.hexdigest()[:16]}")
            try:
                os.makedirs(folder, exist_ok=True)
                tempfile.TemporaryFile(dir=folder).close()
            except OSError:
                continue
            return folder
    return None


class _Announcer(event.Listener):
    """numba sends this event only when its cache has missed."""

    announced = False

    def on_start(self, _: object) -> None:
        if not _Announcer.announced:
            _Announcer.announced = True
            later = "later runs skip this" if _cache_folder() else "no folder is writable to keep the result"
            log.info("Compiling for this machine, which takes a few seconds (%s)...", later)

    def on_end(self, _: object) -> None:
        pass


def machine_op(result: Any, emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """In jitted code, replace calls of the decorated function with the LLVM that `emit` builds."""

    def register(function: Function) -> Function:
        def typer(a: Any, b: Any = None, c: Any = None, d: Any = None) -> Any:
            return result

        type_callable(function)(lambda context: typer)
        lower_builtin(function, numba.types.VarArg(numba.types.Any))(emit)
        return function

    return register


def element_pointer(context: Any, builder: Any, signature: Any, arguments: Any, span: int) -> Any:
    """For a machine_op whose first arguments are a flat array and an index. Honours NUMBA_BOUNDSCHECK."""
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    index = context.cast(builder, arguments[1], signature.args[1], numba.types.intp)
    if numba.config.BOUNDSCHECK:
        for end in (index, builder.add(index, index.type(span - 1))):
            cgutils.do_boundscheck(context, builder, end, array.nitems)
    return builder.gep(array.data, [index])


def splat(builder: Any, value: Any, lanes: int) -> Any:
    """For a machine_op: a vector with the value in every lane."""
    first = builder.insert_element(ir.VectorType(value.type, lanes)(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), lanes)(None))


def helper(function: Function) -> Function:
    """A jitted function that only other jitted functions call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


def kernel(function: Function) -> Function:
    """A jitted function that Python calls, always with the same types. It releases the GIL."""
    if numba.config.DISABLE_JIT:
        return function
    compiled: list[Any] = []

    def build(arguments: tuple[Any, ...]) -> None:
        with _compiling, event.install_listener("numba:compile", _Announcer()):
            if compiled:
                return
            signature = tuple(numba.typeof(argument) for argument in arguments)
            folder, users_folder = _cache_folder(), numba.config.CACHE_DIR
            numba.config.CACHE_DIR = folder or users_folder
            try:
                dispatcher = numba.njit(cache=bool(folder), **_OPTIONS)(function)
            finally:
                numba.config.CACHE_DIR = users_folder
            try:
                dispatcher.compile(signature)
            except Exception:  # a full disk or a damaged cache file; a true error comes again below
                dispatcher = numba.njit(**_OPTIONS)(function)
                dispatcher.compile(signature)
            compiled.append(dispatcher)

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        if not compiled:
            # LLVM can swallow a KeyboardInterrupt, so it works in a thread while this one listens.
            pool = ThreadPoolExecutor(1)
            with clock.paused():
                building = pool.submit(build, arguments)
                pool.shutdown(wait=False)
                building.result()
        return compiled[0](*arguments)

    return cast(Function, call)
