"""A strategy that runs in Python. Name it with `--plugin fewest.py --strategy fewest`."""

import squaredeal


def fewest(state):
    """The cell that has the fewest candidates and, of those, the most neighbours."""
    return min(
        state.candidates, key=lambda cell: (len(state.candidates[cell]), -len(state.puzzle.neighbours(cell)))
    )


squaredeal.register_strategy("fewest", fewest)
