"""Finds the names that look like halves of pictures, from their spelling alone.

A half is a stem and one of two marks, of which one may be empty: `owl head` and `owl tail`, `owl` and
`-owl`, `RH` and `RT`. Every way to cut each name in two is tried, and the two marks that pair off the most
names win.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from squaredeal.puzzle.colours import Pair, key_of

_JOINT = re.compile(r"[\s_/.:,()\[\]-]+")
_SIGNS = "+-~!'\"^*<>\u2032\u2019\u2191\u2193\u00b4`"
# Marks that tell the halves of a picture apart. An empty one is the bare stem.
_MARKS = """
    head|tail heads|tails h|t head|body h|b head|feet h|f head|legs head|foot head|butt top|bottom t|b top|bot
    up|down u|d upper|lower front|back f|b front|rear left|right l|r in|out i|o male|female m|f plus|minus
    pos|neg +|- |- |+ |' |~ |! <|> ↑|↓ 1|2 0|1 a|b kopf|schwanz oben|unten
"""
# Shapes that fit each other, as on a jigsaw piece.
_SHAPES = """
    tab|blank tab|slot tab|hole tab|socket tab|pocket knob|hole knob|socket peg|hole pin|hole plug|socket
    bump|dent bump|hole bump|hollow convex|concave innie|outie inner|outer inward|outward key|lock
    tongue|groove positive|negative
"""
OPPOSITES = [frozenset(pair.split("|")) for pair in _MARKS.split()]
SHADES = {"", "light", "dark", "pale", "deep", "bright"}  # they tell colours apart, and not halves
_HEAD_AND_TAIL = frozenset(["head", "tail"])


class Cut(NamedTuple):
    stem: str
    mark: str
    mark_first: bool
    is_plain: bool  # something in the spelling shows where the stem ends


class Reading(NamedTuple):
    """One way to pair the names off."""

    marks: frozenset[str]
    pairs: list[Pair]
    lone: list[str]  # names that bear a mark, but whose other half is on no tile
    is_plain: bool

    @property
    def is_usual(self) -> bool:
        return self.marks in OPPOSITES


def _tidy(text: str) -> str:
    return " ".join(_JOINT.sub(" ", text).split())


def _cuts(name: str) -> Iterator[Cut]:
    """Every way to read the name as a stem and a mark."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d_])(?=\d)|(?<=\d)(?=[^\W\d_])", " ", name)
    key, words = key_of(name, False), _tidy(key_of(spaced, False)).split()
    for mark_first in (False, True):
        yield Cut(_tidy(key) or key, "", mark_first, True)
        sign, rest = (key[0], key[1:]) if mark_first else (key[-1], key[:-1])
        if enclosed := re.fullmatch(r"(.+?) ?\(([+-])\)", key):
            sign, rest = enclosed[2], enclosed[1]
        if sign in _SIGNS and _tidy(rest):
            yield Cut(_tidy(rest), sign, mark_first, True)
            return
    for mark_first in (False, True):
        if len(words) > 1:
            mark, stem = (words[0], words[1:]) if mark_first else (words[-1], words[:-1])
            yield Cut(" ".join(stem), mark, mark_first, True)
        elif not key.isdigit():
            for length in range(1, min(len(key), 8)):
                mark, rest = (key[:length], key[length:]) if mark_first else (key[-length:], key[:-length])
                yield Cut(rest, mark, mark_first, False)


def all_cuts(name: str) -> list[Cut]:
    cuts = list(_cuts(name))
    if any(cut.mark in _SIGNS and cut.mark for cut in cuts):  # a signed name is not also a bare stem
        return [cut for cut in cuts if cut.mark]
    return cuts


