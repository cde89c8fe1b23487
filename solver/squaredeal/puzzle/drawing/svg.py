"""A scene as SVG."""

from xml.etree import ElementTree

from squaredeal import clock
from squaredeal.puzzle.drawing.inks import hex_code
from squaredeal.puzzle.drawing.scene import PAPER, Image, Label, Line, Scene, Shape
from squaredeal.puzzle.origin import data_url


def _element(shape: Shape) -> tuple[str, dict[str, object]]:
    if isinstance(shape, Image):
        half, mirror = shape.side / 2, " scale(-1 1)" if shape.pose.flipped else ""
        centre = f"translate({shape.at[0] + half:g} {shape.at[1] + half:g})"
        return "image", {
            "x": -half,
            "y": -half,
            "width": shape.side,
            "height": shape.side,
            "preserveAspectRatio": "none",
            "transform": f"{centre} rotate({90 * shape.pose.turns}){mirror}",
            "href": data_url(shape.data),
        }
    if isinstance(shape, Label):
        place = {
            "x": shape.at[0],
            "y": shape.at[1] + 0.36 * shape.size,
            "text-anchor": "middle" if shape.centred else "start",
        }
        return "text", {
            **place,
            "fill": hex_code(shape.pen),
            "font-size": shape.size,
            "font-weight": "bold" if shape.bold else None,
            "transform": f"rotate({shape.angle:g} {shape.at[0]:g} {shape.at[1]:g})" if shape.angle else None,
        }
    points = " ".join(f"{x:g},{y:g}" for x, y in shape.points)
    tag, fill, pen = (
        ("polyline", None, shape.pen) if isinstance(shape, Line) else ("polygon", shape.fill, shape.outline)
    )
    stroke = {"stroke": hex_code(pen), "stroke-width": shape.thickness} if pen else {}
    return tag, {"points": points, "fill": hex_code(fill) if fill else "none", **stroke}


def svg(scene: Scene, unit: str = "") -> bytes:
    """The scene as SVG. With a `unit`, such as pt, the picture has a true size."""
    width, height = f"{scene.width:g}", f"{scene.height:g}"
    root = ElementTree.Element(
        "svg",
        xmlns="http://www.w3.org/2000/svg",
        width=width + unit,
        height=height + unit,
        viewBox=f"0 0 {width} {height}",
    )
    root.attrib |= {"font-family": "sans-serif", "stroke-linejoin": "round"}
    ElementTree.SubElement(root, "rect", width=width, height=height, fill=hex_code(PAPER))
    for shape in scene.shapes:
        clock.check_deadline()
        tag, values = _element(shape)
        texts = {
            name: f"{v:g}" if isinstance(v, float) else str(v) for name, v in values.items() if v is not None
        }
        ElementTree.SubElement(root, tag, texts).text = shape.text if isinstance(shape, Label) else None
    ElementTree.indent(root, "")
    return ElementTree.tostring(root, "utf-8") + b"\n"
