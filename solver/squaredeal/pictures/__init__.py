"""Puzzles and tilings as pictures."""