def readings(names: Iterable[str]) -> list[Reading]:
    """The ways to pair off some of the names by two marks, best first."""
    cuts = {name: all_cuts(name) for name in names}
    by_stem: dict[tuple[str, bool], dict[str, tuple[str, bool]]] = {}
    for name, own in cuts.items():
        for cut in own:
            by_stem.setdefault((cut.stem, cut.mark_first), {}).setdefault(cut.mark, (name, cut.is_plain))
    found: dict[tuple[frozenset[str], bool], list[tuple[Pair, bool]]] = {}
    for (_, mark_first), marked in by_stem.items():
        for (one, (a, a_plain)), (other, (b, b_plain)) in combinations(list(marked.items())[:12], 2):
            if a != b:
                pair = min(a, b), max(a, b)
                found.setdefault((frozenset([one, other]), mark_first), []).append(
                    (pair, a_plain and b_plain)
                )
    result = []
    for (marks, mark_first), listed in sorted(found.items(), key=lambda item: -len(item[1]))[:50]:
        pairs = sorted(pair for pair, _ in listed)
        paired = Counter(name for pair in pairs for name in pair)
        is_plain = all(plain for _, plain in listed)
        lone = [
            name
            for name, own in cuts.items()
            if name not in paired
            and any(
                c.mark in marks - {""} and c.mark_first == mark_first and (c.is_plain or not is_plain)
                for c in own
            )
        ]
        if max(paired.values()) == 1:
            result.append(Reading(marks, pairs, lone, is_plain))
    return sorted(result, key=_merit, reverse=True)


def _merit(reading: Reading) -> tuple[int, bool, bool]:
    return (
        2 * len(reading.pairs) + (len(reading.lone) if reading.is_usual else 0),
        reading.is_usual,
        reading.is_plain,
    )


def best_reading(names: list[str]) -> Reading | None:
    """The reading that accounts for most of the names, unless another does just as well."""
    ranked = [each for each in readings(names) if each.is_plain or each.is_usual or len(each.pairs) > 1]
    if not ranked or 2 * _merit(ranked[0])[0] <= len(names):
        return None
    rivals = (each for each in ranked[1:] if each.pairs != ranked[0].pairs)
    return None if any(_merit(each) == _merit(ranked[0]) for each in rivals) else ranked[0]


def opposite_words(names: Iterable[str]) -> list[Pair]:
    """Whole names that usually fit each other, such as `tab` and `blank`."""
    by_key, pairs = {key_of(name, False): name for name in names}, []
    for one, other in (pair.split("|") for pair in (_MARKS + _SHAPES).split()):
        if one in by_key and other in by_key and (len(one) > 1 or not one.isalnum()):
            pairs.append((by_key.pop(one), by_key.pop(other)))
    return pairs


def numbers_with_one_sum(names: Collection[str]) -> list[Pair]:
    """If the names are numbers that pair off from both ends, as 1 with 8 and 2 with 7 do: those pairs."""
    if len(names) % 2 or not all(re.fullmatch(r"0|[1-9]\d{0,3}", name) for name in names):
        return []
    numbers = sorted(names, key=int)
    pairs = list(zip(numbers, numbers[::-1]))[: len(numbers) // 2]
    return pairs if len({int(a) + int(b) for a, b in pairs}) == 1 else []


def other_half(name: str, marks: frozenset[str]) -> str:
    """A spelling for the half that goes with this one."""
    for mark in sorted(marks - {""}, key=len, reverse=True):
        (other,) = marks - {mark}
        for pattern in (rf"{re.escape(mark)}(?=[)\]]*$)", f"^{re.escape(mark)}"):
            if re.search(pattern, name, re.IGNORECASE):
                return re.sub(
                    pattern, other.replace("\\", "\\\\"), name, count=1, flags=re.IGNORECASE
                ).strip()
    return f"{name} (other half)"


def heads_and_tails(names: list[str]) -> Reading | None:
    """The reading in which every name is a stem with `head` or `tail`, if there is one."""
    by_stem: dict[str, dict[str, str]] = {}
    for name in names:
        key = _tidy(key_of(name, False))
        found = re.fullmatch(r"(?P<stem>.+?) ?(?P<mark>head|tail)", key) or re.fullmatch(
            r"(?P<mark>head|tail) ?(?P<stem>.+)", key
        )
        if not found or by_stem.setdefault(found["stem"], {}).setdefault(found["mark"], name) != name:
            return None
    pairs = [(min(halves.values()), max(halves.values())) for halves in by_stem.values() if len(halves) == 2]
    lone = [name for halves in by_stem.values() if len(halves) == 1 for name in halves.values()]
    return Reading(_HEAD_AND_TAIL, sorted(pairs), lone, True) if names else None
