"""Finds how large the tiles are, and a few clear ones, by trying squares of every size."""

from typing import NamedTuple

import cv2
import numpy as np

from squaredeal import clock
from squaredeal.read.photos import lines
from squaredeal.read.photos.quads import apart, areas_of, grid_over, resized, straightened

_PIXELS = 900  # along the picture's longer side
_MOST_ACROSS, _SIZE_STEP = 18, 1.13  # tiles that could lie along that side; the ratio of the sizes tried
_COARSE_SIDE = 20  # pixels along a tile
_MOST_SIZES = _MOST_BLOCKS = 3
_STRETCH = 1.12  # upwards. It undoes half of a usual slant, so that squares are found with or without one
FAINT = 0.22  # the least score of an outline that counts


class Family(NamedTuple):
    worth: float
    clearest: np.ndarray  # quads, in the picture's own pixels


class Squares(NamedTuple):
    families: list[Family]  # the likeliest first
    blocks: list[np.ndarray]  # the clearest squares that are large enough to be all the tiles


def insides(lab: np.ndarray, quads: np.ndarray) -> np.ndarray:
    """For each quad, a sample of its colours."""
    return straightened(lab, quads, 20)[:, 2:-2, 2:-2].reshape(len(quads), 16 * 16, 3)


def variety(lab: np.ndarray, quads: np.ndarray) -> np.ndarray:
    """How much each quad's colours vary. Light and dark count for less than hue."""
    spread = insides(lab, quads).std(1)
    return np.hypot(spread[:, 1], spread[:, 2]) + 0.3 * spread[:, 0]


def worth(lab: np.ndarray, quads: np.ndarray, scores: np.ndarray, side: float) -> float:
    """How well these outlines would do as a box of tiles, each so many pixels wide in the picture.

    It is the area that they cover, but very few count for less, so a grid beats its block. Colour within each
    outline counts, so tiles beat the keys of a keyboard.
    """
    quads, scores = quads[scores > FAINT], scores[scores > FAINT]
    if not len(quads):
        return 0
    colourful = (variety(lab, quads[:40]) / 11).clip(0.1, 1) ** 2
    return float(((scores - FAINT / 2) ** 2).sum() * colourful.mean()) * side**2 / (1 + 80 / len(quads) ** 3)


def _clearest(field: lines.Field, blocks: list[np.ndarray]) -> list[np.ndarray]:
    """The few of these rough squares whose outlines are clearest. No two are nearly the same."""
    quads, kept = lines.fitted(field.faint, np.reshape(blocks, (-1, 4, 2)), 0.025), list[np.ndarray]()
    for quad in quads[np.argsort(-lines.clarity(field, quads))]:
        if all(np.abs(quad - other).max() > 0.015 * _PIXELS for other in kept):
            kept.append(quad)
    return kept[:_MOST_BLOCKS]


def squares_in(rgb: np.ndarray) -> Squares:
    """The likely squares in a picture.

    At a slant a tile is only nearly a square, so each side is fitted alone.
    """
    scale = _PIXELS / max(rgb.shape) * np.array([1, _STRETCH])
    size = np.maximum(scale * rgb.shape[1::-1], 1).round().astype(int).tolist()
    lab = lines.in_lab(cv2.resize(rgb, size, interpolation=cv2.INTER_AREA))
    fields = {
        level: lines.directions(resized(lab, level))
        for level in (1, 0.5, 0.25)
        if level * min(lab.shape[:2]) > 8
    }
    found, side = list[tuple[Family, float]](), _PIXELS / _MOST_ACROSS
    blocks: list[np.ndarray] = []

    def consider(rough: np.ndarray, side: float) -> np.ndarray:
        level = min((each for each in fields if each * side > 65), default=1)
        quads = lines.fitted(fields[level].faint, rough * level, 0.1)
        quads = lines.fitted(fields[level].faint, quads[lines.scores(fields[level], quads) > FAINT / 2], 0.03)
        scores = lines.scores(fields[level], quads)
        order = np.argsort(-scores)[: int((scores > FAINT).sum())]
        quads, scores = (each[order][apart(quads[order])] for each in (quads / level, scores))
        if len(quads):
            side = float(np.sqrt(np.median(np.abs(areas_of(quads)))))
            clearest = quads[scores > 0.7 * scores[0]] / scale
            found.append((Family(worth(lab, quads, scores, side), clearest), side))
        return quads

    while (side := side * _SIZE_STEP) < min(lab.shape[:2]):
        clock.check_deadline()
        level = min((each for each in fields if each * side > 65), default=1)
        step = side * level / _COARSE_SIDE
        rough = lines.squares(resized(fields[level].faint, 1 / step), _COARSE_SIDE, 9, 1, 48)
        rough = ((rough + 0.5) * step - 0.5) / level
        if side > _PIXELS / 3:
            blocks += list(lines.fitted(fields[level].faint, rough[:8] * level, 0.1) / level)
        for block in consider(rough, side)[: int(side > _PIXELS / 4)]:
            # A square may be a block of tiles whose seams are too faint to be found alone.
            for across in range(2, 6):
                consider(grid_over(block, across, across), side / across)
    chosen: list[tuple[Family, float]] = []
    for family, side in sorted(found, key=lambda each: -each[0].worth):
        if all(abs(np.log(side / other)) > 0.15 for _, other in chosen):
            chosen.append((family, side))
    families = [family for family, _ in chosen[:_MOST_SIZES] if 4 * family.worth > chosen[0][0].worth]
    return Squares(families, [block / scale for block in _clearest(fields[1], blocks)])
