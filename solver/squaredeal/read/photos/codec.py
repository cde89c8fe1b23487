"""Turns a picture's bytes into pixels, and back. On the site, the browser stands in for this module."""

import io

import numpy as np
import PIL.Image

from squaredeal.errors import refusal
from squaredeal.puzzle import limits
from squaredeal.read import images

_ENOUGH = 1500  # pixels along the shorter side, to which a picture is shrunk


def decoded(data: bytes, name: str) -> tuple[np.ndarray, float]:
    """The picture in RGB, after its EXIF turn; and how many of its own pixels one of those stands for."""
    try:
        image, scale = images.opened(data, _ENOUGH, limits.PHOTO_PIXELS, ["JPEG", "PNG", "WEBP"])
    except images.BadImage as error:
        raise refusal(name, str(error)) from None
    on_grey = PIL.Image.alpha_composite(PIL.Image.new("RGBA", image.size, "grey"), image)
    return np.asarray(on_grey.convert("RGB")), scale


def encoded(rgb: np.ndarray) -> bytes:
    """The pixels as a JPEG."""
    PIL.Image.fromarray(rgb).save(data := io.BytesIO(), "JPEG", quality=88)
    return data.getvalue()
