"""Each rule is one entry here.

The options, the settings of a text file, the JSON keys, `load`'s keywords and the "Rules:" line all follow.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from squaredeal.findings import Place
from squaredeal.puzzle.colours import WILD_WORDS, wild_words
from squaredeal.puzzle.mesh import SHAPE_NAMES
from squaredeal.puzzle.polygons import Polygons
from squaredeal.puzzle.rectangle import SIDE_NAMES
from squaredeal.puzzle.rules import values
from squaredeal.text import some_of

if TYPE_CHECKING:
    from squaredeal.puzzle.puzzle import Puzzle


@dataclass(frozen=True)
class Rule:
    name: str  # of the option, the setting and the keyword
    parse: Callable[[Any, Place], Any]
    default: Any = None  # as JSON gives it
    metavar: str = ""  # a rule without one is a yes or a no
    help: str = ""  # a rule without any is only for files
    written: "Callable[[Puzzle], Any] | None" = None  # its value in a puzzle, as JSON gives it
    words: "Callable[[Any, Puzzle], str]" = lambda value, puzzle: ""  # that value, for the "Rules:" line
    plural: str = ""  # the JSON key of a rule that may be repeated
    topic: Callable[[Any], Hashable] | None = None  # two values of such a rule clash if this is the same
    alias: str = ""
    parts: tuple[str, ...] = ()  # the rules that it is short for
    is_always_written: bool = False  # or else it is left out at its default
    is_about_board: bool = False

    @property
    def key(self) -> str:
        return self.plural or self.name


def _border(puzzle: "Puzzle") -> str | list[str]:
    if isinstance(puzzle.border, str):
        return puzzle.border
    names = list(map(puzzle.palette.name, puzzle.border))
    return names[0] if len(names) == 1 else names


def _border_words(border: str | list[str], puzzle: "Puzzle") -> str:
    border = border if isinstance(border, str) else " or ".join(border)
    words = {"free": "free border", "any": "border all of one colour"}.get(border, f"border {border}")
    return words if puzzle.board.border_sides and not puzzle.rim else ""


def _sides(puzzle: "Puzzle") -> dict[str, str | list[str]]:
    def shown(names: list[str]) -> str | list[str]:
        if len(set(names)) > 1 or names[0].lower() == "free" or "," in names[0]:
            return names
        return "free" if names[0] == "*" else names[0]

    return {SIDE_NAMES[side]: shown(list(map(puzzle.palette.name, edges))) for side, edges in puzzle.sides}


def _sides_words(sides: dict[str, str | list[str]], _: "Puzzle") -> str:
    return "; ".join(f"{side} side {n if isinstance(n, str) else ','.join(n)}" for side, n in sides.items())


def _outline(puzzle: "Puzzle") -> str | None:
    return str(puzzle.board.outline) if isinstance(puzzle.board, Polygons) and puzzle.board.outline else None


def _mesh(puzzle: "Puzzle") -> list[list[Hashable]] | None:
    if isinstance(board := puzzle.board, Polygons) and not board.outline:
        return [list(patch.corners) for patch in board.patches]
    return None


def _match(puzzle: "Puzzle") -> str:
    return "corners" if puzzle.corners else "halves" if puzzle.palette.halves else "same"


def _match_words(match: str, puzzle: "Puzzle") -> str:
    if match == "corners":
        return "touching corners are the same colour"
    if match == "halves":
        return "an edge meets its other half"
    return "" if puzzle.palette.pairs else "touching edges are the same colour"


def _pairs_words(pairs: list[list[str]], puzzle: "Puzzle") -> str:
    has_others = pairs and any(colour == mate for colour, mate in enumerate(puzzle.palette.mates))
    rest = "; other colours meet themselves" if has_others and not puzzle.palette.halves else ""
    return some_of(f"{a} meets {b}" for a, b in pairs) + rest


def _pins_words(pins: list[dict[str, Any]], _: "Puzzle") -> str:
    return some_of((f"{','.join(pin['edges'])} pinned at {pin['row']},{pin['col']}" for pin in pins), 12)


def _has_a_tile_named_wild(puzzle: "Puzzle") -> bool:
    """Whether a tile has only names that usually mean the wild.

    Only then would the puzzle's own JSON be read as another puzzle without `as_written`.
    """
    is_named = any(name.casefold() in WILD_WORDS for name in puzzle.palette.names)
    return is_named and bool(wild_words(list(map(puzzle.palette.spell, puzzle.tiles))))


# fmt: off
RULES = {rule.name: rule for rule in (
    Rule("shape", values.shape, "square", "square|triangle|hexagon", "The tiles' shape.",
         lambda puzzle: SHAPE_NAMES[puzzle.board.sides], lambda shape, _: f"tiles are {shape}s"),
    Rule("board", values.size, None, "ROWSxCOLS", "The board's size; or triangle:N, hexagon:N or cube:N.",
         _outline, parts=("rows", "cols", "outline"), is_about_board=True),
    Rule("rows", values.length, written=lambda puzzle: getattr(puzzle.board, "rows", None), alias="height"),
    Rule("cols", values.length, written=lambda puzzle: getattr(puzzle.board, "cols", None), alias="width"),
    Rule("outline", lambda value, where: values.size(value, where)[2]),
    Rule("mesh", values.mesh, written=_mesh, is_about_board=True),
    Rule("border", values.border, "free", "free|any|COLOUR,...", "What border sides may show.",
         _border, _border_words, is_always_written=True, is_about_board=True),
    Rule("wrap", values.wrap, "none", "none|cylinder|torus", "Join opposite sides of the board.",
         lambda puzzle: puzzle.board.wrap,
         lambda wrap, _: f"the board wraps as a {wrap}", is_about_board=True),
    Rule("side", values.side, {}, "top=COLOUR", "What one outer side must show.",
         _sides, _sides_words, plural="sides", topic=lambda side: SIDE_NAMES[side[0]], is_about_board=True),
    Rule("rim", values.rim, [], "A,B,*,...", "What a printed frame shows, clockwise from the top.",
         lambda puzzle: list(map(puzzle.palette.name, puzzle.rim)),
         lambda rim, _: f"the frame shows {some_of(rim, 30)}", is_about_board=True),
    Rule("rotate", values.yes_or_no, True, "", "May tiles be turned? [default: yes]",
         lambda puzzle: puzzle.rotate,
         lambda rotate, _: f"tiles may {'' if rotate else 'not '}be turned", is_always_written=True),
    Rule("flip", values.yes_or_no, False, "", "May tiles be turned over? [default: no]",
         lambda puzzle: puzzle.flip, lambda *_: "tiles may be flipped"),
    Rule("repeat", values.yes_or_no, False, "", "Is there no end of copies of each tile? [default: no]",
         lambda puzzle: puzzle.repeat, lambda *_: "each tile may be used any number of times"),
    Rule("match", values.match, "same", "same|halves|corners", "What must meet: equals, halves or corners.",
         _match, _match_words, is_always_written=True),
    Rule("pair", values.pair, [], "A=B", "A meets B, and neither itself.",
         lambda puzzle: list(map(list, puzzle.palette.pairs)), _pairs_words, plural="pairs"),
    Rule("hole", values.square_of, [], "R,C", "Remove a cell.",
         lambda puzzle: [[row + 1, col + 1] for row, col in sorted(puzzle.board.holes)],
         lambda holes, _: some_of((f"hole at {row},{col}" for row, col in holes), 12),
         plural="holes", is_always_written=True, is_about_board=True),
    Rule("place", values.pin, [], "R,C=EDGES", "Pin a tile, as RGBB or #5r3.",
         lambda puzzle: [puzzle.placement(*pin) for pin in puzzle.pins], _pins_words,
         plural="place", is_always_written=True, is_about_board=True),
    Rule("order", values.order, "trbl", "trbl", "The order of the file's edges, or anticlockwise."),
    Rule("as_written", values.yes_or_no, False, "", "Take every name and every line literally.",
         _has_a_tile_named_wild, alias="as-written"),
    Rule("layout", values.layout, None, "edges|words", "Each line of the file is one tile, or each word is."),
)}
# fmt: on
OPTIONS = {name: rule for name, rule in RULES.items() if rule.help}
BY_KEY = {key: rule for rule in RULES.values() for key in (rule.name, rule.plural, rule.alias) if key}


def in_force(puzzle: "Puzzle") -> Iterator[tuple[Rule, Any]]:
    """The rules that a JSON puzzle would state, each with its value."""
    for rule in RULES.values():
        if rule.written and ((value := rule.written(puzzle)) != rule.default or rule.is_always_written):
            yield rule, value
