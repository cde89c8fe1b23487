"""Stands in for `cv2`. It has just the functions that the reader calls, and forwards them to OpenCV.js.

The two have a memory each, so every array is copied there and back, by `static/photographs.js`.
"""

import json
from typing import Any

import browser_photographs
import numpy as np

INTER_NEAREST, INTER_LINEAR, INTER_CUBIC, INTER_AREA, WARP_INVERSE_MAP = 0, 1, 2, 3, 16
BORDER_CONSTANT, BORDER_REPLICATE, REDUCE_AVG, COLOR_RGB2Lab, COLOR_Lab2RGB = 0, 1, 1, 45, 57
_DEPTHS = [np.dtype(code) for code in ("u1", "i1", "u2", "i2", "i4", "f4", "f8")]  # in OpenCV's order
_RESULT = {"result": True}  # stands for the matrix that OpenCV writes to
Array = np.ndarray


def _described(value: Any) -> Any:
    if not isinstance(value, np.ndarray):
        return value.item()  # a scalar of numpy's
    rows, cols, channels = (*value.shape, 1)[:3]
    kind = _DEPTHS.index(value.dtype) + 8 * (channels - 1)
    return {"matrix": [rows, cols, kind], "address": value.__array_interface__["data"][0]}


def _call(name: str, *values: Any) -> Any:
    """Call a function of OpenCV.js.

    Returns what OpenCV returns; or else the `_RESULT`; or else the first matrix, as it was drawn on.
    """
    given = [np.ascontiguousarray(each) if isinstance(each, np.ndarray) else each for each in values]
    reply = json.loads(browser_photographs.callOpenCV(name, json.dumps(given, default=_described)))
    if not isinstance(reply, list):
        return reply
    rows, cols, channels, depth = reply
    result = np.empty((rows, cols, channels) if channels > 1 else (rows, cols), _DEPTHS[depth])
    browser_photographs.copyResultTo(result.__array_interface__["data"][0])
    return result


def _size(size: Any) -> dict[str, int]:
    return {"width": int(size[0]), "height": int(size[1])}


def addWeighted(a: Array, alpha: float, b: Array, beta: float, gamma: float) -> Any:
    return a * np.float32(alpha) + b * np.float32(beta) + np.float32(gamma)


def blur(image: Array, size: Any) -> Any:
    return _call("blur", image, _RESULT, _size(size))


def copyMakeBorder(image: Array, top: int, bottom: int, left: int, right: int, kind: int) -> Any:
    return _call("copyMakeBorder", image, _RESULT, top, bottom, left, right, kind, [0, 0, 0, 0])


def cvtColor(image: Array, code: int) -> Any:
    return _call("cvtColor", image, _RESULT, code)


def dilate(image: Array, kernel: Array) -> Any:
    return _call("dilate", image, _RESULT, kernel)


def fillConvexPoly(image: Array, points: Array, shade: int) -> None:
    image[:] = _call("fillConvexPoly", image, points[:, None], [shade, 0, 0, 0])


def GaussianBlur(image: Array, size: Any, sigmaX: float, sigmaY: float = 0) -> Any:
    return _call("GaussianBlur", image, _RESULT, _size(size), sigmaX, sigmaY)


def getRotationMatrix2D(centre: tuple[float, float], degrees: float, scale: float) -> Any:
    return _call("getRotationMatrix2D", dict(zip("xy", centre)), degrees, scale)


def intersectConvexConvex(one: Array, other: Array) -> tuple[float, None]:
    return _call("intersectConvexConvex", one[:, None], other[:, None], _RESULT), None


def reduce(image: Array, axis: int, kind: int) -> Any:
    return _call("reduce", image, _RESULT, axis, kind)


def remap(image: Array, places: Array, _: None, interpolation: int, borderMode: int = BORDER_CONSTANT) -> Any:
    return _call("remap", image, _RESULT, places, {"matrix": []}, interpolation, borderMode, [0, 0, 0, 0])


def resize(image: Array, size: Any, fx: float = 0, fy: float = 0, interpolation: int = INTER_LINEAR) -> Any:
    return _call("resize", image, _RESULT, _size(size or (0, 0)), fx, fy, interpolation)


def Scharr(image: Array, depth: int, dx: int, dy: int, scale: float) -> Any:
    return _call("Scharr", image, _RESULT, depth, dx, dy, scale)


def warpAffine(image: Array, matrix: Array, size: Any, flags: int = INTER_LINEAR) -> Any:
    return _call("warpAffine", image, _RESULT, matrix, _size(size), flags)


def warpPerspective(image: Array, matrix: Array, size: Any, borderMode: int) -> Any:
    return _call(
        "warpPerspective", image, _RESULT, matrix, _size(size), INTER_LINEAR, borderMode, [0, 0, 0, 0]
    )


# These only move or compare numbers, so numpy gives the same results with no copying between the memories.


def merge(planes: list[Array]) -> Array:
    return np.stack(planes, -1)


def split(image: Array) -> list[Array]:
    return list(np.moveaxis(image, -1, 0).copy())


def transpose(image: Array) -> Array:
    return image.swapaxes(0, 1).copy()


min, max = np.minimum, np.maximum
