"""Colour names, and which colours match."""

import re
import unicodedata
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from squaredeal.puzzle.tiles import WILD, Edge, Face, unpack

NO_MATE = -1
WILD_WORDS = ("wild", "joker")
_EMOJI_STYLES = dict.fromkeys([0xFE0E, 0xFE0F])  # they only say how the character before is drawn
_LOOK_ALIKES = {0x2212: ord("-"), 0x2013: ord("-")} | {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}


def _is_cased_letter(name: str) -> bool:
    return len(name) == 1 and name.swapcase() != name and name.swapcase().swapcase() == name


@lru_cache(maxsize=4096)
def key_of(name: str, halves: bool) -> str:
    """The text that every spelling of one colour shares."""
    name = " ".join(
        unicodedata.normalize("NFC", name).translate(_LOOK_ALIKES).translate(_EMOJI_STYLES).split()
    )
    if not halves:
        return name.casefold()
    if _is_cased_letter(name):
        return name
    if number := re.fullmatch(r"(?:\+|(-))?(\d+)(?:\.0+)?", name):
        return (number[1] or "") + number[2]
    return re.sub(" ?/ ?", "/", name).casefold()


@lru_cache(maxsize=4096)
def half_of(key: str) -> tuple[str, str] | None:
    """The whole that a colour is half of, and which half; None if it marks no half."""
    if _is_cased_letter(key):
        return f"letter {key.lower()}", key
    if re.fullmatch(r"-?\d+", key) and key.strip("-0"):
        return f"number {key.lstrip('-')}", key
    whole, _, suffix = key.rpartition("/")
    return (f"name {whole}", suffix) if whole and suffix else None


def wild_words(tiles: Iterable[Iterable[str]]) -> frozenset[str]:
    """The words for the wild that appear only on tiles that have nothing else."""
    tiles = list(tiles)
    used = {key_of(name, False) for name in set().union(*tiles)}.intersection(WILD_WORDS)
    names = [{key_of(name, False) for name in tile} for tile in tiles] if used else []
    return frozenset(word for word in used if {len(own) for own in names if word in own} == {1})


Pair = tuple[str, str]


@dataclass(frozen=True)
class Palette:
    """Colours numbered in the order of their names, so that a file's order of tiles changes nothing."""

    names: tuple[str, ...]
    halves: bool  # a name such as `owl/head` marks a half
    pairs: tuple[Pair, ...] = ()  # more halves, by name; one of a pair may be on no tile

    @classmethod
    def of(cls, spellings: Iterable[str], halves: bool, pairs: Iterable[Pair] = ()) -> "Palette":
        rules = cls((), halves, tuple(pairs))
        first: dict[str, str] = {}
        for name in spellings:
            if name != "*":
                first.setdefault(rules.key(name), name)
        names = tuple(first[key] for key in sorted(first, key=lambda key: (key.casefold(), key)))
        respelt = ((first.get(rules.key(a), a), first.get(rules.key(b), b)) for a, b in rules.pairs)
        return _shared_palette(names, halves, tuple(sorted({(min(pair), max(pair)) for pair in respelt})))

    @cached_property
    def _cased(self) -> set[str]:
        """The letters whose case matters, because a pair names them in both cases."""
        named = {name for pair in self.pairs for name in pair if _is_cased_letter(name)}
        return {name for name in named if name.swapcase() in named}

    def key(self, name: str) -> str:
        return name if name in self._cased else key_of(name, self.halves)

    @cached_property
    def _numbers(self) -> dict[str, Edge]:
        return {self.key(name): n for n, name in enumerate(self.names)} | {"*": WILD}

    @cached_property
    def wholes(self) -> dict[str, list[Edge]]:
        """The colours that are halves, by the whole that they make."""
        paired = {self.key(name): f"pair {pair[0]} {pair[1]}" for pair in self.pairs for name in pair}
        wholes: dict[str, list[Edge]] = {}
        for colour, key in enumerate(map(self.key, self.names)):
            if key in paired:
                wholes.setdefault(paired[key], []).append(colour)
            elif self.halves and (half := half_of(key)):
                wholes.setdefault(half[0], []).append(colour)
        return wholes

    @cached_property
    def mates(self) -> tuple[Edge, ...]:
        """The one colour that each colour matches, or NO_MATE."""
        mates = list(range(len(self.names)))
        for pair in self.wholes.values():
            for colour, mate in zip(pair, pair[::-1]):
                mates[colour] = NO_MATE if mate == colour else mate
        return tuple(mates)

    @property
    def mated(self) -> list[Pair]:
        """Each two different colours that match."""
        return [(self.names[a], self.names[b]) for a, b in enumerate(self.mates) if a < b]

    def unmarked(self, border: Container[str]) -> list[str]:
        """The names that meet themselves, apart from those whose keys are in `border`."""
        plain = (name for n, name in enumerate(self.names) if self.mates[n] == n)
        return [name for name in plain if key_of(name, False) not in border]

    def matches(self, edge: Edge, other: Edge) -> bool:
        """Whether two edges may touch."""
        return WILD in (edge, other) or self.mates[edge] == other

    @cached_property
    def matching(self) -> dict[Edge, list[Edge]]:
        """For each edge, all the edges that it may touch."""
        edges = [*range(len(self)), WILD]
        return {edge: [other for other in edges if self.matches(edge, other)] for edge in edges}

    def number(self, name: str) -> Edge | None:
        exact = self._numbers.get(name)
        return exact if exact is not None else self._numbers.get(self.key(name))

    def name(self, edge: Edge) -> str:
        return "*" if edge == WILD else self.names[edge]

    def spell(self, face: Face) -> tuple[str, ...]:
        return tuple(self.name(edge) for edge in unpack(face))

    def __len__(self) -> int:
        return len(self.names)


# Equal palettes are one object, so that what each has worked out serves the next puzzle too.
_shared_palette = lru_cache(maxsize=256)(Palette)
