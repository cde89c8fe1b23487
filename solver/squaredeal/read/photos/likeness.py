"""Measures how unlike the pictures on every two edges are.

Two edges are compared in small blocks, and the blocks' differences are averaged geometrically. So the blocks
that agree closely count for much, and those that show scenery, a neighbouring picture or glare for little.
"""

from collections.abc import Iterator
from itertools import product

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from squaredeal import clock
from squaredeal.read.photos.lines import in_lab
from squaredeal.read.photos.quads import blurred

SIDE = 64  # pixels along a tile
_BLOCK, _STEP = 6, 5  # pixels along a block, and from one block to the next
_REACH = 4  # pixels by which a picture may be out of place. Printing, cutting and our outlines are not exact
_UNSHIFTED = (2 * _REACH + 1) ** 2 // 2
_CHANNELS = np.array([1, 1.5, 1.5], np.float32)  # the weights of L, a and b
# In Lab units, within which a pattern, and a hue, is too faint to count for much.
_PATTERN_NOISE, _HUE_NOISE = 0.7, 25
_HUES, _GREY = 24, 15  # the bins of a histogram of hues; and the chroma below which a pixel counts for little
# Differences run from 0 to 1. Below these, closer agreement counts for little more.
_PATTERN_FLOOR, _HUE_FLOOR = 0.1, 0.01


def edges_of(tiles: np.ndarray) -> np.ndarray:
    """Each tile four times in Lab, with each edge in turn at the top."""
    small = (in_lab(cv2.resize(tile, (SIDE, SIDE), interpolation=cv2.INTER_AREA)) for tile in tiles)
    return np.array([np.rot90(tile, side) for tile in small for side in range(4)])


def weight_in_half(
    down: np.ndarray, across: np.ndarray, depth: float = 0.42, width: float = 0.3
) -> np.ndarray:
    """An oval round the middle of the top edge, which fades where other pictures begin.

    Lengths are in sides.
    """
    return np.clip((1.1 - np.hypot(down / depth, (across - 0.5) / width)) / 0.4, 0, 1)


def _blocks(edges: np.ndarray) -> Iterator[tuple[np.ndarray, float, float]]:
    """Each block's pixels, by shift, edge and channel; and its weights in the half and near the cut."""
    smooth = blurred(edges, 0.6) * _CHANNELS
    padded = np.pad(smooth, ((0, 0), (_REACH, 0), (_REACH, 0), (0, 0)), "edge")
    windows = sliding_window_view(padded, (_BLOCK, _BLOCK), (1, 2))
    for top, left in product(range(1, SIDE // 2, _STEP), range((SIDE - _BLOCK) // 2 % _STEP, SIDE, _STEP)):
        down, across = (np.array([top, left]) + _BLOCK / 2) / SIDE
        if (weight := float(weight_in_half(down, across))) > 0.1:
            clock.check_deadline()
            shifted = windows[:, top : top + 2 * _REACH + 1, left : left + 2 * _REACH + 1]
            pixels = np.moveaxis(shifted, 0, 2).reshape(-1, len(edges), 3, _BLOCK**2)
            yield pixels, weight, float(weight_in_half(down, across, 0.16, 0.27))


def _faded(squares: np.ndarray, others: np.ndarray, most: float) -> np.ndarray:
    """The sum of two blocks' squares, once they are brought to one strength, as far as this ratio allows.

    So a block that glare or shade has weakened still agrees with its like.
    """
    fading = np.sqrt((others + 1e-6) / (squares + 1e-6)).clip(1 / most, most)
    return squares * fading + others / fading


def _patterns_by_shift(edges: np.ndarray) -> np.ndarray:
    """By shift, shifted edge and other edge: the mean logarithm of the difference between their patterns."""
    total, weights = np.zeros((1, 1, 1), np.float32), 0.0
    for pixels, weight, _ in _blocks(edges):
        patterns = (pixels - pixels.mean(-1, keepdims=True)).reshape(*pixels.shape[:2], -1) / _BLOCK
        squares, products = (patterns**2).sum(-1), patterns @ patterns[_UNSHIFTED].T
        agreement = 2 * products / (_faded(squares[..., None], squares[_UNSHIFTED], 4) + _PATTERN_NOISE**2)
        total = total + weight * np.log(_PATTERN_FLOOR + 1 - agreement.clip(0))
        weights += weight
    return total / weights


def _hues(edges: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """The differences in hue, at one shift for each two edges: over the whole half, and then near the cut."""
    differences, weights = [], []
    for pixels, *weight in _blocks(edges):
        hues = pixels[:, :, 1:].mean(-1)
        own, other = hues[shifts, np.arange(len(edges))[:, None]], hues[_UNSHIFTED]
        squares = _faded((own**2).sum(-1), (other**2).sum(-1), 2.5)
        difference = (squares - 2 * (own * other).sum(-1)) / (squares + _HUE_NOISE**2)
        differences.append(np.log(_HUE_FLOOR + difference.clip(0, 1)))
        weights.append(weight)
    return np.tensordot((weights / np.sum(weights, 0)).T, differences, 1)


def _hue_shares(edges: np.ndarray) -> np.ndarray:
    """The squared Hellinger distance between the halves' histograms of hue, wherever those hues lie.

    Hues are taken about the box's median colour, which is mostly its ground. Glare can then hide most of a
    picture, and still leave its colour.
    """
    weights = weight_in_half(*(np.mgrid[:SIDE:2, :SIDE:2] + 1) / SIDE)
    colours = (edges[:, ::2, ::2, 1:][:, weights > 0] - np.median(edges[:, ::4, ::4, 1:], (0, 1, 2))) @ (
        1,
        1j,
    )
    strengths = weights[weights > 0] * np.abs(colours) ** 2 / (np.abs(colours) ** 2 + _GREY**2)
    angles = np.angle(colours)[..., None] - np.arange(_HUES) * 2 * np.pi / _HUES
    counts = (np.exp((np.cos(angles) - 1) * (_HUES / 5) ** 2) * strengths[..., None]).sum(1) / weights.sum()
    roots = np.sqrt(counts / (counts.sum(1, keepdims=True) + 0.05))
    return ((roots[:, None] - roots) ** 2).sum(-1) + 1e-4


def distances(edges: np.ndarray) -> np.ndarray:
    """Squared distances between edges: by pattern, by hue, by hue near the cut, and by the shares of hues.

    Each has a median of 1. The first three compare two edges at the shift that lines up their patterns best.
    """
    by_shift = _patterns_by_shift(edges)
    patterns = by_shift.min(0)
    # Most of each floor is taken off again, so that edges which agree closely are near 0 but never at it.
    hues = np.exp(_hues(edges, by_shift.argmin(0))) - 0.9 * _HUE_FLOOR
    found = np.array([np.exp(patterns) - 0.9 * _PATTERN_FLOOR, *hues, _hue_shares(edges)], float)
    found = np.where(patterns <= patterns.T, found, found.swapaxes(1, 2)) * (1 - np.eye(len(edges)))
    return found / np.median(found, axis=(1, 2), keepdims=True)
