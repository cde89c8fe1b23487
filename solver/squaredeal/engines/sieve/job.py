"""The sieve as work units."""

import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from squaredeal.clock import never
from squaredeal.engines import costs, storing
from squaredeal.engines.protocol import OUTPUTS, Effort, Outcome, Pin, Stored, Unit
from squaredeal.engines.sieve.arithmetic import Arithmetic
from squaredeal.engines.sieve.network import Leg, Network
from squaredeal.engines.sieve.planning import plan_schedule
from squaredeal.engines.sieve.readout import Question
from squaredeal.engines.sieve.summing import TermAdder
from squaredeal.engines.sieve.terms import Terms
from squaredeal.errors import check_memory
from squaredeal.puzzle.parts import Part
from squaredeal.puzzle.problem import FaceId, Kind
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell
from squaredeal.puzzle.tiles import WILD, members


class PartSum(NamedTuple):
    """All that gives one part's partial sums their meaning. How they are worked out is no part of it."""

    part: Part
    network: Network
    terms: Terms
    # If the sum so far is known only by its remainder: that modulus, and a bound on the count.
    modulus: int = 0
    most: int = 0
    # If the part is loosened: the original pin. The part's cell may hold any image of it, but only tilings
    # with the pin itself are to be counted.
    pin: Pin | None = None
    placed: Kind | None = None  # a wild that is placed, and so is not among the terms' kinds

    def stored(self) -> Stored:
        return storing.store_part(self.part) | {
            "open_cells": list(self.network.cells),
            "legs": list(self.network.legs),
            "kinds": list(self.terms.kinds),
            "copies": list(self.terms.copies),
            "shuffles": list(self.terms.shuffles),
            "modulus": hex(self.modulus),
            "most": hex(self.most),
            "pin": self.pin and list(self.pin),
            "placed": self.placed,
        }

    @classmethod
    def restored(cls, data: Stored, puzzle: Puzzle) -> "PartSum":
        part, placed = storing.restore_part(data, puzzle), data.get("placed")
        legs = [Leg(owner, side, other, tuple(states)) for owner, side, other, states in data["legs"]]
        return cls(
            part,
            Network(part.problem, data["open_cells"], legs),
            Terms(
                data["kinds"],
                data["copies"],
                data["shuffles"],
                len(data["open_cells"]) - (placed is not None),
            ),
            int(data["modulus"], 16),
            int(data["most"], 16),
            Pin(*data["pin"]) if data.get("pin") else None,
            placed,
        )

    def with_wild_placed(self) -> "PartSum":
        """The same count as another sum, if it has a single wild and every tile must be laid."""
        catalogue, stock = self.part.problem.catalogue, dict(zip(self.terms.kinds, self.terms.copies))
        wilds = {catalogue.kind[face] for face, edges in enumerate(catalogue.edges) if set(edges) == {WILD}}
        if (
            self.terms.spares
            or (wild := next((kind for kind in wilds if stock.get(kind) == 1), None)) is None
        ):
            return self
        others = [0 if kind == wild else stock.get(kind, 0) for kind in range(len(catalogue.stock))]
        return self._replace(terms=Terms.of(catalogue, others, self.part.group, sum(others)), placed=wild)

    def _images(self, cell: Cell, face: int) -> list[FaceId]:
        return [self.part.problem.catalogue.images(symmetry, cell)[face] for symmetry in self.part.group]

    def question(self, asked: Cell) -> Question:
        """What to ask of the network.

        One term stands for its whole orbit, so what is counted must be averaged over the group.

        Without a pin, each face has an output, and they are averaged afterwards. With one, there would be too
        many pairs of faces for that, so each output is a sum over the group.
        """
        faces = list(members(self.part.problem.domains[asked]))
        if self.pin is None:
            return Question((asked,), {face: [(face,)] for face in faces})
        pinned = self._images(*self.pin)
        return Question(
            (self.pin.cell, asked), {face: list(zip(pinned, self._images(asked, face))) for face in faces}
        )

    def total(self, whole_sum: int) -> int:
        """The part's tilings. Each image of a loosened pin has as many as the pin, so it is divided out."""
        pins = 1 if self.pin is None else len(set(self._images(*self.pin)))
        return len(self.part.images) * self._divided(whole_sum, pins * self.terms.divisor)

    def by_face(self, asked: Cell, sums: Counter[int]) -> Counter[int]:
        """The tilings by the asked cell's face, given the sum for each key of the question."""
        part, counts = self.part, Counter[int]()
        for face in members(part.problem.domains[asked]):
            total = sums[face] if self.pin else sum(sums[image] for image in self._images(asked, face))
            count = self._divided(total, self.terms.divisor * len(part.group))
            for symmetry in part.images:
                counts[part.problem.catalogue.images(symmetry, asked)[face]] += count
        return counts

    def _divided(self, total: int, divisor: int) -> int:
        """A count, from its sum over all terms. This also checks that no unit was lost or repeated."""
        if self.modulus:
            count = total * pow(divisor, -1, self.modulus) % self.modulus
            is_sound = count <= self.most
        else:
            count, remainder = divmod(total, divisor)
            is_sound = count >= 0 and not remainder
        if not is_sound:
            raise ArithmeticError("the sieve's sum is not a count; its work units were lost or repeated")
        return count


