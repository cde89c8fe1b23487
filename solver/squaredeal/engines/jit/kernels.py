"""Kernels: jitted functions that Python calls. numba is not loaded until one must be compiled.

A kernel allocates nothing, keeps its state in the caller's arrays, and returns after a quota of work. That
is what makes Ctrl-C, progress and checkpoints possible.
"""

import os
import sys
from collections.abc import Callable
from concurrent.futures import wait
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from squaredeal import clock

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

DISABLED = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")
IN_BROWSER = sys.platform == "emscripten"  # where there is no numba, and the kernels come ready compiled
_steps_to_load = 0 if IN_BROWSER else 300_000  # that Python could take in the time that numba needs to load


def stays_uncompiled(steps: int, steps_to_follow: float = 0) -> bool:
    """Whether Python should take so many more steps of a kernel itself. The results are the same either way.

    This is the ski-rental rule: numba is loaded once doing without it would have cost as much as loading it.
    """
    global _steps_to_load
    _steps_to_load -= steps
    return DISABLED or _steps_to_load > steps_to_follow


def is_numba_due() -> bool:
    """Whether kernels have stopped running uncompiled."""
    return not DISABLED and _steps_to_load <= 0


def load_numba_at_once() -> None:
    """From now on no kernel runs uncompiled, however little it has to do."""
    global _steps_to_load
    _steps_to_load = 0


def while_paused(build: Callable[[], Result]) -> Result:
    """Compile something, with the run's clock stopped."""
    load_numba_at_once()
    # LLVM can swallow a KeyboardInterrupt, so it works in a thread while this one listens.
    with clock.paused():
        building = clock.in_thread(build)
        while wait([building], 0.05).not_done:
            clock.check_deadline()
    return building.result()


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

    def _uncompiled(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        with np.errstate(over="ignore"):  # integers wrap round, as they do when compiled
            return self.function(*arguments, **keywords)

    def _compile(self, arguments: tuple[Any, ...]) -> Callable[Arguments, Result]:
        if IN_BROWSER:
            from squaredeal.engines.jit.wasm_calling import loaded

            return loaded(self.name)

        def build() -> Callable[Arguments, Result]:
            from squaredeal.engines.jit.compiler import compiled

            return compiled(self.function, arguments)

        return while_paused(build)


kernel = Kernel
KERNELS: list[Kernel[..., Any]] = []  # all that have been imported
