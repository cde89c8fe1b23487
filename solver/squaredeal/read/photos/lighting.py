"""Evens out the light on tiles that bear pictures, and takes off glare."""

import cv2
import numpy as np

from squaredeal.read.photos.lines import in_lab

SIDE = 64  # pixels along a levelled tile
_FIT_SIDE = 32  # and along a tile whose light is being fitted
_GAMMA = 2.2
_BLACK = 0.02  # of linear light, which is added before a logarithm is taken
_Y, _X = (each.ravel() for each in np.meshgrid(*[np.linspace(-1, 1, _FIT_SIDE)] * 2, indexing="ij"))
_TERMS = np.stack([np.ones_like(_X), _X, _Y, _X * _X, _Y * _Y, _X * _Y], -1)
_DAMPING = np.diag([1e-9, 2, 2, 8, 8, 8])


def _unlikeness(logs: np.ndarray) -> np.ndarray:
    """The size of a difference between logarithms of RGB.

    Shade changes brightness, so hue counts for more.
    """
    red, green, blue = np.moveaxis(logs, -1, 0)
    return np.sqrt((0.35 * green) ** 2 + (red - green) ** 2 + (blue - green) ** 2)


def _commonest(logs: np.ndarray) -> np.ndarray:
    sample = np.random.default_rng(0).choice(logs.reshape(-1, 3), 300)
    return sample[np.exp(-((_unlikeness(sample[:, None] - sample) / 0.12) ** 2)).sum(1).argmax()]


def _ground_across(logs: np.ndarray, ground: np.ndarray) -> tuple[np.ndarray, float]:
    """One tile's ground colour at each pixel, as a robustly fitted quadratic; and the share that shows it."""
    weights = np.exp(-((_unlikeness(logs - ground) / 0.2) ** 2)) + 1e-9
    for tolerance in (0.16, 0.12, 0.08, 0.06):
        weighted = _TERMS.T * weights
        fitted = _TERMS @ np.linalg.solve(weighted @ _TERMS + _DAMPING, weighted @ logs)
        weights = 1 / (1 + (_unlikeness(logs - fitted) / tolerance) ** 2) ** 3
    return fitted, float(weights.mean())


def _without_glare(light: np.ndarray, ground: np.ndarray) -> np.ndarray:
    """Glare is where a wide patch has nothing as dark as the ground."""
    floor = cv2.morphologyEx(light.min(-1), cv2.MORPH_OPEN, np.ones((15, 15), np.uint8))
    glare = cv2.GaussianBlur(floor - 1.15 * ground.min(), (0, 0), 3).clip(0)
    lab = in_lab(255 * (light - glare[..., None]).clip(0, 1) ** (1 / _GAMMA))
    return np.dstack([lab, 1 / (1 + (glare / 0.3) ** 4)]).astype(np.float32)


def levelled(tiles: np.ndarray, pictures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The tiles in Lab, with a fourth channel for how far each pixel is trusted; and their ground in Lab.

    The ground that the pictures are printed on is the reference. `pictures` says which photograph each tile
    is from, since each may have a light of its own.
    """
    light = (
        np.array([cv2.resize(tile, (SIDE, SIDE), interpolation=cv2.INTER_AREA) for tile in tiles]) / 255
    ) ** _GAMMA
    coarse = np.array(
        [cv2.resize(tile, (_FIT_SIDE, _FIT_SIDE), interpolation=cv2.INTER_AREA) for tile in light]
    )
    logs = np.log(coarse + _BLACK).reshape(len(tiles), -1, 3)
    commonest = {picture: _commonest(logs[pictures == picture]) for picture in set(pictures)}
    fields, shares = zip(*(_ground_across(tile, commonest[picture]) for tile, picture in zip(logs, pictures)))
    usual = np.median(np.concatenate(fields), 0)
    ground = (np.exp(usual) - _BLACK).clip(0, 1)
    # A ground that is dark, or that the pictures nearly cover, says little about the light.
    trust = np.clip(np.median(shares) / 0.1 - 1, 0, 1) * min(1, np.exp(usual).mean() / 0.2)
    gains = np.exp(trust * (usual - np.array(fields))).clip(0.7, 2).reshape(coarse.shape)
    even = [_without_glare(tile * cv2.resize(gain, (SIDE, SIDE)), ground) for tile, gain in zip(light, gains)]
    return np.array(even), in_lab(255 * ground[None, None] ** (1 / _GAMMA))[0, 0]
