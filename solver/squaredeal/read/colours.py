"""Settles what the names on the tiles mean: which are one colour, which are halves, and which are wild."""

from collections import Counter
from dataclasses import dataclass

from squaredeal.errors import refusal
from squaredeal.findings import Place, Remedy
from squaredeal.puzzle import limits
from squaredeal.puzzle.colours import NO_MATE, Pair, Palette, half_of, key_of, wild_words
from squaredeal.puzzle.drawing.labels import labels
from squaredeal.puzzle.puzzle import absent_partner
from squaredeal.puzzle.tiles import WILD, Edge
from squaredeal.read.draft import AS_WRITTEN, HALVES, SAME, Draft, Rules
from squaredeal.read.marks import Reading, best_reading, heads_and_tails, other_half
from squaredeal.read.stems import likeliest_stems
from squaredeal.text import printable, quoted, some_of


@dataclass(frozen=True)
class Colours:
    palette: Palette
    wild_words: frozenset[str]
    inferred: tuple[Pair, ...]

    def edge(self, name: str, what: str, where: Place) -> Edge:
        """The colour of this name or, failing that, of this label, so that a picture can be typed back."""
        if key_of(name, False) in self.wild_words:
            return WILD
        if (colour := self.palette.number(name)) is None:
            colour = {label: edge for edge, label in labels(self.palette).items()}.get(name)
        if colour is None:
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
    """Refuse a picture that has three halves.

    Of three halves of one picture, the slip is the one with the rarest mark and name, or else the last.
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
            raise refusal(
                where_of[slip], f"{quoted(slip)} is a third half, after {quoted(first)} and {quoted(second)}"
            )


def _pairs_of(reading: Reading) -> list[Pair]:
    """The pairs of a reading.

    A lone half is paired with a name that is on no tile, so that it does not meet itself.
    """
    return [*reading.pairs, *((name, other_half(name, reading.marks)) for name in reading.lone)]


def _listed(pairs: list[Pair]) -> str:
    return printable(some_of((f"{a} with {b}" for a, b in pairs), 12))


def _pairs_by_stem(names: list[str], known: list[Pair], where_of: dict[str, Place]) -> list[Pair]:
    """The pairs that have marks of their own, beyond the `known` ones. A third half is refused."""
    if len(ways := likeliest_stems(names)) != 1:
        return []
    pairs, paired = [], {name for pair in known for name in pair}
    for halves in (list(marks.values()) for marks in ways[0]):
        left = [name for name in halves if name not in paired]
        if len(halves) > 2:
            *others, last = sorted(halves, key=lambda name: (name in left, list(where_of).index(name)))
            fact = f"{quoted(last)} is a third half, after {quoted(others[0])} and {quoted(others[1])}"
            pair = Remedy("pair", "=".join(left if len(left) == 2 else others[:2]), "They are partners")
            advice = ". Mend it, or say which two meet, as with {}. If it is right as it stands, say {}"
            raise refusal(where_of[last], fact, "ambiguous", remedies=(pair, AS_WRITTEN), advice=advice)
        if len(left) == 2:
            pairs.append((min(left), max(left)))
        elif left and not known:
            pairs.append((left[0], other_half(left[0], frozenset())))
    return pairs


def _infer(
    palette: Palette, border: set[str], draft: Draft, where_of: dict[str, Place], as_written: bool
) -> list[Pair]:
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
    pairs = _pairs_of(reading) if reading else []
    if not as_written:
        pairs += _pairs_by_stem(names, pairs, where_of)
    if pairs:
        missing = [other for _, other in pairs if other not in names]
        absent = f" (on no tile: {printable(some_of(missing))})" if missing else ""
        draft.note("halves", f"halves, inferred from their names: {_listed(pairs)}{absent}")
    return pairs


def border_names(border: str | tuple[str, ...], palette: Palette) -> tuple[str, ...]:
    """The colours that a border rule names. Commas divide them, unless the whole is one colour's name."""
    if isinstance(border, tuple):
        return border
    return (border,) if palette.number(border) is not None else tuple(map(str.strip, border.split(",")))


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
    border = {key_of(name, False) for name in (*border_names(rules["border"], palette), *along_sides)}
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
    inferred = _infer(palette, border, draft, where_of, rules["as_written"]) if palette.halves else []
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
