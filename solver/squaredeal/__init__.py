"""Find, list and exactly count the tilings of edge-matching puzzles.

>>> import squaredeal
>>> squaredeal.count(squaredeal.load("macmahon"), up_to="colours")
13328

The names in `__all__` are the public API. The submodules may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from squaredeal.errors import Cancelled, InputError, TimeLimitReached
from squaredeal.findings import Finding
from squaredeal.version import __version__

if TYPE_CHECKING:
    from squaredeal.engines.choosing.plugins import register_heuristic, register_order, register_strategy
    from squaredeal.progress import Progress
    from squaredeal.puzzle.puzzle import Puzzle
    from squaredeal.puzzle.tiling import Tiling
    from squaredeal.questions.bench import Bench, bench
    from squaredeal.questions.best import Layout, best
    from squaredeal.questions.challenge import Challenge, challenge
    from squaredeal.questions.count import count, count_report
    from squaredeal.questions.count_many import count_many
    from squaredeal.questions.count_reports import CountReport
    from squaredeal.questions.diagnose import diagnose, explain
    from squaredeal.questions.draw import Drawing, draw
    from squaredeal.questions.estimate import Estimate, estimate
    from squaredeal.questions.export import Export, export
    from squaredeal.questions.generate import generate
    from squaredeal.questions.hint import Hint, hint
    from squaredeal.questions.load import load
    from squaredeal.questions.pick import pick, write_picks
    from squaredeal.questions.repair import Repairs, repair
    from squaredeal.questions.scan import Scan, scan
    from squaredeal.questions.solve import solve, write_tilings
    from squaredeal.questions.tally import Tally, tally
    from squaredeal.questions.verify import Verdict, verify

# Each name is imported when it is first used, so that a command loads only what it needs.
_HOMES = {
    "progress": ["Progress"],
    "engines.choosing.plugins": ["register_heuristic", "register_order", "register_strategy"],
    "puzzle.puzzle": ["Puzzle"],
    "puzzle.tiling": ["Tiling"],
    "questions.bench": ["Bench", "bench"],
    "questions.best": ["Layout", "best"],
    "questions.challenge": ["Challenge", "challenge"],
    "questions.count": ["count", "count_report"],
    "questions.count_reports": ["CountReport"],
    "questions.count_many": ["count_many"],
    "questions.diagnose": ["diagnose", "explain"],
    "questions.draw": ["Drawing", "draw"],
    "questions.estimate": ["Estimate", "estimate"],
    "questions.export": ["Export", "export"],
    "questions.generate": ["generate"],
    "questions.hint": ["Hint", "hint"],
    "questions.load": ["load"],
    "questions.pick": ["pick", "write_picks"],
    "questions.repair": ["Repairs", "repair"],
    "questions.scan": ["Scan", "scan"],
    "questions.solve": ["solve", "write_tilings"],
    "questions.tally": ["Tally", "tally"],
    "questions.verify": ["Verdict", "verify"],
}
__all__ = [
    "Bench", "Cancelled", "Challenge", "CountReport", "Drawing", "Estimate", "Export", "Finding", "Hint",
    "InputError", "Layout", "Progress", "Puzzle", "Repairs", "Scan", "Tally", "Tiling", "TimeLimitReached",
    "Verdict", "__version__", "bench", "best", "challenge", "count", "count_many", "count_report", "diagnose",
    "draw", "estimate", "explain", "export", "generate", "hint", "load", "pick", "register_heuristic",
    "register_order", "register_strategy", "repair", "scan", "solve", "tally", "verify", "write_picks",
    "write_tilings",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return globals().setdefault(name, getattr(import_module(f"squaredeal.{module}"), name))
    raise AttributeError(f"module 'squaredeal' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
