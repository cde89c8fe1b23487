"""A job as bytes, for a worker in another process.

Workers get the work itself, so they need none of the code that planned it, such as a user's order.
"""

import pickle

from squaredeal.engines.protocol import Effort, Job
from squaredeal.engines.registry import ENGINES
from squaredeal.options import Method
from squaredeal.puzzle.puzzle import Puzzle


def serialised(job: Job, puzzle: Puzzle, memory: int | None, effort: Effort) -> bytes:
    return pickle.dumps((job.store(None), puzzle, Method(memory=memory), effort))


def deserialised(job_data: bytes) -> Job:
    """Rebuild a serialised job. A worker gets the same data with every unit, so it should keep the job."""
    work, puzzle, method, effort = pickle.loads(job_data)
    return ENGINES[work["recipe"]["engine"]].restore(work, puzzle, method, effort)[0]
