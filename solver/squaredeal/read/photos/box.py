"""From photographs to a draft of the puzzle that they show."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.errors import InputError, refusal
from squaredeal.findings import Doubt, Place
from squaredeal.puzzle import limits
from squaredeal.puzzle.origin import Origin, data_url
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.read.building import build
from squaredeal.read.draft import Draft, Listed, Rules
from squaredeal.read.photos import codec, finding, outlining, pixels, reading
from squaredeal.read.photos.joins import Joins
from squaredeal.read.photos.quads import UNIT, areas_of, cut_out, is_tile_shaped
from squaredeal.text import counted, option

_TILE_PIXELS = 160
_USUAL_NUMBERS = (4, 9, 12, 16, 20, 24, 25, 30, 36, 49, 64)  # of tiles in a box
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
    edges: Sequence[Sequence[str | None]] = ()  # for each tile, the names that the owner is sure of
    joins: Joins = Joins()  # that the owner has checked
    doubts_outlines: bool = False  # the `outlines` were found by us, and the owner has not yet checked them


def points_from(value: Any, shape: tuple[int, ...]) -> np.ndarray:
    with suppress(TypeError, ValueError, OverflowError):
        if (np.abs(points := np.array(value, float).reshape(shape)) < 1e6).all():
            return points
    raise InputError(f"{option('corners')} has an image and four points for each tile")


def outlines_from(corners: Any, pictures: int) -> list[Outline]:
    """Outlines, from what `Outline.as_dict` gives."""
    try:
        found = [Outline(int(each["image"]), points_from(each["points"], (4, 2))) for each in corners]
    except (TypeError, ValueError, KeyError, OverflowError):
        raise InputError(f"{option('corners')} has an image and four points for each tile") from None
    for number, (image, points) in enumerate(found, 1):
        if not 1 <= image <= pictures:
            raise InputError(f"the outline of tile {number} is not in a picture")
        if not is_tile_shaped(points):
            raise InputError(f"the outline of tile {number} is too small, or its corners do not go clockwise")
    return found


def found_in(
    rgb: np.ndarray,
    name: str,
    wanted: int | None,
    is_one_of_many: bool,
    tell: Callable[[float], object] = bool,
) -> finding.Found:
    """The outlines of the tiles in one picture.

    Among several pictures, a square one in which no tile is found is taken to be cropped to its tile.
    """
    found, (height, width) = outlining.tiles_in(rgb, wanted, tell), rgb.shape[:2]
    covered = areas_of(found.quads).sum() / (height * width)
    if is_one_of_many and abs(math.log(height / width)) < 0.08 and covered < 0.2:
        return finding.Found(UNIT[None] * (width, height) - 0.5)
    is_orderly = len(found.quads) in _USUAL_NUMBERS and not found.is_number_unsure
    if not len(found.quads) or (not is_orderly and outlining.hold_no_tiles(rgb, found.quads, is_one_of_many)):
        raise refusal(name, f"no square tiles were found in this picture. {_ADVICE}", "no-tiles")
    return found


def _board_for(tiles: int) -> tuple[int, int]:
    """The squarest board that the tiles fill, or that they fill with one spare."""
    boards = (
        (rows, cells // rows)
        for cells in (tiles, tiles - 1)
        for rows in range(1, math.isqrt(cells) + 1)
        if cells % rows == 0
    )
    return min(boards, key=lambda board: board[1] / board[0])


def _number_doubts(tiles: int, is_unsure: bool, wanted: int | None) -> list[Doubt]:
    if wanted not in (None, tiles):
        return [Doubt("tiles", f"{counted(tiles, 'tile')} found, and not {wanted}")]
    if wanted or (tiles in _USUAL_NUMBERS and not is_unsure):
        return []
    return [Doubt("tiles", f"{counted(tiles, 'tile')} found, but there may be more, or fewer")]


def _seen(
    pictures: Sequence[tuple[bytes, str]], wishes: Wishes
) -> tuple[reading.Seen, list[Doubt], list[Doubt]]:
    """The tiles, with their outlines in each picture's own pixels; any doubts about those outlines; and any
    about their number.
    """
    tiles, outlines, numbers = list[np.ndarray](), list[np.ndarray](), list[int]()
    doubts, is_number_unsure, is_unchecked = [], False, wishes.outlines is None or wishes.doubts_outlines
    for number, (data, name) in enumerate(pictures, 1):
        clock.check_deadline()
        rgb, scale = pixels.opened(data, name)
        if wishes.outlines is None:
            found = found_in(rgb, name, wishes.tiles if len(pictures) == 1 else None, len(pictures) > 1)
            quads, is_number_unsure = found.quads, is_number_unsure or found.is_number_unsure
        else:
            quads = np.array([each.points / scale for each in wishes.outlines if each.image == number])
        if len(tiles) + len(quads) > limits.SCANNED_TILES:
            raise refusal(
                name, f"more tiles than the limit of {limits.SCANNED_TILES} for photographs", "limit"
            )
        if not len(quads):
            continue
        if is_unchecked and outlining.are_doubtful(rgb, quads):
            where = f" in picture {number}" * (len(pictures) > 1)
            doubts.append(Doubt("tiles", f"the outlines{where} may not be those of the tiles"))
        tiles += list(cut_out(rgb, quads, _TILE_PIXELS))
        outlines += list(quads * scale)
        numbers += [number] * len(quads)
    if not tiles:
        raise refusal(pictures[0][1], "no tile is outlined", "no-tiles")
    seen = reading.Seen(np.array(tiles), np.array(outlines), np.array(numbers))
    is_counted = is_unchecked or wishes.tiles
    return seen, doubts, _number_doubts(len(tiles), is_number_unsure, wishes.tiles) if is_counted else []


def _known(edges: Sequence[Sequence[str | None]], tiles: int) -> np.ndarray:
    """For each edge, the number of the owner's name for it, or -1. A wild is no example of any colour."""
    given = [name for tile in edges for name in tile] or [None] * (4 * tiles)
    names = list(dict.fromkeys(name for name in given if name not in (None, "*")))
    return np.array([names.index(name) if name in names else -1 for name in given])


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
    read: reading.Reading


