"""The steps of `generate` and `challenge`: planting a tiling, choosing clues, and grading them."""
