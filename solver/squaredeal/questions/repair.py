"""`repair`: finds the changes to one tile that make an unsolvable set solvable.

A set with one slip usually has dozens of such changes, and the true one cannot be told from them by solving.
So a tile is named as the culprit only on direct evidence. The rest are candidates.
"""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any, NamedTuple, Unpack

from squaredeal.control import Control
from squaredeal.engines.listing import any_tiling
from squaredeal.errors import TimeLimitReached
from squaredeal.findings import Finding
from squaredeal.progress import Progress
from squaredeal.puzzle import limits
from squaredeal.puzzle.colours import NO_MATE, Palette
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.tiles import WILD, Edge, Face, Side, least_face, mirrored, pack, unpack
from squaredeal.questions.load import load
from squaredeal.read.objections import lone_colours, near_spellings, two_spellings
from squaredeal.read.sources import RuleOptions, Source, takes_rules
from squaredeal.text import command, counted, printable

_SHOWN = 8
_MOST_LONE_COLOURS = 2  # where there are more, a colour on one edge is ordinary, and shows nothing
_MOST_GROUPED_TILES = 64


class Cause(IntEnum):
    """How a slip may have come about. Only the first two rest on evidence."""

    MISSPELT = 0
    LONE_COLOUR = 1
    OTHER_HALF = 2
    ANTICLOCKWISE = 3
    OTHER = 4


_REMARKS = {
    Cause.MISSPELT: " (nearly the same spelling)",
    Cause.LONE_COLOUR: " (the old colour is on no other edge)",
    Cause.OTHER_HALF: " (the other half of the same picture)",
}


class Repair(NamedTuple):
    tile: int  # from 1
    edges: tuple[str, ...]  # once it is mended
    old_edges: tuple[str, ...]
    cause: Cause
    place: str = ""  # that is changed, as in "top edge"

    @property
    def has_evidence(self) -> bool:
        return self.cause <= Cause.LONE_COLOUR

    @property
    def finding(self) -> Finding:
        sides = [side for side, edge in enumerate(self.edges) if edge != self.old_edges[side]]
        if self.cause == Cause.ANTICLOCKWISE:
            change = f"read it anticlockwise, as {','.join(self.edges)}"
        else:
            (side,) = sides
            change = f"change its {self.place} from {self.old_edges[side]} to {self.edges[side]}"
        fact = printable(
            f"Tile {self.tile} ({','.join(self.old_edges)}): {change}{_REMARKS.get(self.cause, '')}"
        )
        edges = tuple((self.tile, side) for side in sides)
        kind = "repair" if self.has_evidence else "candidate"
        return Finding(kind, fact, tiles=(self.tile,), edges=edges, mend=self.edges)

    def __str__(self) -> str:
        return self.finding.fact


@dataclass(frozen=True)
class Repairs:
    solvable: bool  # as it is, so that it needs none
    repairs: tuple[Repair, ...] = ()
    puzzle: Puzzle | None = field(default=None, repr=False, compare=False)
    is_complete: bool = True  # or else the search for them was cut short

    def as_dict(self) -> dict[str, Any]:
        repairs = [
            {"tile": each.tile, "edges": list(each.edges), "evidence": each.has_evidence}
            for each in self.repairs
        ]
        return {"repairs": repairs, "solvable": self.solvable}

    def findings(self) -> list[Finding]:
        """The changes that have evidence, or else how many candidates there are."""
        if evident := [each.finding for each in self.repairs if each.has_evidence]:
            return [
                replace(each, lead="a likely slip, whose mending gives a tiling. ") for each in evident[:3]
            ]
        found = []
        if self.repairs:
            changes = ("" if self.is_complete else "at least ") + counted(len(self.repairs), "change")
            fact = f"{changes} to a single tile would give a tiling. Only the box can say if one is right"
            found.append(
                Finding(
                    "candidates", fact, advice=f". {command('repair')} groups the edges, for a quick check"
                )
            )
        elif self.is_complete:
            found.append(Finding("no-repair", "no change to a single edge would give a tiling"))
        return found

    def __str__(self) -> str:
        if self.solvable:
            return "The set is solvable as it is."
        lines = [str(replace(each, advice="")) for each in self.findings()]
        if any(each.has_evidence for each in self.repairs):
            return "\n".join(lines)
        if self.puzzle and len(self.puzzle.tiles) <= _MOST_GROUPED_TILES:
            lines += ["", "Take one line at a time. In the box, its edges should all look alike:"]
            lines += edges_by_colour(self.puzzle)
        if len(self.repairs) > _SHOWN:
            return "\n".join([*lines, "", "The JSON form lists every candidate."])
        if self.repairs:
            lines = [*lines, "", "The candidates, which are only guesses:", *map(str, self.repairs)]
        return "\n".join(lines)


