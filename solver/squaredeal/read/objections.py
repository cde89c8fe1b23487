"""Good evidence that a puzzle, though it reads cleanly, is not the one that was meant.

A puzzle that has an objection may be drawn, but no question about it is answered. Each objection names what
settles it. Weak evidence, such as a colour that is used once, is no objection.
"""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from itertools import chain, combinations, permutations

from squaredeal.findings import Finding, Place, Remedy
from squaredeal.puzzle.colours import NO_MATE, WILD_WORDS, Pair, Palette, key_of
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.rectangle import Rectangle
from squaredeal.puzzle.tiles import Edge
from squaredeal.read import frames, marks
from squaredeal.read.draft import AS_WRITTEN, HALVES, SAME, Rules
from squaredeal.read.stems import likeliest_stems
from squaredeal.text import command, option, printable, quoted, some_of

_VARIANTS = (("grey", "gray"), ("ochre", "ocher"), ("colour", "color"))


_OTHER_WILD_WORDS = re.compile(r"any|anything|any colou?r|\?+|wild[ -]?card|wilds|jokers")
_BRACKET_AT_AN_END = re.compile(r"^[(\[{].*\w|\w.*[)\]}]$")
_BOX_OF_PICTURES = 9, 8  # its tiles and its half pictures


def _shared_start(one: str, other: str) -> int:
    return next((n for n, (a, b) in enumerate(zip(one, other)) if a != b), min(len(one), len(other)))


def is_near(one: str, other: str) -> bool:
    """Whether two names differ by one letter added, dropped or changed, or by two letters exchanged."""
    start = _shared_start(one, other)
    end = _shared_start(one[start:][::-1], other[start:][::-1])
    a, b = one[start : len(one) - end], other[start : len(other) - end]
    if not (max(len(a), len(b)) == 1 or (len(a) == 2 and a == b[::-1])):
        return False
    longest_word = max(map(len, re.findall(r"[^\W\d_]+", f"{one} {other}")), default=0)
    return (a + b).isalpha() and longest_word >= 3 and not one.startswith("#")


def near_spellings(puzzle: Puzzle) -> list[tuple[Edge, Edge]]:
    """Each rare colour, with a commoner one whose name is nearly the same."""
    counts, palette = puzzle.colour_counts, puzzle.palette
    keys = list(map(palette.key, palette.names))

    def is_rare(colour: Edge, beside: Edge) -> bool:
        return 2 * counts[colour] <= counts[beside] or counts[colour] < counts[beside] <= 3

    def is_paired(colour: Edge) -> bool:
        return palette.mates[colour] != colour and counts[palette.mates[colour]] > 0

    return [
        (rare, common)
        for rare, common in permutations((colour for colour in counts if len(keys[colour]) > 1), 2)
        if is_rare(rare, common) and not is_paired(rare) and is_near(keys[rare], keys[common])
    ]


def _gist(name: str) -> str:
    """What is left of a name without the marks that people, and spreadsheets, write in several ways."""
    if number := re.fullmatch(r"(?:\+|(-))?0*(\d+?)(?:\.0*)?", name):
        return (number[1] or "") + number[2]
    return re.sub(r"""(?<=[^\W\d])[ _-]+(?=\w)|(?<=\w)[.,;:]+$|^["`](?=\w)""", "", name)


def look_alikes(palette: Palette) -> Iterator[tuple[Edge, Edge]]:
    """Names such as 1 and 1.0, or grey and gray, which differ only in how they are written."""
    keys, alike = list(map(palette.key, palette.names)), dict[str, list[Edge]]()
    for colour, key in enumerate(keys):
        alike.setdefault(_gist(key), []).append(colour)
    for group in alike.values():
        yield from ((a, b) for a, b in combinations(group, 2) if palette.mates[a] != b)
    for spellings in _VARIANTS:
        ones, others = ([n for n, key in enumerate(keys) if word in key] for word in spellings)
        yield from zip(ones, others)


def two_spellings(puzzle: Puzzle) -> Iterator[tuple[Edge, Edge]]:
    """The pairs of names that are probably one colour spelt in two ways, the rarer first.

    Short words often differ in their first or last letter by chance, as cat, bat and car do.
    """
    counts, names = puzzle.colour_counts, puzzle.palette.names
    for pair in look_alikes(puzzle.palette):
        rare, common = sorted(pair, key=counts.__getitem__)
        yield rare, common
    for rare, common in near_spellings(puzzle):
        one, other = names[rare].casefold(), names[common].casefold()
        changed = [n + 1 for n, (a, b) in enumerate(zip(one, other)) if a != b]
        is_inside_a_word = f" {one} "[changed[0] - 1 : changed[0] + 2].isalpha() if changed else False
        may_be_chance = len(one) == len(other) and len(changed) == 1 and not is_inside_a_word
        if not may_be_chance and (counts[rare] <= 2 or 4 * counts[rare] <= counts[common]):
            yield rare, common


