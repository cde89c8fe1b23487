"""Quadrilaterals in a picture, and the plane in which they are squares of one size.

A quad is an array of four corners, clockwise, each (x, y). Functions here take a stack of them.
"""

import cv2
import numpy as np

from squaredeal.read.photos.numerics import robust_fit

UNIT = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)


def sides_of(quads: np.ndarray) -> np.ndarray:
    return np.roll(quads, -1, axis=-2) - quads


def lengths_of(quads: np.ndarray) -> np.ndarray:
    return np.linalg.norm(sides_of(quads), axis=-1)


def cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def areas_of(quads: np.ndarray) -> np.ndarray:
    """Each quad's area, which is negative if its corners go anticlockwise."""
    return cross(quads[..., 2, :] - quads[..., 0, :], quads[..., 3, :] - quads[..., 1, :]) / 2


def is_tile_shaped(quad: np.ndarray) -> bool:
    """Whether it is convex, goes clockwise, and is large enough to read."""
    steps = sides_of(quad)
    return bool((cross(steps, np.roll(steps, -1, axis=0)) > 0).all() and areas_of(quad) >= 100)


def upright(quad: np.ndarray) -> np.ndarray:
    """The same quad, starting from its top left corner."""
    steps = sides_of(quad)
    return np.roll(quad, -int(np.argmax(steps[:, 0] / np.linalg.norm(steps, axis=1))), axis=0)


def in_reading_order(quads: np.ndarray) -> np.ndarray:
    """The tiles in reading order.

    A row goes on from each tile to the nearest one on its right, so rows may slope.
    """
    centres, side = quads.mean(1), float(np.median(lengths_of(quads)))
    after: dict[int, int] = {}
    steps = centres[None] - centres[:, None]
    is_beside = (steps[..., 0] > 0.3 * side) & (
        np.abs(steps[..., 1]) < np.minimum(0.6 * steps[..., 0], 0.7 * side)
    )
    for left, right in sorted(
        np.argwhere(is_beside), key=lambda pair: np.hypot(*steps[tuple(pair)] * (1, 3))
    ):
        if left not in after and right not in after.values():
            after[left] = right
    rows = [[first] for first in range(len(quads)) if first not in after.values()]
    for row in rows:
        while row[-1] in after:
            row.append(after[row[-1]])
    slope = np.median([steps[pair][1] / steps[pair][0] for pair in after.items()] or [0])
    rows.sort(key=lambda row: np.mean(centres[row] @ (-slope, 1)))
    return quads[[tile for row in rows for tile in row]]


def mapped(points: np.ndarray, homography: np.ndarray) -> np.ndarray:
    moved = points @ homography[:, :2].T + homography[:, 2]
    return moved[..., :2] / moved[..., 2:]


