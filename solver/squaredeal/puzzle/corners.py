"""Tiles that match at their corners, as the engines see them: an edge's colour is its two corners."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from squaredeal.puzzle.colours import NO_MATE, Palette
from squaredeal.puzzle.tiles import WILD, Edge, Face, unpack


@dataclass(frozen=True)
class CornerPairs(Palette):
    """Numbers each pair of corner colours as one edge.

    An edge with colour c at both ends has the number c, so a border's colour keeps its number.
    """

    ends: tuple[tuple[Edge, Edge], ...] = ()  # of each edge colour, clockwise

    @classmethod
    def on(cls, palette: Palette, faces: Iterable[Face]) -> "CornerPairs":
        mixed = {
            pair
            for corners in map(unpack, faces)
            for pair in zip(corners, corners[1:] + corners[:1])
            if pair[0] != pair[1]
        }
        ends = (*((colour, colour) for colour in range(len(palette))), *sorted(mixed))
        return cls(tuple(f"{palette.name(a)} to {palette.name(b)}" for a, b in ends), False, (), ends)

    @cached_property
    def _edge_with(self) -> dict[tuple[Edge, Edge], Edge]:
        return {pair: edge for edge, pair in enumerate(self.ends)} | {(WILD, WILD): WILD}

    @cached_property
    def mates(self) -> tuple[Edge, ...]:
        """The pair that each pair meets. A neighbour goes round the same two corners the other way."""
        return tuple(self._edge_with.get((b, a), NO_MATE) for a, b in self.ends)

    def edges_of(self, face: Face) -> bytes:
        corners = unpack(face)
        return bytes(map(self._edge_with.__getitem__, zip(corners, corners[1:] + corners[:1])))
