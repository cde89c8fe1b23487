"""A scene as PNG."""

import functools
import io
import math

import PIL.Image
from PIL import ImageDraw

from squaredeal import clock
from squaredeal.puzzle.drawing.scene import PAPER, Image, Label, Line, Scene, text_width
from squaredeal.write.pictures import fonts
from squaredeal.write.pictures.art import posed

_MOST_PIXELS = 64_000_000


@functools.cache
def _font_for(character: str, bold: bool) -> fonts.Font | None:
    return next(fonts.fonts_with(character, bold), None)


@functools.lru_cache(maxsize=64)
def _sized(font: fonts.Font, size: int) -> fonts.Font:
    return font.font_variant(size=max(size, 1))


def _write(pen: ImageDraw.ImageDraw, label: Label) -> None:
    found = fonts.runs(label.text, lambda character: _font_for(character, label.bold))
    runs = [(_sized(font, round(label.size)), text) for font, text in found]
    x = label.at[0] - (sum(font.getlength(text) for font, text in runs) / 2 if label.centred else 0)
    for font, text in runs:
        pen.text((x, label.at[1] + 0.36 * label.size), text, label.pen, font, "ls")
        x += font.getlength(text)


def _write_at_angle(image: PIL.Image.Image, label: Label) -> None:
    half = math.ceil(text_width(label.text, label.size) / 2 + label.size)
    layer = PIL.Image.new("RGBA", (2 * half, 2 * half), (*label.pen, 0))
    _write(ImageDraw.Draw(layer), label._replace(at=(half, half)))
    layer = layer.rotate(-label.angle, PIL.Image.Resampling.BICUBIC)
    image.paste(layer, (round(label.at[0]) - half, round(label.at[1]) - half), layer)


def png(scene: Scene, units_an_inch: float | None = None) -> bytes:
    """The scene as a PNG.

    It is drawn at twice its final size where memory allows, which smooths the edges.
    """
    scale = max(
        1, min(4 if units_an_inch is None else 8, int(math.sqrt(_MOST_PIXELS / (scene.width * scene.height))))
    )
    image = PIL.Image.new("RGB", (round(scene.width * scale), round(scene.height * scale)), PAPER)
    pen = ImageDraw.Draw(image)
    for shape in scene.placed(0, 0, scale):
        clock.check_deadline()
        if isinstance(shape, Label) and shape.angle:
            _write_at_angle(image, shape)
        elif isinstance(shape, Label):
            _write(pen, shape)
        elif isinstance(shape, Image):
            art = PIL.Image.open(io.BytesIO(posed(shape.data, shape.pose))).resize((round(shape.side),) * 2)
            image.paste(art, (round(shape.at[0]), round(shape.at[1])), art)
        elif isinstance(shape, Line):
            pen.line(shape.points, shape.pen, max(1, round(shape.thickness)), "curve")
        else:
            if shape.fill:
                pen.polygon(shape.points, shape.fill)
            if shape.outline:
                pen.line(
                    [*shape.points, *shape.points[:2]], shape.outline, max(1, round(shape.thickness)), "curve"
                )
    data, shrink = io.BytesIO(), min(scale, 2)
    size = {} if units_an_inch is None else {"dpi": (units_an_inch * scale / shrink,) * 2}
    image.reduce(shrink).save(data, "PNG", **size)
    return data.getvalue()
