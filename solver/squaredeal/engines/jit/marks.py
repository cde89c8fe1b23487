"""Marks the functions that kernels may call. The compiler takes them from these lists."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

helpers: list[Callable[..., Any]] = []  # functions that jitted code may call
methods: list[Callable[..., Any]] = []  # the same, for the methods of named tuples
# Functions that stand for a machine operation. `intrinsics` has an emitter of the same name for each.
machine_ops: list[Callable[..., Any]] = []


def helper(function: Function) -> Function:
    """Mark a function that kernels call."""
    helpers.append(function)
    return function


def method(function: Function) -> Function:
    """Mark a method of a named tuple that jitted code calls."""
    methods.append(function)
    return function


def machine_op(function: Function) -> Function:
    """Mark an operation that has its own machine code.

    Its body says what it does, and serves uncompiled kernels.
    """
    machine_ops.append(function)
    return function
