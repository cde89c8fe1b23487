"""What a reader found: tiles as they were spelt, and the rules that the file states."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from squaredeal.errors import refusal
from squaredeal.findings import Finding, Place
from squaredeal.formats.objections import TOPICS
from squaredeal.formats.stated import Rules, Said
from squaredeal.model import limits
from squaredeal.model.origin import Origin
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.rules.values import Edges, Pin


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

    def add(self, tile: Listed, copies: int = 1) -> None:
        if len(self.tiles) + copies > limits.TILES:
            raise refusal(tile.where, f"more tiles than the limit of {limits.TILES:,}")
        first = len(self.tiles) + 1
        self.tiles += [tile._replace(where=tile.where._replace(tile=first + n)) for n in range(copies)]

    def state_order(self, order: str, where: Place) -> None:
        """For a file that names the sides, so that the order of its edges cannot be in doubt."""
        self.rules.state("order", order, where)
        self.order_is_known = True

    def note(self, kind: str, fact: str, place: Place | None = None, **about: Any) -> None:
        """If a place is given, it is the subject of the fact."""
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
