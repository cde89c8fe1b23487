"""Each place where the sieve's arithmetic could overflow is either proved safe, or guarded tightly enough.

The needs are worked out here from what the kernel does. The limits are swept, so that real schedules meet
every kind of need both just inside and just outside its bound.
"""

import math
from collections import Counter

import pytest

import squaredeal
from common import EXAMPLES, sieve_job
from squaredeal.engines.sieve import arithmetic, int16, int16_products
from squaredeal.engines.sieve.interpreter import CHUNK


@pytest.fixture(scope="module")
def proof():
    (adder,) = sieve_job(squaredeal.load(EXAMPLES / "box-five-colours.txt")).adders
    return adder.arithmetic


def kinds_guarded(needs, bounds, guards):
    """Each need is a kind, some tensors, how many products of their entries are added up, and a limit."""
    guarded = Counter()
    for kind, tensors, times, limit in needs:
        if times * math.prod(bounds[each].peak for each in tensors) >= limit:
            assert any(each.operands == tensors and each.limit * times <= limit for each in guards), kind
            guarded[kind] += 1
    return set(guarded)


def needs_of_entries(tensor, bounds, limit):
    times = tensor.summands * len(tensor.factors)
    return [("entry", some, times, limit) for some in tensor.factors if bounds[tensor].peak >= limit]


def test_every_int16_step_is_proved_or_guarded(proof, monkeypatch):
    monkeypatch.setattr(int16_products.FaceByFace, "operations", 0)
    schedule, guarded = proof.schedule, set()
    for bits in range(4, 40, 3):
        for name, limit in (("OPERAND", 1 << bits), ("ENTRY", 1 << bits + 8), ("DOT", 1 << 2 * bits + 20)):
            monkeypatch.setattr(int16, name, limit)
        plan, needs = int16.Int16Plan(schedule, proof.bounds), []
        for product, way in plan.ways.items():
            needs += [("operand", (each,), 1, int16.OPERAND) for each in product.operands]
            if isinstance(way, int16_products.FaceByFace) and way.is_holed:
                needs.append(("summed operand", (way.other.view.tensor,), product.summands, int16.OPERAND))
        for tensor in schedule.tensors:
            needs += needs_of_entries(tensor, proof.bounds, int16.ENTRY)
        for dot in schedule.dots:
            needs.append(
                ("dot", (dot.left.tensor, dot.right.tensor), min(dot.length, int16.PIECE), int16.DOT)
            )
        guarded |= kinds_guarded(needs, proof.bounds, plan.guards)
        assert plan.measured == {tensor for guard in plan.guards for tensor in guard.operands}
    assert guarded == {"operand", "summed operand", "entry", "dot"}


def test_every_floating_step_is_proved_or_guarded(proof, monkeypatch):
    monkeypatch.setattr(arithmetic.Arithmetic, "_choose_moduli", lambda _: None)
    schedule, guarded = proof.schedule, set()
    divisors = arithmetic._known_divisors(schedule, proof.terms)
    for bits in range(10, 54, 6):
        monkeypatch.setattr(arithmetic, "EXACT", 1 << bits)
        monkeypatch.setattr(arithmetic, "LAST_PRODUCT", 1 << 2 * bits - 4)
        plan = arithmetic.Arithmetic(schedule, proof.terms)
        needs = [("last", (dot.left.tensor, dot.right.tensor), 1, 1 << 2 * bits - 4) for dot in schedule.dots]
        for tensor in schedule.tensors:
            needs += needs_of_entries(tensor, plan.bounds, divisors[tensor] << bits)
        guarded |= kinds_guarded(needs, plan.bounds, plan.guards)
    assert guarded == {"entry", "last"}


def test_the_limits_are_those_of_the_machines_numbers():
    assert (int16.OPERAND, int16.ENTRY) == (1 << 15, 1 << 31)
    assert int16.DOT <= 1 << 63
    assert float(arithmetic.EXACT - 1) == arithmetic.EXACT - 1
    assert arithmetic.EXACT_IN_SINGLES == 1 << 24
    # A chunk of last products is summed as upper halves of 52 bits each, in a word of 64.
    assert CHUNK * (arithmetic.LAST_PRODUCT >> 51) <= 1 << 63
