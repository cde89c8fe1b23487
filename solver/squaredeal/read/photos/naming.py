"""Names that a person would give to paints and to pictures."""

from collections.abc import Sequence

import numpy as np

from squaredeal.read.photos.lines import in_lab
from squaredeal.read.photos.numerics import assignment

# As a camera sees them on card, which is duller than a screen's.
_PAINTS = {
    "red": (195, 35, 40), "orange": (235, 120, 30), "yellow": (230, 195, 40), "green": (35, 140, 65),
    "blue": (30, 70, 175), "purple": (115, 55, 150), "pink": (230, 135, 170), "brown": (110, 65, 35),
    "black": (28, 28, 30), "grey": (125, 125, 125), "white": (220, 218, 208), "sky blue": (60, 160, 225),
    "turquoise": (30, 160, 160), "lime": (150, 200, 60), "tan": (195, 165, 120),
}  # fmt: skip
_NAMES, _LAB = list(_PAINTS), in_lab(np.array([list(_PAINTS.values())]))[0]
_RARER = 12 * (np.arange(len(_NAMES)) >= _NAMES.index("sky blue"))  # such a name must fit this much better


def _misfits(lab: np.ndarray) -> np.ndarray:
    return np.linalg.norm((lab[:, None] - _LAB) * (0.7, 1, 1), axis=-1) + _RARER


def _told_apart(names: Sequence[str]) -> list[str]:
    return [
        f"{name} {names[: n + 1].count(name)}" if names.count(name) > 1 else name
        for n, name in enumerate(names)
    ]


def paint_names(rgb: np.ndarray) -> list[str]:
    misfits = _misfits(in_lab(rgb[None])[0])
    names = [_NAMES[nearest] for nearest in misfits.argmin(1)]
    for paint, name in zip(*assignment(misfits)):
        names[paint] = _NAMES[name]
    return _told_apart(names)


def picture_names(pixels: Sequence[np.ndarray]) -> list[str]:
    """Name each picture by its main colour or, if two share that, by its two main colours.

    `pixels` are in Lab.
    """
    shares = [
        np.bincount(_misfits(each).argmin(1), 10 + np.hypot(*each.T[1:]), len(_NAMES)) for each in pixels
    ]
    main = [[_NAMES[n] for n in np.argsort(-share)[:2]] for share in shares]
    firsts = [first for first, _ in main]
    return _told_apart(
        [first if firsts.count(first) == 1 else f"{first} and {second}" for first, second in main]
    )
