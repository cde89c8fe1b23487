"""Search strategies that users register: fixed orders, choices made in Python, and compiled heuristics."""

import inspect
import keyword
import math
import re
import runpy
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import redirect_stdout
from dataclasses import replace
from hashlib import sha256
from itertools import islice
from numbers import Integral, Real
from types import SimpleNamespace
from typing import Any, NamedTuple

from squaredeal import clock, options
from squaredeal.engines.search.engine import STRATEGIES
from squaredeal.errors import InputError, described
from squaredeal.options import Chooser, Hook, Method
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell
from squaredeal.text import printable, quoted

Square = tuple[int, int]  # a row and a column, from 1
Edges = tuple[str, ...]  # a face, clockwise
Order = Callable[[Puzzle], Iterable[Square]]
ENTRY_POINTS = "squaredeal.orders"
_RESERVED = (*options.ENGINES, *STRATEGIES)
# `bench` reads these itself, so no parameter may have such a name.
VARIANT_KEYS = ("without", "restarts", "restart_nodes", "strips")


class State(NamedTuple):
    """One node of a search, as a strategy sees it."""

    puzzle: Puzzle
    laid: dict[Square, Edges]  # in the order of their laying
    candidates: dict[Square, list[Edges]]  # for each empty cell, the faces of unused tiles that fit it
    failures: dict[Square, int]  # for each cell, how often it has been left with no face
    parameters: SimpleNamespace


class _Registered(NamedTuple):
    kind: str  # order, strategy or heuristic
    functions: tuple[Any, ...]
    parameters: dict[str, float]
    is_benched: bool  # `bench` runs it unasked


Registry = dict[str, _Registered]
registered: Registry = {}


def _register(name: str, entry: _Registered) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.\- ]*", name):
        raise InputError(f"a strategy's name is a word, such as 'spiral', not {quoted(name)}")
    if name in _RESERVED:
        raise InputError(f"the name {quoted(name)} is taken by a built-in strategy or engine")
    for function in entry.functions:
        if not callable(function):
            raise InputError(f"the {entry.kind} {quoted(name)} must be a function, not {quoted(function)}")
    registered[name] = entry


def _checked(parameters: Mapping[str, float] | None) -> dict[str, float]:
    if not isinstance(parameters, Mapping | None):
        raise InputError(f"parameters are a dictionary of names and numbers, not {quoted(parameters)}")
    for key, value in (parameters or {}).items():
        if not re.fullmatch(r"[A-Za-z]\w*", str(key)) or keyword.iskeyword(key) or key in VARIANT_KEYS:
            raise InputError(
                f"a parameter cannot be called {quoted(key)}; choose a plain name, such as 'weight'"
            )
        if not isinstance(value, Real) or not math.isfinite(value):
            raise InputError(f"the parameter {quoted(key)} is a number, not {quoted(value)}")
    return {key: float(value) for key, value in (parameters or {}).items()}


def register_order(name: str, function: Order) -> None:
    """Add a search strategy, which runs only when it is named.

    The function is given the Puzzle, and returns each of its cells once, as a (row, column) counted from 1,
    in the order to fill them. Registering a name again replaces its function.
    """
    _register(name, _Registered("order", (function,), {}, is_benched=False))


def register_strategy(
    name: str,
    choose: Callable[[State], Square | tuple[Square, Iterable[Edges]]],
    parameters: Mapping[str, float] | None = None,
) -> None:
    """Add a search strategy that runs in Python. `bench` runs it unasked, and anything else if it is named.

    At each node, `choose` is given a state with the `puzzle`, the faces `laid` in cells, the `candidates` of
    each empty cell, each cell's `failures`, and the `parameters`, whose defaults are given here. It returns
    the cell to fill next, or that cell and all its faces in the order to try.
    """
    _register(name, _Registered("strategy", (choose,), _checked(parameters), is_benched=True))


def register_heuristic(
    name: str,
    cell_score: Callable[[Any, int], float],
    face_score: Callable[[Any, int, int], float] | None = None,
    parameters: Mapping[str, float] | None = None,
) -> None:
    """Add a search strategy that numba compiles. `bench` runs it unasked, and anything else if it is named.

    The empty cell with the least `cell_score(state, cell)` is filled next, and its faces are tried by rising
    `face_score(state, cell, face)`. Cells and faces are integers. `parameters` has numbers and their
    defaults, which the functions read as `state.parameters.weight`.
    """
    functions = (cell_score,) if face_score is None else (cell_score, face_score)
    _register(name, _Registered("heuristic", functions, _checked(parameters), is_benched=True))


