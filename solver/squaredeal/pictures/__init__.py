"""Tilings as pictures."""
