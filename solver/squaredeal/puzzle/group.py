"""The symmetries that map a puzzle to itself, at one `up_to` level."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from squaredeal import clock
from squaredeal.puzzle import renaming
from squaredeal.puzzle.colours import NO_MATE
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Move, Symmetry
from squaredeal.puzzle.tiles import WILD, Edge, Face, Pose, faces_of, mirrored, unpack

# A fact's mark says what it is about. The rest of the mark is a number of copies, a cell or a side.
_TILE, _PIN, _MATES, _BORDER, _MARKS = range(5)
LARGEST_LISTED_GROUP = 50_000
SMALL = 400  # symmetries: as many as the engines can use with profit


def _closure(identity: Symmetry, generators: Sequence[Symmetry], most: int) -> list[Symmetry] | None:
    elements, seen = [identity], {identity}
    for element in elements:
        clock.check_deadline()
        for generator in generators:
            if (both := element.then(generator)) not in seen:
                seen.add(both)
                elements.append(both)
        if len(elements) > most:
            return None
    return elements


def conjugates(seeds: Iterable[Symmetry], generators: Sequence[Symmetry]) -> Iterator[Symmetry]:
    """The seeds, then everything conjugate to one of them."""
    pairs = [(generator.inverse(), generator) for generator in generators]
    found = list(seeds)
    seen = set(found)
    for element in found:
        yield element
        clock.check_deadline()
        for undo, redo in pairs:
            if (conjugate := undo.then(element).then(redo)) not in seen:
                seen.add(conjugate)
                found.append(conjugate)


@lru_cache(maxsize=16)
def group_of(puzzle: Puzzle, level: str = "colours") -> "Group":
    return Group(puzzle, level)


class Group:
    """A puzzle's symmetries. There may be far too many to list, so it also works from generators."""

    def __init__(self, puzzle: Puzzle, level: str = "colours") -> None:
        self.puzzle, self.board, self.level = puzzle, puzzle.board, level
        self._renamings: dict[tuple[renaming.Facts, tuple[tuple[Edge, Edge], ...]], bytes | None] = {}
        self._tile_facts: dict[Pose, renaming.Facts] = {}
        self._subgroups: dict[int, tuple[list[Symmetry], bool]] = {}

    def _facts(self, move: Move) -> renaming.Facts:
        """All that a symmetry must keep, as it stands after a move of the board.

        One cell's pose serves for all the tiles. Either they may be turned, and then no turn changes the
        set, or the board is one whose moves turn every cell alike.
        """
        puzzle, turn = self.puzzle, move.pose(0, self.puzzle.corners)
        if turn not in self._tile_facts:
            # If tiles flip but do not turn, a turn can part a tile's two faces. So they go as a pair.
            paired = puzzle.flip and not puzzle.rotate
            tiles = [
                (_MARKS * copies + _TILE, b"".join(unpack(turn.of(each)) for each in together))
                for kind, copies in puzzle.copies.items()
                for face in faces_of(kind, puzzle.poses)
                for together in [(face, mirrored(face, puzzle.corners)) if paired else (face,)]
            ]
            mates = [(_MATES, bytes(pair)) for pair in enumerate(puzzle.palette.mates) if pair[1] != NO_MATE]
            self._tile_facts[turn] = frozenset(tiles + mates)
        if not puzzle.pins and not puzzle.demands:
            return self._tile_facts[turn]
        cells, sides = move.cells, move.sides
        pins = [
            (_MARKS * cells[cell] + _PIN, unpack(move.pose(cell, puzzle.corners).of(face)))
            for cell, face in puzzle.pins
        ]
        border = [
            (
                _MARKS * (sides * cells[cell] + move.pose(cell).sources(sides).index(side)) + _BORDER,
                colour,
            )
            for (cell, side), shown in puzzle.demands.items()
            for colour in [bytes([edge]) for edge in shown] or [b""]
        ]
        return self._tile_facts[turn].union(pins, border)

    @cached_property
    def _unmoved(self) -> renaming.Facts:
        return self._facts(self.board.identity.move)

    def _renaming(self, moved: renaming.Facts, fixed: dict[Edge, Edge]) -> bytes | None:
        key = moved, tuple(fixed.items())
        if key not in self._renamings:
            if len(self._renamings) > 100_000:
                self._renamings.clear()
            self._renamings[key] = renaming.find(moved, self._unmoved, len(self.puzzle.palette), fixed)
        return self._renamings[key]

    def _board_moves(self) -> Iterator[Move]:
        """The moves at this level that keep the board's shape, and bring pinned cells onto pinned cells."""
        pinned = {cell for cell, _ in self.puzzle.pins}
        for name in self.board.move_names():
            clock.check_deadline()
            move = None if name.flipped and self.level == "rotation" else self.board.move_named(name)
            if move and pinned.issuperset(map(move.cells.__getitem__, pinned)):
                yield move

    @cached_property
    def _moves(self) -> list[Symmetry]:
        """One symmetry for each move of the board that has any."""
        if self.level == "none":
            return [self.board.identity]
        if self.level != "colours":
            return [Symmetry(move) for move in self._board_moves() if self._facts(move) == self._unmoved]
        renamed = ((move, self._renaming(self._facts(move), {})) for move in self._board_moves())
        return [Symmetry(move, table) for move, table in renamed if table]

    def generators(self) -> Iterator[Symmetry]:
        identity = self.board.identity
        used, reached = list[Symmetry](), {identity}
        for symmetry in self._moves[1:]:
            # A wrapped board has a great many slides, but a few of them give all the others.
            if (
                not any(self.board.name_of_move(symmetry.move).shift)
                or Symmetry(symmetry.move) not in reached
            ):
                yield symmetry
                used.append(Symmetry(symmetry.move))
                reached = set(_closure(identity, used, len(self._moves)) or ())
        if self.level == "colours":
            for table in renaming.generators(self._unmoved, len(self.puzzle.palette)):
                yield identity._replace(colours=table)

    def _rank(self, symmetry: Symmetry) -> tuple[object, ...]:
        """A key to sort symmetries by.

        Checkpoints name stages by the first of each class, so it must never change.
        """
        flipped, turns, shift = self.board.name_of_move(symmetry.move)
        return flipped, turns, symmetry.colours, shift

    def subgroup(self, most: int = SMALL) -> tuple[list[Symmetry], bool]:
        """A subgroup of no more than `most` elements, identity first, and whether it is the whole group."""
        if most not in self._subgroups:
            elements, used, whole = [self.board.identity], [], True
            for generator in self.generators():
                if generator in elements:
                    continue
                used.append(generator)
                if (larger := _closure(elements[0], used, most)) is None:
                    whole = False
                    break
                elements = larger
            self._subgroups[most] = sorted(elements, key=self._rank), whole
        return self._subgroups[most]

    def size(self) -> int:
        """How many symmetries there are, without listing them."""
        if self.level != "colours":
            return len(self._moves)
        return len(self._moves) * renaming.count(self._unmoved, len(self.puzzle.palette))

    def conjugacy_classes(self, most: int) -> Counter[Symmetry] | None:
        """One symmetry of each class, the identity first, with the class's size.

        None if there are too many.
        """
        elements, whole = self.subgroup(most)
        if not whole:
            return None
        generators, sizes, seen = list(self.generators()), Counter[Symmetry](), set()
        for element in elements:
            if element not in seen:
                alike = list(conjugates([element], generators))
                seen.update(alike)
                sizes[element] = len(alike)
        return sizes

    def _images(self, faces: Sequence[Face]) -> Iterator[tuple[renaming.Facts, bytes]]:
        """For each move of the board, the facts and the tiling's edges after it, not yet renamed."""
        for move, _ in self._moves:
            clock.check_deadline()
            moved = sorted(
                zip(
                    move.cells,
                    (move.pose(cell, self.puzzle.corners).of(face) for cell, face in enumerate(faces)),
                )
            )
            yield self._facts(move), b"".join(unpack(face) for _, face in moved)

    def _least_renaming(self, facts: renaming.Facts, edges: bytes) -> Iterator[Edge]:
        """Rename the moved edges one by one, each to the least colour that some symmetry allows."""
        fixed: dict[Edge, Edge] = {}
        for old in edges:
            if self.level == "colours" and old != WILD and old not in fixed:
                unused = (c for c in range(len(self.puzzle.palette)) if c not in fixed.values())
                fixed[old] = next(new for new in unused if self._renaming(facts, fixed | {old: new}))
            yield fixed.get(old, old)

    def is_lex_leader(self, faces: Sequence[Face]) -> bool:
        """Whether no symmetry makes this tiling's edges, in reading order, any less."""
        edges = b"".join(map(unpack, faces))
        for image in self._images(faces):
            differences = (new - old for new, old in zip(self._least_renaming(*image), edges) if new != old)
            if next(differences, 0) < 0:
                return False
        return True

    def lex_leader(self, faces: Sequence[Face]) -> bytes:
        """The edges of the least tiling in this one's class."""
        return min(bytes(self._least_renaming(*image)) for image in self._images(faces))
