"""Times the default against every method that could have been named, on small and middling puzzles."""

import logging
import math
import random
import time
from contextlib import suppress

import squaredeal
from harness import Report, endless_puzzles, forget_puzzles, parser

STRATEGIES = ("rows", "corner", "planned", "colour", "frame", "constrained", "memo", "frame-memo")
COUNTING = [{"engine": name} for name in ("plain", "search", "sieve", "meet", "transfer")]
COUNTING += [{"strategy": name} for name in STRATEGIES]
SOLVING = [{"strategy": name} for name in STRATEGIES if "memo" not in name]
ALLOWANCE = 0.002  # seconds that the default may add before its worst case counts against it
FRAME, HALVES, FIXED = {"frame": True}, {"match": "halves"}, {"rotate": False}
GRID = [
    *(("3x3", colours, {}) for colours in (2, 3, 4, 8)),
    *(("3x4", colours, {}) for colours in (3, 5)),
    *(("4x4", colours, {}) for colours in (2, 3, 4, 6, 9, 14)),
    *(("4x5", colours, {}) for colours in (3, 6, 9)),
    *(("5x5", colours, {}) for colours in (2, 10, 12, 20)),
    ("6x6", 15, {}),
    ("6x6", 24, {}),
    ("7x7", 22, {}),
    *(("4x4", colours, FRAME) for colours in (2, 4)),
    *(("5x5", colours, FRAME) for colours in (3, 4, 7)),
    *(("6x6", colours, FRAME) for colours in (7, 10)),
    *(("7x7", colours, FRAME) for colours in (10, 16)),
    ("3x3", 4, HALVES),
    ("4x4", 3, HALVES),
    ("4x4", 6, HALVES),
    ("5x5", 7, HALVES),
    ("4x4", 3, FIXED),
    ("5x5", 5, FIXED),
    ("6x6", 8, FIXED),
    ("triangle:4", 5, {"shape": "triangle"}),
    ("hexagon:2", 12, {"shape": "triangle"}),
    ("hexagon:3", 7, {"shape": "hexagon"}),
    ("4x4", 4, {"match": "corners"}),
]

OTHER_RULES = [  # each has a board, its numbers of tiles, colours and wilds, and any rules
    *(("4x4", 16 - wilds, 8, wilds, {}) for wilds in (1, 2, 4, 8)),
    ("3x3", 16, 4, 0, {}),
    ("3x3", 24, 6, 0, {}),
    ("3x4", 20, 3, 0, {}),
    *(("4x4", 16, colours, 0, {"wrap": wrap}) for colours in (3, 5) for wrap in ("cylinder", "torus")),
    ("4x4", 16, 7, 0, {"flip": True}),
    ("6x6", 3, 4, 0, {"repeat": True}),
    ("7x7", 12, 3, 0, {"repeat": True, **FIXED}),
]


def name_of(description, rules, seed):
    words = (f"{key} {value}".removesuffix(" True") for key, value in rules.items())
    return ", ".join([description, *words, f"seed {seed}"])


def puzzles(seeds):
    for name in ("macmahon", "corners", "triangles"):
        yield name, squaredeal.load(name)
    for seed in seeds:
        for board, colours, wishes in GRID:
            name = name_of(f"{board}, {colours} colours", wishes, seed)
            yield name, squaredeal.generate(board, colours, seed=seed, **wishes)


def under_other_rules(seeds):
    for board in ("6x6", "10x10", "14x14"):
        for name, spec in endless_puzzles(board).items():
            yield name, squaredeal.load(spec)
    for seed in seeds:
        rng = random.Random(seed)
        for board, tiles, colours, wilds, rules in OTHER_RULES:
            dealt = [rng.choices("ABCDEFGHJKLM"[:colours], k=4) for _ in range(tiles)] + ["****"] * wilds
            name = name_of(f"{board}, {tiles} tiles in {colours} colours, {wilds} wilds", rules, seed)
            yield name, squaredeal.load(dealt, board=board, border="free", as_written=True, **rules)


