"""Compiles a user's two scores into the search loop."""

from collections import namedtuple
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from squaredeal.engines.jit.kernels import DISABLED, while_paused
from squaredeal.engines.search.constrained import kernel
from squaredeal.errors import InputError, described
from squaredeal.options import Hook
from squaredeal.text import quoted

Advance = Callable[..., tuple[int, int]]


@lru_cache
def _parameters_type(names: tuple[str, ...]) -> Any:
    """The named tuple for these parameters.

    Each list of names has one class, so new values need no compiling.
    """
    return namedtuple("Parameters", names) if names else kernel.NoParameters


def parameters_of(hook: Hook) -> Any:
    return _parameters_type(tuple(hook.parameters))(*hook.parameters.values())


def _loop_with(cell_score: Callable[..., float], face_score: Callable[..., float]) -> Advance:
    def advance(
        constraints: Any, position: Any, state: Any, depth: int, quota: int, found: Any, rows: int, luck: Any
    ) -> tuple[int, int]:
        return kernel.search(
            cell_score, face_score, constraints, position, state, depth, quota, found, rows, luck
        )

    return advance


_compiled: dict[tuple[object, ...], Advance] = {}


def _compile(hook: Hook, arguments: tuple[Any, ...]) -> Advance:
    from squaredeal.engines.jit import compiler

    state, what = arguments[2], f"the heuristic {quoted(hook.name)}"
    assert hook.cell_score
    cell_score = compiler.users_score(hook.cell_score, (state, 0), what)
    face_score = (
        compiler.users_score(hook.face_score, (state, 0, 0), what) if hook.face_score else kernel.any_face
    )
    return compiler.uncached(_loop_with(cell_score, face_score), arguments)


def loop_for(hook: Hook) -> Advance:
    """A function like `kernel.advance`, which follows the hook's scores."""
    key = hook.cell_score, hook.face_score, tuple(hook.parameters)

    def advance(*arguments: Any) -> tuple[int, int]:
        if key not in _compiled:
            assert hook.cell_score
            uncompiled = _loop_with(hook.cell_score, hook.face_score or kernel.any_face)
            _compiled[key] = uncompiled if DISABLED else while_paused(lambda: _compile(hook, arguments))
        try:
            return _compiled[key](*arguments)
        except Exception as error:
            raise InputError(f"the heuristic {quoted(hook.name)} failed: {described(error)}") from error

    return advance
