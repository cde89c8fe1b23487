"""Makes the board that the rules ask for or the tiles imply, and checks that the other rules suit it."""

import math
from functools import lru_cache

from squaredeal.errors import refusal
from squaredeal.findings import Place, Remedy
from squaredeal.formats.draft import Draft
from squaredeal.formats.stated import Rules
from squaredeal.model import limits
from squaredeal.model.mesh import SHAPE_NAMES, SHAPES, Address, Mesh
from squaredeal.model.polygons import Outline, meshed, outlined
from squaredeal.model.rectangle import Rectangle
from squaredeal.text import counted, option

_rectangle = lru_cache(maxsize=8)(Rectangle)  # puzzles on the same board share its tables


def sides_stated(rules: Rules) -> int | None:
    """How many sides the rules say that a tile has, if they do."""
    if "shape" in rules:
        return SHAPES[rules["shape"]]
    if "mesh" in rules:
        return len(rules["mesh"][0])
    return 4 if "rows" in rules or ("outline" in rules and rules["outline"].form == "cube") else None


def cells_asked(rules: Rules, sides: int) -> int | None:
    if rules["repeat"] or not ("outline" in rules or ("rows" in rules and "cols" in rules)):
        return None
    return (rules["outline"].cells(sides) if "outline" in rules else rules["rows"] * rules["cols"]) - len(
        {hole for hole, _ in rules.each("hole")}
    )


def _sides(draft: Draft, rules: Rules) -> int:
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
    _check_rules_suit(board := _made(draft, rules, _sides(draft, rules), where), draft, rules)
    if board.size > tiles and not rules["repeat"]:
        set_by = f" (set by {where})" if stated and str(where) != draft.name else ""
        copies = (
            "If the box has several of one tile, list it that many times, or add a header with a count column"
        )
        advice = f"{set_by}. {'Check the count column' if draft.has_count_column else copies}"
        fact = f"too few tiles: {tiles}, for a {board} board with {board.size} cells"
        raise refusal(draft.name, fact, "too-few-tiles", rule="board", advice=advice)
    return board