def run_plugin(path: str) -> None:
    """Runs a Python file. `bench` then runs whatever that has registered."""
    before = dict(registered)
    try:
        with redirect_stdout(sys.stderr):  # the command's own output may be JSON
            runpy.run_path(path)
    except (Exception, SystemExit) as error:
        raise InputError(f"the plug-in {printable(path)} failed: {described(error)}") from error
    for name, entry in registered.items():
        if entry is not before.get(name):
            registered[name] = entry._replace(is_benched=True)


def benched() -> list[str]:
    return [name for name, entry in registered.items() if entry.is_benched]


def digest(name: str) -> str | None:
    """A hash that tells one version of a user's strategy from another, by its functions' text if that is
    kept.
    """
    if name not in registered:
        return None
    try:
        return sha256("".join(map(inspect.getsource, registered[name].functions)).encode()).hexdigest()[:16]
    except (OSError, TypeError):
        return None


def _advertised() -> dict[str, Callable[[], Order]]:
    """What installed packages offer. Each is imported only when it is named."""
    from importlib.metadata import entry_points

    return {
        point.name: point.load for point in entry_points(group=ENTRY_POINTS) if point.name not in _RESERVED
    }


def check_strategy(name: str, others: Iterable[str] = ()) -> str:
    if isinstance(name, str) and name in ("auto", *STRATEGIES, *others, *registered):
        return name
    with clock.paused():
        return options.one_of(name, ["auto", *STRATEGIES, *others, *(registered | _advertised())], "strategy")


def _entry(name: str) -> _Registered:
    if name not in registered:
        try:
            with clock.paused():
                register_order(name, _advertised()[name]())
        except Exception as error:
            raise InputError(
                f"the order {quoted(name)} cannot be loaded: {printable(repr(error))}"
            ) from error
    return registered[name]


def _cells(name: str, function: Order, puzzle: Puzzle) -> list[Cell]:
    board = puzzle.board
    try:
        given = list(islice(function(puzzle), board.size + 1))
    except Exception as error:
        raise InputError(f"the order {quoted(name)} failed: {described(error)}") from error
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


def _chooser(
    name: str, function: Callable[[State], Any], puzzle: Puzzle, parameters: dict[str, float]
) -> Chooser:
    """Wrap a user's function: it gets rows, columns and names, and any answer that would lose a tiling is
    refused.
    """
    squares, edges = puzzle.cells, [tuple(puzzle.palette.spell(face)) for face in puzzle.faces]
    cell_at = {square: Cell(cell) for cell, square in enumerate(squares)}

    def choose(
        laid: dict[Any, int], candidates: dict[Any, list[int]], failures: list[int]
    ) -> tuple[Cell, list[int]]:
        state = State(
            puzzle,
            {squares[cell]: edges[face] for cell, face in laid.items()},
            {squares[cell]: [edges[face] for face in faces] for cell, faces in candidates.items()},
            dict(zip(squares, failures)),
            SimpleNamespace(**parameters),
        )
        wanted: list[Any] | None
        try:
            match answer := function(state):
                case [[Integral(), Integral()] as square, faces]:
                    wanted = list(map(tuple, islice(faces, len(edges) + 1)))
                case _:
                    square, wanted = answer, None
        except Exception as error:
            raise InputError(f"the strategy {quoted(name)} failed: {described(error)}") from error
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


def parameters_for(name: str, given: dict[str, float]) -> dict[str, float]:
    """A strategy's parameters: its defaults, but for those that are given."""
    defaults = registered[name].parameters if name in registered else {}
    for key in given.keys() - defaults.keys():
        has = f"only {', '.join(defaults)}" if defaults else "none"
        raise InputError(f"the strategy {quoted(name)} has no parameter {quoted(key)}; it has {has}")
    return defaults | given


def resolved(method: Method, puzzle: Puzzle) -> Method:
    """The method with its strategy checked and, if a user registered that, with what it chooses."""
    if method.order or method.hook:
        return method
    name = check_strategy(method.strategy)
    parameters = parameters_for(name, dict(method.parameters))
    if name in _RESERVED:
        return method
    kind, functions, *_ = _entry(name)
    if kind == "order":
        return replace(method, order=tuple(_cells(name, functions[0], puzzle)))
    if kind == "heuristic":
        return replace(method, hook=Hook(name, parameters, None, *functions))
    return replace(method, hook=Hook(name, parameters, _chooser(name, functions[0], puzzle, parameters)))
