"""Colour names, and which colours match."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from squaredeal.model.tiles import WILD, unpack

NO_MATE = -1
_LOOK_ALIKES = {0x2212: ord("-"), 0x2013: ord("-")} | {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}


def _is_cased_letter(name: str) -> bool:
    return len(name) == 1 and name.swapcase() != name and name.swapcase().swapcase() == name


def key_of(name: str, halves: bool) -> str:
    """The text that every spelling of one colour shares."""
    name = " ".join(unicodedata.normalize("NFC", name).translate(_LOOK_ALIKES).split())
    if not halves:
        return name.casefold()
    if _is_cased_letter(name):
        return name
    if number := re.fullmatch(r"(?:\+|(-))?(\d+)(?:\.0+)?", name):
        return (number[1] or "") + number[2]
    return re.sub(" ?/ ?", "/", name).casefold()


def half_of(key: str) -> tuple[str, str] | None:
    """The whole that a colour is half of, and which half; None if it marks no half."""
    if _is_cased_letter(key):
        return f"letter {key.lower()}", key
    if re.fullmatch(r"-?\d+", key) and key.strip("-0"):
        return f"number {key.lstrip('-')}", key
    whole, _, suffix = key.rpartition("/")
    return (f"name {whole}", suffix) if whole and suffix else None


@dataclass(frozen=True)
class Palette:
    """Colours numbered in the order of their names, so that a file's order of tiles changes nothing."""

    names: tuple[str, ...]
    halves: bool

    @classmethod
    def of(cls, spellings: Iterable[str], halves: bool) -> "Palette":
        first: dict[str, str] = {}
        for name in spellings:
            if name != "*":
                first.setdefault(key_of(name, halves), name)
        return cls(tuple(first[key] for key in sorted(first, key=lambda k: (k.casefold(), k))), halves)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {key_of(name, self.halves): n for n, name in enumerate(self.names)} | {"*": WILD}

    @cached_property
    def wholes(self) -> dict[str, list[int]]:
        """The colours that are halves, by the whole that they make."""
        wholes: dict[str, list[int]] = {}
        for colour, name in enumerate(self.names if self.halves else ()):
            if half := half_of(key_of(name, True)):
                wholes.setdefault(half[0], []).append(colour)
        return wholes

    @cached_property
    def mates(self) -> tuple[int, ...]:
        """The one colour that each colour matches, or NO_MATE."""
        mates = list(range(len(self.names)))
        for pair in self.wholes.values():
            for colour, mate in zip(pair, pair[::-1]):
                mates[colour] = NO_MATE if mate == colour else mate
        return tuple(mates)

    def number(self, name: str) -> int | None:
        exact = self._numbers.get(name)
        return exact if exact is not None else self._numbers.get(key_of(name, self.halves))

    def name(self, edge: int) -> str:
        return "*" if edge == WILD else self.names[edge]

    def spell(self, face: int) -> tuple[str, ...]:
        return tuple(self.name(edge) for edge in unpack(face))

    def __len__(self) -> int:
        return len(self.names)
