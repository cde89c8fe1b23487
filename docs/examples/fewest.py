"""A strategy of one's own: squaredeal bench docs/examples/halves-by-suffix.csv --plugin
docs/examples/fewest.py
"""

import squaredeal


def fewest(state):
    """The cell that has the fewest candidates and, of those, the most neighbours."""
    return min(
        state.candidates, key=lambda cell: (len(state.candidates[cell]), -len(state.puzzle.neighbours(cell)))
    )


squaredeal.register_strategy("fewest", fewest)
