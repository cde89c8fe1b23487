"""dom/wdeg (Boussemart and others, 2004): fill the cell with the fewest faces for the weight of its joins."""

import squaredeal


def dom_over_wdeg(state, cell):
    """A join to an empty cell weighs 1, plus a share of the failures of its two cells."""
    degree = 1e-9
    for other in state.neighbours[cell]:
        if other >= 0 and state.laid[other] < 0:
            degree += 1 + state.parameters.weight * (state.failures[cell] + state.failures[other])
    return state.options[cell] / degree


squaredeal.register_heuristic("wdeg", dom_over_wdeg, parameters={"weight": 1.0})