def within(quads: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Where these points of the unit square lie in each quad, by its homography (Heckbert, 1989)."""
    a, b, c, d = np.moveaxis(quads.astype(np.float32)[..., None, :], -3, 0)
    skew, area = a - b + c - d, cross(b - c, d - c)
    g, h = (cross(skew, d - c) / area)[..., None], (cross(b - c, skew) / area)[..., None]
    x, y = points.astype(np.float32).reshape(-1, 2).T[..., None]
    found = (a + x * (b - a + g * b) + y * (d - a + h * d)) / (1 + g * x + h * y)
    return found.reshape(*quads.shape[:-2], *points.shape)


def sampled(image: np.ndarray, quads: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The image at these points of the unit square, in each quad.

    It is one call of OpenCV, since in a browser each call copies the whole image.
    """
    if not len(quads):
        return np.zeros((0, *points.shape[:-1], 3), image.dtype)
    places = within(quads, points.reshape(-1, 2))
    found = cv2.remap(image, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return found.reshape(len(quads), *points.shape[:-1], -1)


def straightened(image: np.ndarray, quads: np.ndarray, size: int) -> np.ndarray:
    """Each quad's contents, as a square of so many pixels."""
    steps = (np.arange(size) + 0.5) / size
    return sampled(image, quads, np.stack(np.meshgrid(steps, steps), -1))


def blurred(images: np.ndarray, sigma: float) -> np.ndarray:
    """Each of a stack of images, under a Gaussian blur. Mirrored rows keep one from leaking into the next."""
    reach = round(4 * sigma) + 1
    padded = np.pad(images, ((0, 0), (reach, reach), (0, 0), (0, 0)), "reflect")
    tall = cv2.GaussianBlur(padded.reshape(-1, *padded.shape[2:]), (0, 0), sigma)
    return tall.reshape(padded.shape)[:, reach:-reach]


def resized(image: np.ndarray, scale: float) -> np.ndarray:
    if scale == 1:
        return image
    return cv2.resize(
        image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    )


def cut_out(rgb: np.ndarray, quads: np.ndarray, size: int) -> np.ndarray:
    """Each quad's contents as a square. The picture is shrunk first, so that fine print does not alias."""
    shrink = min(1, 1.25 * size / float(np.median(lengths_of(quads))))
    return straightened(resized(rgb, shrink), (quads + 0.5) * shrink - 0.5, size)


def grid_over(block: np.ndarray, rows: int, cols: int) -> np.ndarray:
    """The cells of a quad that is divided evenly, in reading order."""
    cells = [(UNIT + np.array([col, row])) / (cols, rows) for row in range(rows) for col in range(cols)]
    return within(block, np.array(cells))


def hull_of(quads: np.ndarray) -> np.ndarray:
    """The corners of a block of quads: the furthest points along each of their diagonals."""
    points, steps = quads.reshape(-1, 2), sides_of(quads) @ (1, 1j)
    angles = np.angle((steps**4).sum()) / 4 + np.pi * (np.arange(4) / 2 - 0.75)
    return points[(points @ [np.cos(angles), np.sin(angles)]).argmax(0)]


def apart(quads: np.ndarray, most: int = 400) -> list[int]:
    """The quads that overlap no earlier one that is kept. Tiles that touch may seem to overlap a little."""
    centres, sizes, areas = quads.mean(1), lengths_of(quads).max(1), np.abs(areas_of(quads))
    outlines, kept = quads.astype(np.float32), list[int]()

    def overlaps(one: int, other: int) -> bool:
        return cv2.intersectConvexConvex(outlines[one], outlines[other])[0] > 0.12 * min(
            areas[one], areas[other]
        )

    for n in range(len(quads)):
        distances = np.linalg.norm(centres[kept] - centres[n], axis=1) / (sizes[kept] + sizes[n])
        if not (distances < 0.25).any() and not any(
            overlaps(n, kept[k]) for k in np.flatnonzero(distances < 0.71)
        ):
            kept.append(n)
        if len(kept) == most:
            break
    return kept


def plane_of(quads: np.ndarray) -> np.ndarray:
    """The homography that takes the quads as near as it can to squares of side 1.

    Where there are few, it leans towards a picture taken from straight above.
    """
    (x, y), size = quads.mean((0, 1)), float(np.median(lengths_of(quads)))
    centring = np.array([[1, 0, -x], [0, 1, -y], [0, 0, size]]) / size
    centred = mapped(quads, centring)

    def homography(p: np.ndarray) -> np.ndarray:
        return np.array([[1 + p[0], p[1], 0], [p[1], 1 + p[2], 0], [p[3], p[4], 1]])

    def errors(p: np.ndarray) -> np.ndarray:
        flat = mapped(centred, homography(p))
        diagonals = np.linalg.norm(flat[:, :2] - flat[:, 2:], axis=-1) / np.sqrt(2)
        return np.concatenate([lengths_of(flat).ravel() - 1, diagonals.ravel() - 1, 0.3 * p[3:]])

    return homography(robust_fit(errors, np.zeros(5), 0.02)) @ centring


def misfits(quads: np.ndarray, plane: np.ndarray) -> np.ndarray:
    """How far each quad is from a square of side 1 in the plane, as a share of that side."""
    flat = mapped(quads, plane)
    diagonals = np.linalg.norm(flat[:, :2] - flat[:, 2:], axis=-1) / np.sqrt(2)
    return np.abs(np.concatenate([lengths_of(flat), diagonals], axis=1) - 1).max(1)
