"""Reads tiles that bear halves of pictures: which edges show the same half, and which two halves make one."""

from functools import cache
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from squaredeal.read.photos.grouping import Groups, grouped
from squaredeal.read.photos.lines import in_lab

_SIDE = 64  # pixels along a tile
_ROWS, _COLUMNS = slice(3, 25), slice(12, 52)  # the patch below an edge that is compared
# Down and across: printing, cutting and our own outlines are not exact.
_SHIFTS = list(product(np.linspace(-2.25, 2.25, 7), np.linspace(-3, 3, 9)))
_GAMMA = 2.2
_MOST_FADING = 1.6  # the ratio by which glare may lower one patch's contrast
_BROAD = 6  # pixels, over which colour counts for little, since that is how glare and shade vary
_SAME_SHAPE = 0.2  # the most that having one shape adds to a pair's cost, as a share of a usual cost
_PATTERN = 8  # the weight of the pattern of light and dark, against colour


class Pairing(NamedTuple):
    pairs: list[tuple[int, int]]  # of groups. With an odd number of groups, one is left over
    excess: float  # how much worse it is than the best, as a share of a usual wrong pair's cost


def _ground(light: np.ndarray) -> np.ndarray:
    """The commonest colour away from the middles of the edges."""
    corners = np.concatenate([np.rot90(light, side, (-3, -2))[..., 3:13, 3:13, :] for side in range(4)], -3)
    return np.median(corners.reshape(*light.shape[:-3], -1, 3), -2)


def levelled(tiles: np.ndarray) -> np.ndarray:
    """In Lab, with the light levelled and glare taken off; a fourth channel says how far a pixel is trusted.

    The tiles' own ground is the reference. Glare is where a wide patch has nothing as dark as that.
    """
    light = np.array([cv2.resize(tile, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA) for tile in tiles]) / 255
    light **= _GAMMA
    grounds = _ground(light) + 0.01
    usual = np.median(grounds, 0)
    gains = (usual / grounds).clip(0.75, 1.6) ** np.clip(
        usual.mean() / 0.25, 0, 1
    )  # a dark ground says little

    def cleared(tile: np.ndarray) -> np.ndarray:
        floor = cv2.morphologyEx(tile.min(-1), cv2.MORPH_OPEN, np.ones((15, 15), np.uint8))
        glare = cv2.GaussianBlur(floor - 1.15 * usual.min(), (0, 0), 3).clip(0)
        lab = in_lab(255 * (tile - glare[..., None]).clip(0, 1) ** (1 / _GAMMA))
        return np.dstack([lab, 1 / (1 + (glare / 0.3) ** 4)])

    return np.array(list(map(cleared, light * gains[:, None, None])))


def edges_of(lab: np.ndarray) -> np.ndarray:
    """Each tile four times, with each edge in turn at the top."""
    return np.array([np.rot90(tile, side) for tile in lab for side in range(4)])


def _features(edge: np.ndarray) -> np.ndarray:
    """Colour, and the pattern of light and dark. Glare fades both, so each is raised where it is weak."""
    lab = cv2.GaussianBlur(edge[..., :3], (0, 0), 0.9)
    detail = lab[..., 0] - cv2.GaussianBlur(lab[..., 0], (0, 0), 5)
    pattern = _PATTERN * detail / np.sqrt(cv2.GaussianBlur(detail**2, (0, 0), 6) + 4**2)
    chroma = np.hypot(lab[..., 1], lab[..., 2])[..., None]
    colour = np.dstack([0.3 * lab[..., 0], 70 * lab[..., 1:] / (chroma + 60)])
    return np.dstack([pattern, colour - 0.85 * cv2.GaussianBlur(colour, (0, 0), _BROAD)])


def _window() -> np.ndarray:
    """A patch counts less towards its rim, where other pictures begin."""
    down, across = np.mgrid[_ROWS, _COLUMNS] / _SIDE
    return np.clip((1.1 - np.hypot(down / 0.4, (across - 0.49) / 0.3)) / 0.4, 0, 1)[..., None]


def distances(edges: np.ndarray) -> np.ndarray:
    """Between every two edges, at the shift and the contrast that suit them best."""
    features, trusts, window = list(map(_features, edges)), edges[..., 3].copy(), _window()

    def patches(down: float, across: float) -> tuple[np.ndarray, np.ndarray]:
        """The values of each, and their weights."""
        move = np.array([[1, 0, across - _COLUMNS.start], [0, 1, down - _ROWS.start]], float)
        values, trust = (
            np.array([cv2.warpAffine(image, move, window.shape[1::-1]) for image in images])
            for images in (features, trusts)
        )
        return values.reshape(len(edges), -1), np.repeat(trust[..., None] * np.sqrt(window), 4, -1).reshape(
            len(edges), -1
        )

    (a, a_weights), least = patches(0, 0), np.full((len(edges),) * 2, np.inf)
    for shift in _SHIFTS:
        b, b_weights = patches(*shift)
        own = (a * a * a_weights) @ b_weights.T
        other = a_weights @ (b * b * b_weights).T
        fading = np.sqrt(other / own).clip(1 / _MOST_FADING, _MOST_FADING)
        squares = own * fading + other / fading - 2 * (a * a_weights) @ (b * b_weights).T
        least = np.minimum(least, squares / (a_weights @ b_weights.T))
    return np.sqrt(np.minimum(least, least.T).clip(0))


def _favour(sizes: np.ndarray) -> float:
    """Halves come in pairs, nearly every box has four pictures, and few have a half on only one edge."""
    usual = 0.012 * (len(sizes) % 2 == 0) + 0.015 * (len(sizes) == 8)
    return usual + 0.002 * len(sizes) - 0.015 * int((sizes == 1).sum())


def groups_of(edges: np.ndarray, number: int | None) -> Groups:
    """A busy picture differs more from its own copies than a plain one does, and so does one in glare.

    So each distance is weighed against how near its two edges come to any other.
    """
    apart = distances(edges)
    nearest = np.sort(apart, axis=1)[:, 1] + 1e-3
    return grouped(apart / np.outer(nearest, nearest) ** 0.4, number, _favour)


def mean_edges(edges: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.array([np.median(edges[labels == group, ..., :3], 0) for group in range(labels.max() + 1)])


def picture_colours(edge: np.ndarray, ground: np.ndarray) -> np.ndarray:
    """The pixels of a half picture that are not the tile's ground."""
    pixels = edge[_ROWS, _COLUMNS][_window()[..., 0] > 0.5]
    offsets = np.linalg.norm(pixels - ground, axis=-1)
    return pixels[offsets >= min(18, np.percentile(offsets, 85))]


def ground_of(lab: np.ndarray) -> np.ndarray:
    return np.median(_ground(lab[..., :3]), 0)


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
    shapes = np.linalg.norm(means[:, _ROWS, _COLUMNS] - ground, axis=-1).clip(0, 20) * _window()[..., 0]
    likeness = np.nan_to_num(np.corrcoef(shapes.reshape(len(means), -1)))
    return costs + _SAME_SHAPE * np.median(costs) * ((likeness - 0.85) / 0.15).clip(0)


def pairings(means: np.ndarray, ground: np.ndarray) -> list[Pairing]:
    """The cheapest few perfect matchings of the groups, the best first."""
    costs = np.pad(_pair_costs(means, ground), (0, len(means) % 2))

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
        return sorted(ways)[:3]

    found = best_few(tuple(range(len(costs))))
    usual = float(np.median(costs)) + 1e-6
    return [
        Pairing([pair for pair in pairs if pair[1] < len(means)], (cost - found[0][0]) / usual)
        for cost, pairs in found
    ]
