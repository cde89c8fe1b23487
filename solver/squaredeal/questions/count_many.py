"""`count_many`: counts many puzzles, and small ones that differ only in their tiles all at once."""

import os
import threading
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations, islice
from typing import Any, NamedTuple, Unpack

import numpy as np

from squaredeal import options
from squaredeal.control import Control
from squaredeal.engines.plain.many import LEFT_OUT, SetCounter, all_but_tiles
from squaredeal.errors import InputError, TimeLimitReached
from squaredeal.findings import Place
from squaredeal.options import Method
from squaredeal.puzzle import limits
from squaredeal.puzzle.colours import WILD_WORDS
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.tiles import WILD, unpack
from squaredeal.questions.counting import Counting
from squaredeal.questions.load import load_to_check
from squaredeal.read import decode, json_puzzle
from squaredeal.read.draft import REMARKS
from squaredeal.read.objections import is_near
from squaredeal.read.sources import RuleOptions, Source, rules_from, takes_rules
from squaredeal.text import counted

_FIRST_BATCH, _LARGEST_BATCH = 16, 2048
_MOST_FAMILIES = 5000
_NO_RULES = REMARKS | {"tiles"}  # the keys in which the puzzles of one family may differ


@takes_rules
def count_many(
    puzzles: Iterable[Source] | os.PathLike[str],
    *,
    up_to: str = "none",
    jobs: int | None = None,
    time_limit: float | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> Iterator[int]:
    """The count of each puzzle, in order. Small ones are counted far more quickly so than one by one.

    The rules apply to all. A bad puzzle raises InputError, which gives its position, from 1. A Path
    stands for a file with a JSON puzzle on each line, and `Path("-")` for standard input.
    """
    if isinstance(puzzles, str | bytes | dict) or not isinstance(puzzles, Iterable | os.PathLike):
        raise InputError("count_many takes a list of puzzles, or any other iterable of them")
    rules_from(rules)
    control = Control(jobs, time_limit, None, cancel)
    counter = _Counter(control, options.level(up_to), rules)
    each = counter.puzzles_in(puzzles) if isinstance(puzzles, os.PathLike) else iter(puzzles)
    return control.lazily(counter.counts(each))


class _Family(NamedTuple):
    """Puzzles with the same rules, colour names and number of tiles.

    `load` reads one, and that serves for all.
    """

    counter: SetCounter
    numbers: dict[Any, int]


def _load(source: Source, rules: Any) -> Puzzle:
    """As `load`, but evidence that may be chance refuses nothing. One odd set must not end a survey."""
    puzzle = load_to_check(source, **rules)
    for objection in puzzle.origin.objections:
        if not objection.may_be_chance:
            raise InputError(objection)
    return puzzle


def _copied(source: Any) -> Any:
    if type(source) is dict:
        return source | {"tiles": _copied(source["tiles"])} if "tiles" in source else dict(source)
    return [tile[:] if type(tile) is list else tile for tile in source] if type(source) is list else source


def _key_and_edges(source: Any) -> tuple[tuple[Any, ...], Sequence[Any]] | None:
    """A source's family key and all its edges, if it is a Puzzle, or tiles in a plain list or in JSON."""
    if type(source) is Puzzle:
        if source.pins or source.corners or source.repeat or source.origin.objections:
            return None
        edges: Sequence[Any] = b"".join(map(unpack, source.tiles))
        return (all_but_tiles(source), source.origin.inferred, len(source.tiles)), edges
    said, tiles = "", source
    try:
        if type(source) is dict:
            said, tiles = repr([item for item in source.items() if item[0] not in _NO_RULES]), source["tiles"]
        if type(tiles) not in (list, tuple) or not set(map(type, tiles)) <= {list, tuple, str}:
            return None
        edges = list(chain.from_iterable(tiles))
        # True and 1.0 would pass for 1 in a set.
        if not set(map(type, edges)) <= {str, int} or len(lengths := set(map(len, tiles))) != 1:
            return None
        return (said, frozenset(edges), len(tiles), *lengths), edges
    except (TypeError, KeyError, ValueError):
        return None


def _parsed(source: Any) -> Any:
    """The data of a file's bytes, if they are a JSON object. Anything else is left to the reader."""
    if type(source) is bytes and source.startswith(b'{"') and len(source) < limits.LINE_LENGTH:
        with suppress(InputError, UnicodeError):
            return json_puzzle.parse(source.decode("ascii"), "puzzle")
    return source


def _family(source: Any, edges: Sequence[Any], rules: Any) -> _Family | None:
    """The family of a puzzle, or None if reading it depends on more than its names, or if it needs the
    engines.
    """
    puzzle = _load(source, rules)
    spelt = {
        each: source.palette.name(each) if type(source) is Puzzle else str(each).strip()
        for each in set(edges)
    }
    if type(source) is Puzzle:
        spelt[WILD] = "*"  # a wild is no colour, so the other sets of the family may have one
    numbers = {each: puzzle.palette.number(name) for each, name in spelt.items()}
    is_as_written = list(map(numbers.get, edges)) == [edge for tile in puzzle.tiles for edge in unpack(tile)]
    said = {str(key).lower() for key in source} if type(source) is dict else set()
    names = [name.lower() for name in spelt.values()]
    # What is made of a word for the wild, or of two names that are nearly alike, depends on where they lie.
    has_odd_names = any(name in (*WILD_WORDS, "", ",") or not name.isascii() for name in names) or any(
        is_near(one, other) for one, other in combinations(names, 2)
    )
    has_order = rules.get("order") or "order" in said
    if has_order or has_odd_names or not is_as_written or not SetCounter.takes(puzzle):
        return None
    wild = len(puzzle.palette)
    return _Family(SetCounter(puzzle), {name: min(number or 0, wild) for name, number in numbers.items()})


class _Counter:
    def __init__(self, control: Control, up_to: str, rules: Any) -> None:
        self.control, self.up_to = control, up_to
        self.rules = rules
        self.file = ""  # that the puzzles come from, if any
        self.lines = array("L")  # on which each of them stands there
        self.families = dict[tuple[Any, ...], _Family | None]()

    def _in_bulk(self, sources: list[Any]) -> list[int]:
        """Each count, or LEFT_OUT for a puzzle that must be counted alone."""
        counts = [LEFT_OUT] * len(sources)
        members = dict[SetCounter, tuple[int, list[int], bytearray]]()
        if len(self.families) > _MOST_FAMILIES:
            self.families.clear()
        for n, source in enumerate(map(_parsed, sources)):
            if (found := _key_and_edges(source)) is None:
                continue
            key, edges = found
            if (family := self.families.get(key, False)) is False:
                try:
                    family = self.families[key] = _family(source, edges, self.rules)
                except InputError:
                    break  # it is raised again in its turn, after the counts before it
            if isinstance(family, _Family):
                _, places, tiles = members.setdefault(family.counter, (key[2], [], bytearray()))
                places.append(n)
                tiles.extend(map(family.numbers.__getitem__, edges))
        for counter, (size, places, tiles) in members.items():
            sets = np.frombuffer(tiles, np.uint8).reshape(len(places), size, -1)
            for n, count in zip(places, counter.counts(sets, self.up_to)):
                counts[n] = count
        return counts

    def _alone(self, source: Source, position: int) -> int:
        try:
            return Counting(_load(source, self.rules), Method(), self.control.aside(), quiet=True).run(
                self.up_to
            )
        except InputError as error:
            place, which = error.finding.place or Place(), f"puzzle {position}"
            if self.file:
                which = f"{self.file}, line {self.lines[position - 1]}, {which}"
            if place.source != "puzzle":  # it is a named file or an option, whose name must stay
                which = ": ".join(filter(None, [which, error.finding.place and str(place)]))
                place = Place()
            raise InputError(
                replace(
                    error.finding, place=place._replace(source=which, line=0 if self.file else place.line)
                )
            ) from None

    def puzzles_in(self, file: os.PathLike[str]) -> Iterator[Any]:
        """The puzzles on a file's lines.

        A line that is not plain JSON is passed on as it is, for the reader to judge.
        """
        self.file = decode.name_of(file)
        for number, line in enumerate(decode.lines_of(file), 1):
            if line.strip():
                self.lines.append(number)
                data = None
                with suppress(InputError):
                    data = json_puzzle.parse(line, self.file)
                yield data if isinstance(data, list | dict) else line.encode()

    def counts(self, sources: Iterator[Source]) -> Iterator[int]:
        done, size = 0, _FIRST_BATCH
        # Each is copied as it comes, since a generator may change one list again and again.
        try:
            while batch := list(map(_copied, islice(sources, size))):
                for source, count in zip(batch, self._in_bulk(batch)):
                    yield self._alone(source, done + 1) if count == LEFT_OUT else count
                    done += 1
                size = min(4 * size, _LARGEST_BATCH)
        except TimeLimitReached:
            raise TimeLimitReached(0, f"{counted(done, 'puzzle')} counted so far") from None
