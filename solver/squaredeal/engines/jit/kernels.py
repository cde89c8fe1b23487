"""Kernels: jitted functions that Python calls. numba is not loaded until one must be compiled.

A kernel allocates nothing, keeps its state in the caller's arrays, and returns after a quota of work. That
is what makes Ctrl-C, progress and checkpoints possible.
"""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import wait
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from squaredeal import clock

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

DISABLED = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")
IN_BROWSER = sys.platform == "emscripten"  # where there is no numba, and the kernels come ready compiled
SMALL_BOARD = 16  # cells. A larger puzzle nearly always repays the half second that numba takes to load
UNCOMPILED_SECONDS = 0.4  # that a process spends in uncompiled kernels before it compiles them


class _Allowance:
    """The time that is left for running kernels uncompiled. Either way they give the same results."""

    seconds = 0 if IN_BROWSER else UNCOMPILED_SECONDS

    @classmethod
    def covers(cls, cells: int) -> bool:
        return DISABLED or (cells <= SMALL_BOARD and cls.seconds > 0)


def compile_at_once() -> None:
    """From now on no kernel runs uncompiled, however small the puzzle."""
    _Allowance.seconds = 0


class Kernel(Generic[Arguments, Result]):
    """A jitted function that Python calls, always with the same types. It releases the GIL."""

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self.function = function
        self.name = f"{function.__module__}.{function.__name__}"
        self._compiled: Callable[Arguments, Result] | None = None
        KERNELS.append(self)

    def __call__(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        if DISABLED:
            return self._uncompiled(*arguments, **keywords)
        if self._compiled is None:
            self._compiled = self._compile(arguments)
        return self._compiled(*arguments, **keywords)

    def for_board(self, cells: int) -> Callable[Arguments, Result]:
        """For one call. On a small board it runs uncompiled, while the allowance lasts."""
        return self._uncompiled if self._compiled is None and _Allowance.covers(cells) else self

    def _uncompiled(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        began = time.perf_counter()
        with np.errstate(over="ignore"):  # integers wrap round, as they do when compiled
            result = self.function(*arguments, **keywords)
        _Allowance.seconds -= time.perf_counter() - began
        return result

    def _compile(self, arguments: tuple[Any, ...]) -> Callable[Arguments, Result]:
        if IN_BROWSER:
            from squaredeal.engines.jit.wasm_calling import loaded

            return loaded(self.name)

        def build() -> Callable[Arguments, Result]:
            from squaredeal.engines.jit.compiler import compiled

            return compiled(self.function, arguments)

        compile_at_once()
        # LLVM can swallow a KeyboardInterrupt, so it works in a thread while this one listens.
        with clock.paused():
            building = clock.in_thread(build)
            while wait([building], 0.05).not_done:
                clock.heed()
        return building.result()


kernel = Kernel
KERNELS: list[Kernel[..., Any]] = []  # all that have been imported
