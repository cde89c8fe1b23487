"""Tiles as packed integers.

edge   a colour's number, or WILD
face   the four edges that a tile shows as it lies, a byte each, with the top in the highest byte
kind   all the faces that one tile can show; identical tiles are copies of one kind
"""

from collections.abc import Iterable, Iterator

TOP, RIGHT, BOTTOM, LEFT = SIDES = range(4)
SIDE_NAMES = ("top", "right", "bottom", "left")
WILD = 255


def pack(edges: Iterable[int]) -> int:
    return int.from_bytes(bytes(edges), "big")


def unpack(face: int) -> bytes:
    return face.to_bytes(4, "big")


def turned(face: int, turns: int = 1) -> int:
    """The face after some clockwise quarter turns."""
    shift = 8 * (turns % 4)
    return (face >> shift | face << (32 - shift)) & 0xFFFFFFFF


def faces_of(tile: int, rotate: bool) -> list[int]:
    """The different faces that a tile can show, least first."""
    return sorted({tile, turned(tile), turned(tile, 2), turned(tile, 3)}) if rotate else [tile]


def kind_of(face: int, rotate: bool) -> int:
    return faces_of(face, rotate)[0]


def opposite(side: int) -> int:
    return side ^ 2


def members(bits: int) -> Iterator[int]:
    """The positions of the set bits, lowest first."""
    while bits:
        low = bits & -bits
        yield low.bit_length() - 1
        bits ^= low
