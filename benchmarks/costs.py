"""Refits the constants in engines/costs.py."""

import time

import numpy as np
from scipy.optimize import nnls

from harness import Report, parser
from squaredeal import generate, load
from squaredeal.engines import costs
from squaredeal.engines.choosing import budgets, requests
from squaredeal.engines.registry import ENGINES
from squaredeal.engines.search.job import Tactics
from squaredeal.engines.search.path_range import END, START
from squaredeal.engines.search.plan import SearchPlan
from squaredeal.options import Method

SEARCHED = [("7x7", 10, True), ("7x7", 12, False), ("9x9", 12, True), ("12x12", 14, True), ("5x6", 3, True)]
TACTICS = [Tactics("rows"), Tactics("rows", strips=True), Tactics("constrained"), Tactics("memo")]
SIEVED = [
    ("4x6", "1x24"),
    ("4x6", "3x3"),
    ("4x6", "2x12"),
    ("4x6", "4x6"),
    ("5x5", "4x4"),
    ("5x5", "4x5"),
    ("5x5", "5x5"),
]


def search_timings():
    for board, colours, frame in SEARCHED:
        request = requests.for_tilings(generate(board, colours, frame=frame, seed=1), Method())
        for tactics in TACTICS:
            tree = SearchPlan(request, tactics).tree(0)
            tree.walk(START, END, lambda _: False)
            began = time.perf_counter()
            work = tree.walk(START, END, lambda _, began=began: time.perf_counter() < began + 0.25).work
            yield {step: n * work for step, n in tree.node_steps.items()}, time.perf_counter() - began


def sieve_timings():
    for name, board in SIEVED:
        job = ENGINES["sieve"].plan(requests.for_tilings(load(name, board=board), Method()), budgets.effort())
        job.run(job.units()[0], 0)
        began = time.perf_counter()
        job.run(job.units()[0], 100)
        yield job.adders[0].steps(), time.perf_counter() - began


def fitted(timings):
    """Non-negative least squares (Lawson and Hanson, 1974) on the relative errors."""
    steps = [
        step
        for step in costs.SECONDS
        if sum(each.get(step, 0) * costs.SECONDS[step] / s > 0.02 for each, s in timings) > 1
    ]
    shares = np.array(
        [[each.get(step, 0) * costs.SECONDS[step] / seconds for step in steps] for each, seconds in timings]
    )
    # A weak pull towards the present values settles the steps that the timings cannot tell apart.
    factors, _ = nnls(
        np.vstack([shares, 0.1 * np.eye(len(steps))]), np.append(np.ones(len(timings)), [0.1] * len(steps))
    )
    return {step: costs.SECONDS[step] * factor for step, factor in zip(steps, factors)}


def main():
    with Report("Costs", "costs.py --output results/costs.md", parser(__doc__).parse_args().output) as report:
        refit = fitted([*search_timings(), *sieve_timings()])
        report.say("Nanoseconds a step. To adopt a fit, copy it into `solver/squaredeal/engines/costs.py`.")
        report.table(
            ["step", "in use", "fitted here"],
            [[s, f"{1e9 * costs.SECONDS[s]:.3g}", f"{1e9 * n:.3g}"] for s, n in refit.items()],
        )


if __name__ == "__main__":
    main()
