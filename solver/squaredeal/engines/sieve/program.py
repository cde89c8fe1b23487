"""Lays a schedule out in arrays for the kernel."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from squaredeal.engines.sieve.kernel import CHUNK, Program
from squaredeal.engines.sieve.network import Edge
from squaredeal.engines.sieve.ops import LANES
from squaredeal.engines.sieve.schedule import ONE, Schedule, Table, View, split_legs
from squaredeal.model.tiles import members


def places(schedule: Schedule, first_free: int) -> tuple[dict[Table, int], int]:
    """Where each table lies, and the room that all need. Room is reused, so that it stays in the cache."""
    tables = list(schedule.tables)[1:]
    last_use = {view.table: n for n, table in enumerate(tables) for view in table.factors or ()}
    place, room = {ONE.table: first_free}, first_free + 1
    live: list[tuple[int, int, Table]] = []
    for n, table in enumerate(tables[:-1]):
        live = sorted((block for block in live if last_use[block[2]] >= n), key=lambda block: block[0])
        at = first_free + 1
        for start, end, _ in live:
            if start - at >= table.size:
                break
            at = end
        live.append((at, at + table.size, table))
        place[table], room = at, max(room, at + table.size)
    return place, room


def _offsets(schedule: Schedule, view: View, legs: list[Edge]) -> np.ndarray:
    offsets = np.zeros(1, np.int64)
    for leg in legs:
        offsets = (
            offsets[:, None] + np.arange(len(schedule.network.states[leg])) * view.strides[leg]
        ).ravel()
    return offsets


def _in_threes(values: np.ndarray) -> np.ndarray:
    """Padded by repeating the last, whose entry then gets computed twice."""
    return values[np.minimum(np.arange(len(values) + -len(values) % 3), len(values) - 1)]


def lay_out(schedule: Schedule, kinds: Sequence[int]) -> tuple[Program, int]:
    """The program, and how many vectors of memory it needs. The weights of `kinds` come first there."""
    slot = {kind: n for n, kind in enumerate(kinds)}
    place, room = places(schedule, len(kinds) + 1)
    steps, lists, end = [], [], 0

    def listed(*columns: np.ndarray) -> list[int]:
        nonlocal end
        lists.append(np.column_stack(columns).ravel() * LANES)
        end += len(lists[-1])
        return [end - len(lists[-1]), end]

    for table in list(schedule.tables)[1:]:
        at = place.get(table, 0)
        step = [table.factors is not None, table in schedule.reduced, at * LANES, (at + table.size) * LANES]
        if table.factors:
            first, second = table.factors
            own, theirs, shared = split_legs(first, second)
            rows = place[first.table] + _offsets(schedule, first, own)
            columns = place[second.table] + _offsets(schedule, second, theirs)
            padded = np.asarray if table is schedule.last.table else _in_threes
            step += listed(padded(rows), padded(at + np.arange(len(rows)) * len(columns)))
            step += listed(padded(columns), padded(np.arange(len(columns))))
            step += listed(_offsets(schedule, first, shared), _offsets(schedule, second, shared))
        else:
            weights: list[list[int]] = [[] for _ in range(table.size)]
            for (entry, kind), faces in table.weights.items():
                weights[entry] += [slot[kind]] * faces if kind in slot else []
            weights = [some or [len(kinds)] for some in weights]
            step += listed(at + np.arange(table.size), np.array([*map(len, weights)]))
            step += [*listed(np.array([*chain.from_iterable(weights)])), 0, 0]
        steps.append(step)

    network = schedule.network
    readouts = [(0, -1, 0)]
    if network.asked is not None:
        output = {face: n for n, face in enumerate(members(network.problem.domains[network.asked]))}
        readouts = [
            (entry, slot[network.problem.catalogue.kind[face]], output[face])
            for face, entry in network.entries(network.asked, schedule.last.strides)
        ]
    chunks = -(-schedule.shape(schedule.last.table)[2] // CHUNK)
    pieces = [(entry * chunks + n, *rest) for entry, *rest in readouts for n in range(chunks)]
    program = Program(
        np.array(steps, np.int64),
        np.concatenate(lists).astype(np.uint32),
        np.array(pieces, np.int64).reshape(-1, 3),
    )
    return program, room
