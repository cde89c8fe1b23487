"""Orders of cells that users register as strategies."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice
from numbers import Integral

from squaredeal import clock, options
from squaredeal.engines.search.engine import STRATEGIES
from squaredeal.errors import InputError
from squaredeal.options import Method
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell
from squaredeal.text import printable, quoted

Order = Callable[[Puzzle], Iterable[tuple[int, int]]]
ENTRY_POINTS = "squaredeal.orders"
_RESERVED = (*options.ENGINES, *STRATEGIES)
_registered: dict[str, Order] = {}


def register_order(name: str, function: Order) -> None:
    """Add a search strategy, which runs only when it is named.

    The function is given the Puzzle, and returns each of its cells once, as a (row, column) counted from 1,
    in the order to fill them. Registering a name again replaces its function.
    """
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.\- ]*", name):
        raise InputError(f"an order's name is a word, such as 'spiral', not {quoted(name)}")
    if name in _RESERVED:
        raise InputError(f"the name {quoted(name)} is taken by a built-in strategy or engine")
    if not callable(function):
        raise InputError(f"the order {quoted(name)} must be a function, not {quoted(function)}")
    _registered[name] = function


def _advertised() -> dict[str, Callable[[], Order]]:
    """What installed packages offer. Each is imported only when it is named."""
    from importlib.metadata import entry_points

    return {
        point.name: point.load for point in entry_points(group=ENTRY_POINTS) if point.name not in _RESERVED
    }


def check_strategy(name: str, others: Iterable[str] = ()) -> str:
    if isinstance(name, str) and name in ("auto", *STRATEGIES, *others, *_registered):
        return name
    with clock.paused():
        return options.one_of(
            name, ["auto", *STRATEGIES, *others, *(_registered | _advertised())], "strategy"
        )


def _function(name: str) -> Order:
    if name not in _registered:
        try:
            with clock.paused():
                register_order(name, _advertised()[name]())
        except Exception as error:
            raise InputError(
                f"the order {quoted(name)} cannot be loaded: {printable(repr(error))}"
            ) from error
    return _registered[name]


def _cells(name: str, puzzle: Puzzle) -> list[Cell]:
    function, board = _function(name), puzzle.board
    try:
        given = list(islice(function(puzzle), board.size + 1))
    except Exception as error:
        raise InputError(f"the order {quoted(name)} failed: {printable(repr(error))}") from error
    cells: dict[Cell, None] = {}
    for item in given:
        square = tuple(item) if isinstance(item, Iterable) else ()
        if len(square) != 2 or not all(isinstance(n, Integral) for n in square):
            raise InputError(f"the order {quoted(name)} gave {quoted(item)}, which is not a (row, column)")
        if (cell := board.cell_at.get((square[0] - 1, square[1] - 1))) is None:
            raise InputError(
                f"the order {quoted(name)} gave {quoted(item)}, which is no cell of the {board} board "
                "(rows and columns count from 1)"
            )
        if cell in cells:
            raise InputError(f"the order {quoted(name)} gave {board.name_of(cell)} twice")
        cells[cell] = None
    if missing := [cell for cell in board.cells if cell not in cells]:
        raise InputError(f"the order {quoted(name)} left out {board.name_of(missing[0])}")
    return list(cells)


def resolved(method: Method, puzzle: Puzzle) -> Method:
    """The method with its strategy checked and, if a user registered that, its order of cells."""
    if method.order or check_strategy(method.strategy) in _RESERVED:
        return method
    return replace(method, order=tuple(_cells(method.strategy, puzzle)))
