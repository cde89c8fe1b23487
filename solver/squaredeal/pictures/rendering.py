"""A scene as the bytes of a file, by the file's suffix. Each library is loaded only when it is needed."""

from squaredeal import clock
from squaredeal.pictures.scene import Scene


def rendered(scene: Scene, suffix: str) -> bytes:
    with clock.paused():
        if suffix == ".png":
            from squaredeal.pictures.png import png as render
        else:
            from squaredeal.pictures.svg import svg as render  # type: ignore[assignment]
    return render(scene)
