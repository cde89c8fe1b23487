"""Checks a certificate of a puzzle's count, with nothing but Python 3.10+: python check_certificate.py FILE

It exits with 0 if the certificate holds, 1 if it does not, and 2 if it is malformed or too large.

Give each kind of tile a weight. Let Z be the sum, over all ways to fill the board if tiles could be used
again and again, of the product of the weights. With s spare tiles, let F be Z times the sum of all monomials
of degree s. The count is the coefficient in F that has each weight once for each copy of its tile. F has just
that degree, so a finite difference in each weight leaves that coefficient and nothing else.

The certificate is a sum-check proof of this (Lund, Fortnow, Karloff and Nisan, 1992), modulo a prime. Each
round trades one of the differences for a random weight, so that in the end F is evaluated only once. Random
numbers come from a hash of all that was said before them (Fiat and Shamir, 1986).
"""

import hashlib
import json
import re
import sys
from collections import Counter, defaultdict
from itertools import count, product
from math import comb, factorial, perm, prod
from typing import Any

FORMAT, VERSION = "squaredeal certificate", 1
STATEMENT = ("rows", "cols", "holes", "rotate", "border", "pairs", "place", "tiles", "count")
MOST_BYTES, MOST_TILES, MOST_KINDS, MOST_STEPS = 1_000_000, 200, 42, 30_000_000


