"""Modules that take the place of others in a browser. `building.py` copies each to where it is imported."""
