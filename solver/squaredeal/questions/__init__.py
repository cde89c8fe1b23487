"""One module for each question: its public function, its method and its result.

Each public function reads the puzzle with `load`, has an engine chosen, and drives it.
"""
