"""Lays a schedule out in arrays for the interpreter."""

from collections.abc import Sequence

import numpy as np

from squaredeal import clock
from squaredeal.engines.jit.processor import LANES
from squaredeal.engines.jit.vectors import BLOCK_SHAPES
from squaredeal.engines.sieve import interpreter
from squaredeal.engines.sieve.arithmetic import Arithmetic
from squaredeal.engines.sieve.tensors import Product, Sums, Tensor, Widened
from squaredeal.errors import OutOfReach

_PANEL_BYTES = 14_000  # of a product's right operand, which stays in the first cache while the rows go by
_MOST_OFFSETS = 40_000_000


def _places(
    order: list[Tensor], last_use: dict[Tensor, int], first_free: int
) -> tuple[dict[Tensor, int], int]:
    """Where each tensor lies, and the room that all need. Room is reused, so that it stays in the cache."""
    place, room = dict[Tensor, int](), first_free
    live: list[Tensor] = []
    for n, tensor in enumerate(order):
        live = sorted((other for other in live if last_use[other] >= n), key=place.__getitem__)
        at = first_free
        for other in live:
            if place[other] - at >= tensor.span:
                break
            at = place[other] + other.span
        live.append(tensor)
        place[tensor], room = at, max(room, at + tensor.span)
    return place, room


def _padded(values: np.ndarray, multiple: int) -> np.ndarray:
    """The values, made up to a multiple by repeating the last. Its work is then harmlessly done twice."""
    return values[np.minimum(np.arange(len(values) + -len(values) % multiple), len(values) - 1)]


