"""From photographs to a draft of the puzzle that they show."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.errors import InputError, refusal
from squaredeal.findings import Doubt, Place
from squaredeal.puzzle import limits
from squaredeal.puzzle.origin import Origin
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.read.building import build
from squaredeal.read.draft import Draft, Listed, Rules
from squaredeal.read.photos import finding, pixels, reading
from squaredeal.read.photos.quads import UNIT, areas_of, cross, lengths_of, resized, sides_of, straightened
from squaredeal.text import counted, option

_TILE_PIXELS = 160
_USUAL_NUMBERS = (4, 6, 9, 12, 16, 20, 24, 25, 30, 36, 49, 64)  # of tiles in a box
_ADVICE = (
    "Lay them a little apart on a plain table of another colour, and take them all from above, "
    "in even light and with no flash"
)


class Outline(NamedTuple):
    image: int  # from 1
    points: np.ndarray  # in that picture's own pixels

    def as_dict(self) -> dict[str, Any]:
        return {"image": self.image, "points": self.points.round(1).tolist()}


class Wishes(NamedTuple):
    """What the owner knows."""

    tiles: int | None = None
    colours: int | None = None
    outlines: Sequence[Outline] | None = None


def outlines_from(corners: Any, pictures: int) -> list[Outline]:
    """From what `Outline.as_dict` gives."""
    try:
        found = [
            Outline(int(each["image"]), np.array(each["points"], float).reshape(4, 2)) for each in corners
        ]
    except (TypeError, ValueError, KeyError, OverflowError):
        raise InputError(f"{option('corners')} has an image and four points for each tile") from None
    for number, (image, points) in enumerate(found, 1):
        if not 1 <= image <= pictures or not (np.abs(points) < 1e6).all():
            raise InputError(f"the outline of tile {number} is not in a picture")
        if (cross(steps := sides_of(points), np.roll(steps, -1, axis=0)) <= 0).any() or areas_of(
            points
        ) < 100:
            raise InputError(f"the outline of tile {number} is too small, or its corners do not go clockwise")
    return found


def _found(rgb: np.ndarray, name: str, wanted: int | None, is_one_of_many: bool) -> finding.Found:
    """Among several pictures, a square one in which no tile is found is taken to be cropped to its tile."""
    found, (height, width) = finding.tiles_in(rgb, wanted), rgb.shape[:2]
    covered = areas_of(found.quads).sum() / (height * width)
    if is_one_of_many and abs(math.log(height / width)) < 0.08 and covered < 0.2:
        return finding.Found(UNIT[None] * (width, height) - 0.5, 0)
    if not len(found.quads):
        raise refusal(name, f"no square tiles were found in this picture. {_ADVICE}", "no-tiles")
    return found


def _board_for(tiles: int) -> tuple[int, int]:
    """The squarest that the tiles fill, or that they fill with one spare."""
    boards = (
        (rows, cells // rows)
        for cells in (tiles, tiles - 1)
        for rows in range(1, math.isqrt(cells) + 1)
        if cells % rows == 0
    )
    return min(boards, key=lambda board: board[1] / board[0])


def _number_doubts(tiles: int, unsure: int, wishes: Wishes) -> list[Doubt]:
    if wishes.tiles not in (None, tiles):
        return [Doubt("tiles", f"{counted(tiles, 'tile')} found, and not {wishes.tiles}")]
    if wishes.tiles or wishes.outlines or (tiles in _USUAL_NUMBERS and not unsure):
        return []
    return [Doubt("tiles", f"{counted(tiles, 'tile')} found, but there may be more, or fewer")]


def _tiles(pictures: Sequence[tuple[bytes, str]], wishes: Wishes) -> tuple[list[Outline], np.ndarray, int]:
    """Their outlines, their images, and how many outlines were in doubt."""
    outlines, tiles, unsure = list[Outline](), list[np.ndarray](), 0
    for number, (data, name) in enumerate(pictures, 1):
        clock.heed()
        rgb, scale = pixels.opened(data, name)
        if wishes.outlines is None:
            quads, doubtful = _found(
                rgb, name, wishes.tiles if len(pictures) == 1 else None, len(pictures) > 1
            )
        else:
            quads = np.array([each.points / scale for each in wishes.outlines if each.image == number])
            doubtful = 0
        if len(tiles) + len(quads) > limits.SCANNED_TILES:
            raise refusal(
                name, f"more tiles than the limit of {limits.SCANNED_TILES} for photographs", "limit"
            )
        if len(quads):
            near = resized(rgb, shrink := min(1, 1.25 * _TILE_PIXELS / float(np.median(lengths_of(quads)))))
            tiles += [straightened(near, quad * shrink, _TILE_PIXELS) for quad in quads]
            outlines += [Outline(number, quad * scale) for quad in quads]
            unsure += doubtful
    if not tiles:
        raise refusal(pictures[0][1], "no tile is outlined", "no-tiles")
    return outlines, np.array(tiles), unsure


def _built(read: reading.Reading, name: str, origin: Origin, options: Rules) -> Puzzle:
    draft = Draft(name, order_is_known=True, origin=origin, unsettled=frozenset())
    draft.rules.state("board", _board_for(len(read.tiles) + len(options.each("hole"))), Place(name))
    draft.rules.state("match", read.match, Place(name))
    for edges in read.tiles:
        draft.add(Listed(tuple(edges), Place(name)))
    return build(draft, options)


class Candidate(NamedTuple):
    """One way to read the pictures."""

    puzzle: Puzzle
    doubts: list[Doubt]
    next_doubts: list[Doubt]  # what to doubt first, if something else shows that it is wrong


def candidates(
    pictures: Sequence[tuple[bytes, str]], wishes: Wishes, options: Rules
) -> tuple[list[Candidate], list[Outline]]:
    """The likeliest first. Each picture comes with its name. The options win over what is inferred."""
    if options["order"] != "trbl":
        raise InputError(f"{option('order')} is for typed files; a photograph shows where each edge is")
    outlines, tiles, unsure = _tiles(pictures, wishes)
    quads = np.array([each.points for each in outlines])
    name = pictures[0][1] + (f" and {len(pictures) - 1} more" if len(pictures) > 1 else "")
    origin = Origin(art=tuple(map(pixels.as_jpeg, tiles)), is_scanned=True)
    doubts = _number_doubts(len(tiles), unsure, wishes)
    return [
        Candidate(_built(read, name, origin, options), doubts + read.doubts, read.next_doubts)
        for read in reading.readings(tiles, quads, wishes.colours, options.stated("match"))
    ], outlines
