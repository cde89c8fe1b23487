"""Marks the functions that kernels may call. The compiler takes them from these lists."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

# Functions that jitted code may call, each with the function to compile for it.
helpers: list[tuple[Callable[..., Any], Callable[..., Any]]] = []
# Functions that stand for a machine operation. `intrinsics` has an emitter of the same name for each.
machine_ops: list[Callable[..., Any]] = []


def helper(function: Function) -> Function:
    """A function that kernels call."""
    helpers.append((function, function))
    return function


def helper_beside(twin: Function) -> Callable[[Function], Function]:
    """A helper whose loops are too slow uncompiled. Its twin does just the same with whole arrays."""

    def mark(function: Function) -> Function:
        helpers.append((twin, function))
        return twin

    return mark


def machine_op(function: Function) -> Function:
    """The body says what the operation does, and serves uncompiled kernels."""
    machine_ops.append(function)
    return function
