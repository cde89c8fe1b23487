"""Stands in for `read/photos/codec.py`, since Pillow does not run here.

A browser decodes and encodes only while Python is not running. So `static/photographs.js` decodes a call's
pictures before the call, and turns the PNGs of its reply into JPEGs afterwards.
"""

import base64
import struct
import zlib

import browser_photographs
import numpy as np

from squaredeal.errors import refusal


def decoded(data: bytes, name: str) -> tuple[np.ndarray, float]:
    """The picture in RGB, at its own size."""
    if not (image := browser_photographs.pixelsOf(base64.b64encode(data).decode())):
        raise refusal(name, "this browser cannot open the picture")
    rgba = np.empty((image.height, image.width, 4), np.uint8)
    image.data.assign_to(rgba.reshape(-1))
    return rgba[..., :3].copy(), 1


def encoded(rgb: np.ndarray) -> bytes:
    """The pixels as a PNG, with no compression."""

    def chunk(content: bytes) -> bytes:
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    height, width = rgb.shape[:2]
    rows = np.pad(rgb.reshape(height, -1), ((0, 0), (1, 0)))  # Each row begins with 0, for no filter.
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        map(chunk, [header, b"IDAT" + zlib.compress(rows.tobytes(), 0), b"IEND"])
    )
