"""The tree that always branches on the most constrained cell."""
