"""Scenes as the bytes of a file, by the file's suffix. Each library is loaded only when it is needed."""

import importlib
from collections.abc import Sequence
from types import ModuleType

from squaredeal import clock
from squaredeal.errors import InputError
from squaredeal.pictures.scene import Scene


def _renderer(suffix: str) -> ModuleType:
    with clock.paused():
        return importlib.import_module(f"squaredeal.pictures{suffix}")


def rendered(scene: Scene, suffix: str) -> bytes:
    """A picture of no particular size."""
    module = _renderer(suffix)
    if suffix == ".pdf":
        return bytes(module.pdf([scene]))
    return bytes(module.png(scene) if suffix == ".png" else module.svg(scene))


def printed(pages: Sequence[Scene], suffix: str, title: str) -> bytes:
    """Pages at their true size, a unit being a point."""
    if suffix == ".pdf":
        return bytes(_renderer(suffix).pdf(pages, title))
    if len(pages) > 1:
        raise InputError(f"this takes {len(pages)} pages, and a {suffix} file holds one; write a .pdf")
    module = _renderer(suffix)
    return bytes(module.png(pages[0], 72) if suffix == ".png" else module.svg(pages[0], "pt"))
