"""Finds the tiles in a picture.

They are squares of one size in one plane. A few clear ones give that plane, and then every place in it is
searched for a square of that size. So a clear tile lends its size to one that is lost in glare.
"""

from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from squaredeal import clock
from squaredeal.read.photos import lines, plain, sizing
from squaredeal.read.photos.contents import Contents
from squaredeal.read.photos.quads import (
    UNIT,
    apart,
    lengths_of,
    mapped,
    misfits,
    plane_of,
    resized,
    sides_of,
    straightened,
)

_SIDE, _SEARCH_SIDE = 84, 28  # pixels along a tile, to measure lines and to search for squares
_WIDEST = 15  # tile sides of the plane that are searched
_CLEAR = 0.33  # the score that some outline must reach
_LOOSE = 0.1  # by so much may a tight outline score less than one that takes in a gap
_REFITS = 3
_RECURRING = 1.5  # the weight of what an outline holds, against its lines
_MOST_JUDGED = 200  # outlines whose contents are compared
_MISFIT = 0.06  # of a side, past which a fitted outline has followed some other line
_SURE_IN, _SURE_OUT = 0.05, -0.2  # merits, between which an outline is in doubt


class Found(NamedTuple):
    quads: np.ndarray
    is_number_unsure: bool = False  # some outline could as well have been taken, or left out