def count(puzzle, **how):
    return squaredeal.count(puzzle, jobs=1, **how)


def solve(puzzle, **how):
    return next(squaredeal.solve(puzzle, limit=1, jobs=1, **how)) is not None


def contest(ask, puzzle, methods, rounds):
    """The least seconds of the default, under "auto", and of each method that finishes within its time."""
    best, answers, entrants = {}, set(), {"auto": {}} | {next(iter(how.values())): how for how in methods}
    for _ in range(rounds):
        for name, how in entrants.items():
            forget_puzzles()
            limit = None if name == "auto" else 1.5 * best["auto"] + 0.01
            with suppress(squaredeal.InputError, squaredeal.TimeLimitReached):
                began = time.perf_counter()
                answers.add(ask(puzzle, time_limit=limit, **how))
                best[name] = min(best.get(name, math.inf), time.perf_counter() - began)
        close = 1.5 * min(seconds for name, seconds in best.items() if name != "auto" or len(best) == 1)
        entrants = {
            name: how for name, how in entrants.items() if name == "auto" or best.get(name, 1e9) <= close
        }
    assert len(answers) == 1, f"the methods disagree: {answers}"
    return best


def compare(report, title, ask, methods, cases, given):
    for how in [{}, *methods]:  # every kernel is loaded before anything is timed
        with suppress(squaredeal.InputError):
            ask(squaredeal.generate("4x4", 6, seed=0), **how)
    rows = []
    for name, puzzle in cases(given.seeds):
        times = contest(ask, puzzle, methods, given.rounds)
        default = times.pop("auto")
        rival, seconds = min(times.items(), key=lambda item: item[1], default=("none", 1.5 * default))
        rows.append((default / seconds, (default - ALLOWANCE) / seconds, name, default, rival, seconds))
        if given.verbose:
            print(f"{name:48}{default / seconds:6.2f}{1000 * default:9.1f} ", end="")
            print(
                *(f"{each} {1000 * times[each]:.1f}" for each in sorted(times, key=times.get)[:5]), flush=True
            )
    mean = math.exp(sum(math.log(row[0]) for row in rows) / len(rows))
    worst = max(row[1] for row in rows)
    report.say(
        f"## {title}\n\nOver {len(rows)} puzzles, the default takes **{mean:.2f}** times as long as the best "
        f"named method (geometric mean). At worst, allowing 2 ms, it takes **{worst:.2f}** "
        "times as long. These are its worst puzzles, in milliseconds:"
    )
    report.table(
        ["puzzle", "default", "best named", "its time", "ratio"],
        [
            [name, f"{1000 * default:.1f}", rival, f"{1000 * seconds:.1f}", f"{ratio:.2f}"]
            for ratio, _, name, default, rival, seconds in sorted(rows, key=lambda row: -row[1])[:8]
        ],
    )


def main():
    options = parser(__doc__)
    options.add_argument("--seeds", type=int, nargs="+", default=[101])
    options.add_argument("--rounds", type=int, default=2)
    options.add_argument("--only", choices=["count", "solve"])
    options.add_argument("--verbose", action="store_true", help="print every puzzle's times")
    given = options.parse_args()
    logging.disable(logging.WARNING)
    with Report("The default method", "choosing.py --output results/choosing.md", given.output) as report:
        report.say(
            f"One thread, in a warm process; the best of {given.rounds} rounds, taking turns. The main "
            "puzzles have 9 to 49 tiles, with open and framed boards, halves, fixed tiles, triangles, "
            "hexagons and corners. The chooser was not tuned on any puzzle here that has a seed."
        )
        if given.only != "solve":
            compare(report, "Counting", count, COUNTING, puzzles, given)
            title = "Counting with wilds, spare tiles, wrapping or endless tiles"
            compare(report, title, count, COUNTING, under_other_rules, given)
        if given.only != "count":
            compare(report, "One tiling", solve, SOLVING, puzzles, given)


if __name__ == "__main__":
    main()
