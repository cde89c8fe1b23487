"""Times every public function and every call of the page, on a small input and on a large one."""

import base64
import logging
import tempfile
import threading
import time
from functools import partial
from itertools import islice
from pathlib import Path

import squaredeal as sd
from harness import EXAMPLES, Report, forget_puzzles, parser
from squaredeal.page.calls.job import Job
from squaredeal.page.calls.table import CALLS

FOLDER = tempfile.TemporaryDirectory()
NINE, BOX = sd.load(EXAMPLES / "halves-by-suffix.csv"), sd.load("5x5")
WIDE = sd.generate("30x30", 100, frame=True, seed=1)
FRAMED = sd.generate("6x6", 8, frame=True, seed=1)
ELSEWHERE = {
    "scan": "[reading photographs](scan.md)",
    "outline": "[reading photographs](scan.md)",
    "count_many": "[many puzzles](many.md)",
    "bench": "[search strategies](strategies.md)",
}
NAMES = {NINE: "nine tiles", BOX: "the 5x5", WIDE: "a framed 30x30", FRAMED: "a framed 6x6"}


def spoilt(puzzle):
    """With one edge changed, so that it has no tiling."""
    data = puzzle.as_dict()
    data["tiles"][0][0] = next(
        edge for tile in data["tiles"] for edge in tile if edge not in data["tiles"][0]
    )
    return sd.load(data, as_written=True)


def first(puzzle):
    return next(sd.solve(puzzle, limit=1))


def output(name):
    return Path(FOLDER.name) / name


def functions():
    """Each has a name, a large input, and a function that prepares for a puzzle and returns what to time."""
    yield "load", WIDE, lambda p: lambda text=p.as_json().encode(): sd.load(text)  # noqa: B008
    yield "count", BOX, lambda p: lambda: sd.count(p)
    yield "count_report, up to colours", BOX, lambda p: lambda: sd.count_report(p, up_to="colours")
    yield "solve, one tiling", WIDE, lambda p: lambda: first(p)
    yield "solve, up to 100,000", BOX, lambda p: lambda: list(islice(sd.solve(p), 100_000))
    for form, most in (("line", 10**6), ("json", 10**4), ("picture", 10**4)):
        write = partial(sd.write_tilings, output=output("tilings"), format=form, limit=most)
        yield f"write_tilings, up to {most:,} as {form}", BOX, lambda p, write=write: lambda: write(p)
    yield "pick, the first", BOX, lambda p: lambda: sd.pick(p, 1)
    yield "pick, the middle one", BOX, lambda p: lambda middle=sd.count(p) // 2: sd.pick(p, middle)  # noqa: B008
    yield "pick, at random", BOX, lambda p: lambda: sd.pick(p, random=1, seed=1)
    yield "write_picks, 10 at random", FRAMED, lambda p: lambda: sd.write_picks(p, output("p"), random=10)
    yield "tally, one cell", BOX, lambda p: lambda: sd.tally(p, cell=[(1, 1)])
    yield "hint", BOX, lambda p: lambda: sd.hint(p)
    yield "verify", WIDE, lambda p: lambda tiling=first(p): sd.verify(p, tiling)  # noqa: B008
    yield "draw", WIDE, lambda p: lambda: sd.draw(p, output=output("d.svg"))
    yield "export", FRAMED, lambda p: lambda: sd.export(p).text
    yield "generate", WIDE, lambda p: lambda: sd.generate(str(p.board), seed=1)
    yield "estimate", BOX, lambda p: lambda: sd.estimate(p)
    for level in ("easy", "hard"):
        yield f"challenge, {level}", BOX, lambda p, level=level: lambda: sd.challenge(p, level=level, seed=1)
    yield "best", FRAMED, lambda p: lambda: sd.best(p)
    yield "repair", FRAMED, lambda p: lambda bad=spoilt(p): sd.repair(bad)  # noqa: B008
    yield "diagnose", FRAMED, lambda p: lambda bad=spoilt(p): sd.diagnose(bad)  # noqa: B008
    yield "explain", FRAMED, lambda p: lambda bad=spoilt(p): sd.explain(bad)  # noqa: B008


def ask(name, /, **data):
    return CALLS[name](data, Job(lambda news: None, threading.Event()))


def moves(puzzle, number):
    cells = ask("tilings", puzzle=puzzle.as_dict())["tilings"][0]["cells"]
    places = zip(puzzle.cells, cells[:number])
    return [
        {"row": row, "col": col, "tile": cell["tile"], "edges": cell["edges"]} for (row, col), cell in places
    ]


def page_calls():
    def call(name, more=lambda puzzle: {}, **data):
        def prepare(puzzle):
            given = {"puzzle": puzzle.as_dict(), "colours": [], **data, **more(puzzle)}
            return lambda: ask(name, **given)

        return prepare

    def as_file(puzzle):
        return {"content": base64.b64encode(puzzle.as_json().encode()).decode(), "name": "puzzle.json"}

    def solved(puzzle):
        return {"cells": ask("tilings", puzzle=puzzle.as_dict())["tilings"][0]["cells"]}

    yield "read", WIDE, call("read", as_file)
    yield "amend", WIDE, call("amend", rule="flip", value=True)
    yield "look", WIDE, call("look")
    yield "check", WIDE, call("check")
    yield "tilings", BOX, call("tilings")
    yield "numbered", BOX, call("numbered", number="2", count="4")
    yield "counts", BOX, call("counts")
    yield "joins", BOX, call("joins", lambda p: {"margins": [0.5] * 4 * len(p.tiles)})
    yield "closest", FRAMED, call("closest")
    yield "position", WIDE, call("position", laid=[])
    for number in (1, 2, 4, 8):
        yield f"ways, with {number} laid", BOX, call("ways", lambda p, n=number: {"laid": moves(p, n)})
    yield "hint", BOX, call("hint", laid=[])
    yield "challenge", BOX, call("challenge", level="hard")
    yield "booklet of 4", BOX, call("booklet", number=4, level="easy", paper="a4")
    yield "cut_outs", FRAMED, call("cut_outs", size=40, paper="a4")
    yield "picture", WIDE, call("picture", solved)
    yield "unprintable", WIDE, call("unprintable")
    duel = {"hand": 12, "gap": False, "seed": 1, "moves": [], "opponent": "strong"}
    yield "duel", BOX, lambda _: call("duel", **duel)(BOX)
    yield "start", BOX, lambda _: lambda: ask("start", name="5x5")


def milliseconds(work):
    """The best of three rounds, after one to warm up; or only one, if it is long."""
    times = []
    while len(times) < 4 and sum(times[1:]) < 1:
        forget_puzzles()
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return f"{1000 * min(times):,.1f}"


def main():
    options = parser(__doc__)
    options.add_argument("--only", default="", help="time just the rows whose names have this")
    given = options.parse_args()
    logging.disable(logging.WARNING)
    with Report("Every function", "functions.py --output results/functions.md", given.output) as report:
        report.say("Milliseconds in a warm process, on every core; the best of up to 3 rounds.")
        for title, rows in (("The Python API", functions()), ("The page's calls", page_calls())):
            report.say(f"## {title}")
            report.table(
                ["", "nine tiles", "a large input", "which is"],
                [
                    [name, milliseconds(prepare(NINE)), milliseconds(prepare(large)), NAMES[large]]
                    for name, large, prepare in rows
                    if given.only in f"{title} {name}"
                ],
            )
        timed = "; ".join(f"`{name}` in {place}" for name, place in ELSEWHERE.items())
        report.say(f"These have reports of their own: {timed}.")


if __name__ == "__main__":
    main()
