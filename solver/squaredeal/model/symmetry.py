"""A move of the board together with a renaming of the colours."""

from functools import cache, lru_cache
from typing import NamedTuple

from squaredeal.model.board import Board, Cell
from squaredeal.model.renaming import UNCHANGED
from squaredeal.model.tiles import SIDES, Face, Side, unpack

Slide = tuple[int, int]  # rows down, and columns to the right
_STILL, _NO_PERIOD = (0, 0), (1, 1)


class Symmetry(NamedTuple):
    """Flip the board left to right if `flip`, turn it clockwise, slide it, and rename the colours."""

    flip: bool = False
    turns: int = 0
    colours: bytes = UNCHANGED  # a table for `bytes.translate`
    slide: Slide = _STILL
    period: Slide = _NO_PERIOD  # the board's; given only with a slide, so that equal moves compare equal

    def sliding(self, slide: Slide, period: Slide) -> "Symmetry":
        slide = slide[0] % period[0], slide[1] % period[1]
        return Symmetry(self.flip, self.turns, self.colours, slide, _NO_PERIOD if slide == _STILL else period)

    def without_slide(self) -> "Symmetry":
        return Symmetry(self.flip, self.turns, self.colours)

    def without_renaming(self) -> "Symmetry":
        return self._replace(colours=UNCHANGED)

    @property
    def moves_board(self) -> bool:
        return self.flip or self.turns != 0 or self.slide != _STILL

    @property
    def sources(self) -> tuple[Side, ...]:
        """For each side of a moved tile, the side that its edge came from."""
        return _sources(self.flip, self.turns)

    def face(self, face: Face) -> Face:
        edges = unpack(face).translate(self.colours)
        top, right, bottom, left = _sources(self.flip, self.turns)
        return Face(edges[top] << 24 | edges[right] << 16 | edges[bottom] << 8 | edges[left])

    def cells(self, board: Board) -> tuple[Cell, ...]:
        """Where each cell goes. Empty if the move does not keep the board's shape."""
        return _cells(board, self.flip, self.turns, self.slide)

    def _carried(self, slide: Slide) -> Slide:
        """The direction that a slide takes once the board has been flipped and turned."""
        down, across = slide[0], -slide[1] if self.flip else slide[1]
        for _ in range(self.turns):
            down, across = across, -down
        return down, across

    def then(self, other: "Symmetry") -> "Symmetry":
        turns = other.turns + (-self.turns if other.flip else self.turns)
        both = Symmetry(self.flip != other.flip, turns % 4, self.colours.translate(other.colours))
        if self.slide == other.slide == _STILL:
            return both
        down, across = other._carried(self.slide)
        return both.sliding((down + other.slide[0], across + other.slide[1]), max(self.period, other.period))

    def inverse(self) -> "Symmetry":
        turns = self.turns if self.flip else -self.turns % 4
        back = Symmetry(self.flip, turns, bytes.maketrans(self.colours, UNCHANGED))
        down, across = back._carried(self.slide)
        return back.sliding((-down, -across), self.period)


IDENTITY = Symmetry()


@cache
def _sources(flip: bool, turns: int) -> tuple[Side, ...]:
    return tuple((turns - side if flip else side - turns) % 4 for side in SIDES)


@lru_cache(maxsize=1024)
def _cells(board: Board, flip: bool, turns: int, slide: Slide) -> tuple[Cell, ...]:
    rows, cols = board.rows, board.cols
    if turns % 2 and (rows != cols or board.wrap == "cylinder"):
        return ()
    squares = [(r, cols - 1 - c if flip else c) for r, c in board.squares]
    for _ in range(turns):
        squares, rows, cols = [(c, rows - 1 - r) for r, c in squares], cols, rows
    squares = [((r + slide[0]) % rows, (c + slide[1]) % cols) for r, c in squares]
    if any(square in board.holes for square in squares):
        return ()
    return tuple(board.cell_at[square] for square in squares)
