"""Reads typed, pasted and exported text, in stages that each run once.

`lines` numbers the lines. `reader` recognises the layout from the whole file: a `table` under a header, a
list `pasted` from a program, or a plain list. For a plain list, `comments` and `decoration` leave only the
items of each line, `first_lines` takes any title or size, and `tiles` makes the tiles.
"""