@takes_rules
def repair(
    puzzle: Source,
    *,
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: threading.Event | None = None,
    **rules: Unpack[RuleOptions],
) -> Repairs:
    """The changes to one tile that make the set solvable. Those that have evidence come first.

    At a time limit, those found so far are the error's `partial`.
    """
    loaded = load(puzzle, time_limit=time_limit, cancel=cancel, **rules)
    with Control(jobs, time_limit, progress, cancel).whole_run() as control:
        if any_tiling(loaded, control.aside()):
            return Repairs(solvable=True)
        found: list[Repair] = []
        try:
            found.extend(Mender(loaded, control).repairs())
        except TimeLimitReached as stop:
            stop.partial = Repairs(False, tuple(found), loaded, is_complete=False) if found else None
            raise
        return Repairs(False, tuple(found), loaded)


def with_tiles(puzzle: Puzzle, tiles: list[Face]) -> Puzzle | None:
    """The puzzle as if its file had listed these; None if a pinned tile would be missing."""
    pins = dict(puzzle.pins)
    for tile, cell in puzzle.origin.marked:
        pins[cell] = next(pose for pose in puzzle.poses if pose.of(puzzle.tiles[tile]) == pins[cell]).of(
            tiles[tile]
        )
    changed = replace(puzzle, tiles=tuple(tiles)).with_pins(pins)
    pinned = Counter(least_face(face, puzzle.poses) for face in pins.values())
    return None if pinned - Counter(changed.copies) else changed


def _missing_halves(palette: Palette) -> Iterator[str]:
    """Names for the other halves that the set lacks. A suffix is guessed only if the set uses just two."""
    partner = {name: other for pair in palette.pairs for name, other in (pair, pair[::-1])}
    suffixes = {
        palette.key(n).rpartition("/")[2]: n.rpartition("/")[2] for n in palette.names if "/" in n[1:]
    }
    for name in (name for name, mate in zip(palette.names, palette.mates) if mate == NO_MATE):
        key = palette.key(name)
        if name in partner:
            yield partner[name]
        elif "/" not in key:
            yield name.swapcase() if key.isalpha() else key[1:] if key[0] == "-" else f"-{key}"
        elif len(suffixes) == 2:
            other = next(text for suffix, text in suffixes.items() if suffix != key.rpartition("/")[2])
            yield f"{name.rpartition('/')[0]}/{other}"


