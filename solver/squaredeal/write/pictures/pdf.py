"""Scenes as the pages of a PDF. A unit is a point."""

import functools
import io
from collections.abc import Iterable

from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.pdfgen.canvas import Canvas

from squaredeal import clock
from squaredeal.puzzle.drawing.scene import Image, Label, Line, Polygon, Rgb, Scene
from squaredeal.write.pictures import fonts
from squaredeal.write.pictures.art import posed


@functools.cache
def _embedded(path: str) -> str | None:
    """The name under which a font file is registered. ReportLab can embed only TrueType outlines."""
    try:
        pdfmetrics.registerFont(TTFont(path, path))
    except TTFError:
        return None
    return path


@functools.cache
def _font_for(character: str, bold: bool) -> str | None:
    paths = (font.path for font in fonts.fonts_with(character, bold) if isinstance(font.path, str))
    built_in = "Helvetica-Bold" if bold else "Helvetica"
    return next(
        filter(None, map(_embedded, paths)), built_in if character.encode("cp1252", "ignore") else None
    )


def can_print(text: str) -> bool:
    return all(character.isascii() or _font_for(character, False) for character in text)


def _shares(colour: Rgb) -> list[float]:
    return [part / 255 for part in colour]


def _write(canvas: Canvas, label: Label, height: float) -> None:
    runs = fonts.runs(label.text, lambda character: _font_for(character, label.bold))
    widths = [pdfmetrics.stringWidth(text, font, label.size) for font, text in runs]
    x = -sum(widths) / 2 if label.centred else 0
    canvas.saveState()
    canvas.translate(label.at[0], height - label.at[1])
    canvas.rotate(-label.angle)
    canvas.setFillColorRGB(*_shares(label.pen))
    for (font, text), width in zip(runs, widths):
        canvas.setFont(font, label.size)
        canvas.drawString(x, -0.36 * label.size, text)
        x += width
    canvas.restoreState()


def _trace(canvas: Canvas, shape: Line | Polygon, height: float) -> None:
    fill, pen = (None, shape.pen) if isinstance(shape, Line) else (shape.fill, shape.outline)
    path = canvas.beginPath()
    for n, (x, y) in enumerate(shape.points):
        (path.lineTo if n else path.moveTo)(x, height - y)
    if isinstance(shape, Polygon):
        path.close()
    if fill:
        canvas.setFillColorRGB(*_shares(fill))
    if pen:
        canvas.setStrokeColorRGB(*_shares(pen))
        canvas.setLineWidth(shape.thickness)
    canvas.drawPath(path, stroke=bool(pen), fill=bool(fill))


def pdf(pages: Iterable[Scene], title: str = "") -> bytes:
    data = io.BytesIO()
    canvas = Canvas(data, invariant=True)  # no date, so the same pages give the same bytes
    canvas.setTitle(title)
    canvas.setViewerPreference("PrintScaling", "None")
    for page in pages:
        canvas.setPageSize((page.width, page.height))
        canvas.setLineJoin(1)
        for shape in page.shapes:
            clock.check_deadline()
            if isinstance(shape, Label):
                _write(canvas, shape, page.height)
            elif isinstance(shape, Image):
                x, y = shape.at[0], page.height - shape.at[1] - shape.side
                canvas.drawImage(
                    ImageReader(io.BytesIO(posed(shape.data, shape.pose))),
                    x,
                    y,
                    shape.side,
                    shape.side,
                    "auto",
                )
            else:
                _trace(canvas, shape, page.height)
        canvas.showPage()
    canvas.save()
    return data.getvalue()
