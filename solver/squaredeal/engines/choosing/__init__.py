"""Turns a puzzle into a request, and chooses the engine and the plan that answer it."""
