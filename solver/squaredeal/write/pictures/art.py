"""Images of tiles. A designer's image for an edge lies across a join, with half of it on each tile."""

import functools
import io
import math
import os
from pathlib import Path

import PIL.Image
from PIL import ImageOps

from squaredeal.errors import InputError
from squaredeal.puzzle.colours import NO_MATE, half_of, key_of
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.tiles import Edge, Face, Pose, unpack
from squaredeal.read.images import BadImage, opened
from squaredeal.text import printable, quoted

_PIXELS, _WIDEST = 600, 2400  # across a tile: on a screen, and at most. The second is a whole page at 300 dpi
_DOTS_A_MILLIMETRE = 300 / 25.4
_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff")
_MOST_PIXELS = 80_000_000


def _file_names(puzzle: Puzzle, edge: Edge) -> list[str]:
    """What a colour's image may be called, the likeliest first: `owl` for `owl/head` and `owl/tail`."""
    palette = puzzle.palette
    names = [palette.names[each] for each in (edge, palette.mates[edge]) if each != NO_MATE]
    marked = [half[0].partition(" ")[2] for name in names if (half := half_of(palette.key(name)))]
    start, end = (os.path.commonprefix([name[::way] for name in names])[::way] for way in (1, -1))  # noqa: RUF071
    stems = [stem.strip(" -+_/.:") for stem in (*(marked if palette.halves else ()), start, end)]
    return [key_of(name, False) for name in (*stems, *names) if name]


def _opened(path: Path, pixels: int) -> PIL.Image.Image:
    try:
        return opened(path.read_bytes(), pixels, _MOST_PIXELS)[0]
    except (OSError, BadImage) as error:
        raise InputError(printable(f"{path}: cannot read it: {error}")) from None


def _fitted(image: PIL.Image.Image, pixels: int) -> PIL.Image.Image:
    """The image, as large as fits the two triangles that meet at a join of tiles so many pixels wide."""
    scale = pixels / (image.width + image.height)
    return image.resize((max(2, round(scale * image.width)), max(2, round(scale * image.height))))


@functools.lru_cache(maxsize=256)
def posed(data: bytes, pose: Pose, form: str = "PNG", depth: float = 1) -> bytes:
    """A square tile's image, as the tile lies in a pose. Below so much of its height it is left clear."""
    try:
        with PIL.Image.open(io.BytesIO(data), formats=["JPEG", "PNG", "WEBP"]) as file:
            if file.width * file.height > _MOST_PIXELS / 10:
                raise ValueError
            image = file.convert("RGBA").resize((min(max(file.size), _WIDEST),) * 2)
    except (OSError, ValueError, SyntaxError, PIL.Image.DecompressionBombError):
        raise InputError("an image in the puzzle's art is damaged, or too large") from None
    image = (ImageOps.mirror(image) if pose.flipped else image).rotate(-90 * pose.turns)
    image.paste((0, 0, 0, 0), (0, round(depth * image.height), *image.size))
    image.info.clear()
    (image if form == "PNG" else image.convert("RGB")).save(result := io.BytesIO(), form, quality=92)
    return result.getvalue()


def images_in(folder: str | os.PathLike[str], puzzle: Puzzle) -> dict[Edge, Path]:
    """The file of each colour's image. Every colour needs one, except the border's."""
    where = printable(os.fspath(folder))
    try:
        paths = sorted(Path(folder).iterdir())
    except OSError as error:
        raise InputError(f"{where}: cannot read this folder of images: {error.strerror}") from None
    by_name = {key_of(path.stem, False): path for path in paths if path.suffix.lower() in _SUFFIXES}
    found = {}
    for edge, colour in enumerate(puzzle.palette.names):
        names = _file_names(puzzle, edge)
        if path := next((by_name[name] for name in names if name in by_name), None):
            found[edge] = path
        elif edge not in puzzle.border_colours:
            raise InputError(f"{where}: no image for {quoted(colour)}; add {quoted(names[0] + '.png')}")
    return found


def art_from(
    folder: str | os.PathLike[str], puzzle: Puzzle, millimetres: float = 0
) -> tuple[bytes | None, ...]:
    """An image for each tile, from a folder of images for the edges.

    A tile that is printed so many `millimetres` wide gets 300 dpi, if the images have that much detail.
    """
    if puzzle.board.sides != 4:
        raise InputError("images can be put only on square tiles")
    wanted = math.ceil(min(max(millimetres * _DOTS_A_MILLIMETRE, _PIXELS), _WIDEST))
    sources = {edge: _opened(path, wanted) for edge, path in images_in(folder, puzzle).items()}
    detail = max((image.width + image.height for image in sources.values()), default=0)
    pixels = max(_PIXELS, min(wanted, detail))
    # A tile lies below its top edge, so it shows an upright image's lower half there.
    images = {
        edge: _fitted(image, pixels).rotate(180 if edge <= puzzle.palette.mates[edge] else 0)
        for edge, image in sources.items()
    }

    @functools.cache
    def art(face: Face) -> bytes:
        tile, data = PIL.Image.new("RGBA", (pixels, pixels)), io.BytesIO()
        sides = [side for side, edge in enumerate(unpack(face)) if edge in images]
        for side in sides:
            image, layer = images[unpack(face)[side]], PIL.Image.new("RGBA", tile.size)
            layer.paste(image, ((pixels - image.width) // 2, -(image.height // 2)))
            tile.alpha_composite(layer.rotate(-90 * side))
        tile.save(data, "PNG")
        return data.getvalue()

    return tuple(map(art, puzzle.tiles))
