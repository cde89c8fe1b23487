"""Signs of a typing slip in a set's colours."""

from collections.abc import Iterator

from squaredeal.findings import Finding, Place
from squaredeal.model.colours import NO_MATE
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiles import Edge
from squaredeal.text import printable, quoted, some_of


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


def imbalance(puzzle: Puzzle) -> Finding | None:
    """The pictures whose halves are unequal in number. A sound set may have some, for its border."""
    counts, palette = puzzle.colour_counts, puzzle.palette
    uneven = [(a, b) for a, b in enumerate(palette.mates) if b not in (a, NO_MATE) and counts[a] > counts[b]]
    uneven.sort(key=lambda pair: counts[pair[1]] - counts[pair[0]])
    listed = [
        f"{counts[a]} of {quoted(palette.name(a))} to {counts[b]} of {quoted(palette.name(b))}"
        for a, b in uneven
    ]
    fact = f"start by counting these uneven halves in the box: {some_of(listed)}"
    return Finding("imbalance", fact, edges=puzzle.edges_with(*(a for a, _ in uneven))) if uneven else None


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


def lone_colour_warning(puzzle: Puzzle) -> Finding | None:
    """Many sound sets have such a colour, so this is only a warning."""
    if not (lone := lone_colours(puzzle)):
        return None
    listed, edges = some_of(_named(puzzle, colour) for colour in lone), puzzle.edges_with(*lone)
    fact = f"a colour that appears only once may be a typing slip: {listed}"
    return Finding("lone-colour", fact, "warning", tiles=tuple(dict(edges)), edges=edges)
