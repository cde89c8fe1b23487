"""Sorts edges into groups that look alike, and says how sure that is.

An edge's margin is Rousseeuw's silhouette: 1 if only its own group could do, and 0 if another would do as
well. `known` has, for each edge, the number of the name that the owner has given it, or -1.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.read.photos.joins import NONE, Joins, Regrouping, likeliest_mates, spread_costs
from squaredeal.read.photos.numerics import Dendrogram, assignment

_NUMBERS = range(2, 17)  # of groups, which are tried unless the owner gives the number
# What is known of real boxes: nearly all have four pictures, and so eight kinds of half.
_USUAL_NUMBER = 8
_FAVOUR = {2: -0.6, 3: -0.5, 4: -0.3, 5: -0.3, 6: 0.0, 8: 0.17, 10: 0.08, 12: 0.06}
_NUMBER_MARGIN = 0.05
_CLEARER = 0.02  # the least difference of clarity that counts
_SOLVED = 0.1  # of clarity, for a grouping under which the tiles lie solved, since that is no chance
_MOSTLY = 0.7  # the share of the tiles' joins that must match as they lie, for them to be taken as solved
_LYING_MATCHED = 0.6  # what such a join is worth, as a share of a usual squared distance
# The weights of the measures. A later mix has more hue in it.
_MIXES = [(1, hue, cut, 0.0) for hue, cut in product((0, 0.15, 0.5), repeat=2)]
_MIXES += [(1, hue, hue, shares) for hue, shares in product((0, 0.3), (0.2, 0.6, 1.5))]


class Given(NamedTuple):
    """What is known, apart from how the edges look."""

    number: int | None  # of groups
    known: np.ndarray
    joins: Joins  # that the owner has checked
    across: np.ndarray  # the joins that the tiles make as they lie
    are_halves: bool


class Groups(NamedTuple):
    labels: np.ndarray  # for each edge, its group, from 0
    others: np.ndarray  # the group that would suit it next best
    margins: np.ndarray
    oddness: np.ndarray  # how far it is from the rest of its own group
    is_number_sure: bool = True
    lies_solved: bool = False  # nearly wherever two tiles touch, a group meets its one partner

    @property
    def number(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def clarity(self) -> float:
        """The mean margin of the weakest third. Two kinds in one group, or one kind in two, both lower it."""
        weakest = np.sort(self.margins)[: max(1, len(self.margins) // 3)]
        return float(weakest.mean()) + _SOLVED * self.lies_solved


def meeting(labels: np.ndarray, across: np.ndarray) -> set[tuple[int, int]]:
    """The pairs of groups that meet, if the tiles were photographed in a solution; or else none.

    A few joins may disagree, since an edge may be misread, or the last tile may not have fitted.
    """
    if not len(across):
        return set()
    mates = likeliest_mates(labels, 2 * (labels.max() // 2 + 1), Joins(across))
    matched = across[mates[labels[across[:, 0]]] == labels[across[:, 1]]]
    pairs = Joins(matched).groups_met(labels)[0]
    # With only two or three groups, most joins would match by chance.
    return pairs if len(matched) >= (_MOSTLY if len(pairs) > 2 else 1) * len(across) else set()


def renumbered(labels: np.ndarray) -> np.ndarray:
    return np.unique(labels, return_inverse=True)[1]


def judged(to_groups: np.ndarray, labels: np.ndarray) -> Groups:
    """Each edge's margin over its next best group.

    `to_groups` has the distance from each edge to each group. An edge that is alone has no margin.
    """
    own, rest = to_groups[np.arange(len(labels)), labels], to_groups.copy()
    rest[np.arange(len(labels)), labels] = np.inf
    nearest = rest.min(1).clip(1e-6, 1e6)
    own = np.where(np.isfinite(own), own, nearest)
    return Groups(labels, rest.argmin(1), (nearest - own) / np.maximum(nearest, own), own)


def _to_groups(distances: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The mean distance from each edge to the members of each group, other than itself."""
    members = np.eye(labels.max() + 1)[labels]
    fellows = members.sum(0) - members
    return np.where(fellows > 0, distances @ members / fellows.clip(1), np.inf)


def _settled(distances: np.ndarray, labels: np.ndarray, known: np.ndarray) -> Groups:
    """Moves the edges that suit another group better, the worst first."""
    labels = renumbered(labels)
    for _ in range(6):
        groups = judged(_to_groups(distances, labels), labels)
        margins = np.where(known < 0, groups.margins, 1)
        if margins.min() >= 0:
            break
        labels = labels.copy()
        labels[margins.argmin()] = groups.others[margins.argmin()]
    return groups


