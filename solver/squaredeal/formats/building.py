"""Checks a draft, with the options laid over it, and makes it a puzzle."""

from collections import Counter
from dataclasses import replace

from squaredeal.errors import refusal
from squaredeal.findings import Place, Remedy
from squaredeal.formats.boards import board_for, check_on_board
from squaredeal.formats.colour_names import Colours, read_colours
from squaredeal.formats.draft import Draft
from squaredeal.formats.objections import objections_to, settled_by
from squaredeal.formats.stated import Rules, Said
from squaredeal.model import limits
from squaredeal.model.corners import CornerPairs
from squaredeal.model.mesh import Mesh
from squaredeal.model.origin import Origin
from squaredeal.model.puzzle import Border, Puzzle
from squaredeal.model.rectangle import rectangle_of
from squaredeal.model.rules.values import Pin
from squaredeal.model.squares import SIDE_NAMES, WRAPPED_SIDES
from squaredeal.model.symmetry import Cell
from squaredeal.model.tiles import WILD, Edge, Face, Pose, Side, least_face, pack, unpack
from squaredeal.text import counted, quoted


def build(draft: Draft, options: Rules) -> Puzzle:
    if not draft.tiles:
        raise refusal(draft.name, "there are no tiles in it")
    rules = draft.rules.overridden_by(options)
    if draft.order_is_known and "order" in draft.rules and (own := draft.rules["order"]) != rules["order"]:
        fact = f"the header gives the order {own}"
        raise refusal(
            draft.rules.where("order"), fact, remedies=(Remedy("order"),), advice=", so leave out {}"
        )
    colours, board = read_colours(draft, rules), board_for(draft, rules)
    sides = [
        -side % board.sides if rules["order"] == "anticlockwise" else side for side in range(board.sides)
    ]
    if rules["order"] not in ("trbl", "anticlockwise"):
        sides = [rules["order"].index(side) for side in "trbl"]
    tiles = tuple(
        pack(colours.edge(tile.edges[n], "the colour", tile.where) for n in sides) for tile in draft.tiles
    )
    puzzle = Puzzle(
        colours.palette,
        tiles,
        board,
        _border(rules, colours),
        rules["rotate"],
        flip=rules["flip"],
        sides=_sides(rules, board, colours),
        name=draft.name,
        rim=tuple(colours.edge(name, "the rim's colour", rules.where("rim")) for name in rules["rim"]),
        corners=rules["match"] == "corners",
        repeat=rules["repeat"],
    )
    if puzzle.corners:
        _check_corners(puzzle, draft, rules)
    marked = [(n, n, 0, tile.where) for n, tile in enumerate(draft.tiles) if tile.pinned]
    by_number = [
        Said(Pin(*_square_numbered(square, board), (), tile + 1, Pose(turns=turns)), where)
        for square, tile, turns, where in [*marked, *draft.hints]
    ]
    pins = _pins(puzzle, colours, by_number + rules.each("place"))
    order = rules["order"] if "order" in rules else draft.origin.order or rules["order"]
    origin = Origin(
        draft.origin.file,
        order
        if len(order) == board.sides
        and not (draft.order_is_known or "order" in draft.rules or puzzle.corners)
        else None,
        tuple(tile.where for tile in draft.tiles),
        tuple((pin.tile - 1, cell) for cell, (_, (pin, _)) in pins.items() if pin.tile),
        tuple(cell for cell, (_, said) in pins.items() if not said.where.source),
        colours.inferred,
        (),
        tuple(draft.notices),
        draft.origin.art,
        draft.origin.doubts,
        draft.origin.is_scanned,
    )
    puzzle = replace(puzzle.with_pins({cell: face for cell, (face, _) in pins.items()}), origin=origin)
    objections = objections_to(puzzle, draft.unsettled - settled_by(rules))
    return replace(puzzle, origin=replace(origin, objections=objections)) if objections else puzzle


def _square_numbered(number: int, board: Mesh) -> tuple[int, int]:
    """From 0 in reading order, holes included, to a row and column from 1. It may be past the last row."""
    for row, cells in enumerate(board.grid, 1):
        if number < len(cells):
            return row, number + 1
        number -= len(cells)
    return len(board.grid) + 1 + number // len(cells), number % len(cells) + 1


