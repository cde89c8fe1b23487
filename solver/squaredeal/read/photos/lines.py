"""Evidence of straight lines in a picture, however faint: the side of a tile, or the seam between two."""

from typing import NamedTuple

import cv2
import numpy as np

from squaredeal.read.photos.quads import UNIT, cross, sampled, within

_FAINTEST, _BOLD = 0.25, 1.2  # gradients in Lab units a pixel: of any line at all, and of an unmistakable one
_ASIDE = 0.1  # how far, in tile sides, a line is compared with its surroundings
_WEAKEST = 0.4  # the share of a square's score that rests on its weakest side; the rest is the mean
_MOST_ROWS = 30_000  # that OpenCV samples at once
_ALONG = np.linspace(0.06, 0.94, 16, dtype=np.float32)  # where a side is sampled
_SNAP_PIXELS, _SNAP_REACH = 128, 7


def in_lab(rgb: np.ndarray) -> np.ndarray:
    """An image, or a stack of them, in the colour space Lab."""
    tall = rgb.reshape(-1, *rgb.shape[-2:]).astype(np.float32) / 255
    return cv2.cvtColor(tall, cv2.COLOR_RGB2Lab).reshape(rgb.shape)


def _structure_tensor(lab: np.ndarray) -> np.ndarray:
    """The local means of dx * dx, dy * dy and dx * dy, each summed over the channels.

    The channels are taken one at a time, since this is where reading a picture needs most memory.
    """
    tensor = np.zeros((3, *lab.shape[:2]), np.float32)
    for channel in range(3):
        smooth = cv2.GaussianBlur(lab[..., channel], (0, 0), 0.7)
        dx, dy = cv2.Scharr(smooth, -1, 1, 0, scale=1 / 32), cv2.Scharr(smooth, -1, 0, 1, scale=1 / 32)
        for plane, (a, b) in zip(tensor, ((dx, dx), (dy, dy), (dx, dy))):
            plane += a * b
    for plane in tensor:
        plane[:] = cv2.GaussianBlur(plane, (0, 0), 1.6)
    return tensor


class Field(NamedTuple):
    faint: np.ndarray
    bold: np.ndarray  # this leaves out faint lines, such as JPEG's blocks


def directions(lab: np.ndarray) -> Field:
    """At each pixel, the cosine and sine of twice the angle of the gradient, scaled by how steady that is.

    This is the structure tensor over its trace (Di Zenzo, 1986). It ignores contrast, so a pale tile on a
    pale desk shows as well as any, and speckles cancel out.
    """
    xx, yy, xy = _structure_tensor(lab)
    nearby = cv2.dilate(xx + yy, np.ones((5, 5), np.uint8))  # or a strong line would seem a wide one
    traces = (nearby + floor**2 for floor in (_FAINTEST, _BOLD))
    return Field(*(cv2.merge([(xx - yy) / trace, 2 * xy / trace]) for trace in traces))


