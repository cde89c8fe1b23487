"""Tells a file's format from its contents, and hands it to that format's reader."""

import ast
import re
import warnings
from dataclasses import replace

from squaredeal import clock
from squaredeal.errors import InputError, refusal
from squaredeal.formats import decode, json_puzzle, link, suspicions
from squaredeal.formats.draft import Draft
from squaredeal.formats.stated import Rules
from squaredeal.formats.text import reader
from squaredeal.model import limits

_ZIP = b"PK\x03\x04"
_READ = "Tiles are read from text, CSV, JSON, .xlsx and Legespiel XML"
_PROGRAM = re.compile(
    r"^\s*(?:def \w+\(|class \w+|#include\b|(?:public|function|fn|func|let|var|const|import) \w)"
    r"|\w\(.*\)[.;]\s*$|\w\.\w+\(|\w\[\w+\]\s*=|\w\([^()]*\w\(|:-|=>|\w\s*=\s*(?:new )?[\w.]*[\[({]",
    re.MULTILINE,
)
_FORM = "Programs are not read. Write a tile on each line, clockwise from the top, as in: red green blue blue"
_REMARKS = re.compile(r"^(?://.*|```\w*)$", re.MULTILINE)


def _workbook(data: bytes, name: str, options: Rules) -> Draft:
    with clock.paused():
        from squaredeal.formats import workbook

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
    """None for brackets that are not JSON, but may yet be a pasted list."""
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
            suspicions.check(draft, options)
        return draft
    if re.match(r"\s*<(?:!doctype html|html|table)\b", text, re.IGNORECASE):
        raise refusal(name, f"this is HTML, which is not read. {_READ}")
    if re.match(r"\s*<(?:[?!]|[A-Za-z][\w:.-]*(?:\s+[\w:]+=|>\s*<))", text):
        from squaredeal.formats import legespiel

        return legespiel.read(text, name)
    if link.is_link(text):
        return link.read(text, name)
    if re.search(r"^ *- \w+: .*\n +\w+: ", text[:5000], re.MULTILINE):  # it could pass for a labelled list
        raise refusal(name, f"this looks like YAML, which is not read. {_READ}")
    try:
        return reader.read(text, name, options)
    except InputError as error:
        if error.finding.kind == "unreadable" and _PROGRAM.search(
            "\n".join(line[:300] for line in text.split("\n")[:100])
        ):
            fact = f"{error.finding.fact}. This looks like a program's source code. {_FORM}"
            raise InputError(replace(error.finding, kind="program", fact=fact)) from None
        raise


def read(data: bytes, name: str, options: Rules) -> Draft:
    has_art = b'"art"' in data and b'"data:image/' in data
    if len(data) > (most := limits.FILE_WITH_ART_BYTES if has_art else limits.FILE_BYTES):
        raise refusal(name, f"the file is larger than the limit of {most:,} bytes")
    return (
        _workbook(data, name, options)
        if data.startswith(_ZIP)
        else _text(decode.decode(data, name), name, options)
    )
