"""Settles what the names on the tiles mean: which are one colour, which are halves, and which are wild."""

from collections import Counter
from dataclasses import dataclass

from squaredeal.errors import InputError
from squaredeal.formats import halves
from squaredeal.formats.draft import Draft
from squaredeal.formats.rules import Rules
from squaredeal.model import limits
from squaredeal.model.colours import NO_MATE, Pair, Palette, half_of, key_of
from squaredeal.model.tiles import WILD, Edge
from squaredeal.text import option, printable, quoted, some_of

_WILD_WORDS = ("wild", "joker")


@dataclass(frozen=True)
class Colours:
    palette: Palette
    wild_words: frozenset[str]
    inferred: tuple[Pair, ...]
    doubt: str | None

    def edge(self, name: str, what: str, where: str) -> Edge:
        if key_of(name, False) in self.wild_words:
            return WILD
        if (colour := self.palette.number(name)) is None:
            known = some_of(map(quoted, self.palette.names), 12)
            raise InputError(f"{where}: {what} {quoted(name)} is not in the set, whose colours are {known}")
        return colour


def _wild_words(draft: Draft) -> frozenset[str]:
    """Words for the wild that appear only on tiles that have nothing else."""
    tiles = [{key_of(name, False) for name in tile.edges} for tile in dict.fromkeys(draft.tiles)]
    words = set()
    for word in _WILD_WORDS:
        bearing = [names for names in tiles if word in names]
        if bearing and all(names == {word} for names in bearing):
            words.add(word)
        elif bearing:
            draft.warn(
                f"'{word}' is read as a colour like any other. For an edge that matches anything, write *"
            )
    return frozenset(words)


def _stated_pairs(rules: Rules, spellings: list[str], by_halves: bool) -> list[Pair]:
    pairs = [(names[0], names[1]) for names, _ in rules.pairs]
    spelling = Palette((), by_halves, tuple(pairs))
    on_tiles, partner = set(map(spelling.key, spellings)), dict[str, str]()
    for (first, second), (_, where) in zip(pairs, rules.pairs):
        a, b = spelling.key(first), spelling.key(second)
        if a == b or "*" in (a, b):
            reason = (
                "'*' already meets every colour"
                if "*" in (a, b)
                else f"{quoted(first)} cannot be paired with itself"
            )
            raise InputError(f"{where}: {reason}")
        if a not in on_tiles and b not in on_tiles:
            raise InputError(f"{where}: neither {quoted(first)} nor {quoted(second)} is on any tile")
        for name, own, other in ((first, a, b), (second, b, a)):
            if partner.setdefault(own, other) != other:
                raise InputError(f"{where}: {quoted(name)} is in two pairs")
    return pairs


def _check_letter_cases(where_of: dict[str, str], palette: Palette) -> None:
    for name, where in reversed(where_of.items()):
        other = name.swapcase()
        if len(name) == 1 and other != name and other in where_of and palette.key(name) == palette.key(other):
            raise InputError(
                f"{where}: both {quoted(other)} and {quoted(name)} appear. "
                f"Say {option('match', 'halves')} if they "
                f"are two halves of a picture, or {option('match', 'same')} if they are one colour"
            )


def _check_wholes(palette: Palette, where_of: dict[str, str], uses: Counter[Edge | None]) -> None:
    """Of three halves of one picture, the slip is the one whose mark and name are rarest,
    or else the last.
    """
    marks = Counter(half[1] for name in palette.names if (half := half_of(palette.key(name))))

    def trust(colour: Edge) -> tuple[int, int, int]:
        half = half_of(palette.key(palette.names[colour]))
        return marks[half[1]] if half else 0, uses[colour], -list(where_of).index(palette.names[colour])

    for colours in palette.wholes.values():
        if len(colours) > 2:
            first, second, *_, slip = (
                palette.names[colour] for colour in sorted(colours, key=trust, reverse=True)
            )
            raise InputError(
                f"{where_of[slip]}: {quoted(slip)} is a third half, "
                f"after {quoted(first)} and {quoted(second)}"
            )


def _pairs_of(reading: halves.Reading) -> list[Pair]:
    """A lone half is paired with a name that is on no tile, so that it does not meet itself."""
    return [*reading.pairs, *((name, halves.other_half(name, reading.marks)) for name in reading.lone)]


