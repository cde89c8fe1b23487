"""The backtracking engine: problem -> arrays -> kernel."""
