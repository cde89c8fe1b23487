"""Reads typed, pasted and exported text.

The strict reader is `lines`, `tiles` and `table`: it takes settings, and tiles that are written plainly or
under a header. All else is a step in `guesses`. `reader` runs them in order.
"""