class Malformed(Exception):
    """The file is not a certificate, or is past a limit of size."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Malformed(fault)


def is_list(value: Any, of: type, length: int | None = None) -> bool:
    return type(value) is list and all(type(item) is of for item in value) and length in (None, len(value))


def check_form(given: Any) -> None:
    """Raise Malformed unless the form is right. Python would take True for 1, or a board of -5 by -5."""
    require(type(given) is dict and given.get("format") == FORMAT, "it does not name its format")
    require(repr(given.get("version")) == repr(VERSION), f"its version is not {VERSION}")
    require(set(given) == {"format", "version", *STATEMENT, "rounds"}, "a key is missing, or is unknown")
    sizes, names = [given["rows"], given["cols"]], given["border"]
    require(is_list(sizes, int) and 1 <= min(sizes) <= max(sizes) <= MOST_TILES, "the board's size is faulty")
    require(type(given["rotate"]) is bool, "rotate is true or false")
    require(is_list(names, str) and "*" not in names, "the border is a list of colours")
    require(type(given["count"]) is str and re.fullmatch("0|[1-9][0-9]{0,599}", given["count"]), "bad count")
    for key in ("holes", "pairs", "place", "tiles", "rounds"):
        require(is_list(given[key], list), f"{key} is a list of lists")
        require(len(given[key]) <= MOST_TILES, f"{key} is past the limit of {MOST_TILES} items")
    require(all(is_list(tile, str, 4) for tile in given["tiles"]), "a tile is a list of four colours")
    require(all(is_list(hole, int, 2) for hole in given["holes"]), "a hole is a row and a column")
    require(all(is_list(values, int) for values in given["rounds"]), "a round is a list of integers")
    for pin in given["place"]:
        require(is_list(pin[:2], int, 2) and is_list(pin[2:], str, 4), "a pin is a row, a column and a tile")
    for pair in given["pairs"]:
        require(is_list(pair, str) and len(pair) in (1, 2) and "*" not in pair, "a pair has 1 or 2 colours")
    paired = [colour for pair in given["pairs"] for colour in pair]
    require(len(set(paired)) == len(paired), "a colour is in two pairs")


class Puzzle:
    """Cells are (row, column), from 1. A face is the colours at the top, right, bottom and left."""

    def __init__(self, given: dict[str, Any]) -> None:
        rows, cols = range(1, given["rows"] + 1), range(1, given["cols"] + 1)
        board, holes = set(product(rows, cols)), set(map(tuple, given["holes"]))
        # Cells are taken across the shorter side, so that few joins are open at once.
        self.cells = sorted(board - holes, key=lambda cell: cell[:: 1 if len(cols) <= len(rows) else -1])
        require(holes < board and len(self.cells) <= len(given["tiles"]), "the tiles cannot fill this board")
        self.rotate, self.border = given["rotate"], given["border"]
        self.pins = {(row, col): tuple(face) for row, col, *face in given["place"]}
        require(len(self.pins.keys() & self.cells) == len(given["place"]), "each pin needs a cell of its own")
        stock, pinned = Counter(map(self.kind, given["tiles"])), Counter(map(self.kind, self.pins.values()))
        require(not pinned - stock, "a pinned tile is not in the set")
        self.copies = stock - pinned  # of each kind that is free to move, in the order of the tiles
        self.spares = len(given["tiles"]) - len(self.cells)
        require(len(self.copies) <= MOST_KINDS, f"it has more than {MOST_KINDS} kinds of unpinned tile")

        # A join's state is the two colours that meet there, and `*` fits every state. So a join of two `*`
        # is counted once for each of the K states. If two tiles have a `*`, one more state puts that right:
        # only `*` fits it, and its factor is 1 - K. If only one has, such boards repeat it, and never count.
        mate = {a: b for pair in given["pairs"] for a, b in zip(pair, [*pair, None][1::-1])}
        colours = {colour for tile in given["tiles"] for colour in tile} - {"*"}
        ends = [(colour, mate.get(colour, colour)) for colour in colours]
        self.factors = dict.fromkeys([*ends, *(pair[::-1] for pair in ends)], 1)
        if sum("*" in tile for tile in given["tiles"]) > 1:
            self.factors["*", "*"] = 1 - len(self.factors)
        require(self.steps(min(len(rows), len(cols))) <= MOST_STEPS, "it has too many colours for its width")

    def kind(self, tile: Any) -> frozenset[tuple[str, ...]]:
        """All the different faces that a tile can show. Identical tiles are of one kind."""
        return frozenset(tuple(tile[turn:] + tile[:turn]) for turn in range(4 if self.rotate else 1))

    def neighbours(self, cell: Any) -> dict[int, Any]:
        """The neighbours by side, from 0 at the top. Other sides are on the border, even at a hole."""
        row, col = cell
        around = (row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)
        return {side: other for side, other in enumerate(around) if other in self.cells}

    def faces(self, cell: Any, weights: list[int]) -> list[tuple[Any, int]]:
        """The faces that the pins and the border allow in a cell, each with its weight."""
        faces = [(face, weight) for kind, weight in zip(self.copies, weights) for face in kind]
        outer = set(range(4)) - set(self.neighbours(cell)) if self.border else ()
        faces = [(self.pins[cell], 1)] if cell in self.pins else faces
        return [(face, w) for face, w in faces if all(face[side] in ("*", *self.border) for side in outer)]

    def steps(self, width: int) -> int:
        """A bound on the work of `all_boards`."""
        faces = ((cell, face) for cell in self.cells for face, _ in self.faces(cell, [1] * len(self.copies)))
        wilds = (sum(face[side] == "*" for side in self.neighbours(cell)) for cell, face in faces)
        return sum(len(self.factors) ** (width - 1 + number) for number in wilds)

    def all_boards(self, weights: list[int], prime: int) -> int:
        """Z, cell by cell. For each choice of states on the open joins, it keeps the weight so far."""
        totals: dict[Any, int] = {(): 1}
        open_joins: list[Any] = []  # each is a filled cell, and an empty neighbour
        for cell in self.cells:
            around = self.neighbours(cell)
            back = {side: other for side, other in around.items() if (other, cell) in open_joins}
            ahead = {side: other for side, other in around.items() if side not in back}
            ways: dict[Any, Counter[Any]] = defaultdict(Counter)  # by the states behind, then those ahead
            for face, weight in self.faces(cell, weights):
                behind = [[s for s in self.factors if face[side] in ("*", s[1])] for side in back]
                before = [[s for s in self.factors if face[side] in ("*", s[0])] for side in ahead]
                for old, new in product(product(*behind), product(*before)):
                    ways[old][new] += weight * prod(map(self.factors.__getitem__, new))
            closed = [open_joins.index((other, cell)) for other in back.values()]
            kept = [n for n in range(len(open_joins)) if n not in closed]
            after: dict[Any, int] = defaultdict(int)
            for states, total in totals.items():
                rest = tuple(states[n] for n in kept)
                for new, weight in ways[tuple(states[n] for n in closed)].items():
                    after[rest + new] += total * weight
            totals = {states: total % prime for states, total in after.items()}
            open_joins = [open_joins[n] for n in kept] + [(cell, other) for other in ahead.values()]
        return totals.get((), 0)

    def polynomial(self, weights: list[int], prime: int) -> int:
        """F: Z, times the sum of all monomials whose degree is the number of spare tiles."""
        monomials = [1] + [0] * self.spares
        for weight, degree in product(weights, range(1, self.spares + 1)):
            monomials[degree] = (monomials[degree] + weight * monomials[degree - 1]) % prime
        return self.all_boards(weights, prime) * monomials[-1] % prime


def random_number(given: dict[str, Any], rounds: list[list[int]]) -> int:
    """A slow hash of the statement and the rounds so far, so that a forger cannot cheaply try many."""
    said = json.dumps([*(given[key] for key in STATEMENT), *rounds], separators=(",", ":"))
    return int.from_bytes(hashlib.scrypt(said.encode(), salt=b"", n=2**14, r=8, p=1, dklen=16), "big")


def is_prime(n: int) -> bool:
    """Miller and Rabin's test, for an odd n. These bases make it exact from 19 to 341,550,071,728,320."""
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    odd = (n - 1) >> twos
    return all(
        pow(base, odd, n) == 1 or any(pow(base, odd << i, n) == n - 1 for i in range(twos))
        for base in (2, 3, 5, 7, 11, 13, 17)
    )


