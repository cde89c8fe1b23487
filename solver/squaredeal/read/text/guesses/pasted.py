"""Reads a list of tiles pasted from a program: nested brackets of any kind, as in Python, C or Java."""

import re
from dataclasses import dataclass, field

from squaredeal.errors import refusal
from squaredeal.read.draft import Draft, Listed
from squaredeal.read.json_tiles import edges_in
from squaredeal.read.text.lines import Line

_DEEPEST = 12
_DECLARATION = re.compile(
    r"(?:[^=\"']{1,100}=|return\b)\s*(?:new )?(?:[\w.]+(?:\[\w*\])+\s*(?=\{))?(?=[\w.!<>:]* ?[\[({]|$)"
)
_PREAMBLE = re.compile(r"(import|from|using|package) .*|(?i:tiles|pieces|cards):")
_TOKEN = re.compile(
    r"""(?P<skip>/\*.*?\*/|[\s,;]+|(?:new |&)?[A-Za-z_][\w.:!]*(?=[(\[{])|dtype=[\w.]+)"""
    r"""|(?P<open>[\[({])|(?P<close>[\])}])|"(?P<double>[^"]*)"|'(?P<single>[^']*)'|(?P<bare>[^\s,;\[\](){}]+)"""
)


@dataclass
class _Group:
    line: Line
    items: "list[_Group | str]" = field(default_factory=list)

    def plain(self) -> list[object]:
        return [item if isinstance(item, str) else item.plain() for item in self.items]


def _code(lines: list[Line]) -> list[Line]:
    """The lines without imports, and without what comes before the first value, as in `int tiles[9][4] =`."""
    code = [line for line in lines if not _PREAMBLE.fullmatch(line.text)]
    if code and (found := _DECLARATION.match(code[0].text)):
        code[0] = code[0]._replace(text=code[0].text[found.end() :])
    return [line for line in code if line.text]


def is_pasted(lines: list[Line]) -> bool:
    """Whether brackets hold several tiles. Brackets round each line are only decoration."""
    if not (code := _code(lines)) or not re.match(r"(?:new )?[\w.!<>:]*[\[({]", first := code[0].text):
        return False
    opened, closed = (sum(map(first.count, brackets)) for brackets in ("[({", "])}"))
    several = re.match(r"[\w.]*[\[({][^\[({]*,[^\[({]*,[^\[({]*,[^\[({]*[\])}]\s*[,;]?\s*[\w.]*[\[({]", first)
    is_call = re.fullmatch(r"(?:new )?[A-Za-z_][\w.]*\((?:[^(),]*,){3}[^(),]*\)[,;]?", first)
    is_nested = re.match(r"[\w.!<>:]*[\[({]\s*(?:new )?[\w.]*[\[({]", first)
    return bool(
        opened > closed or several or is_call or is_nested or (len(code) == 1 and first != lines[0].text)
    )


def _parsed(code: list[Line]) -> _Group:
    stack = [_Group(code[0])]
    for line in code:
        for token in _TOKEN.finditer(line.text):
            if token["open"]:
                if len(stack) > _DEEPEST:
                    raise refusal(line.where, "the list is nested too deeply")
                stack[-1].items.append(group := _Group(line))
                stack.append(group)
            elif token["close"]:
                if len(stack) == 1:
                    raise refusal(line.where, "a bracket is closed here that was never opened")
                stack.pop()
            elif not token["skip"]:
                stack[-1].items.append(
                    token["double"] or token["single"] or (token["bare"] or "").removesuffix(".")
                )
    if len(stack) > 1:
        raise refusal(stack[-1].line.where, "a bracket is opened here, and never closed")
    return stack[0]


def read(lines: list[Line], draft: Draft) -> None:
    tiles = _parsed(_code(lines))
    draft.note("pasted", "the text is read as a list pasted from a program, with a tile in each item")
    # Go in to the list of tiles. A group whose items are all single edges is one tile, and not such a list.
    while len(tiles.items) == 1 and isinstance(inner := tiles.items[0], _Group):
        if len(inner.items) == draft.sides and all(
            isinstance(item, str) and len(item) != draft.sides for item in inner.items
        ):
            break
        tiles = inner
    for number, tile in enumerate(tiles.items, 1):
        where = (tiles if isinstance(tile, str) else tile).line.where._replace(
            part=f"tile {number}", tile=number
        )
        draft.add(Listed(edges_in(tile if isinstance(tile, str) else tile.plain(), where), where))
    if [tile.edges[0] for tile in draft.tiles if len(tile.edges) == draft.sides + 1 == 4] == [
        str(n) for n in range(1, len(draft.tiles) + 1)
    ]:
        draft.note("decoration", "left out of each tile: its number")
        draft.tiles = [tile._replace(edges=tile.edges[1:]) for tile in draft.tiles]
