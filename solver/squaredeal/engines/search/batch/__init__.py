"""The tree of a fixed order, searched a batch of nodes at a time."""
