"""The rules of the two games, and the computer's play."""
