"""`scan`: reads a box from photographs. It also finds pictures for the tiles of a puzzle that was typed."""

import os
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Unpack

from squaredeal import clock, options
from squaredeal.control import Control
from squaredeal.engines.listing import count_if_quick
from squaredeal.errors import InputError
from squaredeal.findings import Doubt
from squaredeal.puzzle import limits
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.read import decode
from squaredeal.read.draft import Rules
from squaredeal.read.objections import objections_to
from squaredeal.read.sources import RuleOptions, rules_from, takes_rules
from squaredeal.text import option
from squaredeal.write import files
from squaredeal.write.pictures.rendering import rendered

Picture = files.FilePath | bytes
Art = Picture | Iterable[Picture] | None


@dataclass(frozen=True)
class Scan:
    """What was read from photographs. Its puzzle has their pictures of its tiles."""

    puzzle: Puzzle
    corners: list[dict[str, Any]]
    oddness: list[list[float]] = field(repr=False)  # how unlike the rest of its group each edge is
    margins: list[list[float]] = field(repr=False)  # how surely each edge was read, from -1 to 1
    # Each is the same tiles, with their halves paired off in another way that looks plausible and has a
    # tiling.
    other_pairings: list[Puzzle] = field(repr=False)

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        return self.puzzle.origin.doubts

    def as_dict(self) -> dict[str, Any]:
        doubts = [doubt.as_dict() for doubt in self.doubts]
        return {"puzzle": self.puzzle.as_dict(), "corners": self.corners, "doubts": doubts}

    def __str__(self) -> str:
        return self.puzzle.as_json()


@takes_rules
def scan(
    images: Picture | Iterable[Picture],
    *,
    tiles: int | None = None,
    colours: int | None = None,
    corners: list[dict[str, Any]] | None = None,
    output: files.FilePath | None = None,
    review: files.FilePath | None = None,
    accept: bool = False,
    force: bool = False,
    time_limit: float | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> Scan:
    """Read a box from one picture of all its tiles, or from several with different tiles in each.

    Give `tiles` and `colours` if you know them, or `corners`, as a Scan has them, to say where the tiles are.
    `output` gets the puzzle with its tiles' pictures, and `review` a drawing of the edges in their groups.
    A puzzle that has doubts is refused by every question; `accept` says that you have checked the reading,
    and leaves them out. `force` lets `output` replace a file.
    """
    pictures = _listed(images, "images")
    wishes: dict[str, Any] = {
        "tiles": None if tiles is None else options.whole(tiles, "tiles", 1, limits.SCANNED_TILES),
        "colours": None if colours is None else options.whole(colours, "colours", 1, limits.SCANNED_COLOURS),
    }
    for keyword, path, kinds in (("output", output, ()), ("review", review, files.PICTURES)):
        if path is not None:
            files.check_output(path, keyword, (), kinds, force)
            _check_not_among(pictures, keyword, path, force)
    if output is not None:
        files.check_is_new(output, force)
    if review is not None and files.suffix_of(review) not in files.PICTURES:
        raise InputError(
            f"{option('review')} is a picture, so its name must end in {', '.join(files.PICTURES)}"
        )
    with Control(1, time_limit, None, cancel).active():
        found = scanned(_read(pictures), rules_from(rules), corners, accept=accept, **wishes)
    if output is not None:
        files.write(output, f"{found.puzzle.as_json(with_art=True)}\n".encode())
    if review is not None:
        from squaredeal.write.pictures.review import review as drawn

        files.write(review, rendered([drawn(found.puzzle)], files.suffix_of(review)))
    return found


def _check_not_among(pictures: Iterable[Picture], keyword: str, output: files.FilePath, force: bool) -> None:
    if not force and any(
        not isinstance(each, bytes) and files.is_same_file(each, output) for each in pictures
    ):
        raise files.would_overwrite(keyword, "the photograph", output)


def _listed(given: Any, keyword: str) -> list[Any]:
    listed = list(given) if isinstance(given, list | tuple) else [given]
    if (
        not listed
        or len(listed) > limits.SCANNED_TILES
        or not all(isinstance(each, str | bytes | os.PathLike) for each in listed)
    ):
        raise InputError(
            f"{option(keyword)} is a file's name or its bytes, or from 1 to {limits.SCANNED_TILES} of them"
        )
    return listed


def scanned(
    pictures: list[tuple[bytes, str]],
    rules: Rules,
    corners: Any = None,
    accept: bool = False,
    keeps_photographs: bool = True,
    **wishes: Any,
) -> Scan:
    """Read the tiles in some pictures, each of which comes with its name."""
    with clock.paused():
        from squaredeal.read.photos import box
    outlines = None if corners is None else box.outlines_from(corners, len(pictures))
    candidates, outlines = box.candidates(pictures, box.Wishes(outlines=outlines, **wishes), rules)
    # A box that is sold has a tiling. Having one proves nothing, since many wrong readings do too.
    solvable = [
        each
        for each in candidates
        if not each.puzzle.palette.halves or count_if_quick(each.puzzle, 0.002) != 0
    ]
    likely = [each for each in solvable if each.read.is_likely]
    puzzle, read = (likely or candidates)[0]
    doubts = read.doubts if likely else read.doubts + read.next_doubts
    kept = box.as_kept(pictures, outlines, puzzle.as_dict()["tiles"]) if keeps_photographs else None
    puzzle = replace(
        puzzle, origin=replace(puzzle.origin, doubts=() if accept else tuple(doubts), photographs=kept)
    )
    puzzle = replace(puzzle, origin=replace(puzzle.origin, objections=objections_to(puzzle, ())))
    others = [each.puzzle for each in solvable if each.read is not read]
    return Scan(puzzle, [each.as_dict() for each in outlines], read.oddness, read.margins, others)


def _read(pictures: list[Picture]) -> list[tuple[bytes, str]]:
    return [
        (each, "photograph") if isinstance(each, bytes) else (decode.read_file(each)[0], decode.name_of(each))
        for each in pictures
    ]


def with_art(puzzle: Puzzle, art: Art, output: Any, force: bool, millimetres: float = 0) -> Puzzle:
    """The puzzle with pictures for its tiles: from a folder of images for its edges, or from photographs."""
    if art is None or art in ((), []):
        return puzzle
    if not isinstance(output, str | os.PathLike) or files.suffix_of(output) not in files.PICTURES:
        raise InputError(f"{option('art')} needs {option('output')}: a .pdf, .svg or .png file")
    first, *others = sources = _listed(art, "art")
    if not others and not isinstance(first, bytes) and not os.path.isfile(first):
        from squaredeal.write.pictures.art import art_from, images_in  # Pillow is slow to import

        pictures = art_from(first, puzzle, millimetres)
        _check_not_among(images_in(first, puzzle).values(), "output", output, force)
    else:
        from squaredeal.write.pictures.aligning import art_for

        _check_not_among(sources, "output", output, force)
        pictures = art_for(puzzle, scanned(_read(sources), Rules()).puzzle)
    return replace(puzzle, origin=replace(puzzle.origin, art=pictures))
