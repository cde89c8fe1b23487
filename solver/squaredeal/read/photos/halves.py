"""Finds which two halves make one picture."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from squaredeal.read.photos.likeness import COLUMNS, ROWS, WHOLE_HALF
from squaredeal.read.photos.quads import lengths_of

_SAME_SHAPE = 0.2  # the most that having one shape adds to a pair's cost, as a share of a usual cost
_FEWEST_JOINS = 8  # of tiles that lie solved. Fewer might agree by chance


class Pairing(NamedTuple):
    pairs: list[tuple[int, int]]  # of groups. With an odd number of groups, one is left over
    cost: float  # of its average pair, as a share of a usual wrong pair's


def mean_edges(edges: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.array([np.median(edges[labels == group, ..., :3], 0) for group in range(labels.max() + 1)])


def picture_colours(edge: np.ndarray, ground: np.ndarray) -> np.ndarray:
    """The pixels of a half picture that are not the tile's ground."""
    pixels = edge[ROWS, COLUMNS][WHOLE_HALF > 0.5]
    offsets = np.linalg.norm(pixels - ground, axis=-1)
    return pixels[offsets >= min(18, np.percentile(offsets, 85))]


def _pair_costs(means: np.ndarray, ground: np.ndarray) -> np.ndarray:
    """Two halves go on from each other across the cut, and tend to have the same colours."""
    cuts = cv2.GaussianBlur(means[:, 1:3].mean(1), (0, 0), 0.9, sigmaY=1e-3) * (0.7, 1, 1)
    shifted = (np.roll(cuts[:, ::-1], across, 1) for across in range(-3, 4))
    gaps = np.min(
        [np.linalg.norm((cuts[:, None] - other)[:, :, 8:-8], axis=-1).mean(-1) for other in shifted], 0
    )
    pixels = [picture_colours(mean, ground)[::2] * (0.7, 1, 1) for mean in means]
    strays = np.array(
        [
            [np.sort(np.linalg.norm(a[:, None] - b, axis=-1))[:, : len(b) // 8 + 1].mean() for b in pixels]
            for a in pixels
        ]
    )
    costs = (gaps + gaps.T) / 2 + 0.2 * (strays + strays.T)
    # Two tails meet as neatly as a head and a tail do, so halves of one shape are held a little apart.
    shapes = np.linalg.norm(means[:, ROWS, COLUMNS] - ground, axis=-1).clip(0, 20) * WHOLE_HALF
    likeness = np.nan_to_num(np.corrcoef(shapes.reshape(len(means), -1)))
    return costs + _SAME_SHAPE * np.median(costs) * ((likeness - 0.85) / 0.15).clip(0)


def facing(quads: np.ndarray, pictures: np.ndarray) -> np.ndarray:
    """For each edge, the one that lies against it; or -1. With only a few such joins, none is given."""
    middles = ((quads + np.roll(quads, -1, axis=1)) / 2).reshape(-1, 2)
    is_near = np.linalg.norm(middles[:, None] - middles, axis=-1) < 0.3 * np.median(lengths_of(quads))
    is_near &= np.kron(pictures[:, None] == pictures, np.ones((4, 4), bool)) & ~np.eye(
        len(middles), dtype=bool
    )
    return np.where(is_near.any(1) & (is_near.sum() >= 2 * _FEWEST_JOINS), is_near.argmax(1), -1)


def pairings(means: np.ndarray, ground: np.ndarray, seen: set[tuple[int, int]]) -> list[Pairing]:
    """The cheapest few perfect matchings of the groups, the best first. Pairs that were `seen` are kept."""
    costs = _pair_costs(means, ground)
    costs /= np.median(costs) + 1e-6
    for pair in seen:
        costs[list(pair)] = costs[:, list(pair)] = 10
        costs[pair] = 0
    costs = np.pad(costs, (0, len(means) % 2))

    @cache
    def best_few(left: tuple[int, ...]) -> list[tuple[float, list[tuple[int, int]]]]:
        if not left:
            return [(0, [])]
        first, *others = left
        ways = (
            (costs[first, other] + cost, [(first, other), *pairs])
            for other in others
            for cost, pairs in best_few(tuple(each for each in others if each != other))
        )
        return sorted(ways)[:6]

    return [
        Pairing([pair for pair in pairs if pair[1] < len(means)], 2 * cost / len(costs))
        for cost, pairs in best_few(tuple(range(len(costs))))
    ]
