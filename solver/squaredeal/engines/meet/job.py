"""Meeting in the middle as work units. A unit is a range of one part's colourings of its middle cut."""

import math
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from squaredeal import clock
from squaredeal.clock import never
from squaredeal.engines import storing
from squaredeal.engines.jit.bits import SETS
from squaredeal.engines.meet import kernel
from squaredeal.engines.meet.openings import Opening
from squaredeal.engines.meet.tables import QUOTA, Cut, Tables, build
from squaredeal.engines.protocol import OUTPUTS, Outcome, Stored, Unit, by_asked_face
from squaredeal.errors import check_memory
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.puzzle.symmetry import Cell

# A thread needs this for each set of tiles: a tally, its carries, and room to note that it was touched.
BYTES_A_SET = 10


class Meeting(NamedTuple):
    """The plan for one part.

    Its quarters fix how the cut's colourings are numbered, and so what its units mean.
    """

    opening: Opening
    quarters: Sequence[Sequence[Cell]]
    pass_bits: int
    seconds: float
    table_bytes: float = 0  # a checkpoint of format 3 does not record it

    @property
    def memory(self) -> float:
        """The bytes that it needs.

        Building the tables takes twice their size, and tallies get an equal share.
        """
        return 2 * max(2 * self.table_bytes, self.thread_bytes)

    @property
    def colourings(self) -> int:
        return Cut(self.opening, self.quarters).colourings

    @property
    def thread_bytes(self) -> int:
        return BYTES_A_SET * self.opening.sets_of(len(self.quarters[0]) + len(self.quarters[1]))

    def stored(self) -> Stored:
        return storing.store_part(self.opening.part) | dict(zip(self._fields[1:], self[1:]))

    @classmethod
    def restored(cls, data: Stored, puzzle: Puzzle, asked: Cell | None) -> "Meeting":
        opening = Opening(storing.restore_part(data, puzzle), asked)
        return cls(opening, **{key: data[key] for key in cls._fields[1:] if key in data})


class MeetJob:
    def __init__(self, meetings: Sequence[Meeting], asked: Cell | None, memory: int) -> None:
        """Set up the job.

        Of `memory` bytes, half is for the parts' tables, and half for the threads' tallies.
        """
        self.meetings, self.asked, self.memory = meetings, asked, memory
        check_memory("meet", max((meeting.memory for meeting in meetings), default=0), memory, self.seconds())
        self._colourings = [meeting.colourings for meeting in meetings]
        self._left = list(self._colourings)  # each part's colourings that this process has not worked
        self._tables: dict[int, tuple[Tables, int]] = {}
        self._building = [threading.Lock() for _ in meetings]
        self._lock = threading.Lock()
        self._thread_bytes = max((meeting.thread_bytes for meeting in meetings), default=BYTES_A_SET)
        self._threads = threading.Semaphore(max(1, int(memory / 2 / self._thread_bytes)))
        self._spare: list[list[np.ndarray]] = []

    def recipe(self) -> Stored:
        return {"engine": "meet"}

    def seconds(self) -> float:
        return sum(meeting.seconds for meeting in self.meetings)

    def _unit(self, part: int, start: int, stop: int) -> Unit:
        return Unit(
            part, (start,), (stop,), self.meetings[part].seconds * (stop - start) / self._colourings[part]
        )

    def units(self) -> list[Unit]:
        return [
            self._unit(part, 0, colourings) for part, colourings in enumerate(self._colourings) if colourings
        ]

    def _tables_for(self, part: int) -> tuple[Tables, int]:
        """A part's tables, and the length of their longest bucket.

        They are built when first wanted, and the least recently used are dropped to make room.
        """
        with self._building[part]:
            if not (found := self._tables.get(part)):
                opening, quarters, pass_bits, *_ = self.meetings[part]
                tables = build(opening, quarters, pass_bits, self.asked)
                found = tables, tables.longest_bucket
            with self._lock:
                self._tables.pop(part, None)
                room = self.memory / 2 - found[0].size
                while self._tables and sum(each.size for each, _ in self._tables.values()) > room:
                    del self._tables[next(iter(self._tables))]
                self._tables[part] = found
        return found

    def _note_done(self, part: int, colourings: int) -> None:
        """Record finished colourings. A finished part gives its memory back, for the next one."""
        with self._lock:
            self._left[part] -= colourings
            if self._left[part] <= 0:
                self._tables.pop(part, None)

    @contextmanager
    def _tallies(self) -> Iterator[list[np.ndarray]]:
        """A thread's own tallies, carries and list of those touched.

        They are all zero. After an error they may not be, so they are then not used again.
        """
        sets = self._thread_bytes // BYTES_A_SET
        with self._threads:
            with self._lock:
                own = self._spare.pop() if self._spare else None
            if own is None:
                own = [
                    np.zeros(sets, np.uint8),
                    np.zeros(sets, np.int64),
                    np.zeros(sets // 40 + 64, np.uint32),
                ]
            yield own
            self._spare.append(own)

    def run(self, unit: Unit, seconds: float, is_preempted: Callable[[], bool] = never) -> Outcome:
        (start,), (stop,), meeting = unit.start, unit.stop, self.meetings[unit.part]
        tables, longest = self._tables_for(unit.part)
        faces = [0] if self.asked is None else meeting.opening.faces(self.asked)
        state = np.zeros(kernel.STATE_WORDS, np.int64)
        unions = np.zeros(kernel.BATCH + longest + SETS, np.uint32)
        state[[kernel.ROUND, kernel.STOP]] = start << meeting.pass_bits, stop << meeting.pass_bits
        sums, until = Counter[int](), clock.now() + seconds
        with self._tallies() as (tally_table, carry_table, touched):
            while state[kernel.ROUND] < state[kernel.STOP]:
                clock.check_deadline()
                totals = np.zeros((len(faces), 2), np.int64)
                kernel.meet(state, *tables, tally_table, carry_table, touched, unions, totals, QUOTA)
                for face, (tallies, carries) in zip(faces, totals.tolist()):
                    sums[unit.part * OUTPUTS + face] += tallies + (carries << 8)
                if clock.now() > until or is_preempted():  # the colouring in hand is finished first
                    in_hand = state[kernel.ROUND] >> meeting.pass_bits
                    state[kernel.STOP] = min(stop, in_hand + 1) << meeting.pass_bits
                    until = math.inf
                    is_preempted = never
        reached = int(state[kernel.STOP] >> meeting.pass_bits)
        self._note_done(unit.part, reached - start)
        cuts = sorted({reached, (reached + stop) // 2 if stop - reached > reached - start else reached, stop})
        rest = [self._unit(unit.part, *ends) for ends in pairwise(cuts)]
        return Outcome(dict(sums), self._unit(unit.part, start, reached).size, rest)

    def counts(self, sums: Mapping[int, int]) -> Counter[int]:
        return by_asked_face([meeting.opening.part for meeting in self.meetings], self.asked, sums)

    def store(self, pending: Sequence[Unit] | None) -> Stored:
        return {
            "recipe": self.recipe(),
            "asked": self.asked,
            "parts": [meeting.stored() for meeting in self.meetings],
            "pending": [
                {"part": part, "from": start, "to": stop} for part, (start,), (stop,), *_ in pending or ()
            ],
        }

    def pending(self, stored: Sequence[Stored]) -> list[Unit]:
        return [self._unit(unit["part"], unit["from"], unit["to"]) for unit in stored]