def settled_by(rules: Rules) -> set[str]:
    settled = {"names", "match"} if rules["as_written"] else set()
    if rules.stated("match") in ("same", "corners"):
        settled.add("match")
    if any(name in rules for name in ("border", "side", "rim")):
        settled.add("border")
    return settled


def _place_of(puzzle: Puzzle, colour: Edge) -> Place:
    """Where the first tile with this colour stands."""
    edges, places = puzzle.edges_with(colour), puzzle.origin.places
    return places[edges[0][0] - 1]._replace(tile=0) if edges and places else Place(puzzle.name)


def _objection(
    puzzle: Puzzle, topic: str, colour: Edge | None, fact: str, advice: str, *remedies: Remedy
) -> Finding:
    return Finding(topic, fact, "refusal", _place_of(puzzle, colour or 0), remedies=remedies, advice=advice)


def _misnamed(puzzle: Puzzle, colour: Edge, meant: str, fact: str, advice: str) -> Finding:
    """An objection to a name. It marks the edges that have the name, and offers to mend the first tile."""
    advice = f". {advice}. If it is right as it stands, say {{}}"
    edges, name = puzzle.edges_with(colour), puzzle.palette.name(colour)
    first = puzzle.palette.spell(puzzle.tiles[edges[0][0] - 1]) if edges else ()
    mend = tuple(meant if each == name else each for each in first)
    finding = _objection(puzzle, "names", colour, fact, advice, AS_WRITTEN)
    return replace(finding, tiles=tuple(dict(edges)), edges=edges, mend=mend)


def _about_names(puzzle: Puzzle) -> Iterator[Finding]:
    names = puzzle.palette.names
    for colour, name in enumerate(names):
        key = key_of(name, False)
        if key in WILD_WORDS or _OTHER_WILD_WORDS.fullmatch(key):
            fact = f"{quoted(name)} looks like a wild, but would be a colour like any other"
            yield _misnamed(puzzle, colour, "*", fact, "For an edge that matches anything, write *")
        elif _BRACKET_AT_AN_END.search(key) and any(
            key.count(a) != key.count(b) for a, b in ("()", "[]", "{}")
        ):
            fact = f"the colour {quoted(name)} has a stray bracket"
            yield _misnamed(puzzle, colour, name.strip("()[]{}"), fact, "Remove it")
    for rare, common in two_spellings(puzzle):
        fact = f"{quoted(names[rare])} and {quoted(names[common])} look like one colour, spelt in two ways"
        yield _misnamed(puzzle, rare, names[common], fact, "Spell them alike")


def _marked_pairs(names: list[str], is_expected: bool) -> list[Pair]:
    """Names that are spelt as halves are. Unless halves are expected, they must be a good share of all."""
    pairs = Palette.of(names, halves=True).mated
    if 4 * len(pairs) <= len(names):
        reading = marks.best_reading([name for name in names if not name.startswith("#")])
        if reading and not reading.marks <= marks.SHADES:
            # One pair of numbered names, such as c1 and c2, shows nothing.
            is_usual = reading.is_usual and not any(map(str.isdigit, reading.marks))
            pairs = reading.pairs if is_usual or len(reading.pairs) > 1 else pairs
    for stems in likeliest_stems(names)[:1]:
        by_stem = [(min(each.values()), max(each.values())) for each in stems if len(each) == 2]
        if len(by_stem) > len(pairs):
            return by_stem
    return pairs if is_expected or 3 * len(pairs) >= len(names) else []


def _as_remedy(pairs: Iterable[Pair], label: str = "They are partners") -> Remedy:
    return Remedy("pair", [f"{a}={b}" for a, b in pairs], label)


def _in_words(pairs: Iterable[Pair]) -> str:
    return printable(some_of((f"{a} with {b}" for a, b in pairs), 3))


def _plain_names(puzzle: Puzzle) -> list[str]:
    """The names that meet themselves and are not the border's."""
    border = {key_of(puzzle.palette.name(edge), False) for shown in puzzle.demands.values() for edge in shown}
    return puzzle.palette.unmarked(border if not puzzle.rim else ())


def _about_halves(puzzle: Puzzle) -> Iterator[Finding]:
    palette, names = puzzle.palette, _plain_names(puzzle)
    if pairs := _marked_pairs(names, is_expected=True) or marks.opposite_words(names):
        fact = f"some colours look like halves ({_in_words(pairs)}), but are left to meet themselves"
        advice = ". Say {} if they are halves, or {} if they are not"
        yield _objection(
            puzzle, "match", palette.number(pairs[0][0]), fact, advice, _as_remedy(pairs), AS_WRITTEN
        )
    elif len(palette) > 1 and not palette.mated and not palette.pairs:
        has_marks = NO_MATE in palette.mates
        fact = (
            "no colour has its other half in the set"
            if has_marks
            else "no colour marks a half, as A and a, 1 and -1, or owl head and owl tail do"
        )
        pairs = marks.numbers_with_one_sum(palette.names)
        pair = _as_remedy(pairs, f"Pair {_in_words(pairs)}") if pairs else Remedy("pair", "A=B")
        advice = ". Say which colours meet, as with {}. If it is right as it stands, say {}"
        yield _objection(puzzle, "match", 0, fact, advice, pair, AS_WRITTEN)


