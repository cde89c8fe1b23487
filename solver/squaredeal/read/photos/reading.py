"""From straightened tiles to the names of their edges, with whatever is in doubt."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from squaredeal.findings import Doubt
from squaredeal.read.photos import grouping, halves, lighting, likeness, naming, plain
from squaredeal.read.photos.grouping import Groups
from squaredeal.read.photos.joins import Joins
from squaredeal.read.photos.lines import in_lab
from squaredeal.read.photos.quads import within

# Below these margins, there is a doubt.
_PLAIN_MARGIN, _PICTURE_MARGIN, _PAIRING_MARGIN = 0.3, 0.12, 0.02
_LIKELY = 1.12  # the ratio of costs, within which another pairing is about as good as the best
_PLAUSIBLE = 0.2  # the most that a pairing may cost over the best, and still be offered
_POOR_PAIRING = 0.7  # the cost past which the halves do not seem to join at all
_MOST_EDGE_DOUBTS = 4
_MIDDLES = np.array([[0.5, 0.15], [0.85, 0.5], [0.5, 0.85], [0.15, 0.5]])


class Seen(NamedTuple):
    """The tiles in some photographs."""

    tiles: np.ndarray  # square images in RGB
    quads: np.ndarray  # where each lay
    pictures: np.ndarray  # and in which photograph


class Reading(NamedTuple):
    tiles: list[list[str]]
    match: str
    oddness: list[list[float]]  # how unlike the rest of its group each edge is
    margins: list[list[float]]  # how surely each edge is in its group
    doubts: list[Doubt]
    next_doubts: list[Doubt]  # what to doubt first, if something else shows that the reading is wrong
    is_likely: bool = True  # or else its pairing is only plausible


def _named(
    groups: Groups, names: Sequence[str], is_read: np.ndarray, known: np.ndarray, least: float
) -> Reading:
    """Name every edge. `is_read` says which edges are in the groups. The rest are wild."""
    edges, margins, places = (
        np.full(len(is_read), "*", object),
        np.ones(len(is_read)),
        np.flatnonzero(is_read),
    )
    edges[places] = [names[label] for label in groups.labels]
    margins[places] = np.where(known[places] < 0, groups.margins, 1)
    weakest = [n for n in np.argsort(margins[places])[:_MOST_EDGE_DOUBTS] if known[places[n]] < 0]
    ranked = [
        Doubt(tile=int(places[n] // 4) + 1, edge=int(places[n] % 4), other=names[groups.others[n]])
        for n in weakest
    ]
    unsure = int((margins < least).sum())
    doubts = ranked[:unsure]
    if unsure > _MOST_EDGE_DOUBTS or not groups.is_number_sure:
        doubts.append(Doubt("colours", f"the edges do not fall clearly into {len(names)} groups"))
    oddness = np.zeros(len(is_read))
    oddness[places] = groups.oddness.round(2)
    odd, sure = (each.reshape(-1, 4).tolist() for each in (oddness, margins.round(2)))
    return Reading(edges.reshape(-1, 4).tolist(), "same", odd, sure, doubts, ranked[unsure : unsure + 2])


def _plain(seen: Seen, colours: int | None, known: np.ndarray, joins: Joins) -> Reading:
    is_wild, is_unsure = plain.wilds(seen.tiles)
    is_wild &= (known.reshape(-1, 4) < 0).all(1)
    if is_wild.all():
        shape = len(is_wild), 4
        return Reading(
            np.full(shape, "*").tolist(), "same", np.zeros(shape).tolist(), np.ones(shape).tolist(), [], []
        )
    tiles, quads, pictures = (each[~is_wild] for each in seen)
    places, is_read = within(quads, _MIDDLES).reshape(-1, 2), np.repeat(~is_wild, 4)
    groups, paints = plain.colours(
        tiles, places, np.repeat(pictures, 4), colours, known[is_read], joins.among(is_read)
    )
    reading = _named(groups, naming.paint_names(paints), is_read, known, _PLAIN_MARGIN)
    unsure = [Doubt("wild", f"tile {n + 1} is taken for a wild") for n in np.flatnonzero(is_unsure & is_wild)]
    return reading._replace(doubts=reading.doubts + unsure)


def _picture_names(means: np.ndarray, ground: np.ndarray, pairs: list[tuple[int, int]]) -> list[list[str]]:
    """For each group, the name of its picture, and which half it is."""
    alone = set(range(len(means))).difference(*pairs)
    wholes: list[tuple[int, ...]] = [*pairs, *((group,) for group in alone)]
    # In a dim photograph, every colour would be called brown or grey.
    exposure = np.clip(88 / (np.percentile(means[..., 0], 98) + 1), 1, 1.8)
    pixels = [
        exposure * np.concatenate([halves.picture_colours(means[group], ground) for group in whole])
        for whole in wholes
    ]
    names = {
        group: [name, half]
        for whole, name in zip(wholes, naming.picture_names(pixels))
        for group, half in zip(whole, "AB")
    }
    return [names[group] for group in range(len(means))]


def _pictures(
    seen: Seen, pictures: int | None, match: str | None, known: np.ndarray, joins: Joins
) -> list[Reading]:
    edges = likeness.edges_of(lighting.in_one_light(seen.tiles, seen.pictures))
    across = halves.facing(seen.quads, seen.pictures)
    number = pictures and pictures * (1 if match == "same" else 2)
    groups = grouping.grouped(
        likeness.distances(lighting.on_one_ground(edges)),
        grouping.Given(number, known, joins, across, match != "same"),
    )
    means, ground = halves.mean_edges(edges, groups.labels)
    # The page shows a group by its least odd edge, which should not be one that matches through glare.
    offsets = (edges - means[groups.labels])[:, halves.IN_HALF > 0.5]
    groups = groups._replace(oddness=groups.oddness + np.linalg.norm(offsets, axis=-1).mean(1) / 40)

    def called(names: list[str]) -> Reading:
        return _named(groups, names, np.ones(len(edges), bool), known, _PICTURE_MARGIN)

    if match == "same":
        return [called([name for name, _ in _picture_names(means, ground, [])])]
    fitting, unfitting = joins.groups_met(groups.labels)
    pairings = halves.pairings(means, ground, fitting or grouping.meeting(groups.labels, across), unfitting)
    least, is_odd = pairings[0].cost, len(means) % 2
    likely = _LIKELY * least + _PAIRING_MARGIN
    is_unsure = is_odd or least > _POOR_PAIRING or any(each.cost < likely for each in pairings[1:])
    doubt = Doubt(
        "pairing", "one half has no partner" if is_odd else "the halves might pair off in another way"
    )
    found = []
    for pairs, cost in pairings:
        if cost < least + _PLAUSIBLE:
            reading = called(list(map("/".join, _picture_names(means, ground, pairs))))
            (reading.doubts if is_unsure else reading.next_doubts).append(doubt)
            found.append(reading._replace(match="halves", is_likely=cost < likely))
    return found


def _is_colourless(tiles: np.ndarray) -> bool:
    lab = in_lab(tiles[:, ::8, ::8].reshape(1, -1, 3))[0]
    return bool(np.percentile(np.linalg.norm(lab[:, 1:] - np.median(lab[:, 1:], 0), axis=-1), 99) < 5)


def readings(
    seen: Seen, colours: int | None, match: str | None, known: np.ndarray, joins: Joins
) -> list[Reading]:
    """The ways to read the tiles, the likeliest first. They differ only in how the halves pair off.

    The owner may have given the number of `colours`, the `match`, the `known` edges, as `grouping` has them,
    and some `joins`.
    """
    is_plain = plain.is_plain(seen.tiles)
    found = (
        [_plain(seen, colours, known, joins)] if is_plain else _pictures(seen, colours, match, known, joins)
    )
    if _is_colourless(seen.tiles):
        for reading in found:
            reading.doubts.append(
                Doubt("colours", "the picture has no colour, so two colours may look alike in it")
            )
    return found
