"""Brings several photographs of one box into one light."""

import cv2
import numpy as np

GAMMA = 2.2
WEIGHTS = np.array([0.6, 1, 1])  # of Lab. Light changes a paint's lightness more than its hue
_MOST_SAMPLES = 150  # of one photograph
_LEAST_GROUND, _DARKEST_GROUND = (
    0.05,
    20,
)  # a share of a tile, and a lightness, from which light can be judged


def seen_as(light: np.ndarray) -> np.ndarray:
    """Linear light in Lab, weighted."""
    shown = light.clip(0, 1).astype(np.float32).reshape(1, -1, 3) ** (1 / GAMMA)
    return cv2.cvtColor(shown, cv2.COLOR_RGB2Lab).reshape(light.shape) * WEIGHTS


def _some_of(samples: np.ndarray) -> np.ndarray:
    return samples[:: 1 + len(samples) // _MOST_SAMPLES]


def white_balance(light: np.ndarray, pictures: np.ndarray) -> np.ndarray:
    """For each sample, the gains of red, green and blue that make its photograph most like the fullest.

    A photograph of only a few samples is left alone, since some other light would always explain them.
    """
    sizes, found = np.bincount(pictures), np.ones_like(light)
    reference = _some_of(light[pictures == sizes.argmax()])
    for picture in np.flatnonzero((sizes >= 16) & (np.arange(len(sizes)) != sizes.argmax())):
        own = _some_of(light[pictures == picture])
        # Each gain makes one sample of this photograph match one of the reference.
        gains = ((reference[:24, None] + 0.01) / (own[:24] + 0.01)).reshape(-1, 3).clip(1 / 5, 5)
        misfits = [
            np.linalg.norm(seen_as(own * gain)[:, None] - seen_as(reference), axis=-1).min(1).mean()
            for gain in gains
        ]
        found[pictures == picture] = gains[np.argmin(misfits + 2 * np.log(gains).std(1))]
    return found


def in_one_light(tiles: np.ndarray, pictures: np.ndarray) -> np.ndarray:
    """Tiles of any design, as they would look if all their photographs had one white balance."""
    step = tiles.shape[1] // 5
    samples = (tiles[:, step // 2 :: step, step // 2 :: step].reshape(len(tiles), -1, 3) / 255) ** GAMMA
    gains = white_balance(samples.reshape(-1, 3), np.repeat(pictures, samples.shape[1]))[:: samples.shape[1]]
    return (tiles * gains[:, None, None] ** (1 / GAMMA)).clip(0, 255).astype(np.uint8)


def on_one_ground(edges: np.ndarray) -> np.ndarray:
    """Edges in Lab, with each tile levelled so that its ground is the box's, which is the commonest colour.

    That evens out shade and glare from one tile to the next. A tile that shows little ground is left alone.
    """
    tiles = edges.reshape(-1, 4, *edges.shape[1:]).copy()
    by_tile = tiles[:, 0, ::2, ::2].reshape(len(tiles), -1, 3)
    sample = by_tile.reshape(-1, 3)[:: len(tiles)]
    ground = sample[(np.linalg.norm(sample[:, None] - sample, axis=-1) < 7).sum(1).argmax()]
    for tile, pixels in zip(tiles, by_tile):
        own = ground
        for _ in range(5):  # This is mean shift, towards the nearest peak among the tile's colours.
            weights = np.exp(-((np.linalg.norm((pixels - own) * (0.4, 1, 1), axis=-1) / 10) ** 2)) + 1e-9
            own = weights @ pixels / weights.sum()
        if weights.mean() > _LEAST_GROUND and min(own[0], ground[0]) > _DARKEST_GROUND:
            tile[:] = ground + (tile - own) * (ground[0] / own[0])
    return tiles.reshape(edges.shape)
