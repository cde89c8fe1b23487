"""A simulated owner, who mends a reading as the page would have them do it: by its joins, or by its edges."""

import base64
import random
import threading
from collections import Counter
from typing import NamedTuple

import numpy as np

import squaredeal
from squaredeal.page.calls import joining, photographing
from squaredeal.page.calls.job import Job
from squaredeal.read.photos import likeness, pixels
from squaredeal.read.photos.numerics import assignment
from squaredeal.read.photos.quads import cut_out


def true_edges(jpeg, corners, tiles):
    """The true name of each photographed edge. The true tiles come in no promised order or turn.

    So they are dealt to the outlines in the way that makes the edges of each name look most alike.
    """
    rgb, scale = pixels.opened(jpeg, "photograph")
    images = cut_out(rgb, np.array([each["points"] for each in corners]) / scale, 160)
    apart = np.sqrt(np.tensordot((1, 0.1, 0.2, 0.1), likeness.distances(likeness.edges_of(images)), 1))
    apart -= np.percentile(apart, 35)
    np.fill_diagonal(apart, 0)
    names, labels = np.unique(np.array(tiles), return_inverse=True)
    turned = np.array([[np.roll(tile, n) for n in range(4)] for tile in labels.reshape(-1, 4)])
    rng, dealings = np.random.default_rng(0), [labels.ravel()]
    for _ in range(60):
        labels = turned[rng.permutation(len(tiles)), rng.integers(0, 4, len(tiles))].ravel()
        for noise in np.linspace(0.4, 0, 25):
            costs = apart @ np.eye(len(names))[labels] + noise * rng.normal(size=(len(labels), len(names)))
            by_turn = sum(costs[side::4][:, turned[:, :, side]] for side in range(4))
            outlines, dealt = assignment(by_turn.min(2))
            labels = turned[dealt, by_turn.argmin(2)[outlines, dealt]].ravel()
        dealings.append(labels)
    return names[min(dealings, key=lambda each: apart[each[:, None] == each].sum())].tolist()


def by_tile(edges):
    return [edges[n : n + 4] for n in range(0, len(edges), 4)]


class Checked(NamedTuple):
    taps: int  # on joins
    sheets: int  # of joins that were looked at. Each takes one more tap, to go on
    count: int | None  # None if the reading could not be made to agree


def checking_joins(jpeg, tiles, match="halves", corners=None):
    """The owner sees only whether a join fits, and says so, until no join is left to check."""
    corners, job = corners or squaredeal.scan(jpeg).corners, Job(lambda _: None, threading.Event())
    truth, unnamed = true_edges(jpeg, corners, tiles), by_tile([None] * 4 * len(corners))
    request = {
        "images": [base64.b64encode(jpeg).decode()],
        "corners": corners,
        "taken": [],
        "isOutlined": True,
    }
    request |= {"said": unnamed, "before": unnamed}
    seen, taps, read = {"fits": [], "misfits": []}, 0, None
    for sheets in range(40):
        read = read or photographing.scan(request | seen, job)
        puzzle = {"tiles": read["tiles"], "pairs": read["pairs"], "match": "same", "border": "free"}
        margins = [each for tile in read["margins"] for each in tile]
        asked = joining.joins({"puzzle": puzzle, "margins": margins, **seen}, job)
        if not asked["joins"]:
            return Checked(
                taps, sheets, None if asked["denied"] else squaredeal.count(puzzle, as_written=True)
            )
        for join in asked["joins"]:
            one, other = (truth[edge] for edge in join["edges"])
            fits = one == (other.swapcase() if match == "halves" else other)
            seen["fits" if fits else "misfits"].append(list(join["edges"]))
            if fits != join["fits"]:
                taps, read = taps + 1, None
    return Checked(taps, sheets, None)


def corrections(jpeg, tiles, seed=0):
    """How many edges were wrong at first, and how many the owner had to move. The outlines must be right."""
    corners, rng = squaredeal.scan(jpeg).corners, random.Random(seed)
    truth = true_edges(jpeg, corners, tiles)
    request = {
        "images": [base64.b64encode(jpeg).decode()],
        "corners": corners,
        "taken": [],
        "isOutlined": True,
    }
    names, said, wrong_at_first = [None] * len(truth), [None] * len(truth), None
    for moves in range(2 * len(truth)):
        given = {"said": by_tile(said), "before": by_tile(names)}
        read = photographing.scan(request | given, Job(print, threading.Event()))
        names, oddness = ([each for tile in read[key] for each in tile] for key in ("tiles", "oddness"))
        # The page shows each group by its most typical edge, or by one that the owner has named, and the
        # owner picks the largest that is of the right kind.
        examples = {names[edge]: edge for edge in np.lexsort((oddness, np.equal(said, None)))[::-1]}
        groups = {truth[examples[name]]: name for name, _ in Counter(names).most_common()[::-1]}
        wrong = [edge for edge, name in enumerate(names) if name != groups.get(truth[edge])]
        wrong_at_first = len(wrong) if wrong_at_first is None else wrong_at_first
        if not wrong:
            return wrong_at_first, moves
        edge = rng.choice(wrong)
        said[edge] = names[edge] = name = groups.get(truth[edge], f"other {moves}")
        said[examples.get(name, edge)] = name
    raise AssertionError("the corrections undo one another")
