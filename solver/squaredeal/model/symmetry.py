"""The moves of the board and renamings of the colours that map a puzzle to itself."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from squaredeal.model import renaming
from squaredeal.model.board import Board
from squaredeal.model.colours import NO_MATE
from squaredeal.model.puzzle import Puzzle
from squaredeal.model.tiles import WILD, faces_of, unpack

LEVELS = ("none", "rotation", "reflection", "colours")


class Symmetry(NamedTuple):
    """Flip the board left to right if `flip`, turn it clockwise, and rename the colours."""

    flip: bool = False
    turns: int = 0
    colours: bytes = renaming.UNCHANGED

    @property
    def moves_board(self) -> bool:
        return self.flip or self.turns != 0

    @property
    def sources(self) -> tuple[int, ...]:
        """For each side of a moved tile, the side that its edge came from."""
        return _sources(self.flip, self.turns)

    def face(self, face: int) -> int:
        edges = unpack(face).translate(self.colours)
        top, right, bottom, left = _sources(self.flip, self.turns)
        return edges[top] << 24 | edges[right] << 16 | edges[bottom] << 8 | edges[left]

    def cells(self, board: Board) -> tuple[int, ...]:
        """Where each cell goes. Empty if the move does not keep the board's shape."""
        return _cells(board, self.flip, self.turns)

    def then(self, other: "Symmetry") -> "Symmetry":
        turns = other.turns + (-self.turns if other.flip else self.turns)
        return Symmetry(self.flip != other.flip, turns % 4, self.colours.translate(other.colours))

    def inverse(self) -> "Symmetry":
        turns = self.turns if self.flip else -self.turns % 4
        return Symmetry(self.flip, turns, bytes.maketrans(self.colours, renaming.UNCHANGED))


IDENTITY = Symmetry()


@cache
def _sources(flip: bool, turns: int) -> tuple[int, ...]:
    return tuple((turns - side if flip else side - turns) % 4 for side in range(4))


@lru_cache(maxsize=256)
def _cells(board: Board, flip: bool, turns: int) -> tuple[int, ...]:
    rows, cols = board.rows, board.cols
    squares = [(r, cols - 1 - c if flip else c) for r, c in board.squares]
    for _ in range(turns):
        squares, rows, cols = [(c, rows - 1 - r) for r, c in squares], cols, rows
    if rows != board.rows or any(square in board.holes for square in squares):
        return ()
    return tuple(board.cell_at[square] for square in squares)


def _closure(generators: Sequence[Symmetry], most: int) -> list[Symmetry] | None:
    elements, seen = [IDENTITY], {IDENTITY}
    for element in elements:
        for generator in generators:
            if (product := element.then(generator)) not in seen:
                seen.add(product)
                elements.append(product)
        if len(elements) > most:
            return None
    return sorted(elements)


def conjugates(seeds: Iterable[Symmetry], generators: Sequence[Symmetry]) -> Iterator[Symmetry]:
    """The seeds, then everything conjugate to one of them."""
    pairs = [(generator.inverse(), generator) for generator in generators]
    found = list(seeds)
    seen = set(found)
    for element in found:
        yield element
        for undo, redo in pairs:
            if (conjugate := undo.then(element).then(redo)) not in seen:
                seen.add(conjugate)
                found.append(conjugate)


@lru_cache(maxsize=16)
def group_of(puzzle: Puzzle, level: str = "colours") -> "Group":
    return Group(puzzle, level)


class Group:
    """A puzzle's symmetries at one `--up-to` level. There may be far too many to list."""

    def __init__(self, puzzle: Puzzle, level: str = "colours") -> None:
        self.puzzle = puzzle
        self.level = LEVELS.index(level)
        self._renamings: dict[tuple[Symmetry, tuple[tuple[int, int], ...]], bytes | None] = {}
        self._moved_facts: dict[Symmetry, renaming.Facts] = {}
        self._subgroups: dict[int, tuple[list[Symmetry], bool]] = {}

    def _facts(self, move: Symmetry) -> renaming.Facts:
        """All that a symmetry must keep, as it stands after a move of the board."""
        if move not in self._moved_facts:
            puzzle, cells = self.puzzle, move.cells(self.puzzle.board)
            facts = [
                (3 * copies, unpack(face))
                for kind, copies in puzzle.copies.items()
                for face in faces_of(move.face(kind), puzzle.rotate)
            ]
            facts += [(3 * cells[cell] + 1, unpack(move.face(face))) for cell, face in puzzle.pins]
            facts += [(2, bytes(pair)) for pair in enumerate(puzzle.palette.mates) if pair[1] != NO_MATE]
            facts += [] if isinstance(puzzle.border, str) else [(5, bytes([puzzle.border]))]
            self._moved_facts[move] = frozenset(facts)
        return self._moved_facts[move]

    def _renaming(self, move: Symmetry, fixed: dict[int, int]) -> bytes | None:
        key = move, tuple(fixed.items())
        if key not in self._renamings:
            if len(self._renamings) > 100_000:
                self._renamings.clear()
            source, target = self._facts(move), self._facts(IDENTITY)
            self._renamings[key] = renaming.find(source, target, len(self.puzzle.palette), fixed)
        return self._renamings[key]

    @cached_property
    def _moves(self) -> list[Symmetry]:
        """One symmetry for each move of the board that has any."""
        moves = [Symmetry(flip, turns) for flip in (False, True) for turns in range(4)]
        moves = [move for move in moves[: (1, 4, 8, 8)[self.level]] if move.cells(self.puzzle.board)]
        if self.level < 3:
            return [move for move in moves if self._facts(move) == self._facts(IDENTITY)]
        return [move._replace(colours=table) for move in moves if (table := self._renaming(move, {}))]

    def generators(self) -> Iterator[Symmetry]:
        yield from self._moves[1:]
        if self.level == 3:
            for table in renaming.generators(self._facts(IDENTITY), len(self.puzzle.palette)):
                yield Symmetry(colours=table)

    def subgroup(self, most: int = 400) -> tuple[list[Symmetry], bool]:
        """A subgroup of no more than `most` elements, identity first, and whether it is the whole group."""
        if most not in self._subgroups:
            elements, used, whole = [IDENTITY], [], True
            for generator in self.generators():
                if generator in elements:
                    continue
                used.append(generator)
                if (larger := _closure(used, most)) is None:
                    whole = False
                    break
                elements = larger
            self._subgroups[most] = elements, whole
        return self._subgroups[most]

    def leads_its_class(self, faces: Sequence[int]) -> bool:
        """Whether no symmetry makes this tiling's faces, in reading order, any less."""
        edges = b"".join(map(unpack, faces))
        for symmetry in self._moves:
            move = Symmetry(symmetry.flip, symmetry.turns)
            moved = sorted(zip(move.cells(self.puzzle.board), map(move.face, faces)))
            if self._can_undercut(move, b"".join(unpack(face) for _, face in moved), edges):
                return False
        return True

    def _can_undercut(self, move: Symmetry, moved: bytes, edges: bytes) -> bool:
        """Rename the moved edges one by one, each to the least colour that some symmetry allows."""
        fixed: dict[int, int] = {}
        for old, rival in zip(moved, edges):
            if self.level == 3 and old != WILD and old not in fixed:
                unused = (c for c in range(len(self.puzzle.palette)) if c not in fixed.values())
                fixed[old] = next(new for new in unused if self._renaming(move, fixed | {old: new}))
            if fixed.get(old, old) != rival:
                return fixed.get(old, old) < rival
        return False
