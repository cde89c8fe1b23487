"""Turns each sheet of an Excel workbook into CSV text, a line for each row."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.parsers import expat

import openpyxl
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from squaredeal import clock
from squaredeal.errors import Cancelled, InputError, TimeLimitReached, refusal
from squaredeal.puzzle import limits
from squaredeal.text import printable

_ADVICE = "save it as CSV, or as an .xlsx workbook"


class _Survey:
    """One quick pass over a member's XML, for what openpyxl cannot say as it streams a sheet."""

    def __init__(self, xml: bytes, name: str, most_elements: int) -> None:
        self.name, self.most_elements, self.elements = name, most_elements, 0
        self.merged: list[str] = []
        self.unsaved: set[str] = set()  # cells with a formula whose value the file does not hold
        self._cell, self._is_in_value = dict[str, str](), False
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler, parser.CharacterDataHandler = self._start, self._text
        parser.StartDoctypeDeclHandler = self._refuse_doctype
        parser.Parse(xml, True)

    def _refuse_doctype(self, *_: object) -> None:
        raise refusal(self.name, "XML with a DOCTYPE, entities or outside references is not read")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.elements += 1
        if self.elements > self.most_elements:
            fact = f"the workbook is past the limit of {limits.WORKBOOK_ELEMENTS:,} cells, values and styles"
            raise refusal(self.name, f"{fact}; {_ADVICE} with only the tiles", "limit")
        tag = tag.rpartition(" ")[2]
        self._is_in_value = tag == "v"
        if tag == "c":
            self._cell = attributes
        elif tag == "row":
            clock.check_deadline()
        elif tag == "f" and self._cell.get("t") != "str":  # that type is a saved text, even an empty one
            self.unsaved.add(self._cell.get("r", ""))
        elif tag == "mergeCell":
            self.merged.append(attributes.get("ref", ""))

    def _text(self, text: str) -> None:
        if self._is_in_value and text.strip():
            self.unsaved.discard(self._cell.get("r", ""))


def _checked_archive(data: bytes, name: str) -> zipfile.ZipFile:
    """The workbook's archive, unless it is too large.

    zipfile never unpacks more than a member's stated size, so these sizes can be trusted.
    """
    try:
        members = (archive := zipfile.ZipFile(io.BytesIO(data))).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise refusal(name, f"this is a damaged workbook or zip file; {_ADVICE}") from None
    paths = {member.filename for member in members}
    if "xl/workbook.xml" not in paths:
        kinds = {
            "content.xml": "an OpenDocument file",
            "word/document.xml": "a Word document",
            "Index/Document.iwa": "a Numbers or Pages file",
        }
        kind = next((kind for path, kind in kinds.items() if path in paths), "a zip file")
        raise refusal(name, f"this is {kind}, which is not a format that is read; {_ADVICE}")
    if sum(member.file_size for member in members) > limits.UNPACKED_BYTES:
        raise refusal(
            name, f"unpacked, the workbook is larger than the limit of {limits.UNPACKED_BYTES:,} bytes"
        )

    return archive


def _surveys(archive: zipfile.ZipFile, name: str) -> dict[str, _Survey]:
    """A survey of each member. Surveys bound openpyxl's work, which takes far longer for each element."""
    surveys, left = {}, limits.WORKBOOK_ELEMENTS
    for path in archive.namelist():
        if path.endswith((".xml", ".rels")):
            surveys[path] = _Survey(archive.read(path), name, left)
            left -= surveys[path].elements
    if len(re.findall(rb"<(?:\w+:)?sheet\s", archive.read("xl/workbook.xml"))) > limits.SHEETS:
        raise refusal(name, f"the workbook is past the limit of {limits.SHEETS} sheets", "limit")
    return surveys


def _cell_text(value: Any) -> str:
    """A cell's value as text.

    What cannot be a colour or a count becomes an error, which matters only if its column does.
    """
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return "#DATE!"
    return (
        str(int(value)) if isinstance(value, float) and value.is_integer() else " ".join(str(value).split())
    )


Cells = dict[int, dict[int, str]]  # the text of each cell that has any, by row and column, from 1


class _Reader:
    """Reads a workbook's sheets, within limits that are for all of them together."""

    def __init__(self, name: str) -> None:
        self.name, self.rows, self.characters = name, 0, 0

    def _spend(self, rows: int, characters: int) -> None:
        clock.check_deadline()
        self.rows, self.characters = self.rows + rows, self.characters + characters
        if self.rows > limits.LINES or self.characters > limits.FILE_BYTES:
            limit = f"{limits.LINES:,} rows and {limits.FILE_BYTES:,} characters"
            raise refusal(self.name, f"its sheets are past the limit of {limit}", "limit")

    def _cells(self, sheet: Any, survey: _Survey) -> Cells:
        sheet.reset_dimensions()  # what a file says of its size is often wrong
        cells: Cells = {}
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            self._spend(1, len(row) + sum(len(value) for value in row if isinstance(value, str)))
            cells[number] = {
                n: text for n, value in enumerate(row, 1) if value is not None and (text := _cell_text(value))
            }
        for number, column in map(coordinate_to_tuple, survey.unsaved - {""}):
            cells.setdefault(number, {})[column] = "#UNSAVED_FORMULA!"
        return cells

    def _fill_merged(self, cells: Cells, survey: _Survey) -> None:
        """Copy a cell that is merged down several rows into each of them that holds anything else."""
        for column, top, _, bottom in map(range_boundaries, survey.merged):
            text = cells.get(top, {}).get(column, "")
            below = range(top + 1, min(bottom, len(cells)) + 1) if text else ()
            self._spend(0, len(below) * len(text))
            for row in filter(None, map(cells.get, below)):
                row[column] = text

    def text(self, sheet: Any, survey: _Survey) -> str:
        cells, text = self._cells(sheet, survey), io.StringIO()
        self._fill_merged(cells, survey)
        writer = csv.writer(text, lineterminator="\n")
        width = max((max(row) for row in cells.values() if row), default=0)
        self._spend(0, width * sum(map(bool, cells.values())))
        for row in cells.values():
            if len(row) > 1:
                writer.writerow([row.get(column, "") for column in range(1, width + 1)])
            else:
                text.write("".join(row.values()) + "\n")  # a whole line, typed or pasted into one cell
        return text.getvalue()


def _sheets(data: bytes, name: str) -> Iterator[tuple[str, str]]:
    surveys, reader = _surveys(_checked_archive(data, name), name), _Reader(name)
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        # openpyxl has no public name for the member that holds a sheet.
        if (
            sheet.sheet_state == "visible"
            and (text := reader.text(sheet, surveys[sheet._worksheet_path])).strip()
        ):
            yield f"{name}, sheet {printable(sheet.title)}", text


def sheets(data: bytes, name: str) -> list[tuple[str, str]]:
    """Where each sheet that holds anything stands, and its text."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and extensions, which do not concern us
            return list(_sheets(data, name))
    except (InputError, TimeLimitReached, Cancelled):
        raise
    except Exception as error:  # openpyxl raises many kinds for a damaged file
        raise refusal(name, f"this workbook is damaged ({printable(str(error))[:100]}); {_ADVICE}") from None