def _obeying(labels: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The labels, made to agree with the owner's names.

    Each of the owner's names takes the group that has most of its edges, and all its edges go there.
    """
    is_known, names = known >= 0, known.max() + 1
    shared = np.zeros((names, labels.max() + 1 + names))
    np.add.at(shared, (known[is_known], labels[is_known]), 1)
    labels = labels.copy()
    labels[is_known] = assignment(-shared)[1][known[is_known]]
    return labels


def _proposed(distances: np.ndarray, numbers: Sequence[int], known: np.ndarray) -> Iterator[Groups]:
    """Propose groupings.

    By Ward's linkage. Edges that the owner has named may be mere exceptions, or may show a general mistake.

    So the linkage is also made with those that are named alike joined, and those that are named apart kept
    so.
    """
    are_known = np.outer(known >= 0, known >= 0)
    told = np.where(are_known, (known[:, None] != known) * 3 * distances.max(), distances)
    for each in [distances, told] if are_known.any() else [distances]:
        tree = Dendrogram(each, "ward")
        for number in numbers:
            yield _settled(distances, _obeying(tree.into(number), known), known)


def _regrouped(squares: np.ndarray, start: Groups, given: Given, wished: np.ndarray) -> Groups | None:
    """The grouping near this one that agrees with the joins, or None if none is found."""
    number = start.number + start.number % 2 * given.are_halves
    voters = Joins(np.concatenate([given.joins.fits, wished]), given.joins.misfits)
    mates = likeliest_mates(start.labels, number, voters) if given.are_halves else np.arange(number)
    regrouping = Regrouping(given.joins, given.known, wished, _LYING_MATCHED)
    labels = regrouping.annealed(start.labels, mates, spread_costs(squares, number))
    if regrouping.is_broken(labels, mates):
        return None
    return judged(_to_groups(np.sqrt(squares), labels := renumbered(labels)), labels)


def _clearest(
    measures: np.ndarray, given: Given, numbers: Sequence[int], wished: np.ndarray | None
) -> dict[int, Groups]:
    """The clearest grouping for each number of groups. Unless `wished` is None, it agrees with the joins.

    Each mix of the measures proposes some, so a box chooses its own measure. A later mix must be clearer.
    """
    clearest: dict[int, Groups] = {}
    for weights in _MIXES:
        clock.check_deadline()
        squares = np.tensordot(weights, measures, 1)
        for proposed in _proposed(np.sqrt(squares), numbers, given.known):
            if found := proposed if wished is None else _regrouped(squares, proposed, given, wished):
                groups = found._replace(lies_solved=bool(meeting(found.labels, given.across)))
                rival = clearest.get(groups.number)
                if rival is None or groups.clarity > rival.clarity + _CLEARER:
                    clearest[groups.number] = groups
    return clearest


def grouped(measures: np.ndarray, given: Given) -> Groups:
    """The edges in groups: first by their looks alone, and then in the light of any joins."""
    groups = _best(
        _clearest(measures, given, [given.number] if given.number else _NUMBERS, None), given.number
    )
    is_nearly_solved = (
        groups.lies_solved and len(Joins(given.across).groups_met(groups.labels)[0]) > groups.number / 2
    )
    if given.joins.are_none and not (is_nearly_solved and given.are_halves):
        return groups
    wished = given.across if groups.lies_solved else NONE
    # If no grouping agrees with the owner, there may be more pictures than were seen.
    likely = sorted({_USUAL_NUMBER, groups.number + groups.number % 2})
    for numbers in [[given.number]] if given.number else [likely, [likely[-1] + 2], [likely[-1] + 4]]:
        if clearest := _clearest(measures, given, numbers, wished):
            found = _best(clearest, given.number)
            return found._replace(is_number_sure=groups.is_number_sure and found.number == groups.number)
    return groups


def _best(clearest: dict[int, Groups], number: int | None) -> Groups:
    if number in clearest:
        return clearest[number]
    merits = {n: each.clarity + _FAVOUR.get(n, -0.06) for n, each in clearest.items()}
    best = max(merits, key=merits.__getitem__)
    # Merging two kinds may well leave a clear grouping, but splitting one kind does not. So a finer grouping
    # into pairs that is as clear is a rival, whatever its merit. And fewer groups than usual may hide two
    # pictures that are nearly alike.
    is_sure = best >= _USUAL_NUMBER and all(
        merits[n] < merits[best] - _NUMBER_MARGIN
        and (n < best or n % 2 or rival.clarity < clearest[best].clarity - _CLEARER)
        for n, rival in clearest.items()
        if n != best
    )
    return clearest[best]._replace(is_number_sure=is_sure)
