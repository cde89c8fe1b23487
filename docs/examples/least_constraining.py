"""Fills the cell with the fewest faces, and tries first the face that leaves its neighbours the most."""

import squaredeal


def room_taken(state, cell, face):
    room = 1.0
    for side, other in enumerate(state.neighbours[cell]):
        if other >= 0 and state.laid[other] < 0:
            edge, facing, mates = state.edges[face, side], state.facing[cell, side], 0
            for mate in range(len(state.edges)):
                mates += state.fits(other, mate) and state.meets(edge, state.edges[mate, facing])
            room *= mates
    return -room


squaredeal.register_heuristic("least-constraining", lambda state, cell: state.options[cell], room_taken)
