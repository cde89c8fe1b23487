"""Measures how unlike the pictures on every two edges are, in several ways.

No one measure suits every box. One has a single shape printed in four colours, which may show only close to
the cut, and another has four shapes in one colour.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from squaredeal import clock
from squaredeal.read.photos.lighting import SIDE

ROWS, COLUMNS = slice(0, 28), slice(8, 56)  # the patch below an edge
# Down and across, in pixels. Printing, cutting and our own outlines are not exact.
_SHIFTS = list(product(range(-4, 5), range(-4, 5)))
_ABOVE = 4  # rows that a shift may reach above the edge, where nothing is trusted
_MOST_FADING = 1.6  # the ratio by which glare may lower one patch's contrast


def _window(depth: float, width: float, rim: float) -> np.ndarray:
    """Weights that fall off where other pictures begin, and on the rim of the card. Lengths are in sides."""
    down, across = (np.mgrid[ROWS, COLUMNS] + 0.5) / SIDE
    oval = np.clip((1.1 - np.hypot(down / depth, (across - 0.5) / width)) / 0.4, 0, 1)
    return (oval * np.clip(down / rim - 0.3, 0, 1)).astype(np.float32)


WHOLE_HALF, NEAR_CUT = _window(0.42, 0.3, 0.05), _window(0.15, 0.27, 0.03)


class _Measure(NamedTuple):
    channels: slice  # of `_features`
    window: np.ndarray
    may_fade: bool


_PATTERN, _DETAIL, _HUE, _LINES = slice(0, 1), slice(1, 4), slice(4, 6), slice(6, 9)
_ALIGNING = _Measure(_PATTERN, WHOLE_HALF, True)
_MEASURES = [
    _Measure(_DETAIL, WHOLE_HALF, True),
    _Measure(_DETAIL, NEAR_CUT, True),
    _Measure(_HUE, WHOLE_HALF, False),
    _Measure(_HUE, NEAR_CUT, False),
    _Measure(_LINES, WHOLE_HALF, True),
]


def _blurred(image: np.ndarray, pixels: float) -> np.ndarray:
    return cv2.GaussianBlur(image, (0, 0), pixels)


def _features(edge: np.ndarray) -> np.ndarray:
    """The pattern of light and dark; the detail of colour; hue; the direction of lines; and lastly trust."""
    lab = _blurred(edge[..., :3], 0.8)
    lightness = lab[..., 0]
    contrast = lightness - _blurred(lightness, 5)
    pattern = contrast / np.sqrt(_blurred(contrast**2, 6) + 4**2)
    hue = 70 * lab[..., 1:] / (np.hypot(lab[..., 1], lab[..., 2])[..., None] + 60)
    colour = np.dstack([0.3 * lightness, hue])
    dx, dy = cv2.Sobel(lightness, -1, 1, 0) / 8, cv2.Sobel(lightness, -1, 0, 1) / 8
    slope = np.hypot(dx, dy) + 1e-6
    lines = np.dstack([slope, (dx * dx - dy * dy) / slope, 2 * dx * dy / slope])
    lines /= np.sqrt(_blurred(slope**2, 5) + 0.5)[..., None]
    detail = colour - 0.85 * _blurred(colour, 6)
    return np.dstack([pattern, detail, _blurred(hue, 1.5), _blurred(lines, 1.8), edge[..., 3]])


def _patches(features: np.ndarray, measure: _Measure, down: int, across: int) -> tuple[np.ndarray, ...]:
    """For each edge: the weights of its pixels, their weighted values, and their weighted squares."""
    rows, columns = np.nonzero(measure.window)
    if measure.window is WHOLE_HALF:  # it is large and smooth, so every other row is enough
        rows, columns = rows[rows % 2 == 0], columns[rows % 2 == 0]
    pixels = features[:, rows + _ABOVE + down, columns + COLUMNS.start + across]
    values, weights = pixels[..., measure.channels], pixels[..., -1] * np.sqrt(measure.window[rows, columns])
    weighted = values * weights[..., None]
    return weights, weighted.reshape(len(features), -1), (weighted * values).sum(-1)


def _by_shift(features: np.ndarray, measure: _Measure) -> Iterator[np.ndarray]:
    """For each shift, the mean squared difference between every two edges."""
    weights, values, squares = _patches(features, measure, 0, 0)
    for shift in _SHIFTS:
        other_weights, other_values, other_squares = _patches(features, measure, *shift)
        own, other = squares @ other_weights.T + 1e-6, weights @ other_squares.T + 1e-6
        fading = np.sqrt(other / own).clip(1 / _MOST_FADING, _MOST_FADING) if measure.may_fade else 1
        total = own * fading + other / fading - 2 * values @ other_values.T
        yield total.clip(0) / (weights @ other_weights.T + 1e-6)


def distances(edges: np.ndarray) -> np.ndarray:
    """For each measure, the squared distances between edges, scaled so that the median is 1.

    Every measure compares two edges at the one shift that lines up their patterns best.
    """
    features = np.pad(np.array(list(map(_features, edges))), ((0, 0), (_ABOVE, 0), (0, 0), (0, 0)))
    aligning = (np.array(list(_by_shift(features, measure))) for measure in (_ALIGNING, _MEASURES[0]))
    misfits = np.sum([each / (np.median(each.min(0)) + 1e-9) for each in aligning], 0)
    best, least = misfits.argmin(0), misfits.min(0)
    found = np.zeros((len(_MEASURES), len(edges), len(edges)))
    for squares, measure in zip(found, _MEASURES):
        clock.heed()
        for shift, shifted in enumerate(_by_shift(features, measure)):
            squares[best == shift] = shifted[best == shift]
        squares[:] = np.where(least <= least.T, squares, squares.T)
        np.fill_diagonal(squares, 0)
    return found / (np.median(found, axis=(1, 2), keepdims=True) + 1e-9)