class _Assembler:
    def __init__(self, arithmetic: Arithmetic) -> None:
        self.arithmetic, self.schedule = arithmetic, arithmetic.schedule
        weights = self.schedule.leaves.weights
        self.singles = [tensor for tensor in self.schedule.tensors if tensor in arithmetic.singles]
        # Each copy in doubles is made just before its first use.
        wanted = [*(each for t in arithmetic.doubles for each in (*t.operands, t)), *self.schedule.last]
        self.doubles = list(dict.fromkeys(map(self.in_doubles, wanted)))
        measured = [tensor for tensor in self.schedule.tensors if tensor in arithmetic.measured]
        self.one = weights.span  # where a one lies in doubles
        self.peak = {self.in_doubles(tensor): self.one + 1 + n for n, tensor in enumerate(measured)}
        order = [*self.singles, *self.doubles]
        self.place, self.room = _places(order, self._last_uses(order), self.one + 1 + len(measured))
        self.place[weights] = 0
        self.steps: list[list[int]] = []
        self._stretches: dict[bytes, list[int]] = {}
        self._length = 0

    def in_doubles(self, tensor: Tensor) -> Tensor:
        return self.arithmetic.widened.get(tensor, tensor)

    def operands(self, tensor: Tensor) -> Sequence[Tensor]:
        is_plain = tensor in self.arithmetic.singles or isinstance(tensor, Widened)
        return tensor.operands if is_plain else list(map(self.in_doubles, tensor.operands))

    def _last_uses(self, order: list[Tensor]) -> dict[Tensor, int]:
        """The steps in doubles run several times, so the singles that they start from are kept to the end."""
        kept = [*self.arithmetic.widened, *map(self.in_doubles, self.schedule.last)]
        uses = {operand: n for n, tensor in enumerate(order) for operand in self.operands(tensor)}
        return uses | dict.fromkeys(kept, len(order))

    def stretch(self, *columns: np.ndarray, scale: int = LANES) -> list[int]:
        """The bounds of these numbers, interleaved, in the program's offsets."""
        data = (np.column_stack(columns).ravel() * scale).astype(np.uint32).tobytes()
        if data not in self._stretches:
            self._stretches[data] = [self._length, self._length + len(data) // 4]
            self._length += len(data) // 4
            if self._length > _MOST_OFFSETS:
                raise OutOfReach("its tensors are too large")
        return self._stretches[data]

    def step(self, action: int, argument: int, *stretches: list[int]) -> None:
        bounds = [bound for stretch in stretches for bound in stretch]
        self.steps.append([*bounds, *[0] * (interpreter.ACTION - len(bounds)), action, argument])

    def multiply(self, product: Product) -> None:
        left, right, result = product.left, product.right, product.view
        left_place, right_place = (self.place[operand] for operand in self.operands(product))
        height, width = BLOCK_SHAPES[product.shape]
        rows = self.stretch(
            _padded(left_place + left.start + left.offsets(product.row_legs), height),
            _padded(self.place[product] + result.offsets(product.row_legs), height),
        )
        first, end = self.stretch(
            _padded(right_place + right.start + right.offsets(product.column_legs), width),
            _padded(result.offsets(product.column_legs), width),
        )
        terms = self.stretch(left.offsets(product.shared), right.offsets(product.shared))
        panel = 2 * width * max(1, _PANEL_BYTES // (8 * LANES * product.summands * width))
        for start in range(first, end, panel):
            self.step(interpreter.MULTIPLY, product.shape, rows, [start, min(start + panel, end)], terms)

    def make(self, tensor: Tensor) -> None:
        clock.heed()
        if isinstance(tensor, Product):
            self.multiply(tensor)
        elif isinstance(tensor, Sums):
            picks, lengths = tensor.lists()
            stretches = (
                self.stretch(lengths, scale=1),
                self.stretch(self.place[self.operands(tensor)[0]] + picks),
            )
            self.step(interpreter.SUM, self.place[tensor] * LANES, *stretches)
        elif isinstance(tensor, Widened):
            copies = self.stretch(*(self.place[each] + tensor.entries for each in (*tensor.operands, tensor)))
            self.step(interpreter.WIDEN, 0, copies)
        if tensor in self.peak:
            self.step(
                interpreter.MEASURE,
                self.peak[tensor] * LANES,
                self.stretch(_padded(self.place[tensor] + tensor.entries, 4)),
            )
        if tensor in self.arithmetic.reduced:
            self.step(interpreter.REDUCE, 0, self.stretch(self.place[tensor] + tensor.entries))

    def pieces(self) -> tuple[list[list[int]], list[list[int]]]:
        """The rows of `Program.dots`, and which of them make up each dot product."""
        bundles: dict[tuple[int, int, int], list[tuple[int, int]]] = {}
        for n, dot in enumerate(self.schedule.dots):
            first, end = self.stretch(*dot.offsets())
            left, right = ((self.place[self.in_doubles(view.tensor)] + view.start) * LANES for view in dot)
            for start in range(first, end, 2 * interpreter.CHUNK):
                bundles.setdefault((start, min(start + 2 * interpreter.CHUNK, end), left), []).append(
                    (n, right)
                )
        pieces: list[list[int]] = []
        pieces_of: list[list[int]] = [[] for _ in self.schedule.dots]
        for (start, end, left), bundle in sorted(bundles.items()):
            for place, (n, right) in enumerate(bundle):
                pieces_of[n].append(len(pieces))
                pieces.append([left, right, start, end, len(bundle) - place])
        return pieces, pieces_of

    def program(self) -> interpreter.Program:
        schedule, guards = self.schedule, self.arithmetic.guards
        for tensor in self.singles:
            self.make(tensor)
        in_singles = len(self.steps)
        for tensor in self.doubles:
            self.make(tensor)
        coefficients = self.place[self.in_doubles(schedule.readout.coefficients)]
        pieces, pieces_of = self.pieces()
        readings = [
            (piece, (coefficients + coefficient) * LANES, output)
            for dot, coefficient, output in schedule.readout.readings
            for piece in pieces_of[dot]
        ]
        # A guard with one operand multiplies its peak by one.
        peaks = [
            [*(self.peak[self.in_doubles(tensor)] for tensor in guard.operands), self.one][:2]
            for guard in guards
        ]
        return interpreter.Program(
            np.array(self.steps[:in_singles], np.int64).reshape(-1, 8),
            np.array(self.steps[in_singles:], np.int64),
            np.frombuffer(bytearray().join(self._stretches), np.uint32),
            np.array(pieces, np.int64).reshape(-1, 5),
            np.array(readings, np.int64).reshape(-1, 3),
            np.array(peaks, np.int64).reshape(-1, 2) * LANES,
            np.array([guard.limit for guard in guards], np.float64),
        )


def assemble(arithmetic: Arithmetic) -> tuple[interpreter.Program, int]:
    """The program, and how many vectors of memory it needs."""
    assembler = _Assembler(arithmetic)
    return assembler.program(), assembler.room
