"""Tiles as packed integers, and the ways in which one can lie."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple, NewType

Edge = int  # a colour's number, or WILD
Side = int  # counted clockwise round a cell, from 0
Face = NewType("Face", int)  # a byte that says how many edges there are, and then a byte for each edge

WILD = 255


def pack(edges: Iterable[Edge]) -> Face:
    """The edges as one integer, a face. Faces of one shape compare as their edges do, in order."""
    data = bytes(edges)
    return Face(len(data) << 8 * len(data) | int.from_bytes(data))


def unpack(face: Face) -> bytes:
    return face.to_bytes(face.bit_length() // 8 + 1)[1:]


class Pose(NamedTuple):
    """One way to lay a tile: mirror it about its first side if `flipped`, and then turn it clockwise."""

    flipped: bool = False
    turns: int = 0  # steps of one side
    at_corners: bool = False  # the tile lists its corners, so a mirror exchanges the first side's two ends

    def sources(self, sides: int) -> tuple[Side, ...]:
        """For each side of the posed tile, the side that its edge came from."""
        axis = self.turns + self.at_corners
        return tuple((axis - side if self.flipped else side - self.turns) % sides for side in range(sides))

    def of(self, tile: Face) -> Face:
        return _posed(tile, self)

    def __str__(self) -> str:
        return f"{'f' if self.flipped else 'r'}{self.turns}"


Poses = tuple[Pose, ...]


@lru_cache(maxsize=1 << 16)
def _posed(tile: Face, pose: Pose) -> Face:
    edges = unpack(tile)
    return pack(map(edges.__getitem__, _sources(pose, len(edges))))


_sources = cache(Pose.sources)


def mirrored(face: Face, at_corners: bool = False) -> Face:
    return Pose(True, 0, at_corners).of(face)


@cache
def allowed_poses(sides: int, rotate: bool, flip: bool, at_corners: bool = False) -> Poses:
    """The poses that the rules allow, the plainest first."""
    ways_up = (False, True) if flip else (False,)
    return tuple(
        Pose(flipped, turns, at_corners) for flipped in ways_up for turns in range(sides if rotate else 1)
    )


def faces_of(tile: Face, poses: Poses) -> list[Face]:
    """The different faces that a tile can show, least first."""
    return sorted({_posed(tile, pose) for pose in poses})


def least_face(tile: Face, poses: Poses) -> Face:
    """The least face that a tile can show. Tiles are of one kind if this is the same."""
    return min(_posed(tile, pose) for pose in poses)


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
