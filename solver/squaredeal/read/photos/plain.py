"""Reads tiles of plain coloured triangles, and finds the wild.

A triangle is taken to show its paint, times light that varies smoothly over the table, plus white glare.
"""

import cv2
import numpy as np

from squaredeal.read.photos.grouping import Groups, judged, renumbered
from squaredeal.read.photos.joins import Joins, Regrouping
from squaredeal.read.photos.lighting import GAMMA, WEIGHTS, seen_as, white_balance
from squaredeal.read.photos.lines import in_lab
from squaredeal.read.photos.numerics import Dendrogram

_GLARES = np.array([0, 0.01, 0.025, 0.05, 0.08, 0.12, 0.17, 0.23, 0.3, 0.4, 0.5, 0.65])  # shares of white
_GLARE_COST = 28  # in Lab units, for a glare as bright as white
_SAME_PAINT = 9  # Lab units, within which two groups are one colour
_NEW_PAINT = 45  # Lab units. An edge that must leave its paint gets a new one, if no other is as near as this
_STEP = 7  # Lab units across a diagonal, past which two triangles have two paints


def _triangles(tiles: np.ndarray, nearest: float, deepest: float) -> np.ndarray:
    """By tile and side, the pixels of that triangle between two depths, away from its borders."""
    down, across = (np.mgrid[: tiles.shape[1], : tiles.shape[2]] + 0.5) / tiles.shape[1]
    inside = (down > nearest) & (down < deepest) & (np.abs(across - 0.5) < 0.42 - down)
    return np.stack([np.rot90(tiles, side, (1, 2))[:, inside] for side in range(4)], 1)


def _unevenness(tiles: np.ndarray) -> np.ndarray:
    """How uneven each triangle's colour is, by tile and side, in Lab units."""
    pixels = _triangles(np.array([in_lab(cv2.blur(tile, (3, 3))) for tile in tiles]), 0.07, 0.4) * WEIGHTS
    return np.percentile(np.linalg.norm(pixels - np.median(pixels, 2)[:, :, None], axis=-1), 85, axis=2)


def is_plain(tiles: np.ndarray) -> bool:
    return bool(np.percentile(_unevenness(tiles), 65) < 8)


