"""The one way in for puzzles. It tells what a source is, and hands it to the reader for its format."""

import ast
import inspect
import os
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypedDict, TypeVar, Unpack

from squaredeal import clock
from squaredeal.errors import InputError, refusal
from squaredeal.findings import Place
from squaredeal.puzzle import limits
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.rules.values import suggestion
from squaredeal.read import builtin, decode, json_puzzle, link
from squaredeal.read.building import build
from squaredeal.read.draft import Draft, Rules
from squaredeal.read.text import reader
from squaredeal.text import option

_ZIP = b"PK\x03\x04"
_READ = "Tiles are read from text, CSV, JSON, .xlsx and Legespiel XML"
_PROGRAM = re.compile(
    r"^\s*(?:def \w+\(|class \w+|#include\b|(?:public|function|fn|func|let|var|const|import) \w)"
    r"|\w\(.*\)[.;]\s*$|\w\.\w+\(|\w\[\w+\]\s*=|\w\([^()]*\w\(|:-|=>|\w\s*=\s*(?:new )?[\w.]*[\[({]",
    re.MULTILINE,
)
# Each has a kind of finding, a pattern that shows that form, and what to say of it.
_OTHER_FORMS = (
    ("unreadable", r"(?m)^\[[^\],]+\]\s*\n\s*\w+\s*[=:]", "This looks like an INI file, which is not read"),
    ("unreadable", r"\A\s*(?:(?:[-+\w]+[, ]+){2,5}[-+\w]+ *[:;|/] *){2}", "The tiles seem to share a line"),
    ("program", _PROGRAM, "This looks like a program's source code, which is not read"),
)
_FORM = "Write a tile on each line, clockwise from the top, as in: red green blue blue"
_REMARKS = re.compile(r"^(?://.*|```\w*)$", re.MULTILINE)
Function = TypeVar("Function", bound=Callable[..., Any])
Source = str | bytes | os.PathLike[str] | Mapping[str, Any] | Iterable[Any] | Puzzle


def _workbook(data: bytes, name: str, options: Rules) -> Draft:
    with clock.paused():
        from squaredeal.read import workbook

    drafts, errors = [], []
    for where, text in (sheets := workbook.sheets(data, name)):
        try:
            drafts.append(reader.read(text, name if len(sheets) == 1 else where, options))
        except InputError as error:
            errors.append(error)
    if len(drafts := [draft for draft in drafts if draft.tiles]) > 1:
        raise refusal(
            name, f"{len(drafts)} of its sheets hold tiles; leave just one, or save that one as CSV"
        )
    if not drafts:
        raise errors[0] if errors else refusal(name, "there are no tiles in it")
    for reason in errors:
        drafts[0].note("sheet", f"another sheet is left out, as it does not read as tiles ({reason})")
    return drafts[0]


def _json(text: str, name: str) -> Draft | None:
    """The text as JSON data, or None for brackets that are not JSON but may yet be a pasted list."""
    try:
        data = json_puzzle.parse(text, name)
    except json_puzzle.NotJson as error:
        if not re.match(r"""\s*(?:\[\s*)?\{\s*["']\w+["']\s*:""", text):
            return None
        if len(re.findall(r'^\{".*\}\s*$', text, re.MULTILINE)) > 1:
            raise refusal(name, "it holds a JSON puzzle on each line; give just one of the lines") from None
        try:  # a dictionary from Python, or JSON with a comma too many
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                data = ast.literal_eval(text.strip())
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            raise error from None
    return json_puzzle.read(data, name, text)


