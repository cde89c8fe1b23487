"""Sorts edges into groups that look alike, and says how sure that is."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import squareform

_MOST_GROUPS = 24
_WIDE_MARGIN = 0.3


class Groups(NamedTuple):
    labels: np.ndarray  # for each edge, its group, from 0
    others: np.ndarray  # the group that would suit it next best
    margins: np.ndarray  # 1 if only its own group could do, and 0 if the other would do as well
    is_number_sure: bool = True

    @property
    def number(self) -> int:
        return int(self.labels.max()) + 1


def _to_groups(distances: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """From each edge to each group: the mean distance to the nearer half of its other members."""
    to_others = distances + np.diag(np.full(len(labels), np.inf))
    columns = []
    for group in range(labels.max() + 1):
        size = int((labels == group).sum())
        columns.append(np.sort(to_others[:, labels == group], axis=1)[:, : max(1, size // 2)].mean(1))
    return np.array(columns).T


def judged(to_groups: np.ndarray, labels: np.ndarray) -> Groups:
    """`to_groups` has the distance from each edge to each group. A margin is Rousseeuw's silhouette."""
    own, rest = to_groups[np.arange(len(labels)), labels], to_groups.copy()
    rest[np.arange(len(labels)), labels] = np.inf
    nearest = rest.min(1).clip(1e-6, 1e6)
    # An edge that is alone has no fellow to be near. It is held to the distance that is usual in a group.
    usual = np.median(own[np.isfinite(own)]) if np.isfinite(own).any() else 0
    own = np.where(np.isfinite(own), own, 1.6 * usual)
    return Groups(labels, rest.argmin(1), (nearest - own) / np.maximum(nearest, own))


def _settled(distances: np.ndarray, labels: np.ndarray) -> Groups:
    for _ in range(3):
        groups = judged(_to_groups(distances, labels), labels)
        has_fellows = np.bincount(labels)[labels] > 2
        if not (strays := (groups.margins < -0.02) & has_fellows).any():
            break
        labels = np.unique(np.where(strays, groups.others, labels), return_inverse=True)[1]
    return groups


def _without_loners(distances: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """An edge that is alone is more often spoilt by glare than rare, so it joins the nearest larger group."""
    is_large = np.bincount(labels) > 1
    nearest = np.where(is_large, _to_groups(distances, labels), np.inf).argmin(1)
    joined = np.unique(np.where(is_large[labels], labels, nearest), return_inverse=True)[1]
    return joined if joined.any() else labels


def grouped(distances: np.ndarray, number: int | None, favour: Callable[[np.ndarray], float]) -> Groups:
    """By average linkage. Unless it is given, the number of groups is the one that leaves the widest margins.

    `favour` adds to the mean margin, from the groups' sizes, what is known of real boxes.
    """
    tree = linkage(squareform((distances + distances.T) / 2, checks=False), "average")
    cuts = cut_tree(tree, list(range(2, min(max(_MOST_GROUPS, number or 0), len(distances) - 1) + 1))).T
    choices = [
        _settled(distances, labels) for cut in cuts for labels in (cut, _without_loners(distances, cut))
    ]
    choices = [each for each in choices if each.number == number] or choices
    # Two groups that are clearly apart are as good as two that are far apart.
    merits = np.array(
        [each.margins.clip(max=_WIDE_MARGIN).mean() + favour(np.bincount(each.labels)) for each in choices]
    )
    best = choices[int(merits.argmax())]
    rivals = [merit for each, merit in zip(choices, merits) if each.number != best.number]
    return best._replace(is_number_sure=max(rivals, default=-1) < merits.max() - 0.008)
