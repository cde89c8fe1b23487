"""Checks a draft, with the options laid over it, and makes it a puzzle on a board."""

import math
from collections import Counter
from dataclasses import replace
from functools import lru_cache

from squaredeal.errors import refusal
from squaredeal.findings import Place, Remedy
from squaredeal.puzzle import limits
from squaredeal.puzzle.corners import CornerPairs
from squaredeal.puzzle.mesh import SHAPE_NAMES, Address, Mesh
from squaredeal.puzzle.polygons import Outline, meshed, outlined
from squaredeal.puzzle.puzzle import Border, Puzzle
from squaredeal.puzzle.rectangle import SIDE_NAMES, WRAPPED_SIDES, Rectangle, rectangle_of
from squaredeal.puzzle.rules.values import Pin
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import WILD, Edge, Face, Pose, Side, least_face, pack, unpack
from squaredeal.read.colours import Colours, border_names, read_colours
from squaredeal.read.draft import Draft, Rules, Said, sides_stated
from squaredeal.read.objections import objections_to, settled_by
from squaredeal.text import counted, option, quoted

_rectangle = lru_cache(maxsize=8)(Rectangle)  # puzzles on the same board share its tables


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
    is_order_sure = (
        len(order) != board.sides or draft.order_is_known or "order" in draft.rules or puzzle.corners
    )
    origin = replace(
        draft.origin,
        order=None if is_order_sure else order,
        places=tuple(tile.where for tile in draft.tiles),
        marked=tuple((pin.tile - 1, cell) for cell, (_, (pin, _)) in pins.items() if pin.tile),
        placed=tuple(cell for cell, (_, said) in pins.items() if not said.where.source),
        inferred=colours.inferred,
        objections=(),
        notices=tuple(draft.notices),
    )
    puzzle = replace(puzzle.with_pins({cell: face for cell, (face, _) in pins.items()}), origin=origin)
    # A saved file spells out its defaults, so those settle none of the questions that it lists as open.
    objections = objections_to(puzzle, draft.unsettled - settled_by(options if draft.is_saved else rules))
    return replace(puzzle, origin=replace(origin, objections=objections)) if objections else puzzle


def _square_numbered(number: int, board: Mesh) -> tuple[int, int]:
    """The row and column, from 1, of a square that is numbered from 0 in reading order, holes included."""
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
    where = rules.where("border")
    edges = {colours.edge(each, "the border colour", where) for each in border_names(name, colours.palette)}
    if WILD in edges:
        raise refusal(where, "'*' is not a border colour; did you mean 'free'?")
    return tuple(sorted(edges))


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


def _tile_sides(draft: Draft, rules: Rules) -> int:
    sides = sides_stated(rules) or len(draft.tiles[0].edges)
    for tile in draft.tiles:
        if (own := len(tile.edges)) != sides:
            fact = f"this tile has {own} edges, but a {SHAPE_NAMES[sides]} has {sides}"
            advice = ". If the tiles are of another shape, set {}, and a board to suit"
            raise refusal(
                tile.where, fact, "shape", remedies=(Remedy("shape", SHAPE_NAMES[own]),), advice=advice
            )
    return sides