class Mender:
    def __init__(self, puzzle: Puzzle, control: Control) -> None:
        self.misspelt = {*near_spellings(puzzle), *two_spellings(puzzle)}
        self.lone = set(lone_colours(puzzle))
        self.counts = puzzle.colour_counts
        if len(self.lone) > _MOST_LONE_COLOURS:
            self.lone.clear()
        missing = (name for name in _missing_halves(puzzle.palette) if puzzle.palette.number(name) is None)
        names = (*puzzle.palette.names, *missing)[: limits.COLOURS]
        self.puzzle = replace(puzzle, palette=replace(puzzle.palette, names=names))
        self.control = control
        self._known: dict[object, bool] = {}

    def _works(self, tile: int, face: Face) -> bool:
        tiles = self.puzzle.tiles
        if (changed := with_tiles(self.puzzle, [*tiles[:tile], face, *tiles[tile + 1 :]])) is None:
            return False
        if (
            key := (changed.pins, *(least_face(each, changed.poses) for each in (tiles[tile], face)))
        ) not in self._known:
            self._known[key] = any_tiling(changed, self.control.aside()) is not None
        return self._known[key]

    def _changed(self, tile: int, side: Side, colour: Edge) -> Face:
        return pack(colour if n == side else edge for n, edge in enumerate(unpack(self.puzzle.tiles[tile])))

    def _cause(self, old: Edge, new: Edge) -> Cause:
        if (old, new) in self.misspelt:
            return Cause.MISSPELT
        if old in self.lone:
            return Cause.LONE_COLOUR
        return Cause.OTHER_HALF if old != WILD and self.puzzle.palette.mates[old] == new else Cause.OTHER

    def _surplus(self, colour: Edge) -> int:
        """How many more there are of a half than of its mate; 1 for a plain colour that is odd in number."""
        if colour == WILD:
            return 0
        mate = self.puzzle.palette.mates[colour]
        return self.counts[colour] % 2 if mate == colour else self.counts[colour] - self.counts[mate]

    def _edge_changes(self) -> Iterator[tuple[Cause, int, Side, Edge]]:
        """The changes to one edge, likeliest first: by their cause, and then by how much they even out the
        colours.
        """
        mates = self.puzzle.palette.mates

        def rank(old: Edge, new: Edge) -> tuple[Cause, int]:
            wanted = self._surplus(new) if mates[new] == new else -self._surplus(new)
            return self._cause(old, new), -self._surplus(old) - wanted

        places: dict[Edge, list[tuple[int, Side]]] = {}
        for tile, face in enumerate(self.puzzle.tiles):
            for side, edge in enumerate(unpack(face)):
                places.setdefault(edge, []).append((tile, side))
        swaps = sorted(
            (rank(old, new), old, new) for old in places for new in range(len(mates)) if new != old
        )
        return ((cause, tile, side, new) for (cause, _), old, new in swaps for tile, side in places[old])

    def _repair(self, tile: int, face: Face, cause: Cause) -> Repair:
        spell = self.puzzle.palette.spell
        new, old = spell(face), spell(self.puzzle.tiles[tile])
        side = next(side for side, edge in enumerate(new) if edge != old[side])
        return Repair(tile + 1, new, old, cause, self.puzzle.place_name(side))

    def _mirrored_tiles(self) -> Iterator[Repair]:
        for tile, face in enumerate(self.puzzle.tiles):
            is_new = least_face(mirrored(face), self.puzzle.poses) != least_face(face, self.puzzle.poses)
            if is_new and self._works(tile, mirrored(face)):
                yield self._repair(tile, mirrored(face), Cause.ANTICLOCKWISE)

    def repairs(self) -> Iterator[Repair]:
        changes = self._edge_changes()
        total = self.puzzle.board.sides * len(self.puzzle.tiles) * len(self.puzzle.palette)
        mirrors_are_due = True
        hopeful: dict[tuple[int, Side], bool] = {}
        for n, (cause, tile, side, colour) in enumerate(changes):
            if cause > Cause.ANTICLOCKWISE and mirrors_are_due:
                mirrors_are_due = False
                yield from self._mirrored_tiles()
            if self.puzzle.corners and WILD in unpack(self.puzzle.tiles[tile]):
                continue  # one corner of a wild cannot have a colour
            self.control.check(n / total)
            self.control.report("Trying repairs", n / total)
            # A colour can do only if a `*` there would, and that only if a wild tile would.
            if (tile, side) not in hopeful:
                wilds = [pack([WILD] * self.puzzle.board.sides)]
                wilds += [] if self.puzzle.corners else [self._changed(tile, side, WILD)]
                hopeful[tile, side] = all(self._works(tile, face) for face in wilds)
            if hopeful[tile, side] and self._works(tile, face := self._changed(tile, side, colour)):
                yield self._repair(tile, face, cause)
        if mirrors_are_due:
            yield from self._mirrored_tiles()


def edges_by_colour(puzzle: Puzzle) -> Iterator[str]:
    """A line for each colour, with its other half next, that says where it lies."""
    palette = puzzle.palette
    for colour in sorted(
        range(len(palette)), key=lambda c: min(c, c if palette.mates[c] == NO_MATE else palette.mates[c])
    ):
        edges = [
            f"{tile} {puzzle.place_name(side).removesuffix(' edge')}"
            for tile, side in puzzle.edges_with(colour)
        ]
        yield printable(f"  {palette.name(colour)} ({len(edges)}): tile {', '.join(edges)}")
