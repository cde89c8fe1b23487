"""Writes files: tilings, exports for other solvers, and pictures. Each goes through `files`."""