def candidates(
    pictures: Sequence[tuple[bytes, str]], wishes: Wishes, options: Rules
) -> tuple[list[Candidate], list[Outline]]:
    """The ways to read the pictures, the likeliest first. The options win over what is inferred."""
    if options["order"] != "trbl":
        raise InputError(f"{option('order')} is for typed files; a photograph shows where each edge is")
    seen, outline_doubts, number_doubts = _seen(pictures, wishes)
    name = pictures[0][1] + (f" and {len(pictures) - 1} more" if len(pictures) > 1 else "")
    origin = Origin(art=tuple(map(codec.encoded, seen.tiles)), is_scanned=True)
    readings = reading.readings(
        seen, wishes.colours, options.stated("match"), _known(wishes.edges, len(seen.tiles)), wishes.joins
    )
    # Edges that all fall clearly into groups bear out their outlines.
    doubts = (outline_doubts if readings[0].doubts else []) + number_doubts
    found = [
        Candidate(_built(read, name, origin, options), read._replace(doubts=doubts + read.doubts))
        for read in readings
    ]
    return found, [Outline(int(number), quad) for number, quad in zip(seen.pictures, seen.quads)]


def as_kept(
    pictures: Sequence[tuple[bytes, str]], outlines: Sequence[Outline], read: list[list[str]]
) -> dict[str, Any]:
    """The value of a puzzle file's `photographs`."""
    images, tiles = list[str](), list[dict[str, Any]]()
    for number, (data, name) in enumerate(pictures, 1):
        if own := [each.points for each in outlines if each.image == number]:
            image, scale = pixels.kept(data, name, np.array(own))
            images.append(data_url(image))
            tiles += [Outline(len(images), points * scale).as_dict() for points in own]
    return {"images": images, "tiles": [tile | {"read": names} for tile, names in zip(tiles, read)]}
