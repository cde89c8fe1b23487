"""Finds which two halves make one picture."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from squaredeal.read.photos.likeness import SIDE, weight_in_half
from squaredeal.read.photos.quads import lengths_of

IN_HALF = weight_in_half(*(np.mgrid[:SIDE, :SIDE] + 0.5) / SIDE)
_MIDDLE = slice(12, -12)  # of a cut, beyond which the pictures of other edges may show
_SAME_SHAPE = 0.2  # the most that having one shape adds to a pair's cost, as a share of a usual cost
_FEWEST_JOINS = 8  # of tiles that lie solved. Fewer might agree by chance


class Pairing(NamedTuple):
    pairs: list[tuple[int, int]]  # of groups. With an odd number of groups, one is left over
    cost: float  # of its average pair, as a share of a usual wrong pair's


def mean_edges(edges: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The median picture of each group, and the ground that they are printed on, which is the commonest
    colour.

    A group's members may happen to lie in shade, so each picture is levelled by whatever ground it shows.
    """
    means = np.array([np.median(edges[labels == group], 0) for group in range(labels.max() + 1)])
    sample = means[:, 2::7, 2::7].reshape(-1, 3)
    ground = sample[(np.linalg.norm(sample[:, None] - sample, axis=-1) < 7).sum(1).argmax()]
    for mean in means:
        offsets = mean[: SIDE // 2] - ground
        if (is_ground := np.linalg.norm(offsets * (0.4, 1, 1), axis=-1) < 9).mean() > 0.1:
            mean -= np.median(offsets[is_ground], 0)
    return means, ground


def picture_colours(edge: np.ndarray, ground: np.ndarray) -> np.ndarray:
    """The pixels of a half picture that are not the tile's ground."""
    pixels = edge[IN_HALF > 0.5]
    offsets = np.linalg.norm(pixels - ground, axis=-1)
    return pixels[offsets >= min(18, np.percentile(offsets, 85))]


def _gaps(cuts: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How badly each row of pixels goes on into each other: in its colours, and in where those change."""
    own, other = (np.gradient(each, axis=1)[:, _MIDDLE].reshape(len(each), -1) for each in (cuts, others))
    agreement = 2 * own @ other.T / ((own**2).sum(1)[:, None] + (other**2).sum(1) + 30)
    return np.linalg.norm(cuts[:, None] - others, axis=-1)[:, :, _MIDDLE].mean(-1) * (1.05 - agreement) ** 0.6


def _pair_costs(means: np.ndarray, ground: np.ndarray) -> np.ndarray:
    """Two halves go on from each other across the cut, and tend to have the same colours."""
    # The very first row is left out, since it may show the table.
    cuts = cv2.GaussianBlur(0.75 * means[:, 1] + 0.25 * means[:, 2], (0, 0), 0.9, sigmaY=1e-3) * (0.7, 1, 1)
    gaps = np.min([_gaps(cuts, np.roll(cuts[:, ::-1], across, 1)) for across in range(-2, 3)], 0)
    pixels = [picture_colours(mean, ground)[::3] * (0.7, 1, 1) for mean in means]
    strays = np.array(
        [
            [np.sort(np.linalg.norm(a[:, None] - b, axis=-1))[:, : len(b) // 8 + 1].mean() for b in pixels]
            for a in pixels
        ]
    )
    costs = (gaps + gaps.T) / 2 + 0.3 * (strays + strays.T)
    # Two tails meet as neatly as a head and a tail do, so halves of one shape are held a little apart.
    shapes = np.linalg.norm(means - ground, axis=-1).clip(0, 20) * IN_HALF
    likeness = np.nan_to_num(np.corrcoef(shapes[:, IN_HALF > 0]))
    return costs + _SAME_SHAPE * np.median(costs) * ((likeness - 0.85) / 0.15).clip(0)


def facing(quads: np.ndarray, pictures: np.ndarray) -> np.ndarray:
    """The joins as the tiles lie, each a row of two edges. If there are only a few, none is given."""
    middles = ((quads + np.roll(quads, -1, axis=1)) / 2).reshape(-1, 2)
    is_near = np.linalg.norm(middles[:, None] - middles, axis=-1) < 0.3 * np.median(lengths_of(quads))
    is_near &= np.kron(pictures[:, None] == pictures, np.ones((4, 4), bool)) & ~np.eye(
        len(middles), dtype=bool
    )
    joins = np.argwhere(np.triu(is_near))
    return joins if len(joins) >= _FEWEST_JOINS else joins[:0]


def pairings(
    means: np.ndarray, ground: np.ndarray, seen: set[tuple[int, int]], barred: set[tuple[int, int]]
) -> list[Pairing]:
    """The cheapest few perfect matchings of the groups, the best first.

    Pairs that were `seen` to fit are kept, and those that are `barred` are left out.
    """
    costs = _pair_costs(means, ground)
    costs /= np.median(costs) + 1e-6
    for pair in barred:
        costs[pair] = 10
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
