"""What is found wrong or doubtful, as data: a refusal, a warning, a reason for "no tiling", or a repair.

`str` words a finding for a terminal or for Python. The page takes `as_dict` and words it for an owner.
"""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from squaredeal.text import option


class Place(NamedTuple):
    """Where something was said: in a file or, if there is no source, by the option for a rule."""

    source: str = ""
    line: int = 0
    part: str = ""  # such as "card 3"
    tile: int = 0  # that stands there, from 1
    rule: str = ""  # that is stated there

    def __str__(self) -> str:
        parts = [self.source, f"line {self.line}" if self.line else "", self.part]
        return ", ".join(filter(None, parts)) if self.source else option(self.rule)


class Remedy(NamedTuple):
    """A rule that could be given this value. A list is several values of a rule that may be repeated."""

    rule: str
    value: Any = None
    label: str = ""  # what that would mean, in an owner's words

    def __str__(self) -> str:
        return option(self.rule, self.value)


class Doubt(NamedTuple):
    """What a photograph leaves unsure: one edge, or else what it is `about`."""

    about: str = "edge"  # or tiles, colours, wild or pairing
    text: str = ""
    tile: int = 0  # from 1
    edge: int = 0  # from 0
    other: str = ""  # the colour that it may have instead

    def as_dict(self) -> dict[str, Any]:
        if self.about == "edge":
            return {"tile": self.tile, "edge": self.edge, "or": self.other}
        return {"about": self.about, "text": self.text}

    def __str__(self) -> str:
        side = ("top", "right", "bottom", "left")[self.edge]
        return self.text or f"the {side} edge of tile {self.tile} may be {self.other}"


@dataclass(frozen=True)
class Finding:
    kind: str
    fact: str  # a clause that any reader can follow, so it names no option, command or line
    level: Literal["refusal", "warning", "note"] = "note"
    place: Place | None = None
    tiles: tuple[int, ...] = ()  # from 1
    edges: tuple[tuple[int, int], ...] = ()  # each a tile from 1, and its side from 0
    rule: str = ""  # that is at fault
    remedies: tuple[Remedy, ...] = ()
    mend: tuple[str, ...] = ()  # the edges that its tile would have after a repair
    advice: str = ""  # for those who type options, with `{}` for each remedy; by default they go in brackets
    joiner: str = ": "  # between the place and the fact. It is a space if the place is the clause's subject
    lead: str = ""  # words that introduce the fact in a sentence. The page has its own, by the kind
    may_be_chance: bool = False  # among many random sets, some would give this evidence

    @property
    def clause(self) -> str:
        advice = self.advice or (f" ({' or '.join(['{}'] * len(self.remedies))})" if self.remedies else "")
        start = f"{self.place}{self.joiner}" if self.place else ""
        for remedy in self.remedies:
            advice = advice.replace("{}", str(remedy), 1)
        return start + self.lead + self.fact + advice

    @property
    def text(self) -> str:
        if self.level != "note":
            return self.clause if self.level == "refusal" else f"Warning: {self.clause}."
        return f"{self.clause}." if self.place else f"{self.clause[0].upper()}{self.clause[1:]}."

    def as_dict(self) -> dict[str, Any]:
        place = self.place or Place()
        return {
            "kind": self.kind,
            "fact": self.fact,
            "level": self.level,
            "line": place.line,
            "joiner": self.joiner if self.place else "",
            "tiles": self.tiles or ((place.tile,) if place.tile else ()),
            "edges": self.edges,
            "mend": self.mend,
            "rule": self.rule or place.rule,
            "remedies": [remedy._asdict() for remedy in self.remedies],
        }

    def __str__(self) -> str:
        return self.text
