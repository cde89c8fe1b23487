"""The beam search. It finds good layouts, and on large boards a first tiling, but it proves nothing."""
