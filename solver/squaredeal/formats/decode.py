"""Bytes to text, whichever way the file was saved."""

import codecs
import os
import re
import sys

from squaredeal.errors import InputError, printable
from squaredeal.model import limits

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a"))


def name_of(path: str | os.PathLike[str]) -> str:
    return "standard input" if path == "-" else printable(os.fspath(path))


def encoding_of(head: bytes) -> str | None:
    """The encoding that a file's first bytes announce, if they do."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    half = len(head[:400]) // 2
    for encoding, high_bytes in (("utf-16-le", head[1:400:2]), ("utf-16-be", head[0:400:2])):
        if high_bytes.count(0) > 0.7 * half > 0:
            return encoding
    return None


def decode(data: bytes, name: str) -> str:
    if data.startswith(_WORKBOOKS):
        raise InputError(f"{name}: this looks like a workbook or another zipped document; save it as CSV")
    if data.startswith((b"{\\rtf", b"%PDF")):
        raise InputError(f"{name}: this is a formatted document; save it as plain text")
    announced = encoding_of(data)
    for encoding in [announced] if announced else ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding).translate(_INVISIBLE)
        except UnicodeDecodeError:
            continue
        if not re.search(r"[\x00-\x08\x0e-\x19\x1c-\x1f]", text):
            return re.sub(r"\r+\n|[\r\x0b\x0c\x85\u2028\u2029]", "\n", text)
    raise InputError(f"{name}: this is binary data, not text in UTF-8, UTF-16 or Windows-1252")


def read_text(path: str | os.PathLike[str]) -> str:
    """A puzzle file's text. `-` is standard input."""
    name = name_of(path)
    try:
        if path == "-":
            data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{name}: cannot read it: {getattr(error, 'strerror', error)}") from None
    if len(data) > limits.FILE_BYTES and not data.startswith(_WORKBOOKS):
        raise InputError(f"{name}: the file is larger than the limit of {limits.FILE_BYTES:,} bytes")
    return decode(data, name)
