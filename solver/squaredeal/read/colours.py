"""Settles what the names on the tiles mean: which are one colour, which are halves, and which are wild.

A half is a stem and one of two marks, of which one may be empty: `owl head` and `owl tail`, `owl` and
`-owl`, `RH` and `RT`. Every way to cut each name in two is tried, and the two marks that pair off the most
names win.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from squaredeal.errors import refusal
from squaredeal.findings import Place
from squaredeal.puzzle import limits
from squaredeal.puzzle.colours import NO_MATE, Pair, Palette, half_of, key_of, wild_words
from squaredeal.puzzle.puzzle import absent_partner
from squaredeal.puzzle.tiles import WILD, Edge
from squaredeal.read.draft import HALVES, SAME, Draft, Rules
from squaredeal.text import printable, quoted, some_of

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
_OPPOSITES = [frozenset(pair.split("|")) for pair in _MARKS.split()]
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
        return self.marks in _OPPOSITES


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


def _all_cuts(name: str) -> list[Cut]:
    cuts = list(_cuts(name))
    if any(cut.mark in _SIGNS and cut.mark for cut in cuts):  # a signed name is not also a bare stem
        return [cut for cut in cuts if cut.mark]
    return cuts


def readings(names: Iterable[str]) -> list[Reading]:
    """The ways to pair off some of the names by two marks, best first."""
    cuts = {name: _all_cuts(name) for name in names}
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


@dataclass(frozen=True)
class Colours:
    palette: Palette
    wild_words: frozenset[str]
    inferred: tuple[Pair, ...]

    def edge(self, name: str, what: str, where: Place) -> Edge:
        if key_of(name, False) in self.wild_words:
            return WILD
        if (colour := self.palette.number(name)) is None:
            known = some_of(map(quoted, self.palette.names), 12)
            set_has = f"whose colours are {known}" if known else "whose edges are all wild"
            raise refusal(where, f"{what} {quoted(name)} is not in the set, {set_has}")
        return colour


def _stated_pairs(rules: Rules, spellings: list[str], by_halves: bool) -> list[Pair]:
    pairs = [names for names, _ in rules.each("pair")]
    spelling = Palette((), by_halves, tuple(pairs))
    on_tiles, partner = set(map(spelling.key, spellings)), dict[str, str]()
    for (first, second), where in rules.each("pair"):
        a, b = spelling.key(first), spelling.key(second)
        if a == b or "*" in (a, b):
            reason = (
                "'*' already meets every colour"
                if "*" in (a, b)
                else f"{quoted(first)} cannot be paired with itself"
            )
            raise refusal(where, f"{reason}")
        if a not in on_tiles and b not in on_tiles:
            raise refusal(where, f"neither {quoted(first)} nor {quoted(second)} is on any tile")
        for name, own, other in ((first, a, b), (second, b, a)):
            if partner.setdefault(own, other) != other:
                raise refusal(where, f"{quoted(name)} is in two pairs")
    return pairs


def _check_letter_cases(where_of: dict[str, Place], palette: Palette) -> None:
    for name, where in reversed(where_of.items()):
        other = name.swapcase()
        if len(name) == 1 and other != name and other in where_of and palette.key(name) == palette.key(other):
            fact = f"both {quoted(other)} and {quoted(name)} appear"
            advice = ". Say {} if they are two halves of a picture, or {} if they are one colour"
            raise refusal(where, fact, "letter-case", rule="match", remedies=(HALVES, SAME), advice=advice)


def _check_wholes(palette: Palette, where_of: dict[str, Place], uses: Counter[Edge | None]) -> None:
    """Of three halves of one picture, the slip is the one with the rarest mark and name, or else the last."""
    marks = Counter(half[1] for name in palette.names if (half := half_of(palette.key(name))))

    def trust(colour: Edge) -> tuple[int, int, int]:
        half = half_of(palette.key(palette.names[colour]))
        return marks[half[1]] if half else 0, uses[colour], -list(where_of).index(palette.names[colour])

    for colours in palette.wholes.values():
        if len(colours) > 2:
            first, second, *_, slip = (
                palette.names[colour] for colour in sorted(colours, key=trust, reverse=True)
            )
            raise refusal(
                where_of[slip], f"{quoted(slip)} is a third half, after {quoted(first)} and {quoted(second)}"
            )


def _pairs_of(reading: Reading) -> list[Pair]:
    """A lone half is paired with a name that is on no tile, so that it does not meet itself."""
    return [*reading.pairs, *((name, other_half(name, reading.marks)) for name in reading.lone)]


def _listed(pairs: list[Pair]) -> str:
    return printable(some_of((f"{a} with {b}" for a, b in pairs), 12))


def _infer(palette: Palette, border: set[str], draft: Draft) -> list[Pair]:
    paired = {palette.key(name) for pair in palette.pairs for name in pair}
    names = [
        name
        for name in palette.names
        if palette.key(name) not in paired and key_of(name, False) not in border
    ]
    marked = [n for n, name in enumerate(palette.names) if name in names and half_of(palette.key(name))]
    if any(palette.mates[colour] != NO_MATE for colour in marked):
        return []
    # Names such as `R` and `1` mark halves by themselves, but here none has its other half.
    reading = heads_and_tails(names) or best_reading(names)
    if reading is None or not (pairs := _pairs_of(reading)):
        return []
    absent = (
        f" (on no tile: {printable(some_of(b for _, b in pairs[len(reading.pairs) :]))})"
        if reading.lone
        else ""
    )
    draft.note("halves", f"halves, inferred from their names: {_listed(pairs)}{absent}")
    return pairs


def read_colours(draft: Draft, rules: Rules) -> Colours:
    wilds = frozenset() if rules["as_written"] else wild_words(tile.edges for tile in draft.tiles)
    match = rules.stated("match")
    where_of: dict[str, Place] = {}
    for tile in draft.tiles:
        for name in tile.edges:
            where_of.setdefault(name, tile.where)
    where_of |= {name: rules.where("rim") for name in rules["rim"] if name not in where_of}
    where_of = {name: where for name, where in where_of.items() if key_of(name, False) not in wilds}
    pairs = _stated_pairs(rules, list(where_of), match == "halves")
    palette = Palette.of(where_of, match == "halves", pairs)
    if len(palette) > limits.COLOURS:
        raise refusal(draft.name, f"{len(palette):,} colours, past the limit of {limits.COLOURS}")
    along_sides = [name for (_, names), _ in rules.each("side") for name in names if len(set(names)) == 1]
    border = {key_of(name, False) for name in (rules["border"], *along_sides)}
    if heads_and_tails(sorted(border - {"free", "any", "*"})):
        border = set()  # the border shows a half, like any other edge
    if not match:
        _check_letter_cases(where_of, palette)
        if not rules["as_written"] and heads_and_tails(palette.unmarked(border)):
            palette = Palette.of(where_of, True, pairs)
            fact = "every colour is a head or a tail, so a head meets its tail"
            draft.note("halves", fact, rule="match", remedies=(SAME,), advice=" ({} undoes this)")
    _check_wholes(
        palette, where_of, Counter(palette.number(name) for tile in draft.tiles for name in tile.edges)
    )
    inferred = _infer(palette, border, draft) if palette.halves else []
    if palette.halves and not inferred and not match:
        draft.note("halves", f"halves: {_listed(palette.mated)}")
    stated = palette.pairs
    palette = Palette.of(where_of, palette.halves, [*pairs, *inferred])
    if lone := [
        n
        for n in map(palette.number, rules["rim"])
        if n not in (None, WILD) and palette.mates[n or 0] == NO_MATE
    ]:
        absent = (absent_partner(palette.name(n or 0)) for n in lone)
        palette = Palette.of([*where_of, *absent], palette.halves, [*pairs, *inferred])
    return Colours(palette, wilds, tuple(pair for pair in palette.pairs if pair not in stated))
