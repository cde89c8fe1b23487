"""Sheets of paper, measured in points."""

from squaredeal.puzzle.drawing.scene import Scene, Shape

MM = 72 / 25.4
PAPERS = {"a4": (210 * MM, 297 * MM), "letter": (612.0, 792.0)}


def fitted(scene: Scene, x: float, y: float, width: float, height: float, most: float = 1) -> list[Shape]:
    """The scene at the top of a box and centred across it, as large as fits, up to `most` times its size."""
    scale = min(most, width / max(scene.width, 1), height / max(scene.height, 1))
    return scene.placed(x + (width - scale * scene.width) / 2, y, scale)
