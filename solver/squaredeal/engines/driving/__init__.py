"""Runs any engine's units of work: on threads or on Dask, with progress and checkpoints."""
