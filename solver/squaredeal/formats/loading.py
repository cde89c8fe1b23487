"""The one way in for puzzles."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypedDict, Unpack

from squaredeal.errors import InputError, refusal
from squaredeal.findings import Place
from squaredeal.formats import builtin, decode, json_puzzle, link, recognise
from squaredeal.formats.building import build
from squaredeal.formats.draft import Draft
from squaredeal.formats.stated import Rules
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.rules.values import suggestion
from squaredeal.text import option

Source = str | bytes | os.PathLike[str] | Mapping[str, Any] | Iterable[Any] | Puzzle


Scanner = Callable[[bytes, str, Rules], Puzzle]  # reads a photograph, given its name and the options


class RuleOptions(TypedDict, total=False):
    """The keywords of `load`, for type checkers. A test holds them to the table of rules."""

    board: str | tuple[int, int] | None
    border: str | int | None
    hole: Iterable[Any]
    place: Iterable[Any]
    rotate: bool | None
    match: str | None
    order: str | None
    pair: Iterable[Any]
    wrap: str | None
    side: Iterable[Any]
    flip: bool | None
    layout: str | None
    shape: str | None
    mesh: Iterable[Iterable[Any]] | None
    rim: str | Iterable[Any] | None
    repeat: bool | None
    as_written: bool | None


def _built_in(name: str, options: Rules) -> Draft:
    if options["order"] != "trbl":
        raise InputError(f"{option('order')} is for files; a built-in puzzle's edges are already in order")
    return replace(
        json_puzzle.read(builtin.PUZZLES[name], name), order_is_known=True, unsettled=frozenset({"match"})
    )


def _from_file(data: bytes, name: str, options: Rules, scan: Scanner | None) -> Draft:
    if scan and decode.is_photograph(data):
        return Draft.of(scan(data, name, options))
    return recognise.read(data, name, options)


def _draft(source: Source, options: Rules, scan: Scanner | None) -> Draft:
    if isinstance(source, Puzzle):
        draft = Draft.of(source)
        return replace(draft, unsettled=draft.unsettled | {"match"}) if "match" in options else draft
    if isinstance(source, bytes):
        return _from_file(source, "puzzle", options, scan)
    if not isinstance(source, str | os.PathLike):
        return json_puzzle.read(source, "puzzle")
    if isinstance(source, str) and source != "-":
        if source in builtin.RESERVED or (source.lower() in builtin.PUZZLES and not os.path.isfile(source)):
            return _built_in(source.lower(), options)
        if link.is_link(source):
            return link.read(source, "link")
        if not os.path.exists(source):
            raise refusal(
                decode.name_of(source),
                "no such file, and no such built-in puzzle"
                + (suggestion(source, builtin.PUZZLES) or f" ({', '.join(builtin.PUZZLES)})"),
            )
    name, (data, identity) = decode.name_of(source), decode.read_file(source)
    draft = _from_file(data, name, options, scan)
    return replace(draft, origin=replace(draft.origin, file=identity))


def rules_from(keywords: Mapping[str, Any]) -> Rules:
    options = Rules()
    for key, value in keywords.items():
        if key not in RuleOptions.__annotations__:
            raise TypeError(f"unexpected keyword argument {key!r}")
        if value is not None:
            options.state_all(key, value, Place())
    return options


def load(source: Source, scan: Scanner | None = None, /, **keywords: Unpack[RuleOptions]) -> Puzzle:
    """Read a puzzle. What the owner should be told is left in its origin."""
    options = rules_from(keywords)
    if isinstance(source, Puzzle) and options == Rules():
        return source
    return build(_draft(source, options, scan), options)
