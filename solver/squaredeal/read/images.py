"""Opens an image file. Only its pixels are kept, so nothing made from it can tell where it was taken."""

import io
import warnings
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import PIL.Image
from PIL import ImageCms

_TURN = PIL.Image.Transpose
# What each value of the EXIF orientation asks for.
_UPRIGHTING = {
    2: _TURN.FLIP_LEFT_RIGHT, 3: _TURN.ROTATE_180, 4: _TURN.FLIP_TOP_BOTTOM, 5: _TURN.TRANSPOSE,
    6: _TURN.ROTATE_270, 7: _TURN.TRANSVERSE, 8: _TURN.ROTATE_90,
}  # fmt: skip
_LARGE = 10_000_000  # pixels
_STRIP_ROWS = 128  # of the result, that are converted at a time


class BadImage(Exception):
    """An image cannot be read. The message is a clause about it."""


def _without_text(data: bytes) -> bytes:
    """A PNG without its notes.

    Pillow refuses a PNG whose compressed notes are long, as an editor's history can be.
    """
    if not data.startswith(b"\x89PNG"):
        return data
    chunks, at = [memoryview(data)[:8]], 8
    while at < len(data):
        end = at + 12 + int.from_bytes(data[at : at + 4])
        if data[at + 4 : at + 8] not in (b"zTXt", b"iTXt"):
            chunks.append(memoryview(data)[at:end])
        at = end
    return b"".join(chunks)


def _in_rgba(image: PIL.Image.Image, profile: bytes | None) -> PIL.Image.Image:
    if image.mode.startswith("I"):  # Pillow would clip grey of 16 bits to white, and not scale it
        return PIL.Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8)).convert("RGBA")
    if profile and image.mode == "CMYK":
        image = _in_srgb(image, profile, "RGB")
    return image.convert("RGBA")


def _in_srgb(image: PIL.Image.Image, profile: bytes, mode: str) -> PIL.Image.Image:
    """The image in sRGB. A profile that is damaged, or is for another kind of image, is ignored."""
    with suppress(ImageCms.PyCMSError, OSError):
        own = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        return ImageCms.profileToProfile(image, own, ImageCms.createProfile("sRGB"), outputMode=mode) or image
    return image


def _strips(file: PIL.Image.Image, data: bytes, rows: int) -> Iterator[PIL.Image.Image]:
    """The image, a few rows at a time.

    Pillow holds four copies of a WebP as it decodes it, and OpenCV only one. OpenCV takes no animation.
    """
    if file.format == "WEBP" and file.width * file.height > _LARGE:
        import cv2

        if (pixels := cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)) is not None:
            channels = [2, 1, 0, 3][: pixels.shape[2]]
            yield from (
                PIL.Image.fromarray(pixels[top : top + rows, :, channels])
                for top in range(0, len(pixels), rows)
            )
            return
    for top in range(0, file.height, rows):
        yield file.crop((0, top, file.width, min(file.height, top + rows)))


def _shrunk(file: PIL.Image.Image, data: bytes, factor: int) -> PIL.Image.Image:
    """The image, made smaller a strip at a time, since each whole copy of a large one takes 200 MB."""
    profile = file.info.get("icc_profile")
    image = PIL.Image.new("RGBA", [-(-length // factor) for length in file.size])
    for n, strip in enumerate(_strips(file, data, _STRIP_ROWS * factor)):
        image.paste(_in_rgba(strip, profile).reduce(factor), (0, n * _STRIP_ROWS))
    return _in_srgb(image, profile, "RGBA") if profile and file.mode != "CMYK" else image


def opened(
    data: bytes, enough: int, most_pixels: int, formats: list[str] | None = None
) -> tuple[PIL.Image.Image, float]:
    """The image upright, in sRGB with alpha; and how many of its own pixels one of those stands for.

    It is shrunk by a whole factor, to no less than `enough` pixels along its shorter side.
    """
    too_large = BadImage(f"the picture is larger than the limit of {most_pixels:,} pixels")
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            PIL.Image.open(io.BytesIO(_without_text(data)), formats=formats) as file,
        ):
            if (width := file.width) * file.height > most_pixels:
                raise too_large
            file.draft("RGB", (enough, enough))
            factor = max(1, min(file.size) // enough)
            image, scale = _shrunk(file, data, factor), width / file.width * factor
            # ImageOps.exif_transpose writes every tag back, and fails on those that cameras mistype.
            with suppress(Exception):
                image = image.transpose(_UPRIGHTING[file.getexif()[0x0112]])
    except PIL.Image.DecompressionBombError:
        raise too_large from None
    except PIL.UnidentifiedImageError:
        raise BadImage("this is not a JPEG, PNG or WebP picture") from None
    except (OSError, SyntaxError, ValueError):
        raise BadImage("the picture is damaged, or cut short") from None
    image.info.clear()
    return image, scale