def _text(text: str, name: str, options: Rules) -> Draft:
    bare = _REMARKS.sub("", text)
    if re.match(r"\s*[{\[]", bare) and (draft := _json(bare, name)):
        if bare.lstrip().startswith("["):  # a bare list is as easily misread as a pasted one
            reader.check_lines_are_tiles(draft, options)
        return draft
    if re.match(r"\s*<(?:!doctype html|html|table)\b", text, re.IGNORECASE):
        raise refusal(name, f"this is HTML, which is not read. {_READ}")
    if re.match(r"\s*<(?:[?!]|[A-Za-z][\w:.-]*(?:\s+[\w:]+=|>\s*<))", text):
        from squaredeal.read import legespiel

        return legespiel.read(text, name)
    if "board_edges=" in text and link.is_link(text):
        return link.read(text, name)
    if re.search(r"^ *- \w+: .*\n +\w+: ", text[:5000], re.MULTILINE):  # it could pass for a labelled list
        raise refusal(name, f"this looks like YAML, which is not read. {_READ}")
    try:
        return reader.read(text, name, options)
    except InputError as error:
        start = "\n".join(line[:300] for line in text.split("\n")[:100])
        for kind, pattern, words in _OTHER_FORMS if error.finding.kind == "unreadable" else ():
            if re.search(pattern, start):
                fact = f"{error.finding.fact}. {words}. {_FORM}"
                raise InputError(replace(error.finding, kind=kind, fact=fact)) from None
        raise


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
    draft = json_puzzle.read(builtin.PUZZLES[name], name)
    origin = replace(draft.origin, is_assumed=name in builtin.ASSUMED)
    return replace(draft, order_is_known=True, unsettled=frozenset({"match"}), origin=origin)


class Photograph(NamedTuple):
    """A source that is a picture, which `photos` must read."""

    data: bytes
    name: str
    file: tuple[int, int] | None


def _from_file(data: bytes, name: str, file: tuple[int, int] | None, options: Rules) -> Draft | Photograph:
    if decode.is_photograph(data):
        return Photograph(data, name, file)
    has_art = b'"art"' in data and b'"data:image/' in data
    if len(data) > (most := limits.FILE_WITH_ART_BYTES if has_art else limits.FILE_BYTES):
        raise refusal(name, f"the file is larger than the limit of {most:,} bytes")
    draft = (
        _workbook(data, name, options)
        if data.startswith(_ZIP)
        else _text(decode.decode(data, name), name, options)
    )
    return replace(draft, origin=replace(draft.origin, files=(file,) if file else ()))


def draft_of(source: Source, options: Rules) -> Draft | Photograph:
    if isinstance(source, Puzzle):
        draft = Draft.of(source)
        return replace(draft, unsettled=draft.unsettled | {"match"}) if "match" in options else draft
    if isinstance(source, bytes):
        return _from_file(source, "puzzle", None, options)
    if not isinstance(source, str | os.PathLike):
        return json_puzzle.read(source, "puzzle")
    if isinstance(source, str) and source != "-" and not os.path.isfile(source):
        if source.lower() in builtin.PUZZLES:
            return _built_in(source.lower(), options)
        if link.is_link(source):
            return link.read(source, "link")
        if not os.path.exists(source):
            near = suggestion(source, builtin.PUZZLES) or f" ({', '.join(builtin.PUZZLES)})"
            raise refusal(decode.name_of(source), f"no such file, and no such built-in puzzle{near}")
    data, file = decode.read_file(source)
    return _from_file(data, decode.name_of(source), file, options)


def takes_rules(function: Function) -> Function:
    """Makes `help` list each rule as a keyword, in place of `**rules`."""
    signature = inspect.signature(function)
    *own, rules = signature.parameters.values()
    listed = (
        rules.replace(name=name, kind=rules.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in RuleOptions.__annotations__.items()
    )
    function.__signature__ = signature.replace(parameters=[*own, *listed])  # type: ignore[attr-defined]
    return function


def rules_from(keywords: Mapping[str, Any]) -> Rules:
    options = Rules()
    for key, value in keywords.items():
        if key not in RuleOptions.__annotations__:
            raise TypeError(f"unexpected keyword argument {key!r}")
        if value is not None:
            options.state_all(key, value, Place())
    return options


def puzzle_from(
    data: Puzzle | bytes | Mapping[str, Any] | list[Any], **keywords: Unpack[RuleOptions]
) -> Puzzle:
    """Read a puzzle that the package made itself.

    Nothing is logged, and objections are left in the origin.
    """
    draft = draft_of(data, options := rules_from(keywords))
    assert isinstance(draft, Draft)
    return build(draft, options)
