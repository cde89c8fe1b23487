"""Finds a colour that was meant as the border, although no border is given.

Such a colour frames the board: its edges lie on the tiles just as the border lies on the cells. But a random
deal does that about one time in a hundred, even on a large board. So the other colours must fit the frame
too, and all of it together must be very unlikely by chance.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.tiles import WILD, Edge, Face, allowed_poses, faces_of, least_face, pack, unpack

# Each of the coincidences below may arise with this chance. Together they stay under one in a thousand.
_LOG_UNLIKELY = math.log(3e-4)


def _patterns(marked_sides: Iterable[Iterable[bool]], sides: int) -> Counter[Face]:
    """How many tiles or cells have each pattern of marked sides, however it is turned."""
    poses = allowed_poses(sides, True, False)
    return Counter(least_face(pack(marks), poses) for marks in map(bytes, marked_sides) if any(marks))


def _log_arrangements(counts: Iterable[int]) -> float:
    """The log of the multinomial coefficient."""
    listed = list(counts)
    return math.lgamma(sum(listed) + 1) - sum(math.lgamma(n + 1) for n in listed)


def _log_chance_of_patterns(puzzle: Puzzle, patterns: Counter[Face]) -> float:
    """The log of the chance that a random deal gives some colour just these patterns."""
    tiles, sides, colours = len(puzzle.tiles), puzzle.board.sides, len(puzzle.palette)
    poses, marked = allowed_poses(sides, True, False), len(puzzle.board.border_sides)
    return (
        math.log(colours)
        + _log_arrangements([*patterns.values(), tiles - patterns.total()])
        + sum(number * math.log(len(faces_of(pattern, poses))) for pattern, number in patterns.items())
        + marked * math.log(1 / colours)
        + (tiles * sides - marked) * math.log(1 - 1 / colours)
    )


def _log_chance_of_pairing_off(puzzle: Puzzle, frame: Edge) -> float:
    """The log of the chance that every other colour has an even number of edges; 0 if one has not."""
    mates, counts = puzzle.palette.mates, puzzle.colour_counts
    others = [colour for colour in counts if colour != frame]
    if any(counts[c] % 2 if mates[c] == c else counts[c] != counts[mates[c]] for c in others):
        return 0
    return (len(others) - 1) * math.log(1 / 2)


def _log_chance_of_ring(puzzle: Puzzle, frame: Edge) -> float:
    """The log of the chance that the frame's tiles could close a ring; 0 if they cannot.

    In a ring, the edge that follows the border on one tile meets the edge that precedes it on the next.
    """
    mates, following, preceding = puzzle.palette.mates, Counter[Edge](), Counter[Edge]()
    for edges in map(unpack, puzzle.tiles):
        for edge, next_edge in zip(edges, edges[1:] + edges[:1]):
            if edge == frame and next_edge not in (frame, WILD):
                following[mates[next_edge]] += 1
            elif next_edge == frame != edge:
                preceding[edge] += 1
    if following != preceding:
        return 0
    return _log_arrangements(preceding.values()) - preceding.total() * math.log(len(puzzle.palette) - 1)


def framing_colours(puzzle: Puzzle) -> Iterator[Edge]:
    """The colours that frame the board too well for it to be chance."""
    board = puzzle.board
    for colour, edges in puzzle.colour_counts.items():
        if edges != len(board.border_sides) or len(puzzle.palette) < 2:
            continue
        on_tiles = _patterns(
            ([edge == colour for edge in unpack(tile)] for tile in puzzle.tiles), board.sides
        )
        if on_tiles == _patterns(([end is None for end in cell] for cell in board.across), board.sides):
            log_chance = (
                _log_chance_of_patterns(puzzle, on_tiles)
                + _log_chance_of_pairing_off(puzzle, colour)
                + _log_chance_of_ring(puzzle, colour)
            )
            if log_chance < _LOG_UNLIKELY:
                yield colour