def _check_corners(puzzle: Puzzle, draft: Draft, rules: Rules) -> None:
    if "pair" in rules:
        raise refusal(rules.where("pair"), "pairs cannot go with matching corners")
    for tile, listed in zip(puzzle.tiles, draft.tiles):
        if 0 < unpack(tile).count(WILD) < puzzle.board.sides:
            raise refusal(listed.where, "where corners match, '*' is allowed only as a whole wild tile")
    if (pairs := len(CornerPairs.on(puzzle.palette, puzzle.faces))) > limits.COLOURS:
        raise refusal(
            draft.name, f"{pairs:,} pairs of corner colours, past the limit of {limits.COLOURS}", "limit"
        )


def _border(rules: Rules, colours: Colours) -> Border:
    if (name := rules["border"]) in ("free", "any"):
        return name
    if (colour := colours.edge(name, "the border colour", rules.where("border"))) == WILD:
        raise refusal(rules.where("border"), "'*' is not a border colour; did you mean 'free'?")
    return colour


def _sides(rules: Rules, board: Mesh, colours: Colours) -> tuple[tuple[Side, tuple[Edge, ...]], ...]:
    sides = []
    for (side, names), where in sorted(rules.each("side")):
        name, length = SIDE_NAMES[side], len(rectangle_of(board).outer_side(side))
        if side in WRAPPED_SIDES[board.wrap]:
            raise refusal(where, f"a {board.wrap} has no {name} side, since the board wraps round there")
        if len(names) not in (1, length):
            raise refusal(
                where, f"the {name} side has {counted(length, 'cell')}, but {len(names)} colours are given"
            )
        edges = tuple(colours.edge(each, "the side's colour", where) for each in names)
        sides.append((side, edges * (length // len(edges))))
    return tuple(sides)


def _pinned_face(puzzle: Puzzle, colours: Colours, pin: Pin, where: Place) -> Face:
    if pin.edges or pin.tile is None:
        if len(pin.edges) != puzzle.board.sides:
            raise refusal(where, f"the pin has {len(pin.edges)} edges, but a tile has {puzzle.board.sides}")
        return pack(colours.edge(name, "the pin's colour", where) for name in pin.edges)
    if not 1 <= pin.tile <= len(puzzle.tiles):
        raise refusal(where, f"there is no tile {pin.tile}; they run from 1 to {len(puzzle.tiles)}")
    if pin.pose.turns >= (sides := puzzle.board.sides):
        raise refusal(where, f"a tile has 0 to {sides - 1} turns, as in #5r2, not '#{pin.tile}{pin.pose}'")
    if (pose := pin.pose._replace(at_corners=puzzle.corners)) not in puzzle.poses:
        how = "flipped" if pin.pose.flipped and not puzzle.flip else "turned"
        raise refusal(where, f"the pin #{pin.tile}{pin.pose} is {how}, but tiles may not be {how}")
    return pose.of(puzzle.tiles[pin.tile - 1])


def _pins(puzzle: Puzzle, colours: Colours, stated: list[Said]) -> dict[Cell, tuple[Face, Said]]:
    pins: dict[Cell, tuple[Face, Said]] = {}
    board, left, named = puzzle.board, Counter(puzzle.copies if stated else ()), set()

    def spelt(face: Face) -> str:
        return quoted(",".join(puzzle.palette.spell(face)))

    for said in stated:
        pin, where = said
        check_on_board("pin", pin.row, pin.col, board, where)
        cell = board.cell_at.get((pin.row - 1, pin.col - 1))
        face = _pinned_face(puzzle, colours, pin, where)
        kind = least_face(face, puzzle.poses)
        if cell is None:
            fault = "lies in a hole"
        elif cell in pins:
            fault = "" if pins[cell][0] == face else f"conflicts with {spelt(pins[cell][0])}"
        elif kind not in puzzle.copies:
            fault = "is not in the set" + ("" if puzzle.rotate else " (tiles may not be turned)")
        elif pin.tile in named and not puzzle.repeat:
            fault = f"is tile {pin.tile}, which is already pinned"
        elif not left[kind]:
            fault = "is not in the set again: every such tile is already pinned"
        else:
            fault, pins[cell] = "", (face, said)
            left[kind] -= 1
            named |= {pin.tile} - {None}
        if fault:
            raise refusal(where, f"the pin {spelt(face)} at {pin.row},{pin.col} {fault}", rule="place")
    return pins