def _about_matching(puzzle: Puzzle) -> Iterator[Finding]:
    """The objections to a puzzle in which each colour meets itself only because nobody said otherwise."""
    palette, names = puzzle.palette, _plain_names(puzzle)
    # Puzzles of pictures are often numbered so that partners add up. They have a free border, and no wild.
    is_like_pictures = (
        puzzle.rotate
        and puzzle.board.sides <= 4
        and (len(puzzle.tiles), len(palette)) == _BOX_OF_PICTURES
        and not (puzzle.demands or palette.pairs)
        and puzzle.colour_counts.total() == puzzle.board.sides * len(puzzle.tiles)
    )
    may_be_chance = False
    if pairs := _marked_pairs(names, is_expected=False):
        what, remedy = "halves", HALVES
    elif 4 * len(pairs := marks.opposite_words(names)) >= len(names) > 0:
        what, remedy = "partners", _as_remedy(pairs)
    elif is_like_pictures and (pairs := marks.numbers_with_one_sum(names)):
        what = f"partners that add up to {sum(map(int, pairs[0]))}"
        remedy, may_be_chance = _as_remedy(pairs, f"They are {what}"), True
    else:
        return
    fact = f"the colours could be {what} ({_in_words(pairs)}), or each could meet itself"
    advice = f". Say {{}} if they are {what}, or {{}} if they are not"
    objection = _objection(puzzle, "match", palette.number(pairs[0][0]), fact, advice, remedy, SAME)
    yield replace(objection, may_be_chance=may_be_chance)


def _about_border(puzzle: Puzzle) -> Iterator[Finding]:
    board = puzzle.board
    is_narrow = isinstance(board, Rectangle) and min(board.rows, board.cols) < 3
    if board.size < 9 or is_narrow or puzzle.corners or puzzle.demands:
        return
    for colour in frames.framing_colours(puzzle):
        name = puzzle.palette.name(colour)
        fact = f"the colour {quoted(name)} frames the board exactly, but no border is given"
        remedies = Remedy("border", name, "It is the border"), Remedy("border", "free", "The border is free")
        advice = ". Say {} if it must lie on the border, or {} if anything may"
        yield replace(_objection(puzzle, "border", colour, fact, advice, *remedies), may_be_chance=True)


def _about_photograph(puzzle: Puzzle) -> Iterator[Finding]:
    if doubts := puzzle.origin.doubts:
        fact = printable(f"the reading of the photograph is in doubt: {some_of(map(str, doubts))}")
        by_hand = f"run {command('scan')} with {option('accept', True)}"
        if not puzzle.origin.is_scanned:
            by_hand = 'remove "doubts" from the file'
        advice = (
            f". Settle that on the page ({command('serve')}); "
            f"or check the tiles with {command('draw')}, and then {by_hand}"
        )
        yield Finding("photograph", fact, "refusal", Place(puzzle.name), advice=advice)


def objections_to(puzzle: Puzzle, topics: Container[str]) -> tuple[Finding, ...]:
    """The evidence that a puzzle is not the one meant.

    A fault in a name, or a frame, can make the other names seem to pair off, so those come first.
    """
    about = {
        "names": _about_names,
        "border": _about_border,
        "match": _about_halves if puzzle.palette.halves else _about_matching,
    }
    found = (objections(puzzle) for topic, objections in about.items() if topic in topics)
    return tuple(chain(_about_photograph(puzzle), *found))


def _named(puzzle: Puzzle, colour: Edge) -> str:
    """A colour, and where it first stands. Its line is given only if that holds no list of tiles."""
    (tile, _), *_ = puzzle.edges_with(colour)
    place = puzzle.origin.places[tile - 1] if puzzle.origin.places else Place()
    line = f" on line {place.line}" if place.line and not place.part else ""
    return f"{quoted(puzzle.palette.name(colour))} (tile {tile}){line}"


def lone_colours(puzzle: Puzzle) -> list[Edge]:
    """Colours on just one edge, with nothing to meet."""
    counts, mates = puzzle.colour_counts, puzzle.palette.mates
    return [
        colour
        for colour, n in counts.items()
        if n == 1 and (not puzzle.repeat if mates[colour] == colour else not counts[mates[colour]])
    ]


def lone_colour_warning(puzzle: Puzzle) -> Finding | None:
    """A warning about a colour on just one edge. Many sound sets have such a colour, so it is no refusal."""
    if not (lone := lone_colours(puzzle)):
        return None
    listed, edges = some_of(_named(puzzle, colour) for colour in lone), puzzle.edges_with(*lone)
    fact = f"a colour that appears only once may be a typing slip: {listed}"
    return Finding("lone-colour", fact, "warning", tiles=tuple(dict(edges)), edges=edges)
