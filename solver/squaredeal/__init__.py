"""Find, list and exactly count the tilings of square edge-matching puzzles.

>>> import squaredeal
>>> squaredeal.count(squaredeal.load("macmahon"), up_to="colours")
13328

The names in `__all__` are the public API. The submodules may change in any release.
"""

from squaredeal.api.public import count, pick, solve, verify
from squaredeal.errors import InputError, TimeLimitReached
from squaredeal.formats.loading import load
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiling import Tiling
from squaredeal.version import __version__

__all__ = [
    "InputError",
    "Puzzle",
    "Tiling",
    "TimeLimitReached",
    "__version__",
    "count",
    "load",
    "pick",
    "solve",
    "verify",
]