def _standing_out(on: np.ndarray, inside: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """How far a line stands out from those beside it.

    The grain of a table runs everywhere, but a tile's side has no line beside it on at least one hand.
    """
    return on - 0.8 * np.maximum(np.minimum(inside, outside), 0)


def _along(field: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """How well the picture's lines follow each straight path, from -1 to 1. Points are in the last axis."""
    first, steps = (
        each.astype(np.float32).reshape(-1, 2).view(np.complex64) for each in (starts, ends - starts)
    )
    dx, dy = steps[:, 0].real, steps[:, 0].imag
    found = []
    for n in range(0, len(first), _MOST_ROWS):
        points = (first[n : n + _MOST_ROWS] + steps[n : n + _MOST_ROWS] * _ALONG)[..., None].view(np.float32)
        found.append(cv2.reduce(cv2.remap(field, points, None, cv2.INTER_NEAREST), 1, cv2.REDUCE_AVG)[:, 0])
    cosines, sines = np.concatenate([np.zeros((0, 2)), *found]).T
    return ((cosines * (dy * dy - dx * dx) - sines * 2 * dx * dy) / (dx * dx + dy * dy)).reshape(
        starts.shape[:-1]
    )


def _moved_sides(quads: np.ndarray, first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """By offset, quad and side: its ends, each moved so far in towards the opposite side."""
    ends = np.roll(quads, -1, axis=1)
    return (
        quads + np.multiply.outer(first, np.roll(quads, 1, axis=1) - quads),
        ends + np.multiply.outer(last, np.roll(quads, 2, axis=1) - ends),
    )


def _support(field: np.ndarray, quads: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """By offset, side and quad: how well a line runs beside that side."""
    return _along(field, *_moved_sides(quads, offsets, offsets)).swapaxes(1, 2)


def _corners(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Where each side's line meets the one before."""
    steps, before = ends - starts, np.roll(ends - starts, 1, axis=-2)
    shares = cross(np.roll(starts, 1, axis=-2) - starts, before) / cross(steps, before)
    return starts + shares[..., None] * steps


def _chosen(starts: np.ndarray, ends: np.ndarray, best: np.ndarray) -> np.ndarray:
    """The quads that result when each side takes its best offset."""
    return _corners(*(np.take_along_axis(each, best[None, ..., None], 0)[0] for each in (starts, ends)))


def fitted(field: np.ndarray, quads: np.ndarray, reach: float) -> np.ndarray:
    """Rough quads, with each side moved and tilted, by up to this share of it, to follow a line."""
    shifts, tilts = (
        each.ravel() for each in np.meshgrid(np.linspace(-reach, reach, 9), np.linspace(-0.6, 0.6, 5) * reach)
    )
    starts, ends = _moved_sides(quads, shifts - tilts, shifts + tilts)
    best = np.argmax(_along(field, starts, ends) - (6 * shifts**2 + 12 * tilts**2)[:, None, None], axis=0)
    return _chosen(starts, ends, best)


def innermost(field: np.ndarray, quads: np.ndarray) -> np.ndarray:
    """Rough quads, with each side moved to the last good line on the way in.

    Across a narrow gap, a neighbour's side is as good a line as a tile's own. But no line lies inside that.
    """
    shifts = np.arange(-0.1, 0.3, 0.0125)
    tilts = np.linspace(-0.06, 0.06, 9)
    ends_moved = ((shifts[:, None] + sign * tilts).ravel() for sign in (-1, 1))
    starts, ends = _moved_sides(quads, *ends_moved)
    support = _along(field, starts, ends).reshape(len(shifts), len(tilts), -1, 4)
    by_shift = support.max(1)
    around = np.pad(by_shift, ((1, 1), (0, 0), (0, 0)), "edge")
    is_peak = by_shift >= np.maximum(around[:-2], around[2:])
    is_good = is_peak & (by_shift >= np.minimum(by_shift.max(0), np.maximum(0.6 * by_shift.max(0), 0.4)))
    shift = len(shifts) - 1 - is_good[::-1].argmax(0)
    best = shift * len(tilts) + np.take_along_axis(support.argmax(1), shift[None], 0)[0]
    return _chosen(starts, ends, best)


def clarity(field: Field, quads: np.ndarray) -> np.ndarray:
    """How clear each outline is, from 0, for no outline at all, to 1."""
    sides = _standing_out(*_support(field.faint, quads, np.array([0, _ASIDE, -_ASIDE])))
    return (1 - _WEAKEST) * sides.mean(0) + _WEAKEST * sides.min(0)


def scores(field: Field, quads: np.ndarray) -> np.ndarray:
    """The clarity of each as one tile.

    A line that runs right across a quad counts against it: that is a block of keys, or a tile and a gap.
    """
    crossed = (_support(field.bold, quads, np.arange(0.07, 0.52, 0.025)).max(0) - 0.33).clip(0)
    return clarity(field, quads) - 1.4 * crossed.mean(0) - 0.6 * crossed.max(0)


def _square_scores(upright: np.ndarray, side: int, slack: int) -> np.ndarray:
    """Score a level square at each centre. `upright` is high on upright lines, and low on level ones."""
    half, aside, run = side // 2, round(_ASIDE * side), round(0.88 * side) | 1
    pad, least, total = half + aside, [], []
    for signed in (upright, -cv2.transpose(upright)):
        on = cv2.copyMakeBorder(cv2.blur(signed, (1, run)), 0, 0, pad, pad, cv2.BORDER_CONSTANT)
        on = _standing_out(on[:, aside:-aside], on[:, : -2 * aside], on[:, 2 * aside :])
        on = cv2.dilate(on, np.ones((1, 2 * slack + 1), np.uint8))
        least.append(cv2.min(on[:, :-side], on[:, side:]))
        total.append(on[:, :-side] + on[:, side:])
    return cv2.addWeighted(
        total[0] + cv2.transpose(total[1]),
        (1 - _WEAKEST) / 4,
        cv2.min(least[0], cv2.transpose(least[1])),
        _WEAKEST,
        0,
    )


def squares(field: np.ndarray, side: int, degrees: int, slack: int, most: int) -> np.ndarray:
    """Tries a square at every place, in steps of so many degrees, and returns the best.

    Each side may lie `slack` pixels from its place.
    """
    height, width = field.shape[:2]
    best = np.zeros((height, width), np.float32)
    best_angle = np.zeros((height, width), np.float32)
    cosines, sines = cv2.split(field)
    for angle in np.radians(np.arange(-45, 45, degrees)):
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), np.degrees(angle), 1)
        size = np.abs(turn[:, :2]) @ (width, height)
        turn[:, 2] += (size - (width, height)) / 2
        upright = cv2.addWeighted(cosines, np.cos(2 * angle), sines, np.sin(2 * angle), 0)
        score = _square_scores(cv2.warpAffine(upright, turn, size.astype(int).tolist()), side, slack)
        score = cv2.warpAffine(score, turn, (width, height), flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR)
        best_angle[score > best] = angle
        best = cv2.max(best, score)
    y, x = np.nonzero((best > 0.03) & (best == cv2.dilate(best, np.ones((5, 5), np.uint8))))
    order = np.argsort(-best[y, x])[:most]
    y, x = y[order], x[order]
    corners = (
        np.exp(1j * best_angle[y, x])[:, None] * ((UNIT - 0.5) @ (side, side * 1j)) + (x + 1j * y)[:, None]
    )
    return np.stack([corners.real, corners.imag], -1)


def _best_lines(strips: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """In each level strip, the strongest line: how far below the middle it is at each end."""
    padded = np.pad(strips, ((0, 0), (1, 1), (0, 0), (0, 0)), "reflect")
    slopes = cv2.Scharr(padded.reshape(-1, *padded.shape[2:]), -1, 0, 1, scale=1 / 32)
    across = np.linalg.norm(cv2.blur(slopes, (9, 1)), axis=-1).reshape(padded.shape[:3])[:, 1:-1]
    strength = across / (across + 0.5 + np.median(across, axis=1, keepdims=True) * 2)
    offsets = np.arange(-_SNAP_REACH + 2, _SNAP_REACH - 1.9)
    shares, columns = np.linspace(0, 1, _SNAP_PIXELS), np.arange(_SNAP_PIXELS)
    first, last = (each.ravel() for each in np.meshgrid(offsets, offsets))
    rows = _SNAP_REACH - 0.5 + first[:, None] * (1 - shares) + last[:, None] * shares
    above, part = rows.astype(int), (rows % 1).astype(np.float32)
    merits = (strength[:, above, columns] * (1 - part) + strength[:, above + 1, columns] * part).mean(-1)
    best = np.argmax(merits - 0.002 * (first**2 + last**2) - 0.001 * (first - last) ** 2, axis=1)
    return first[best], last[best]


def snapped(rgb: np.ndarray, quads: np.ndarray) -> np.ndarray:
    """The quads, with each side moved onto the strongest line near it."""
    along, inwards = np.meshgrid(np.arange(_SNAP_PIXELS) + 0.5, np.arange(-_SNAP_REACH, _SNAP_REACH) + 0.5)
    turned = np.stack([np.roll(quads, -side, axis=1) for side in range(4)], 1).reshape(-1, 4, 2)
    strips = in_lab(sampled(rgb, turned, np.stack([along, inwards], -1) / _SNAP_PIXELS))
    first, last = (each.reshape(-1, 4, 1) / _SNAP_PIXELS for each in _best_lines(strips))
    after = np.roll(UNIT, -1, axis=0)
    starts = UNIT + first * (np.roll(UNIT, 1, axis=0) - UNIT)
    ends = after + last * (np.roll(UNIT, 2, axis=0) - after)
    return np.array(list(map(within, quads, _corners(starts, ends))))