class Table:
    """The picture as it would look from straight above, with its squares of a tile's size, the best first."""

    def __init__(self, rgb: np.ndarray, known: np.ndarray) -> None:
        plane, frame = plane_of(known), UNIT * rgb.shape[1::-1]
        is_ahead = frame @ plane[2, :2] + plane[2, 2] > 0.1
        corners = np.where(is_ahead[:, None], mapped(frame, plane), (UNIT - 0.5) * _WIDEST)
        low, high = (
            each.clip(-_WIDEST / 2, _WIDEST / 2) for each in (corners.min(0) - 0.2, corners.max(0) + 0.2)
        )
        to_flat = np.array([[1, 0, -low[0]], [0, 1, -low[1]], [0, 0, 1 / _SIDE]]) @ plane
        self.true_side = float(np.median(lengths_of(known)))
        self.size = frame[2]
        self.to_picture = np.linalg.inv(to_flat)
        shrink = min(1, 1.3 * _SIDE / self.true_side)
        size = ((high - low) * _SIDE).astype(int).tolist()
        view = to_flat @ np.diag([1 / shrink, 1 / shrink, 1])
        self.rgb = cv2.warpPerspective(resized(rgb, shrink), view, size, borderMode=cv2.BORDER_REPLICATE)
        self.lab = lines.in_lab(self.rgb)
        self.field, step = lines.directions(self.lab), _SIDE / _SEARCH_SIDE
        rough = lines.squares(resized(self.field.faint, 1 / step), _SEARCH_SIDE, 5, 0, 300)
        self.quads, self.scores = self.scored((rough + 0.5) * step - 0.5)
        kept = apart(self.quads)
        self.best, self.best_scores = self.quads[kept], self.scores[kept]

    def scored(self, rough: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Score the rough outlines that are wholly in the picture, after fitting each to its lines."""
        seen, slack = mapped(rough, self.to_picture), 0.08 * self.true_side
        quads = lines.fitted(
            self.field.faint, rough[((seen > -slack) & (seen < self.size + slack)).all((1, 2))], 0.045
        )
        scores = lines.scores(self.field, quads)
        return quads[np.argsort(-scores)], -np.sort(-scores)

    @cached_property
    def worth(self) -> float:
        return sizing.worth(self.lab, self.best, self.best_scores, self.true_side)

    @cached_property
    def _least_variety(self) -> float:
        """The least variety of colour that a tile may have.

        Every tile of pictures is about as varied as the rest. A tile of paint may be all one colour.
        """
        top = self.best[: max(1, int((self.best_scores > 0.55 * self.best_scores[0]).sum()))]
        varieties = sizing.variety(self.lab, top)
        varied = top[varieties >= np.median(varieties)]
        tall = straightened(self.lab, varied, _SIDE).reshape(-1, _SIDE, 3)
        tiles = cv2.cvtColor(tall, cv2.COLOR_Lab2RGB).reshape(-1, _SIDE, _SIDE, 3)
        return 0 if plain.is_plain(255 * tiles) else 0.35 * float(np.percentile(varieties, 80))

    def blankness(self, quads: np.ndarray) -> np.ndarray:
        """From 0 to 1: how far each lacks the pictures that the tiles have."""
        return (2 - 2 * (sizing.variety(self.lab, quads) + 1e-6) / (self._least_variety + 1e-6)).clip(0, 1)

    def clearest(self, share: float = 0.7) -> tuple[np.ndarray, np.ndarray]:
        has_pictures = self.blankness(self.best) < 0.5
        quads, scores = self.best[has_pictures], self.best_scores[has_pictures]
        return quads[scores >= share * scores[:3].mean()], scores[scores >= share * scores[:3].mean()]

    def tightest(self) -> np.ndarray:
        """The clearer outlines, in the picture, without any of the gap between tiles."""
        rough = self.clearest(0.5)[0]
        quads = lines.innermost(self.field.faint, rough)
        scores, rough_scores = lines.scores(self.field, quads), lines.scores(self.field, rough)
        is_better = scores > rough_scores - _LOOSE
        quads = np.where(is_better[:, None, None], quads, rough)
        scores = np.where(is_better, scores, rough_scores)
        return mapped(quads[scores >= 0.75 * np.sort(scores)[-3:].mean()], self.to_picture)

    def clarity(self) -> float:
        """How well the table's squares would do as tiles, with no favour for larger squares."""
        return self.worth / self.true_side**2


class _Judge:
    """Gives an outline its merit, which is above 0 for a tile.

    A faint outline will do if it holds the colours of the clear tiles, and not those of the table. A clear
    one will do unless it is bare table.
    """

    def __init__(self, table: Table) -> None:
        self.table, self.lab, (clear, scores) = table, table.lab, table.clearest()
        self.usual = float(np.median(scores))
        around = np.ones(self.lab.shape[:2], np.uint8)
        for quad in table.best[table.best_scores > 0.5 * self.usual]:
            cv2.fillConvexPoly(around, np.rint(quad).astype(np.int32), 0)
        inside = sizing.insides(self.lab, clear)
        tiles, bare = (
            self._shares(each) for each in (inside.reshape(-1, 3), self.lab[::4, ::4][around[::4, ::4] > 0])
        )
        self.odds = (tiles + 1e-5) / (tiles + bare + 2e-5)
        self.usual_likeness = float(np.median(self.odds[self._bins(inside)].mean(1)))

    @staticmethod
    def _bins(colours: np.ndarray) -> np.ndarray:
        return ((colours + np.array([0, 90, 90])) / (12.6, 10, 10)).astype(int).clip(0, 17) @ (18 * 18, 18, 1)

    def _shares(self, colours: np.ndarray) -> np.ndarray:
        return np.bincount(self._bins(colours), minlength=18**3) / max(len(colours), 1)

    def merits(self, quads: np.ndarray, scores: np.ndarray) -> np.ndarray:
        if not len(quads):
            return scores
        inside = sizing.insides(self.lab, quads)
        odds = self.odds[self._bins(inside)].mean(1)
        is_bare = (
            np.percentile(np.linalg.norm(inside - np.median(inside, 1)[:, None], axis=-1), 95, axis=1) < 14
        )
        colour = np.where(is_bare, 0.9 * odds**2 - 0.4, 0.5 * (odds / self.usual_likeness).clip(0, 1) ** 2)
        return (scores / self.usual).clip(max=1.15) - 0.8 + colour - 1.5 * self.table.blankness(quads)


def _beside(quads: np.ndarray) -> np.ndarray:
    """The places where a tile would touch one of these, side to side."""
    steps = sides_of(quads)
    return (quads[:, None] + (steps - np.roll(steps, 2, axis=1))[:, :, None] / 2).reshape(-1, 4, 2)


def _neighbours(quads: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How many of the others each quad touches, side to side."""
    return (np.linalg.norm(quads.mean(1)[:, None] - _beside(others).mean(1), axis=-1) < 0.07 * _SIDE).sum(1)


def _in_step(quads: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The share of the others nearby on whose grid each quad lies."""
    across = sides_of(others)[:, 0] - sides_of(others)[:, 2]
    steps = (quads.mean(1)[:, None] - others.mean(1)) @ (1, 1j) / (across @ (0.5, 0.5j))
    turns = (sides_of(quads)[:, :1] @ (1, 1j)) / (across @ (1, 1j))
    is_near = (np.abs(steps) > 0.5) & (np.abs(steps) < 2.5)
    is_on_grid = (np.abs(steps - steps.round()) < 0.09) & (np.abs(np.angle(turns**4)) < 0.3)
    return (is_near & is_on_grid).sum(1) / is_near.sum(1).clip(1)


def _recurring(table: Table, quads: np.ndarray, merits: np.ndarray, taken: np.ndarray) -> np.ndarray:
    """What each outline gains if its edges recur on the tiles that are taken, or loses if they do not."""
    gains, likely = np.zeros(len(quads)), np.argsort(-merits)[:_MOST_JUDGED]
    if len(taken) < 4 or (tiles := Contents(table.rgb, taken)).is_paint:
        return gains
    if (usual := np.median(tiles.recurrence(tiles))) > 0.5:
        gains[likely] = _RECURRING * (Contents(table.rgb, quads[likely]).recurrence(tiles) / usual - 0.8)
    return gains


def _ranked(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """Outlines that do not overlap, and their merits, the best first.

    Where tiles touch, the seam between two of one colour may not show at all. So a place gains from each tile
    that it would touch.
    """
    judge, taken = _Judge(table), table.clearest()[0]
    quads, merits = table.quads, judge.merits(table.quads, table.scores)
    gain = 0.18 * (_neighbours(taken, taken).mean() > 0.7 or _in_step(taken, taken).mean() > 0.6)
    for _ in range(4 if gain else 1):
        more, scores = table.scored(_beside(taken)[: 400 if gain else 0])
        quads = np.concatenate([table.quads, more])
        merits = np.concatenate([merits[: len(table.quads)], judge.merits(more, scores)])
        touching = _neighbours(quads, taken)
        gained = merits + gain * (touching - (touching == 0) - 2 * (_in_step(quads, taken) < 0.35))
        order = np.argsort(-gained)[: max(1, int((gained > 3 * _SURE_OUT).sum()))]
        order = order[apart(quads[order])]
        taken = quads[order][gained[order] > 0]
    gained += _recurring(table, quads, gained, taken)
    order = np.argsort(-gained)[: max(1, int((gained > 3 * _SURE_OUT).sum()))]
    order = order[apart(quads[order])]
    return quads[order], gained[order]


def exact(rgb: np.ndarray, table: Table, quads: np.ndarray) -> np.ndarray:
    """The exact outlines in the picture.

    Each is fitted in two ways, and takes the one more like the rest.
    """
    shrink = min(1, 160 / table.true_side)
    near, rough = resized(rgb, shrink), mapped(quads, table.to_picture)
    tight = mapped(lines.innermost(table.field.faint, quads), table.to_picture)
    fits = np.array([lines.snapped(near, each * shrink) / shrink for each in (rough, tight)])
    errors = min(
        (np.array([misfits(each, plane) for each in fits]) for plane in map(plane_of, fits)),
        key=lambda errors: errors.min(0).clip(max=_MISFIT).sum(),
    )
    best = fits[errors.argmin(0), np.arange(len(quads))]
    return np.where((errors.min(0) < _MISFIT)[:, None, None], best, rough)


def tiles_like(rgb: np.ndarray, table: Table, wanted: int | None) -> Found | None:
    """All the tiles of this table's size. `wanted` is how many there are, if that is known."""
    for _ in range(_REFITS if table.worth else 0):
        clock.check_deadline()
        before, table = table, max(Table(rgb, table.tightest()), table, key=Table.clarity)
        if table.clarity() < 1.1 * before.clarity():
            break
    if not table.worth or table.best_scores[0] < _CLEAR:
        return None
    quads, merits = _ranked(table)
    quads = exact(rgb, table, quads[: wanted or max(1, int((merits > 0).sum()))])
    return Found(quads, not wanted and bool(((merits > _SURE_OUT) & (merits < _SURE_IN)).any()))
