"""How a puzzle was written down. None of this changes an answer; it serves messages and advice."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from squaredeal.findings import Doubt, Finding, Place
from squaredeal.puzzle.colours import Pair
from squaredeal.puzzle.symmetry import Cell


@dataclass(frozen=True)
class Origin:
    # The device and inode of each file that it was read from, so that no output overwrites one.
    files: tuple[tuple[int, int], ...] = ()
    order: str | None = None  # of the edges; None where it cannot be in doubt
    places: tuple[Place, ...] = ()  # where each tile stands in the file
    marked: tuple[tuple[int, Cell], ...] = ()  # (tile, cell), for pins that name a tile and so follow it
    placed: tuple[Cell, ...] = ()  # pins given as options, oldest first: a hint may take these back
    inferred: tuple[Pair, ...] = ()  # pairs of halves that nobody stated
    objections: tuple[
        Finding, ...
    ] = ()  # signs that it is not the puzzle that was meant. Any one bars an answer
    notices: tuple[Finding, ...] = ()  # what the owner should know about how the tiles were read

    # Each tile may have an image file, which shows it as it is written.
    art: tuple[bytes | None, ...] = field(default=(), repr=False)
    doubts: tuple[Doubt, ...] = ()  # what a photograph leaves unsure
    # As a puzzle file has them, so that the page can go on mending their reading.
    photographs: Mapping[str, Any] | None = field(default=None, repr=False, compare=False)
    is_scanned: bool = False
    is_assumed: bool = False  # the tiles are our guess at Square Deal's, of which we found no list


def data_url(image: bytes) -> str:
    kind = {b"\xff": "jpeg", b"R": "webp"}.get(image[:1], "png")
    return f"data:image/{kind};base64,{base64.b64encode(image).decode()}"
