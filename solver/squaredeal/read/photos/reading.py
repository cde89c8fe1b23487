"""From straightened tiles to the names of their edges, with whatever is in doubt."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from squaredeal.findings import Doubt
from squaredeal.read.photos import halves, naming, plain
from squaredeal.read.photos.grouping import Groups
from squaredeal.read.photos.quads import mapped, onto

_PLAIN_MARGIN, _PICTURE_MARGIN, _PAIRING_MARGIN = 0.3, 0.1, 0.12  # below these, there is a doubt
_MOST_EDGE_DOUBTS = 3
_MIDDLES = np.array([[0.5, 0.15], [0.85, 0.5], [0.5, 0.85], [0.15, 0.5]])


class Reading(NamedTuple):
    tiles: list[list[str]]
    match: str
    doubts: list[Doubt]
    next_doubts: list[Doubt]  # what to doubt first, if something else shows that the reading is wrong


def _named(
    groups: Groups, names: Sequence[str], tiles: np.ndarray, total: int, least: float, noun: str
) -> Reading:
    """`tiles` has the numbers, from 0, of those whose edges are in the groups. The rest are wild."""
    edges = [["*"] * 4 for _ in range(total)]
    for n, label in enumerate(groups.labels):
        edges[tiles[n // 4]][n % 4] = names[label]
    weakest = np.argsort(groups.margins)[:_MOST_EDGE_DOUBTS]
    ranked = [
        Doubt(tile=int(tiles[n // 4]) + 1, edge=int(n % 4), other=names[groups.others[n]]) for n in weakest
    ]
    unsure = int((groups.margins < least).sum())
    doubts = ranked[:unsure]
    if unsure > _MOST_EDGE_DOUBTS or not groups.is_number_sure:
        doubts = [*doubts[:2], Doubt("colours", f"the edges do not fall clearly into {len(names)} {noun}")]
    return Reading(edges, "same", doubts, ranked[unsure : unsure + 2])


def _plain(tiles: np.ndarray, quads: np.ndarray, colours: int | None) -> Reading:
    is_wild, is_unsure = plain.wilds(tiles)
    if not len(painted := np.flatnonzero(~is_wild)):
        return Reading([["*"] * 4 for _ in tiles], "same", [], [])
    places = np.concatenate([mapped(_MIDDLES, onto(quad)) for quad in quads[painted]])
    groups, paints = plain.colours(tiles[painted], places, colours)
    reading = _named(groups, naming.paint_names(paints), painted, len(tiles), _PLAIN_MARGIN, "colours")
    unsure = [Doubt("wild", f"tile {n + 1} is taken for a wild") for n in np.flatnonzero(is_unsure)]
    return reading._replace(doubts=reading.doubts + unsure)


def _picture_names(means: np.ndarray, ground: np.ndarray, pairs: list[tuple[int, int]]) -> list[list[str]]:
    """For each group, the name of its picture, and which half it is."""
    alone = set(range(len(means))).difference(*pairs)
    wholes: list[tuple[int, ...]] = [*pairs, *((group,) for group in alone)]
    pixels = [
        np.concatenate([halves.picture_colours(means[group], ground) for group in whole]) for whole in wholes
    ]
    names = {
        group: [name, half]
        for whole, name in zip(wholes, naming.picture_names(pixels))
        for group, half in zip(whole, "AB")
    }
    return [names[group] for group in range(len(means))]


def _pictures(tiles: np.ndarray, pictures: int | None, match: str | None) -> Iterator[Reading]:
    lab = halves.levelled(tiles)
    edges, ground = halves.edges_of(lab), halves.ground_of(lab)
    groups = halves.groups_of(edges, pictures and pictures * (1 if match == "same" else 2))
    means = halves.mean_edges(edges, groups.labels)

    def called(names: list[str]) -> Reading:
        return _named(groups, names, np.arange(len(tiles)), len(tiles), _PICTURE_MARGIN, "kinds")

    if match == "same":
        yield called([name for name, _ in _picture_names(means, ground, [])])
        return
    close = [each.pairs for each in halves.pairings(means, ground) if each.excess < _PAIRING_MARGIN]
    is_odd = len(means) % 2
    doubt = Doubt(
        "pairing", "one half has no partner" if is_odd else "the halves might pair off in another way"
    )
    for pairs in close:
        reading = called(list(map("/".join, _picture_names(means, ground, pairs))))
        (reading.doubts if is_odd or len(close) > 1 else reading.next_doubts).append(doubt)
        yield reading._replace(match="halves")


def readings(tiles: np.ndarray, quads: np.ndarray, colours: int | None, match: str | None) -> list[Reading]:
    """The likeliest first. There are several only if the pairing is in doubt, and each then says so.

    `tiles` are square images in RGB, and `quads` say where each lay. The owner may have given the rest.
    """
    return (
        [_plain(tiles, quads, colours)] if plain.is_plain(tiles) else list(_pictures(tiles, colours, match))
    )
