"""Search strategies that users register: fixed orders of cells, and choices that are made at each node."""

import os
import re
import runpy
import sys
import traceback
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from dataclasses import replace
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple

from squaredeal import clock, options
from squaredeal.engines.search.engine import STRATEGIES
from squaredeal.errors import InputError
from squaredeal.options import Chooser, Method
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell
from squaredeal.text import printable, quoted

Square = tuple[int, int]  # a row and a column, from 1
Edges = tuple[str, ...]  # a face, clockwise
Order = Callable[[Puzzle], Iterable[Square]]
ENTRY_POINTS = "squaredeal.orders"
_RESERVED = (*options.ENGINES, *STRATEGIES)


class State(NamedTuple):
    """One node of a search, as a strategy sees it."""

    puzzle: Puzzle
    laid: dict[Square, Edges]  # in the order of their laying
    candidates: dict[Square, list[Edges]]  # for each empty cell, the faces of unused tiles that fit it


class _Registered(NamedTuple):
    function: Callable[[Any], Any]
    is_order: bool
    is_benched: bool  # `bench` runs it unasked


_registered: dict[str, _Registered] = {}


def _register(name: str, entry: _Registered) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.\- ]*", name):
        raise InputError(f"a strategy's name is a word, such as 'spiral', not {quoted(name)}")
    if name in _RESERVED:
        raise InputError(f"the name {quoted(name)} is taken by a built-in strategy or engine")
    if not callable(entry.function):
        raise InputError(f"the strategy {quoted(name)} must be a function, not {quoted(entry.function)}")
    _registered[name] = entry


def register_order(name: str, function: Order) -> None:
    """Add a search strategy, which runs only when it is named.

    The function is given the Puzzle, and returns each of its cells once, as a (row, column) counted from 1,
    in the order to fill them. Registering a name again replaces its function.
    """
    _register(name, _Registered(function, is_order=True, is_benched=False))


def register_strategy(name: str, choose: Callable[[State], Square | tuple[Square, Iterable[Edges]]]) -> None:
    """Add a search strategy, which `bench` runs beside the others, and which anything else runs if it is
    named.

    At each node, `choose` is given a state with the `puzzle`, the faces `laid` in cells, and the `candidates`
    of each empty cell. It returns the cell to fill next, or that cell and all its faces in the order to try.
    """
    _register(name, _Registered(choose, is_order=False, is_benched=True))


def run_plugin(path: str) -> None:
    """Runs a Python file. `bench` then runs whatever that has registered."""
    before = dict(_registered)
    try:
        with redirect_stdout(sys.stderr):  # the command's own output may be JSON
            runpy.run_path(path)
    except (Exception, SystemExit) as error:
        raise InputError(f"the plug-in {printable(path)} failed: {_described(error)}") from error
    for name, entry in _registered.items():
        if entry is not before.get(name):
            _registered[name] = entry._replace(is_benched=True)


def benched() -> list[str]:
    return [name for name, entry in _registered.items() if entry.is_benched]


def _described(error: BaseException) -> str:
    """With the last line of the user's own code that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [
        each
        for each in frames
        if not each.filename.startswith(("<frozen", os.path.dirname(options.__file__)))
    ]
    return printable(
        repr(error) + "".join(f", on line {each.lineno} of {each.filename}" for each in own[-1:])
    )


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


def _entry(name: str) -> _Registered:
    if name not in _registered:
        try:
            with clock.paused():
                register_order(name, _advertised()[name]())
        except Exception as error:
            raise InputError(
                f"the order {quoted(name)} cannot be loaded: {printable(repr(error))}"
            ) from error
    return _registered[name]


def _cells(name: str, function: Order, puzzle: Puzzle) -> list[Cell]:
    board = puzzle.board
    try:
        given = list(islice(function(puzzle), board.size + 1))
    except Exception as error:
        raise InputError(f"the order {quoted(name)} failed: {_described(error)}") from error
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


def _chooser(name: str, function: Callable[[State], Any], puzzle: Puzzle) -> Chooser:
    """It gives the function rows, columns and names, and refuses any answer that would lose a tiling."""
    squares, edges = puzzle.cells, [tuple(puzzle.palette.spell(face)) for face in puzzle.faces]
    cell_at = {square: Cell(cell) for cell, square in enumerate(squares)}

    def choose(laid: dict[Any, int], candidates: dict[Any, list[int]]) -> tuple[Cell, list[int]]:
        state = State(
            puzzle,
            {squares[cell]: edges[face] for cell, face in laid.items()},
            {squares[cell]: [edges[face] for face in faces] for cell, faces in candidates.items()},
        )
        wanted: list[Any] | None
        try:
            match answer := function(state):
                case [[Integral(), Integral()] as square, faces]:
                    wanted = list(map(tuple, islice(faces, len(edges) + 1)))
                case _:
                    square, wanted = answer, None
        except Exception as error:
            raise InputError(f"the strategy {quoted(name)} failed: {_described(error)}") from error
        is_square = isinstance(square, tuple | list) and all(isinstance(n, Integral) for n in square)
        if (cell := cell_at.get(tuple(square)) if is_square else None) is None or cell in laid:
            fault = "no cell of the board" if cell is None else "already filled"
            raise InputError(f"the strategy {quoted(name)} chose {quoted(square)}, which is {fault}")
        if wanted is None:
            return cell, candidates[cell]
        numbers = {edges[face]: face for face in candidates[cell]}
        missing = [face for face in numbers if face not in wanted]
        if missing or len(wanted) != len(numbers):
            fault = (
                f"left out the face {quoted(' '.join(missing[0]))}"
                if missing
                else "gave a face twice, or one that does not fit,"
            )
            raise InputError(
                f"the strategy {quoted(name)} {fault} at {puzzle.board.name_of(cell)}. "
                "It must give each candidate once"
            )
        return cell, [numbers[face] for face in wanted]

    return choose


def resolved(method: Method, puzzle: Puzzle) -> Method:
    """The method with its strategy checked and, if a user registered that, with what it chooses."""
    if method.order or method.choose or check_strategy(method.strategy) in _RESERVED:
        return method
    function, is_order, _ = _entry(method.strategy)
    if is_order:
        return replace(method, order=tuple(_cells(method.strategy, function, puzzle)))
    return replace(method, choose=_chooser(method.strategy, function, puzzle))
