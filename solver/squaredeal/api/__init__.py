"""What the commands do: choose an engine and run it."""
