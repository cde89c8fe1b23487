"""Runs any engine's work units: threads or Dask, progress, limits and checkpoints."""
