"""Converts a checkpoint of format 1, as it is opened.

Format 1 stored a recipe, not the work. So this folder keeps, frozen, just enough of the release that wrote
it to follow a recipe and see what its numbers meant. It resembles parts of the engines, but must never be
merged with them or improved. Only `convert` imports from the engines, to write what they now store, and so
they are free to change. From the model it takes a puzzle's cases and symmetries, in an order that tests pin.
"""