def _boards_for(squares: int) -> tuple[Remedy, ...]:
    """The squarest boards that so many tiles fill, exactly or nearly."""
    side = math.isqrt(squares)
    sizes = [(rows, squares // rows) for rows in range(side, 0, -1) if squares % rows == 0][:3]
    near = [(side, side + 1), (side, side)]
    sizes += [(r, c) for r, c in near if side > 1 and 0 < squares - r * c <= max(2, side - 1)]
    return tuple(
        Remedy("board", f"{r}x{c}", f"{r}x{c}" + (f" with {counted(spare, 'spare tile')}" if spare else ""))
        for r, c in sizes
        for spare in [squares - r * c]
    )


def _check_size(cells: int, where: Place) -> None:
    if cells > limits.BOARD_SQUARES:
        raise refusal(where, f"the board is past the limit of {limits.BOARD_SQUARES:,} squares", "limit")


def _whole_rectangle(tiles: int, rules: Rules, where: Place) -> Rectangle:
    rows, cols = rules["rows"], rules["cols"]
    if rows is None and cols is None:
        rows = cols = math.isqrt(tiles)
        if rows * cols != tiles:
            boards = _boards_for(tiles + len({hole for hole, _ in rules.each("hole")}))
            advice = ", so give the size with {}, such as " + " or ".join(board.label for board in boards)
            fact = f"{tiles} tiles do not make a square"
            raise refusal(where, fact, "no-board", remedies=(Remedy("board"), *boards), advice=advice)
    if rows is None or cols is None:
        raise refusal(where, "give both rows and cols", remedies=(Remedy("board"),), advice=", or {}")
    if min(rows, cols) < 1:
        raise refusal(where, "a board needs at least one row and one column")
    _check_size(rows * cols, where)
    return _rectangle(rows, cols, frozenset(), rules["wrap"])


def _outline(tiles: int, sides: int, rules: Rules, where: Place) -> Outline:
    if outline := rules["outline"]:
        if (outline.form == "cube") != (sides == 4):
            raise refusal(
                where, f"a {outline.form} board cannot be made of {SHAPE_NAMES[sides]}s", rule="board"
            )
        return outline
    outlines = [Outline(form, n) for n in range(1, 71) for form in ("triangle", "hexagon")]
    if len(exact := [each for each in outlines if each.cells(sides) == tiles]) == 1:
        return exact[0]
    near = (
        exact
        or sorted(
            (each for each in outlines if each.cells(sides) < tiles), key=lambda each: -each.cells(sides)
        )[:2]
    )
    fact = (
        f"{counted(tiles, SHAPE_NAMES[sides])} fill {'more than one board' if exact else 'no board exactly'}"
    )
    advice = ", so give one with {}, such as " + " or ".join(map(str, near))
    remedies = (Remedy("board", str(each), f"A {each.form} of side {each.length}") for each in near)
    raise refusal(where, fact, "no-board", remedies=(Remedy("board"), *remedies), advice=advice)


def check_on_board(what: str, row: int, col: int, board: Mesh, where: Place) -> None:
    if not (1 <= row <= len(board.grid) and 1 <= col <= len(board.grid[row - 1])):
        raise refusal(
            where, f"the {what} at {row},{col} is off the {board} board (rows and columns count from 1)"
        )


def _holes(whole: Mesh, rules: Rules) -> frozenset[Address]:
    for (row, col), place in rules.each("hole"):
        check_on_board("hole", row, col, whole, place)
    if len(holes := frozenset((row - 1, col - 1) for (row, col), _ in rules.each("hole"))) == whole.size:
        raise refusal(rules.each("hole")[-1].where, "the holes leave no cell")
    return holes


def _made(draft: Draft, rules: Rules, sides: int, where: Place) -> Mesh:
    if "mesh" in rules:
        if "rows" in rules or "outline" in rules:
            raise refusal(where, "give a mesh or a board, not both")
        if len(rules["mesh"][0]) != sides:
            raise refusal(where, f"the mesh's cells are not {SHAPE_NAMES[sides]}s")
        return meshed(rules["mesh"], _holes(meshed(rules["mesh"]), rules))
    if sides == 4 and "outline" not in rules:
        whole = _whole_rectangle(len(draft.tiles), rules, where)
        return _rectangle(whole.rows, whole.cols, _holes(whole, rules), rules["wrap"])
    if "rows" in rules or "cols" in rules:
        raise refusal(
            where, f"{SHAPE_NAMES[sides]}s go on a board such as triangle:3 or hexagon:2, not on a rectangle"
        )
    _check_size((outline := _outline(len(draft.tiles), sides, rules, where)).cells(sides), where)
    return outlined(outline, sides, _holes(outlined(outline, sides), rules))


def _check_rules_suit(board: Mesh, draft: Draft, rules: Rules) -> None:
    if not isinstance(board, Rectangle):
        is_ordered = rules["order"] not in ("trbl", "anticlockwise") and (
            board.sides != 4 or not draft.order_is_known
        )
        for name, is_used in {
            "wrap": rules["wrap"] != "none",
            "side": "side" in rules,
            "order": is_ordered,
        }.items():
            if is_used:
                fact = f"the rule '{name}' is only for rectangles of squares"
                advice = f". For what the outer sides show, use {option('rim')}" if name == "side" else ""
                raise refusal(rules.where(name), fact, advice=advice)
        if not rules["rotate"] and (board.sides != 6 or "mesh" in rules):
            raise refusal(
                rules.where("rotate"),
                "tiles must be allowed to turn here, since the cells do not all lie alike",
            )
    if rules["rim"]:
        clashes = {
            "a mesh": "mesh" in rules,
            "holes": board.holes,
            "a board that wraps": board.wrap != "none",
            "rules for sides": "side" in rules,
            "a border colour": rules["border"] != "free",
            "matching corners": rules["match"] == "corners",
        }
        for other in filter(clashes.get, clashes):
            raise refusal(rules.where("rim"), f"a rim cannot go with {other}")
        if len(rules["rim"]) != len(board.border_sides):
            fact = f"the rim has {counted(len(rules['rim']), 'colour')}, but the {board} board has"
            raise refusal(rules.where("rim"), f"{fact} {counted(len(board.border_sides), 'outer side')}")


def board_for(draft: Draft, rules: Rules) -> Mesh:
    stated = [rules.where(key) for key in ("rows", "cols", "outline", "mesh") if key in rules]
    where, tiles = next(iter(stated), Place(draft.name, rule="board")), len(draft.tiles)
    if rules["repeat"] and not stated:
        raise refusal(
            where, "endless copies need a board", "no-board", remedies=(Remedy("board"),), advice="; give {}"
        )
    _check_rules_suit(board := _made(draft, rules, _tile_sides(draft, rules), where), draft, rules)
    if board.size > tiles and not rules["repeat"]:
        set_by = f" (set by {where})" if stated and str(where) != draft.name else ""
        copies = (
            "If the box has several of one tile, list it that many times, or add a header with a count column"
        )
        empty = f"For a cell that may stay empty, add a wild tile: {' '.join('*' * board.sides)}"
        advice = f"{set_by}. {'Check the count column' if draft.has_count_column else copies}. {empty}"
        fact = f"too few tiles: {tiles}, for a {board} board with {board.size} cells"
        raise refusal(draft.name, fact, "too-few-tiles", rule="board", advice=advice)
    return board
