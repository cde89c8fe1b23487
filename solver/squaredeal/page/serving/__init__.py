"""Serves the page on this machine, and runs each of its calls in a thread."""
