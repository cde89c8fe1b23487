"""Tiles, boards, rules, symmetry and the checker. Immutable, and free of numba."""
