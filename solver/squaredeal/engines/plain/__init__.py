"""The plain backtracker. It is the simplest engine, so read it first."""