def paints(tiles: np.ndarray) -> np.ndarray:
    """By tile and side, the linear light of the darker part of each triangle, which has the least glare."""
    pixels = (_triangles(tiles, 0.07, 0.24) / 255) ** GAMMA
    order = np.argsort(pixels.min(-1), axis=-1)[..., pixels.shape[2] // 10 : pixels.shape[2] // 2]
    return np.median(np.take_along_axis(pixels, order[..., None], 2), 2)


def wilds(tiles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which tiles are wild, and which of those are in doubt.

    A wild has an emblem or a pattern where others have four triangles, or is all of a colour of its own.
    """
    colours = seen_as(paints(tiles))
    middles = _triangles(in_lab(tiles), 0.25, 0.42) * WEIGHTS
    offsets = middles - colours[:, :, None]
    oddness = np.linalg.norm(offsets, axis=-1) * (offsets[..., 0] < 3)  # glare only ever lightens
    contrast = np.percentile(oddness, 78, axis=(1, 2))
    has_emblem = (contrast > 20) | (np.sort(_unevenness(tiles))[:, 1] > 22)
    apart = np.linalg.norm(colours[:, :, None, None] - colours, axis=-1)
    is_even = apart[np.arange(len(tiles)), :, np.arange(len(tiles))].max((1, 2)) < 16
    apart[np.arange(len(tiles)), :, np.arange(len(tiles))] = np.inf
    is_alone = is_even & (apart.min((1, 2, 3)) > 14) & (len(tiles) > 8)
    if (has_emblem & is_even).any():
        is_alone &= has_emblem
    found = has_emblem & (is_even | (has_emblem.sum() == 1)) | is_alone
    if not found.any():  # glare may have faded the emblem
        found = is_even & (contrast == contrast.max()) & (contrast > 8)
    return found, found & ~(has_emblem & is_even)


def _levelled(light: np.ndarray, places: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Divides out the light, fitted as a quadratic over the table to each paint's brightest channel."""
    x, y = ((places - places.mean(0)) / (places.std() + 1e-9)).T
    terms = np.stack([x, y, x * x, y * y, x * y], 1)
    brightness, weights = np.log(light.max(1) + 0.01), np.ones(len(light))
    design = np.c_[terms, np.eye(labels.max() + 1)[labels]]
    damping = np.diag([0.5] * 5 + [1e-6] * (labels.max() + 1))
    for _ in range(4):
        fit = np.linalg.solve(design.T * weights @ design + damping, design.T * weights @ brightness)
        weights = 1 / (1 + ((brightness - design @ fit) / 0.08) ** 2)
    gain = terms @ fit[:5]
    return light / np.exp(gain - gain.mean())[:, None]


def _glared_costs(light: np.ndarray, centres: np.ndarray, white: np.ndarray) -> np.ndarray:
    """By tile, side, paint and the tile's glare: how badly they agree. One tile's triangles glare alike."""
    glared = seen_as(centres[:, None] + _GLARES[:, None] * white)
    costs = np.linalg.norm(seen_as(light)[:, None, None] - glared, axis=-1) + _GLARE_COST * _GLARES
    by_tile = costs.reshape(-1, 4, *costs.shape[1:])
    roots = np.sqrt(_GLARES)
    unlike = 22 * (np.abs(roots[:, None] - roots) - 0.15).clip(0)  # by a tile's glare and its triangle's
    return (by_tile[:, :, :, None] + unlike).min(-1)


def _to_paints(costs: np.ndarray) -> np.ndarray:
    """The distance from each triangle to each paint, under the glare that suits its tile best."""
    tile_glare = costs.min(2).sum(1).argmin(1)
    return costs[np.arange(len(costs)), :, :, tile_glare].reshape(4 * len(costs), -1)


def _centres(light: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.array([np.median(light[labels == group], 0) for group in np.unique(labels)])


def _steps(tiles: np.ndarray) -> np.ndarray:
    """For each triangle, how sharply the colour changes across its diagonal to the next one clockwise.

    Glare and shade change smoothly, so a sharp change proves that there are two paints.
    """
    down, across = (np.mgrid[: tiles.shape[1], : tiles.shape[2]] + 0.5) / tiles.shape[1]
    beyond, is_along = across + down - 1, (across - down > 0.3) & (across - down < 0.75)
    lab = in_lab(tiles) * WEIGHTS
    turned = np.stack([np.rot90(lab, side, (1, 2)) for side in range(4)], 1)
    own, next_ = (
        np.median(turned[:, :, is_along & (np.abs(beyond - offset) < 0.025)], 2) for offset in (-0.08, 0.08)
    )
    return np.linalg.norm(own - next_, axis=-1).ravel()


def _clockwise(values: np.ndarray) -> np.ndarray:
    """For each triangle, the value of the next one on its tile."""
    return np.roll(values.reshape(-1, 4), -1, axis=1).ravel()


def _apart(light: np.ndarray) -> np.ndarray:
    """The distance between every two triangles, in Lab units."""
    seen = seen_as(light)
    return np.linalg.norm(seen[:, None] - seen, axis=-1)


def _rough_labels(light: np.ndarray) -> np.ndarray:
    return Dendrogram(_apart(light), "average").below(2.5 * _SAME_PAINT)


def _fitted_paints(
    light: np.ndarray, white: np.ndarray, steps: np.ndarray, number: int | None
) -> tuple[np.ndarray, bool]:
    """The paints, and whether their number is sure.

    It starts with too many, and drops each that the others explain: those are mostly glare or shade.
    """
    most = max(_rough_labels(light).max() + 1, number or 0) + 4
    centres, is_sure = _centres(light, Dendrogram(_apart(light), "average").into(most)), True

    def proofs(labels: np.ndarray) -> int:
        return int(((labels != _clockwise(labels)) & (steps > _STEP)).sum())

    while True:
        labels = renumbered(_to_paints(_glared_costs(light, centres, white)).argmin(1))
        centres, sizes = _centres(light, labels), np.bincount(labels)
        if len(centres) <= (number or 1):
            return centres, is_sure
        costs = _glared_costs(light, centres, white)
        without = [_to_paints(np.delete(costs, n, 2)) for n in range(len(centres))]
        losses = np.array([each.min(1).sum() for each in without]) - _to_paints(costs).min(1).sum()
        # A colour on very few edges is less likely, so it must stand further off.
        strengths = (
            losses / sizes / (_SAME_PAINT * (1 + 1.5 / np.sqrt(sizes) + 0.5 * (sizes < 0.06 * len(light))))
        )
        strengths += [0.5 * max(0, proofs(labels) - proofs(each.argmin(1)) - 1) for each in without]
        if not number and 0.8 < strengths.min() < 1.25:
            is_sure = False
        if not number and strengths.min() > 1:
            return centres, is_sure
        centres = np.delete(centres, strengths.argmin(), 0)


def _taught(distances: np.ndarray, to_known: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The distances to the owner's colours, and then to the paints on which the owner has named no edge.

    Each named edge is an example of its colour. A paint joins a colour if the named edges that are typical
    of that paint are all of that colour, and is dropped if they are of several.
    """
    labels, names = distances.argmin(1), known[known >= 0]
    columns = [to_known[:, names == name].min(1) for name in range(known.max() + 1)]
    for paint, column in enumerate(distances.T):
        typical = set(known[(labels == paint) & (known >= 0) & (column < _SAME_PAINT)])
        if len(typical) == 1:
            name = typical.pop()
            columns[name] = np.minimum(columns[name], column)
        elif not typical and ((labels == paint) & (known < 0)).any():
            columns.append(column)
    return np.array(columns).T


def colours(
    tiles: np.ndarray,
    places: np.ndarray,
    pictures: np.ndarray,
    number: int | None,
    known: np.ndarray,
    joins: Joins,
) -> tuple[Groups, np.ndarray]:
    """The groups, and the paint of each in RGB. Each edge has a place, and the picture that it is in."""
    light = paints(tiles).reshape(-1, 3)
    seen = light = light * white_balance(light, pictures)
    white = np.percentile(seen, 97, axis=0) ** 0.3
    white /= white.max()
    for _ in range(2):
        light = _levelled(seen, places, _rough_labels(light))
    steps = _steps(tiles)
    centres, is_sure = _fitted_paints(light, white, steps, number)
    distances = _to_paints(_glared_costs(light, centres, white))
    if (is_known := known >= 0).any():
        to_known = np.linalg.norm(seen_as(light)[:, None] - seen_as(light[is_known]), axis=-1) + 3
        distances = _taught(distances, to_known, known)
    labels = np.where(is_known, known, distances.argmin(1))
    if not joins.are_none:
        distances = np.pad(distances, ((0, 0), (0, 1)), constant_values=_NEW_PAINT)
        costs = distances - 1e3 * (known[:, None] == np.arange(distances.shape[1]))  # a name keeps its column
        mates = np.arange(distances.shape[1])
        labels = Regrouping(joins, known).annealed(labels, mates, lambda _, edges: costs[edges].sum(0), 0)
    used, labels = np.unique(labels, return_inverse=True)
    groups = judged(distances[:, used] + 3, labels)
    # Two triangles side by side have one paint just if there is no step between them.
    is_belied = np.where(labels == _clockwise(labels), steps > 1.5 * _STEP, steps < _STEP / 2)
    for one, other in zip(np.flatnonzero(is_belied), _clockwise(np.arange(len(labels)))[is_belied]):
        groups.margins[min(one, other, key=groups.margins.__getitem__)] = 0
    return groups._replace(is_number_sure=is_sure), 255 * _centres(light, labels).clip(0, 1) ** (1 / GAMMA)
