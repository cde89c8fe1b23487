"""Lays a schedule out in arrays for the interpreter."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from squaredeal import clock
from squaredeal.engines.jit.processor import LANES
from squaredeal.engines.jit.vectors import BLOCK_SHAPES
from squaredeal.engines.sieve import interpreter
from squaredeal.engines.sieve.arithmetic import Arithmetic
from squaredeal.engines.sieve.bounds import Guard
from squaredeal.engines.sieve.int16 import PIECE, Int16Plan
from squaredeal.engines.sieve.residue_kernel import MOST_PRODUCTS
from squaredeal.engines.sieve.schedule import Schedule
from squaredeal.engines.sieve.tensors import Multiplication, Packed, Product, Sums, Tensor, Widened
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
            at = max(at, place[other] + other.span)
        live.append(tensor)
        place[tensor], room = at, max(room, at + tensor.span)
    return place, room


def _padded(values: np.ndarray, multiple: int) -> np.ndarray:
    """The values, made up to a multiple by repeating the last. Its work is then harmlessly done twice."""
    return values[np.minimum(np.arange(len(values) + -len(values) % multiple), len(values) - 1)]


class _Assembler:
    """What every kind of program has in common.

    The memory begins with the weights, and a one in doubles.
    """

    is_int16: bool
    place: dict[Tensor, int]
    room: int

    def __init__(self, schedule: Schedule, guards: Sequence[Guard]) -> None:
        self.schedule, self.guards, self.one = schedule, guards, schedule.leaves.weights.span
        measured = dict.fromkeys(tensor for guard in guards for tensor in guard.operands)
        # Each measured tensor's peak lies here, in doubles.
        self.peak = {tensor: self.one + 1 + n for n, tensor in enumerate(measured)}
        self.first_free = self.one + 1 + len(measured)
        self.steps: list[list[int]] = []
        self.pieces: list[list[int]] = []
        self._pieces_of: list[list[int]] = [[] for _ in schedule.dots]
        self._ranges: dict[bytes, list[int]] = {}
        self._length = 0

    def offset_range(self, *columns: np.ndarray, scale: int = LANES) -> list[int]:
        """The bounds of these numbers, interleaved, in the program's offsets."""
        data = (np.column_stack(columns).ravel() * scale).astype(np.uint32).tobytes()
        if data not in self._ranges:
            self._ranges[data] = [self._length, self._length + len(data) // 4]
            self._length += len(data) // 4
            if self._length > _MOST_OFFSETS:
                raise OutOfReach("its tensors are too large")
        return self._ranges[data]

    def step(self, action: int, argument: int, *ranges: list[int]) -> None:
        bounds = [bound for offset_range in ranges for bound in offset_range]
        self.steps.append([*bounds, *[0] * (interpreter.ACTION - len(bounds)), action, argument])

    def multiply(self, multiplication: Multiplication) -> None:
        """The columns are taken in panels, each of which stays in the first cache while the rows go by."""
        shape, columns, bands = multiplication
        height, width = BLOCK_SHAPES[shape]
        first, end = self.offset_range(*(_padded(each, width) for each in columns))
        terms = len({term for _, (_, in_right) in bands for term in in_right.tolist()})
        panel = 2 * width * max(1, _PANEL_BYTES // (8 * LANES * terms * width))
        ranges = [
            (self.offset_range(*(_padded(each, height) for each in rows)), self.offset_range(*own))
            for rows, own in bands
        ]
        for start in range(first, end, panel):
            for rows, own in ranges:
                self.step(interpreter.MULTIPLY, shape, rows, [start, min(start + panel, end)], own)

    def contract(self, tensor: Product, operands: Sequence[Tensor], shape: int) -> None:
        """Make a product from these copies of its operands, which are lefts and rights in turn."""
        rows, columns = zip(
            (tensor.left.offsets(tensor.row_legs), tensor.right.offsets(tensor.column_legs)),
            tensor.results(self.place[tensor]),
        )
        terms = [
            np.concatenate(
                [self.place[each] + view.start + view.offsets(tensor.shared) for each in operands[side::2]]
            )
            for side, view in enumerate((tensor.left, tensor.right))
        ]
        self.multiply(Multiplication(shape, columns, [(rows, terms)]))

    def add_up(self, sums: Sums, source: Tensor) -> None:
        picks, lengths = sums.lists()
        ranges = self.offset_range(lengths, scale=1), self.offset_range(self.place[source] + picks)
        self.step(interpreter.SUM, self.place[sums] * LANES, *ranges)

    def measure(self, tensor: Tensor, peak: int) -> None:
        self.step(
            interpreter.MEASURE,
            peak * LANES,
            self.offset_range(_padded(self.place[tensor] + tensor.entries, 4)),
        )

    def cut_into_pieces(self, dots: Iterable[int], places: Mapping[Tensor, int], most: int) -> None:
        """Adds rows to `Program.dots` for these dot products, whose factors lie at these places.

        A piece has at `most` so many products.
        """
        bundles: dict[tuple[int, int, int], list[tuple[int, int]]] = {}
        for n in dots:
            dot = self.schedule.dots[n]
            first, end = self.offset_range(*dot.offsets())
            left, right = ((places[view.tensor] + view.start) * LANES for view in dot)
            for start in range(first, end, 2 * most):
                bundles.setdefault((start, min(start + 2 * most, end), left), []).append((n, right))
        for (start, end, left), bundle in sorted(bundles.items()):
            for place, (n, right) in enumerate(bundle):
                self._pieces_of[n].append(len(self.pieces))
                self.pieces.append([left, right, start, end, len(bundle) - place])

    def program(self, once: int, coefficients: int) -> interpreter.Program:
        """The finished program.

        Its first `once` steps run once for a batch. `coefficients` is their place in doubles.
        """
        readings = [
            (piece, (coefficients + coefficient) * LANES, output)
            for dot, coefficient, output in self.schedule.readout.readings
            for piece in self._pieces_of[dot]
        ]
        # A guard with one operand multiplies its peak by one.
        peaks = [[*(self.peak[tensor] for tensor in guard.operands), self.one][:2] for guard in self.guards]
        return interpreter.Program(
            np.array(self.steps[:once], np.int64).reshape(-1, 8),
            np.array(self.steps[once:], np.int64).reshape(-1, 8),
            np.frombuffer(bytearray().join(self._ranges), np.uint32),
            np.array(self.pieces, np.int64).reshape(-1, 5),
            np.array(readings, np.int64).reshape(-1, 3),
            np.array(peaks, np.int64).reshape(-1, 2) * LANES,
            np.array([guard.limit for guard in self.guards], np.float64),
            self.is_int16,
        )


class _Floating(_Assembler):
    is_int16 = False

    def __init__(self, arithmetic: Arithmetic) -> None:
        super().__init__(arithmetic.schedule, arithmetic.guards)
        self.arithmetic = arithmetic
        self.singles = [tensor for tensor in self.schedule.tensors if tensor in arithmetic.singles]
        # Each copy in doubles is made just before its first use.
        wanted = [*(each for t in arithmetic.doubles for each in (*t.operands, t)), *self.schedule.last]
        self.doubles = list(dict.fromkeys(map(self.in_doubles, wanted)))
        self._peak_of_copy = {self.in_doubles(tensor): place for tensor, place in self.peak.items()}
        order = [*self.singles, *self.doubles]
        self.place, self.room = _places(order, self._last_uses(order), self.first_free)
        self.place[self.schedule.leaves.weights] = 0

    def in_doubles(self, tensor: Tensor) -> Tensor:
        return self.arithmetic.widened.get(tensor, tensor)

    def operands(self, tensor: Tensor) -> Sequence[Tensor]:
        is_plain = tensor in self.arithmetic.singles or isinstance(tensor, Widened)
        return tensor.operands if is_plain else list(map(self.in_doubles, tensor.operands))

    def _last_uses(self, order: list[Tensor]) -> dict[Tensor, int]:
        """Where each tensor is last used.

        The steps in doubles run several times, so the singles that they start from are kept to the end.
        """
        kept = [*self.arithmetic.widened, *map(self.in_doubles, self.schedule.last)]
        uses = {operand: n for n, tensor in enumerate(order) for operand in self.operands(tensor)}
        return uses | dict.fromkeys(kept, len(order))

    def _make(self, tensor: Tensor) -> None:
        clock.check_deadline()
        operands = self.operands(tensor)
        if isinstance(tensor, Product):
            self.contract(tensor, operands, tensor.shape)
        elif isinstance(tensor, Sums):
            self.add_up(tensor, operands[0])
        elif isinstance(tensor, Widened):
            copies = self.offset_range(*(self.place[each] + tensor.entries for each in (*operands, tensor)))
            self.step(interpreter.WIDEN, 0, copies)
        if tensor in self._peak_of_copy:
            self.measure(tensor, self._peak_of_copy[tensor])
        if tensor in self.arithmetic.reduced:
            self.step(interpreter.REDUCE, 0, self.offset_range(self.place[tensor] + tensor.entries))

    def assemble(self) -> interpreter.Program:
        for tensor in self.singles:
            self._make(tensor)
        in_singles = len(self.steps)
        for tensor in self.doubles:
            self._make(tensor)
        places = {tensor: self.place[self.in_doubles(tensor)] for tensor in self.schedule.last}
        self.cut_into_pieces(range(len(self.schedule.dots)), places, interpreter.CHUNK)
        return self.program(in_singles, places[self.schedule.readout.coefficients])


class _Int16Assembler(_Assembler):
    is_int16 = True

    def __init__(self, int16: Int16Plan) -> None:
        super().__init__(int16.schedule, int16.guards)
        self.int16 = int16
        weights, coefficients = self.schedule.leaves.weights, self.schedule.readout.coefficients
        self.int16_peaks, self.wide_coefficients = Tensor(len(self.peak)), Tensor(coefficients.span)
        kept = [weights, self.int16_peaks, self.wide_coefficients]
        # Each tensor is packed, or multiplied into its dot products, as soon as it is made. Its room is then
        # free for the next, and so the whole stays in the second cache.
        order = list(kept)
        for tensor in [weights, *self.schedule.tensors]:
            copies = (each for each in int16.packs if tensor in each.operands)
            order += [*self._operands(tensor), tensor, *copies]
        self.order = list(dict.fromkeys(order))
        uses = {each: n for n, tensor in enumerate(self.order) for each in (tensor, *self._operands(tensor))}
        self._dots_after: dict[int, list[int]] = defaultdict(list)
        for n, dot in enumerate(self.schedule.dots):
            self._dots_after[after := max(self.order.index(view.tensor) for view in dot)].append(n)
            uses |= {view.tensor: max(after, uses.get(view.tensor, 0)) for view in dot}
        uses |= dict.fromkeys([*kept, coefficients], len(self.order))
        self.place, self.room = _places(self.order, uses, self.first_free)

    def _operands(self, tensor: Tensor) -> Sequence[Tensor]:
        return self.int16.ways[tensor].operands if isinstance(tensor, Product) else tensor.operands

    def _make(self, tensor: Tensor) -> None:
        clock.check_deadline()
        operands, leaves = self._operands(tensor), self.schedule.leaves
        if isinstance(tensor, Product):
            for multiplication in self.int16.ways[tensor].multiplications(self.place):
                self.step(interpreter.FORGET_PEAK, 0)
                self.multiply(multiplication)
        elif isinstance(tensor, Packed):
            # A summand that is left over is paired with a zero.
            sources = np.full(
                (len(tensor.lines), 2 * tensor.pairs), self.place[leaves.weights] + leaves.zero, np.int64
            )
            sources[:, : len(tensor.along)] = self.place[operands[0]] + tensor.lines[:, None] + tensor.along
            self.step(interpreter.PACK, self.place[tensor] * LANES, self.offset_range(sources.ravel()))
        elif isinstance(tensor, Sums):
            self.add_up(tensor, operands[0])
        elif tensor is leaves.weights:
            self.step(
                interpreter.TO_INTEGERS,
                0,
                self.offset_range(tensor.entries, self.place[tensor] + tensor.entries),
            )
        if tensor in self.peak:
            peak = self.place[self.int16_peaks] + self.peak[tensor] - self.one - 1
            if isinstance(tensor, Product):
                self.step(interpreter.KEEP_PEAK, peak * LANES)
            else:
                self.measure(tensor, peak)

    def assemble(self) -> interpreter.Program:
        for n, tensor in enumerate(self.order):
            self._make(tensor)
            if dots := self._dots_after[n]:
                first = len(self.pieces)
                self.cut_into_pieces(dots, self.place, PIECE)
                self.step(interpreter.DOTS, 0, [first, len(self.pieces)])
        once, coefficients, peaks = len(self.steps), self.schedule.readout.coefficients, self.int16_peaks
        sources = [self.place[peaks] + peaks.entries, self.place[coefficients] + coefficients.entries]
        targets = [self.one + 1 + peaks.entries, self.place[self.wide_coefficients] + coefficients.entries]
        self.step(interpreter.WIDEN, 0, self.offset_range(np.concatenate(sources), np.concatenate(targets)))
        return self.program(once, self.place[self.wide_coefficients])


class Residues(_Assembler):
    """The program for `residue_kernel`. Every tensor is in doubles, and so are the weights."""

    is_int16 = False

    def __init__(self, schedule: Schedule) -> None:
        super().__init__(schedule, ())
        self.place, self.room = _places(schedule.tensors, schedule.last_use, self.first_free)
        self.place[schedule.leaves.weights] = 0

    def assemble(self) -> interpreter.Program:
        for tensor in self.schedule.tensors:
            clock.check_deadline()
            if isinstance(tensor, Product):
                self.contract(tensor, tensor.operands, BLOCK_SHAPES.index((3, 3)))
            elif isinstance(tensor, Sums):
                self.add_up(tensor, tensor.operands[0])
        self.cut_into_pieces(range(len(self.schedule.dots)), self.place, MOST_PRODUCTS)
        return self.program(0, self.place[self.schedule.readout.coefficients])


def assemble(arithmetic: Arithmetic | Int16Plan) -> tuple[interpreter.Program, int]:
    """The program, and how many vectors of memory it needs."""
    assembler = _Int16Assembler(arithmetic) if isinstance(arithmetic, Int16Plan) else _Floating(arithmetic)
    return assembler.assemble(), assembler.room
