"""Judges outlines by what they hold.

A real tile shows four even triangles, or has edges that recur on other tiles. A quarter of a tile, a square
that straddles two, and a key of a keyboard do neither.
"""

from itertools import product

import numpy as np

from squaredeal.read.photos.lines import in_lab
from squaredeal.read.photos.quads import blurred, cut_out, lengths_of

_SIDE = 32  # pixels along a tile
_SHIFTS = list(product((-1, 0, 1), (-2, -1, 0, 1, 2)))  # down and across
_NOISE = 2.0  # in Lab units. Anything fainter counts for little


def _patches(edges: np.ndarray, down: int, across: int) -> np.ndarray:
    """The pattern below each edge, scaled so that the product of two is their correlation."""
    patches = edges[:, 2 + down : 12 + down, 8 + across : 24 + across]
    # A line along the edge would recur on anything square, so each row loses its mean.
    patches = (patches - patches.mean(2, keepdims=True)).reshape(len(edges), -1)
    return patches / np.sqrt((patches**2).sum(1, keepdims=True) + _NOISE**2 * patches.shape[1] / 12)


def _by_edge(tiles: np.ndarray) -> np.ndarray:
    """Each tile four times, with each of its edges in turn at the top."""
    return np.stack([np.rot90(tiles, side, (1, 2)) for side in range(4)], 1).reshape(-1, *tiles.shape[1:])


class Contents:
    """What some outlines hold, in a picture."""

    def __init__(self, rgb: np.ndarray, quads: np.ndarray) -> None:
        self.quads = quads
        tiles = blurred(in_lab(cut_out(rgb, quads, _SIDE)), 0.8)
        self.edges, self.details = _by_edge(tiles), _by_edge(tiles - blurred(tiles, 2.5))

    def triangles(self) -> np.ndarray:
        """For each outline, the share of its variance that four even triangles explain."""
        down, across = (np.mgrid[:_SIDE, :_SIDE] + 0.5) / _SIDE
        inside = (down > 0.05) & (np.abs(across - 0.5) < 0.43 - down)
        pixels = self.edges[:, inside].reshape(len(self.quads), 4, -1, 3)
        between, within = pixels.mean(2).var(1).sum(-1), pixels.var(2).sum(-1).mean(1)
        return between / (between + 4 * within + (2 * _NOISE) ** 2)

    def recurrence(self, among: "Contents") -> np.ndarray:
        """For each outline, how well its edges correlate with the most alike on tiles that lie elsewhere."""
        others = _patches(among.details, 0, 0)
        alike = np.max([_patches(self.details, *shift) @ others.T for shift in _SHIFTS], 0)
        distances = np.linalg.norm(self.quads.mean(1)[:, None] - among.quads.mean(1), axis=-1)
        is_elsewhere = distances > 0.6 * np.median(lengths_of(among.quads))
        alike *= np.kron(is_elsewhere, np.ones((4, 4)))
        # With about eight kinds of edge, at least this many others should be of an edge's own kind.
        fellows = max(1, len(others) // 16)
        return np.sort(alike)[:, -fellows:].reshape(len(self.quads), -1).mean(1)

    @property
    def is_paint(self) -> bool:
        return bool(np.percentile(self.triangles(), 60) > 0.5)

    def worth(self) -> float:
        """From 0 to 1: how like a box of tiles these are."""
        return float((self.triangles() if self.is_paint else self.recurrence(self)).mean())
