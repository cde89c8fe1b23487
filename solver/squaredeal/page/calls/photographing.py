"""The calls that outline the tiles in a photograph, and read them in the light of the owner's corrections."""

from collections import Counter
from itertools import count
from typing import Any

import squaredeal
from squaredeal.control import Control
from squaredeal.page.calls.drafts import draft_of
from squaredeal.page.calls.job import Data, Job
from squaredeal.page.calls.wire import content_of, field, pairs_of_edges
from squaredeal.puzzle import limits
from squaredeal.read.sources import rules_from

Names = list[list[Any]]  # for each edge of each tile


def _whole(data: Data, key: str, most: int) -> int:
    if not 1 <= (number := field(data, key, int)) <= most:
        raise squaredeal.InputError(f"The number of {key} is from 1 to {most}.")
    return number


def outline(data: Data, job: Job) -> Data:
    """Outlines in one `image`: of the tile at a `tap`, of a `block` with `rows` and `columns`, or of all."""
    from squaredeal.read.photos import box, outlining, pixels

    name = field(data, "name", str)
    rgb, scale = pixels.opened(content_of(data.get("image")), name)
    is_unsure = False

    def tell(done: float) -> None:
        job.tell(progress=done)

    with Control(1, None, None, job.cancel).active():
        if "tap" in data:
            known = box.points_from(field(data, "known", list), (-1, 4, 2)) / scale
            quads = outlining.tile_at(rgb, box.points_from(data["tap"], (2,)) / scale, known)[None]
        elif "block" in data:
            corners = box.points_from(data["block"], (4, 2)) / scale
            quads = outlining.block_at(rgb, corners, _whole(data, "rows", 10), _whole(data, "columns", 10))
        else:
            quads, is_unsure = box.found_in(rgb, name, None, field(data, "isOneOfMany", bool), tell)
    return {"outlines": (quads * scale).round(1).tolist(), "isUnsure": is_unsure}


def _names(data: Data, key: str, tiles: int) -> Names:
    found = field(data, key, list)
    if len(found) != tiles or not all(
        isinstance(tile, list) and len(tile) == 4 and all(isinstance(name, str | None) for name in tile)
        for tile in found
    ):
        raise squaredeal.InputError(f"the request has no valid {key}")
    return found


def _familiar(read: Names, before: Names, said: Names, taken: list[Any]) -> dict[str, str]:
    """For each name of a new reading, the one that the owner knows its group by.

    A group takes the owner's word for any of its edges, or else the name that most of it had before. Any
    other group keeps its new name, with a number if that is `taken`.
    """
    new, old, told = ([name for tile in each for name in tile] for each in (read, before, said))
    names, sizes = {"*": "*"}, Counter(new)
    overlaps = [pair for pair, shared in Counter(zip(new, old)).most_common() if 3 * shared > sizes[pair[0]]]
    for name, known in [*zip(new, told), *overlaps]:
        if known and name not in names and known not in names.values():
            names[name] = known
    for name in sizes:
        numbered = (name if n == 1 else f"{name} {n}" for n in count(1))
        names.setdefault(name, next(each for each in numbered if each not in [*taken, *names.values()]))
    return names


def scan(data: Data, job: Job) -> Data:
    """Reads the tiles at these `corners` of these `images`.

    `said` has the names that the owner has given to edges, and `before` those that all the edges have now.
    `fits` and `misfits` are the joins that the owner has checked.
    """
    from squaredeal.questions.scan import scanned
    from squaredeal.read.photos.joins import Joins

    pictures = [(content_of(each), f"picture {n}") for n, each in enumerate(field(data, "images", list), 1)]
    corners = field(data, "corners", list)
    said, before = _names(data, "said", len(corners)), _names(data, "before", len(corners))
    wishes: Data = {
        "colours": _whole(data, "colours", limits.SCANNED_COLOURS) if data.get("colours") else None,
        "doubts_outlines": not field(data, "isOutlined", bool),
        "joins": Joins.of(*(pairs_of_edges(data, key, 4 * len(corners)) for key in ("fits", "misfits"))),
    }
    rules = rules_from({"match": "same"} if data.get("meetThemselves") else {})
    with Control(1, None, None, job.cancel).active():
        found = scanned(pictures, rules, corners, keeps_photographs=False, edges=said, **wishes)
    read = found.puzzle.as_dict()["tiles"]
    names = _familiar(read, before, said, field(data, "taken", list))

    def pairs_of(puzzle: "squaredeal.Puzzle") -> list[list[str]]:
        """A reading's pairs, in the owner's names. Another pairing has other names for the same groups."""
        own = {
            name: names[first]
            for tiles in zip(puzzle.as_dict()["tiles"], read)
            for name, first in zip(*tiles)
        }
        return [[own.get(name, name) for name in pair] for pair in draft_of(puzzle)["puzzle"]["pairs"]]

    doubts = (doubt._replace(other=names.get(doubt.other, "")) for doubt in found.doubts)
    return {
        "tiles": [[names[name] for name in tile] for tile in read],
        "board": [found.puzzle.rules[key] for key in ("rows", "cols")],
        "pairs": pairs_of(found.puzzle),
        "pairings": list(map(pairs_of, found.other_pairings)),
        "oddness": found.oddness,
        "margins": found.margins,
        "art": found.puzzle.art_as_urls(),
        "doubts": [doubt.as_dict() for doubt in doubts],
    }
