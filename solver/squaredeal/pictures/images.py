"""A scene as SVG or PNG."""

import functools
import io
import math
from xml.etree import ElementTree

from PIL import Image, ImageDraw, ImageFont

from squaredeal.pictures.inks import hex_code
from squaredeal.pictures.scene import PAPER, Polygon, Scene

_MOST_PIXELS = 64_000_000


def svg(scene: Scene) -> bytes:
    size = {"width": str(scene.width), "height": str(scene.height)}
    root = ElementTree.Element(
        "svg", size, xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {scene.width} {scene.height}"
    )
    root.attrib |= {"font-family": "sans-serif", "stroke-linejoin": "round"}
    ElementTree.SubElement(root, "rect", size, fill=hex_code(PAPER))
    for shape in scene.shapes:
        if isinstance(shape, Polygon):
            points = " ".join(f"{x:g},{y:g}" for x, y in shape.points)
            element = ElementTree.SubElement(
                root, "polygon", points=points, fill=hex_code(shape.fill) if shape.fill else "none"
            )
            if shape.outline:
                element.attrib |= {"stroke": hex_code(shape.outline), "stroke-width": f"{shape.thickness:g}"}
        else:
            x, y = shape.at
            element = ElementTree.SubElement(
                root, "text", x=f"{x:g}", y=f"{y + 0.36 * shape.size:g}", fill=hex_code(shape.pen)
            )
            element.attrib |= {
                "font-size": f"{shape.size:g}",
                "text-anchor": "middle" if shape.centred else "start",
            }
            element.text = shape.text
    ElementTree.indent(root, "")
    return ElementTree.tostring(root, "utf-8") + b"\n"


@functools.cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own font is always there, but covers few alphabets."""
    for name in ("DejaVuSans.ttf", "Arial.ttf", "arial.ttf"):
        try:
            return ImageFont.truetype(name, size)
        except OSError:
            continue
    return ImageFont.load_default(size)


def png(scene: Scene) -> bytes:
    """Drawn at twice its final size where memory allows, which smooths the edges."""
    scale = max(1, min(4, math.isqrt(_MOST_PIXELS // (scene.width * scene.height))))
    image = Image.new("RGB", (scene.width * scale, scene.height * scale), PAPER)
    pen = ImageDraw.Draw(image)
    for shape in scene.shapes:
        if isinstance(shape, Polygon):
            points = [(x * scale, y * scale) for x, y in shape.points]
            if shape.fill:
                pen.polygon(points, shape.fill)
            if shape.outline:
                pen.line(points + points[:2], shape.outline, max(1, round(shape.thickness * scale)), "curve")
        else:
            at = shape.at[0] * scale, shape.at[1] * scale
            pen.text(
                at, shape.text, shape.pen, _font(round(shape.size * scale)), "mm" if shape.centred else "lm"
            )
    data = io.BytesIO()
    image.reduce(min(scale, 2)).save(data, "PNG")
    return data.getvalue()