def stored_units(units: Sequence[Unit]) -> list[Stored]:
    return [
        {"part": part, "from": start, "to": stop, "size": size} for part, (start,), (stop,), size, _ in units
    ]


def ranges_left(start: int, term: int, stop: int, is_wanted_back: bool) -> list[tuple[int, int]]:
    """The terms that a slice has left undone: in two halves, if they are many or other threads are idle."""
    halve = stop - term > term - start or is_wanted_back
    return list(pairwise(sorted({term, (term + stop) // 2 if halve else term, stop})))


def stored_sieve(sums: Sequence[PartSum], asked: Cell | None, pending: Sequence[Unit]) -> Stored:
    return {
        "recipe": {"engine": "sieve"},
        "asked": asked,
        "parts": [each.stored() for each in sums],
        "pending": stored_units(pending),
    }


class SieveJob:
    def __init__(self, sums: Sequence[PartSum], asked: Cell | None, effort: Effort, memory: int) -> None:
        self.sums, self.asked = sums, asked
        questions = [None if asked is None else each.question(asked) for each in sums]
        self.adders = [
            TermAdder(plan_schedule(each.network, each.terms, each.placed, question, effort, Arithmetic))
            for each, question in zip(sums, questions)
        ]
        thread_bytes = max((adder.thread_bytes for adder in self.adders), default=1)
        check_memory("sieve", thread_bytes, memory, self.seconds())
        self._threads = threading.Semaphore(memory // thread_bytes)

    def use_one_modulus(self) -> list[int]:
        """Work by one modulus only, and return for each part the modulus by which its count will be known."""
        moduli = [adder.arithmetic.use_one_modulus() for adder in self.adders]
        self.sums = [each._replace(modulus=modulus, most=modulus) for each, modulus in zip(self.sums, moduli)]
        self.adders = [TermAdder(adder.arithmetic) for adder in self.adders]
        return moduli

    def recipe(self) -> Stored:
        return {"engine": "sieve"}

    def seconds(self) -> float:
        return sum(unit.size for unit in self.units())

    def units(self) -> list[Unit]:
        return [Unit(n, (0,), (s.terms.half,), costs.seconds(s.steps())) for n, s in enumerate(self.adders)]

    def _unit(self, part: int, start: int, stop: int) -> Unit:
        adder = self.adders[part]
        size = (stop - start) * adder.terms.share_evaluated(start, stop) * adder.term_seconds
        return Unit(part, (start,), (stop,), size)

    def run(self, unit: Unit, seconds: float, is_preempted: Callable[[], bool] = never) -> Outcome:
        (start,), (stop,), adder = unit.start, unit.stop, self.adders[unit.part]
        with self._threads:
            totals, term = adder.add_up(start, stop, seconds, is_preempted)
        return Outcome(
            {
                unit.part * OUTPUTS + key: total
                for keys, total in zip(adder.schedule.readout.outputs, totals)
                for key in keys
            },
            self._unit(unit.part, start, term).size,
            [self._unit(unit.part, *ends) for ends in ranges_left(start, term, stop, is_preempted())],
        )

    def counts(self, sums: Mapping[int, int]) -> Counter[int]:
        counts: Counter[int] = Counter()
        for n, each in enumerate(self.sums):
            own = Counter({key % OUTPUTS: total for key, total in sums.items() if key // OUTPUTS == n})
            counts.update({0: each.total(own[0])} if self.asked is None else each.by_face(self.asked, own))
        return +counts

    def store(self, pending: Sequence[Unit] | None) -> Stored:
        return stored_sieve(self.sums, self.asked, pending or ())
