"""The tree of a fixed order, counted with a transposition table."""
