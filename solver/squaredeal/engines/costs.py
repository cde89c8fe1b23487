"""What each step of work costs, in seconds on one reference core. `benchmarks/costs.py` refits these.

They are constants, not timings, so that the same question gets the same plan however busy the machine is.
The costs of counting depend on the processor, through its vector instructions. The search's must not:
it decides the order of a listing, which is the same on every machine.
"""

from collections.abc import Mapping

from squaredeal.engines.jit.processor import HAS_FMA, LANES

Steps = Mapping[str, float]  # how many of each step

SECONDS: dict[str, float] = {
    "plain node": 19e-9,
    "plain word": 5e-9,  # for each further word in a set of faces
    # The batch tree, for each node
    "batch node": 2.4e-9,
    "batch word": 0.5e-9,  # for each word of its state
    "batch strip": 1.4e-9,  # if it lays strips
    "batch lex-leader": 40e-9,  # if it checks symmetries
    # The memo tree, for each node
    "memo node": 14e-9,
    # The constrained tree, for each node
    "constrained node": 50e-9,
    "constrained cell": 1.5e-9,
    "constrained word": 0.5e-9,  # for each word of each cell's set of faces
    "constrained symmetry": 5e-9,
    "chosen cell": 5e-6,  # for each cell of each node of a strategy that a user wrote
    # Planning a search
    "tree cell": 1.5e-4,  # building a tree's tables and probing it once, for each cell
    "probe": 3e-4,  # apart from its nodes
    # The sieve
    "sieve vector operation": 0.3e-9,  # one instruction on a whole vector of terms
    "sieve weight": 1.5e-9,  # for each kind of each term that is evaluated
    "sieve term": 1.5e-9,  # for each term, evaluated or not
    "sieve factor": 4e-6,
    "sieve factor kind": 0.5e-6,
    "sieve factor spare": 0.15e-6,  # for each kind and spare tile
    "sieve region": 60e-6,  # planning how to build one
    "sieve cell": 4e-4,  # the least planning, for each cell
    # The sampler
    "sampler try": 0.9e-6,
    "numbered draw": 5e-11,  # for each term of the sieve, and each of the sampler's states
    # Meeting in the middle
    "meet layout": 1.0e-9,  # of a half: tallying it, or looking it up
    "meet vector": 0.5e-9,  # one set against a vector of them
    "meet bucket": 4.5e-9,  # for each pair that is looked at
    "meet listed": 14e-9,  # each layout of a quarter
    "meet key": 11e-9,
    "meet cut": 15e-9,  # each colouring
    "meet part": 0.003,
    "meet pair of cells": 3e-5,  # planning a part
    # The transfer matrix
    "transfer cell": 5e-5,
    "transfer colouring": 6e-8,  # of the open joins, at each cell
    # The beam
    "beam level": 1.5e-4,
    "beam state": 1e-7,
    "beam word": 2e-9,  # for each word of a set of faces, in each state
    # Writing
    "listed tiling": 1e-7,
}
_WITHOUT_FMA = 4  # times as long, for the sieve's vector operations
LOOK_UP_NODES = 12  # a look-up in the memo tree's table, in nodes: it nearly always misses the cache
PROBE_NODES = 3  # a node of a probe, in nodes of a plain search


def seconds(steps: Steps) -> float:
    return sum(SECONDS[step] * number for step, number in steps.items())


def vector_steps(operations: float) -> Steps:
    """One term's share of operations that work on a whole vector of terms."""
    return {"sieve vector operation": operations / LANES * (1 if HAS_FMA else _WITHOUT_FMA)}
