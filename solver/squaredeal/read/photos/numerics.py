"""Three textbook methods, in numpy. SciPy has them all, but it does not run in a browser."""

from collections.abc import Callable

import numpy as np


def assignment(costs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cheapest matching of rows to columns, as the rows in order and the column of each.

    This is the Hungarian method, by shortest augmenting paths.
    """
    rows, cols = costs.shape
    if rows > cols:
        own, other = assignment(costs.T)
        return np.sort(other), own[np.argsort(other)]
    # Each path starts from a spare column, which comes after the real ones.
    row_prices, col_prices, holder = np.zeros(rows), np.zeros(cols + 1), np.full(cols + 1, -1)
    for row in range(rows):
        at, holder[cols] = cols, row
        slack, before, is_seen = np.full(cols, np.inf), np.zeros(cols, int), np.zeros(cols + 1, bool)
        while holder[at] >= 0:
            is_seen[at] = True
            reduced = costs[holder[at]] - row_prices[holder[at]] - col_prices[:cols]
            is_better = ~is_seen[:cols] & (reduced < slack)
            slack[is_better], before[is_better] = reduced[is_better], at
            at = int(np.where(is_seen[:cols], np.inf, slack).argmin())
            step = slack[at]
            row_prices[holder[is_seen]] += step
            col_prices[is_seen] -= step
            slack -= step
        while at != cols:
            holder[at], at = holder[before[at]], before[at]
    taken = np.flatnonzero(holder[:cols] >= 0)
    return np.arange(rows), taken[np.argsort(holder[taken])]


class Dendrogram:
    """Agglomerative clustering, by Lance and Williams's updates. `linkage` is "ward" or "average"."""

    def __init__(self, distances: np.ndarray, linkage: str) -> None:
        self.size = len(distances)
        apart, sizes = distances + np.diag(np.full(self.size, np.inf)), np.ones(self.size)
        self.merges: list[
            tuple[int, int]
        ] = []  # the second cluster joins the first, under the first's number
        self.heights: list[float] = []
        for _ in range(self.size - 1):
            a, b = sorted(divmod(int(apart.argmin()), self.size))
            height, size = apart[a, b], sizes[a] + sizes[b]
            if linkage == "ward":
                squares = (sizes + sizes[a]) * apart[a] ** 2 + (sizes + sizes[b]) * apart[b] ** 2
                joined = np.sqrt(((squares - sizes * height**2) / (sizes + size)).clip(0))
            else:
                joined = (sizes[a] * apart[a] + sizes[b] * apart[b]) / size
            apart[a] = apart[:, a] = joined
            apart[b] = apart[:, b] = np.inf
            sizes[a] = size
            self.merges.append((a, b))
            self.heights.append(height)

    def into(self, clusters: int) -> np.ndarray:
        """A label for each point, from 0, in so many clusters at most."""
        labels = np.arange(self.size)
        for a, b in self.merges[: max(0, self.size - clusters)]:
            labels[labels == b] = a
        return np.unique(labels, return_inverse=True)[1]

    def below(self, height: float) -> np.ndarray:
        """The labels once every two clusters that lie no further apart than this have been joined."""
        return self.into(self.size - sum(each <= height for each in self.heights))


def robust_fit(errors: Callable[[np.ndarray], np.ndarray], start: np.ndarray, scale: float) -> np.ndarray:
    """The parameters with the least Cauchy loss, in which errors far past `scale` count for little.

    It takes reweighted Gauss-Newton steps, and halves each until it gains.
    """

    def loss(parameters: np.ndarray) -> float:
        return float(np.log1p((errors(parameters) / scale) ** 2).sum())

    found, nudge = start, 1e-7
    for _ in range(100):
        now, before = errors(found), loss(found)
        slopes = np.array([errors(found + each) - now for each in nudge * np.eye(len(found))]).T / nudge
        weights = (1 + (now / scale) ** 2) ** -0.5
        step = np.linalg.lstsq(slopes * weights[:, None], -now * weights)[0]
        while np.abs(step).max() > 1e-6 and not loss(found + step) < before:
            step /= 2
        found = found + step
        if np.abs(step).max() < 1e-5:
            break
    return found
