"""Photographs as arrays of pixels."""

import cv2
import numpy as np

from squaredeal.errors import refusal
from squaredeal.puzzle import limits
from squaredeal.read.photos import codec
from squaredeal.read.photos.quads import lengths_of, resized

_FEWEST = 48  # pixels along a picture's shorter side
_KEPT_SIDE = 200  # pixels along a tile, in a picture that a puzzle file keeps


def opened(data: bytes, name: str) -> tuple[np.ndarray, float]:
    """The picture in RGB, after its EXIF turn; and how many of its own pixels one of those stands for."""
    if len(data) > limits.PHOTO_BYTES:
        raise refusal(name, f"the picture is larger than the limit of {limits.PHOTO_BYTES:,} bytes", "limit")
    if data[4:8] == b"ftyp":
        fact = "this is HEIC, or another format that is not read. Export it as JPEG; on an iPhone, "
        raise refusal(name, fact + "choose Settings, Camera, Formats, Most Compatible")
    rgb, scale = codec.decoded(data, name)
    if min(rgb.shape[:2]) < _FEWEST or max(rgb.shape[:2]) > 12 * min(rgb.shape[:2]):
        raise refusal(name, "the picture is too small, or too narrow, to show a tile")
    return rgb, scale


def kept(data: bytes, name: str, quads: np.ndarray) -> tuple[bytes, float]:
    """Enough of a picture to go on mending its reading, and its scale. Quads are in the picture's own pixels.

    A puzzle file may be passed on, so whatever lies further than about a tile from the tiles is blacked out.
    """
    rgb, scale = opened(data, name)
    shrink = min(1, _KEPT_SIDE * scale / float(np.median(lengths_of(quads))))
    small, quads = resized(rgb, shrink), quads * shrink / scale
    outlines, shown = list(np.rint(quads).astype(np.int32)), np.zeros(small.shape[:2], np.uint8)
    cv2.polylines(shown, outlines, True, (1,), round(2.4 * np.median(lengths_of(quads))))
    return codec.encoded(small * shown[..., None]), shrink / scale
