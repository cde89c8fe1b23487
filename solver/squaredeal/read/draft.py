"""What a reader found: tiles as they were spelt, and the rules that were stated, each with its place."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from squaredeal.errors import InputError, refusal
from squaredeal.findings import Finding, Place, Remedy
from squaredeal.puzzle import limits
from squaredeal.puzzle.mesh import SHAPES
from squaredeal.puzzle.origin import Origin
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.rules.table import BY_KEY, RULES, Rule
from squaredeal.puzzle.rules.values import Edges, Pin, is_list
from squaredeal.text import quoted

# Keys that describe a puzzle and cannot change its answer.
REMARKS = frozenset(
    "id name title author source date created url licence license puzzle note notes remark remarks "  # noqa: SIM905
    "comment comments description seed difficulty version schema family maxscore challenge".split()
)


TOPICS = frozenset({"names", "match", "border"})  # on which a puzzle may be objected to
HALVES = Remedy("match", "halves", "They are halves of pictures")
SAME = Remedy("match", "same", "Each colour meets itself")
AS_WRITTEN = Remedy("as_written", True, "It is right as written")
_BOARD_KEYS = ("rows", "cols", "outline", "mesh")


class Said(NamedTuple):
    value: Any
    where: Place


def _rival(rule: Rule, one: Said, others: list[Said]) -> Said | None:
    """The first of the others that speaks of the same thing, so that only one of the two can hold."""
    if topic := rule.topic:
        return next((other for other in others if topic(other.value) == topic(one.value)), None)
    return others[0] if others and not rule.plural else None


@dataclass
class Rules:
    said: dict[str, list[Said]] = field(default_factory=dict)

    def state(self, key: str, value: Any, where: Place) -> None:
        """Take one value. A key that is not in the table is a KeyError."""
        rule = BY_KEY[key]
        where = where._replace(rule=rule.name)
        parsed = rule.parse(value, where)
        for name, part in zip(rule.parts, parsed) if rule.parts else [(rule.name, parsed)]:
            self._add(RULES[name], Said(part, where))

    def _add(self, rule: Rule, new: Said) -> None:
        listed = self.said.setdefault(rule.name, [])
        if (old := _rival(rule, new, listed)) is None:
            listed.append(new)
        elif old.value != new.value and rule.topic:
            raise refusal(new.where, f"the {rule.topic(new.value)} {rule.name} is given twice")
        elif old.value != new.value:
            both = f"as {quoted(new.value)} here and {quoted(old.value)} at {old.where}"
            raise refusal(new.where, f"{rule.name} is given twice, {both}")

    def state_all(self, key: str, values: Any, where: Place) -> None:
        """As `state`, but a rule that may be repeated takes a list or a mapping of values."""
        if not BY_KEY[key].plural or isinstance(values, str):
            values = [values]
        if not is_list(values) and not isinstance(values, Mapping):
            raise refusal(where._replace(rule=BY_KEY[key].name), f"expected a list, not {quoted(values)}")
        for value in values.items() if isinstance(values, Mapping) else values:
            self.state(key, value, where)

    def __contains__(self, name: str) -> bool:
        return any(said.value is not None for said in self.each(name))

    def __getitem__(self, name: str) -> Any:
        """The value of a rule that cannot be repeated, or else its default."""
        return self.each(name)[0].value if name in self else RULES[name].default

    def stated(self, name: str) -> Any:
        """The value, or None if it is left to its default."""
        return self[name] if name in self.said else None

    @property
    def vouch_for_lines(self) -> bool:
        """Whether the owner has said that lines which look odd are tiles all the same."""
        return "layout" in self or self["as_written"]

    def each(self, name: str) -> list[Said]:
        return self.said.get(RULES[name].name, [])

    def where(self, name: str) -> Place:
        return self.each(name)[0].where

    def overridden_by(self, options: "Rules") -> "Rules":
        merged = Rules()
        gives_board = "mesh" in options or "outline" in options.said  # which takes the place of any other
        for name in self.said | options.said:
            rule, new = RULES[name], options.each(name)
            olds = [] if gives_board and name in _BOARD_KEYS else self.each(name)
            merged.said[name] = [*(old for old in olds if not _rival(rule, old, new)), *new]
        return merged


class Listed(NamedTuple):
    edges: Edges  # in the file's order
    where: Place
    pinned: bool = False  # to the square of the same number, in reading order


class Hint(NamedTuple):
    """A pin as Eternity files give it. The square and the tile count from 0, the square in reading order."""

    square: int
    tile: int
    turns: int
    where: Place


@dataclass
class Draft:
    name: str
    rules: Rules = field(default_factory=Rules)
    tiles: list[Listed] = field(default_factory=list)
    order_is_known: bool = False
    sides: int = 4  # that a text is being read for
    notices: list[Finding] = field(default_factory=list)
    has_count_column: bool = False
    hints: list[Hint] = field(default_factory=list)
    origin: Origin = field(default_factory=Origin)  # what is known already
    unsettled: frozenset[str] = TOPICS  # on which the finished puzzle may be objected to
    is_saved: bool = False  # the page, `scan` or `generate` wrote the file

    def add(self, tile: Listed, copies: int = 1) -> None:
        if len(self.tiles) + copies > limits.TILES:
            raise refusal(tile.where, f"more tiles than the limit of {limits.TILES:,}")
        first = len(self.tiles) + 1
        self.tiles += [tile._replace(where=tile.where._replace(tile=first + n)) for n in range(copies)]

    def state_order(self, order: str, where: Place) -> None:
        """Fix the order of the edges, for a file that names the sides and so leaves no doubt of it."""
        self.rules.state("order", order, where)
        self.order_is_known = True

    def note(self, kind: str, fact: str, place: Place | None = None, **about: Any) -> None:
        """Record a notice for the owner. If a place is given, it is the subject of the fact."""
        self.notices.append(Finding(kind, fact, place=place, joiner=" ", **about))

    @classmethod
    def of(cls, puzzle: Puzzle) -> "Draft":
        """A draft that gives the same puzzle again, so that other rules can be laid over it."""
        where, origin, palette, rules = Place(puzzle.name), puzzle.origin, puzzle.palette, Rules()
        stated_pairs = [pair for pair in palette.pairs if pair not in origin.inferred]
        unsettled = TOPICS & {objection.kind for objection in origin.objections}
        for key, value in (puzzle.rules | {"pairs": stated_pairs, "place": []}).items():
            if key not in unsettled or value == "halves":  # stating a default would settle it
                rules.state_all(key, value, where)
        # JSON would not say which tile a pin names, nor which pins were options and in what order.
        named = {cell: tile + 1 for tile, cell in origin.marked}
        pins = dict(puzzle.pins)
        for cell in dict.fromkeys([*(cell for cell in origin.placed if cell in pins), *pins]):
            row, col = puzzle.board.addresses[cell]
            pin = Pin(row + 1, col + 1, palette.spell(pins[cell]), named.get(cell))
            place = Place("" if cell in origin.placed else puzzle.name, rule="place")
            rules.said.setdefault("place", []).append(Said(pin, place))
        places = origin.places if len(origin.places) == len(puzzle.tiles) else [where] * len(puzzle.tiles)
        tiles = [Listed(palette.spell(tile), place) for tile, place in zip(puzzle.tiles, places)]
        return cls(puzzle.name, rules, tiles, origin.order is None, origin=origin, unsettled=unsettled)


def sides_stated(rules: Rules) -> int | None:
    """How many sides the rules say that a tile has, if they do."""
    if "shape" in rules:
        return SHAPES[rules["shape"]]
    if "mesh" in rules:
        return len(rules["mesh"][0])
    return 4 if "rows" in rules or ("outline" in rules and rules["outline"].form == "cube") else None


def cells_asked(rules: Rules, sides: int) -> int | None:
    if rules["repeat"] or not ("outline" in rules or ("rows" in rules and "cols" in rules)):
        return None
    return (rules["outline"].cells(sides) if "outline" in rules else rules["rows"] * rules["cols"]) - len(
        {hole for hole, _ in rules.each("hole")}
    )


def ambiguity(
    where: Place, fact: str, otherwise: str, layout: str = "edges", joiner: str = ": "
) -> InputError:
    """A refusal of what could be a sound file. It names the option that reads the file as it stands."""
    remedy = Remedy("layout", layout, f"Read it as it stands: {otherwise}")
    advice = f". If {otherwise}, say {{}}"
    return refusal(where, fact, "ambiguous", rule="layout", remedies=(remedy,), advice=advice, joiner=joiner)


def several_puzzles(where: Place, number: int, size: int) -> InputError:
    fact = f"the file seems to hold {number} puzzles of {size} tiles each. Put each in a file of its own"
    return refusal(where, fact, "ambiguous", remedies=(AS_WRITTEN,), advice=". If they are one set, say {}")
