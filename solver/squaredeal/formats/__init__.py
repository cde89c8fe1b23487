"""Text to puzzle, and tiling to text."""
