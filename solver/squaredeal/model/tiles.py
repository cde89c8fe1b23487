"""Tiles as packed integers, and the ways in which one can lie."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple, NewType

Edge = int  # a colour's number, or WILD
Side = int  # TOP, RIGHT, BOTTOM or LEFT
Face = NewType("Face", int)  # the four edges that a tile shows, a byte each, the top in the highest

TOP, RIGHT, BOTTOM, LEFT = SIDES = range(4)
SIDE_NAMES = ("top", "right", "bottom", "left")
WILD = 255


def pack(edges: Iterable[Edge]) -> Face:
    return Face(int.from_bytes(bytes(edges), "big"))


def unpack(face: Face) -> bytes:
    return face.to_bytes(4, "big")


def turned(face: Face, turns: int = 1) -> Face:
    """The face after some clockwise quarter turns."""
    shift = 8 * (turns % 4)
    return Face((face >> shift | face << (32 - shift)) & 0xFFFFFFFF)


def mirrored(face: Face) -> Face:
    """The face with its left and right edges exchanged."""
    top, right, bottom, left = unpack(face)
    return pack((top, left, bottom, right))


class Pose(NamedTuple):
    """One way to lay a tile: exchange left and right if `flipped`, and then turn it."""

    flipped: bool = False
    turns: int = 0

    def of(self, tile: Face) -> Face:
        return turned(mirrored(tile) if self.flipped else tile, self.turns)

    def __str__(self) -> str:
        return f"{'f' if self.flipped else 'r'}{self.turns}"


Poses = tuple[Pose, ...]


@cache
def allowed_poses(rotate: bool, flip: bool) -> Poses:
    """The plainest first."""
    sides_up = (False, True) if flip else (False,)
    return tuple(Pose(flipped, turns) for flipped in sides_up for turns in range(4 if rotate else 1))


def faces_of(tile: Face, poses: Poses) -> list[Face]:
    """The different faces that a tile can show, least first."""
    return sorted({pose.of(tile) for pose in poses})


def least_face(tile: Face, poses: Poses) -> Face:
    """Tiles are of one kind if this is the same."""
    return min(pose.of(tile) for pose in poses)


def opposite(side: Side) -> Side:
    return side ^ 2


def members(bits: int) -> Iterator[int]:
    """The positions of the set bits, lowest first."""
    while bits:
        low = bits & -bits
        yield low.bit_length() - 1
        bits ^= low


def bitset(positions: Iterable[int]) -> int:
    bits = 0
    for position in positions:
        bits |= 1 << position
    return bits
