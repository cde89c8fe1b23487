"""The batch kernel's memory.

A link is a state's parent (high half) and the candidate that made it (low half). A run is a vector of
candidates: the link to the first, under a bit for each lane that is still wanted.
"""

from typing import NamedTuple

import numpy as np

LOW = 0xFFFFFFFF
WANTED = 54  # where a run's bits for its lanes begin
LINK = (1 << WANTED) - 1
BATCH = 1024  # states, about
RUNS = 64  # tested at a time
SIZE, CURSOR, ON_START, ON_STOP, NODES, OFFERED, SAMPLED = range(7)


class Stack(NamedTuple):
    states: np.ndarray  # [level, word, state]
    keys: np.ndarray  # [level, state]
    links: np.ndarray  # [level, state]
    marks: np.ndarray  # [level, SIZE...]; ON_START and ON_STOP: which state lies on that path, or -1
    places: np.ndarray  # scratch, for runs or for places in a batch
    board: np.ndarray  # scratch