def prime_for(given: dict[str, Any]) -> int:
    """The prime that the hash draws. Every prime of 48 bits is as likely as any other."""
    seed = random_number(given, [])
    digests = (hashlib.sha256(f"{seed} {attempt}".encode()).digest() for attempt in count())
    return next(filter(is_prime, (int.from_bytes(digest[:6], "big") | 2**47 | 1 for digest in digests)))


def difference(values: list[int], copies: int, prime: int) -> int:
    """From a polynomial's values at m, m - 2, ..., -m: its m-th difference, scaled to make that of x^m 1."""
    total = sum((-1) ** j * comb(copies, j) * values[j] for j in range(copies + 1))
    return int(total * pow(2**copies * factorial(copies), -1, prime) % prime)


def interpolated(values: list[int], copies: int, x: int, prime: int) -> int:
    """The value at x of the polynomial that takes these values at m, m - 2, m - 4 and so on (Lagrange)."""
    points, total = [copies - 2 * j for j in range(len(values))], 0
    for point, value in zip(points, values):
        others = [other for other in points if other != point]
        total += value * prod(x - other for other in others) * pow(prod(point - o for o in others), -1, prime)
    return total % prime


def flaw_in(given: Any) -> str | None:
    """Why the certificate does not hold, or None if it does. Raises Malformed."""
    check_form(given)
    puzzle, total, rounds = Puzzle(given), int(given["count"]), given["rounds"]
    # Without this bound, a false count could agree with the true one modulo every prime of 48 bits.
    if total > perm(len(given["tiles"]), len(puzzle.cells)) * 4 ** len(puzzle.cells):
        return "the count is more than the ways to lay the tiles, matching or not"
    if len(rounds) != len(puzzle.copies):
        return "it does not have one round for each kind of unpinned tile"
    prime, degree, weights = prime_for(given), 0, []
    claim = total % prime
    for number, (copies, values) in enumerate(zip(puzzle.copies.values(), rounds), 1):
        degree += copies  # The differences that are still to come take away the rest of F's degree.
        if len(values) != degree + 1 or not all(0 <= value < prime for value in values):
            return f"round {number} is not {degree + 1} remainders modulo {prime}"
        if difference(values, copies, prime) != claim:
            return f"round {number} does not agree with the claim before it"
        weights.append(random_number(given, rounds[:number]) % prime)
        claim = interpolated(values, copies, weights[-1], prime)
    return None if puzzle.polynomial(weights, prime) == claim else "the last claim is not true of these tiles"


def parsed(data: bytes) -> Any:
    def without_repeats(items: list[tuple[str, Any]]) -> dict[str, Any]:
        require(len(dict(items)) == len(items), "a key is repeated, so readers could take different values")
        return dict(items)

    require(len(data) <= MOST_BYTES, f"it is past the limit of {MOST_BYTES:,} bytes")
    try:
        return json.loads(data, object_pairs_hook=without_repeats)
    except (ValueError, RecursionError):
        raise Malformed("it is not valid JSON") from None


def main(arguments: list[str]) -> int:
    try:
        require(len(arguments) == 1, "name one file: python check_certificate.py FILE")
        with open(arguments[0], "rb") as file:
            flaw = flaw_in(given := parsed(file.read(MOST_BYTES + 1)))
    except (Malformed, OSError) as fault:
        print(f"Cannot check this certificate: {fault}.", file=sys.stderr)
        return 2
    if flaw:
        print(f"This certificate proves nothing: {flaw}.", file=sys.stderr)
        return 1
    # As JSON, no colour's name can pass for other text, or steer the terminal.
    print("Tiles, as top, right, bottom and left. A * matches anything.")
    print(*map(json.dumps, given["tiles"]), sep="\n")
    print(f"Board: {given['rows']} rows by {given['cols']} columns. Holes: {given['holes'] or 'none'}.")
    print(f"Tiles {'may' if given['rotate'] else 'may not'} be turned, and are never flipped.")
    print("The border shows", f"one of {json.dumps(given['border'])}." if given["border"] else "anything.")
    print("Each colour meets itself, but these meet their partners, or nothing:", json.dumps(given["pairs"]))
    print("Pinned, as row, column and face:", json.dumps(given["place"]))
    print(f"Tilings, which differ if any cell shows another face: {given['count']}\nThe certificate holds.")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