def _in_words(pairs: list[Pair]) -> str:
    return printable(some_of((f"{a} with {b}" for a, b in pairs), 12))


def _mated(palette: Palette) -> list[Pair]:
    return [(palette.names[a], palette.names[b]) for a, b in enumerate(palette.mates) if a < b]


def _unmarked(palette: Palette, border: set[str]) -> list[str]:
    """The names that no rule has made halves, apart from the border's."""
    marked = {colour for colours in palette.wholes.values() for colour in colours}
    return [
        name for n, name in enumerate(palette.names) if n not in marked and key_of(name, False) not in border
    ]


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
    reading = halves.heads_and_tails(names) or halves.best_reading(names)
    if reading is None or not (pairs := _pairs_of(reading)):
        return []
    absent = (
        f" (on no tile: {printable(some_of(b for _, b in pairs[len(reading.pairs) :]))})"
        if reading.lone
        else ""
    )
    draft.note(f"Halves, inferred from their names: {_in_words(pairs)}{absent}")
    return pairs


def _doubt_under_halves(palette: Palette) -> str | None:
    if any(mate not in (colour, NO_MATE) for colour, mate in enumerate(palette.mates)) or palette.pairs:
        return None
    found = (
        "no colour has its other half in the set"
        if palette.wholes
        else "no colour marks a half, as A and a, 1 and -1, or owl head and owl tail do"
    )
    return f"{found}. Say which colours meet with {option('pair', 'A=B')}"


def _doubt_under_same(palette: Palette, border: set[str]) -> str | None:
    names = _unmarked(palette, border)
    pairs = _mated(Palette.of(names, halves=True))
    if 4 * len(pairs) <= len(names):
        reading = halves.best_reading(names)
        pairs = reading.pairs if reading and (reading.is_usual or len(reading.pairs) > 1) else []
    if 3 * len(pairs) < len(names) or not pairs:
        return None
    return (
        f"these colours look like halves ({_in_words(pairs[:3])}), but each is set to meet itself. "
        f"Say {option('match', 'halves')} if they are, or {option('match', 'same')} if they are not"
    )


def read_colours(draft: Draft, rules: Rules) -> Colours:
    wild_words, match = _wild_words(draft), rules.values.get("match")
    where_of: dict[str, str] = {}
    for tile in draft.tiles:
        for name in tile.edges:
            where_of.setdefault(name, tile.where)
    where_of = {name: where for name, where in where_of.items() if key_of(name, False) not in wild_words}
    pairs = _stated_pairs(rules, list(where_of), match == "halves")
    palette = Palette.of(where_of, match == "halves", pairs)
    if len(palette) > limits.COLOURS:
        raise InputError(f"{draft.name}: {len(palette):,} colours, past the limit of {limits.COLOURS}")
    along_sides = [name for names, _ in rules.sides.values() for name in names if len(set(names)) == 1]
    border = {key_of(name, False) for name in (rules.values.get("border", "free"), *along_sides)}
    if halves.heads_and_tails(sorted(border - {"free", "any", "*"})):
        border = set()  # the border shows a half, like any other edge
    if match is None:
        _check_letter_cases(where_of, palette)
        if halves.heads_and_tails(_unmarked(palette, border)):
            palette = Palette.of(where_of, True, pairs)
            draft.note(
                "Every colour is a head or a tail, "
                f"so a head meets its tail ({option('match', 'same')} undoes this)"
            )
    _check_wholes(
        palette, where_of, Counter(palette.number(name) for tile in draft.tiles for name in tile.edges)
    )
    inferred = _infer(palette, border, draft) if palette.halves else []
    if palette.halves and not inferred and match is None:
        draft.note(f"Halves: {_in_words(_mated(palette))}")
    stated, palette = palette.pairs, Palette.of(where_of, palette.halves, [*pairs, *inferred])
    doubt = (
        _doubt_under_halves(palette)
        if palette.halves
        else None
        if match
        else _doubt_under_same(palette, border)
    )
    if doubt:
        draft.warn(doubt)
    return Colours(palette, wild_words, tuple(pair for pair in palette.pairs if pair not in stated), doubt)
