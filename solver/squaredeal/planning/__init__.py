"""Turns a puzzle into a request, and chooses the engine that answers it."""
