"""`count`"""

import json
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from squaredeal.cli import console, shared
from squaredeal.errors import InputError, TimeLimitReached
from squaredeal.formats.numbers import digits, duration
from squaredeal.options import Method

if TYPE_CHECKING:
    from squaredeal.tasks.count import Counting

_CONVENTIONS = {
    "none": ("Tilings", "two differ if any cell shows other edges"),
    "rotation": ("Up to rotation", "turning the board makes no new tiling"),
    "reflection": ("Up to reflection", "turning or flipping the board makes no new tiling"),
    "colours": ("Up to symmetry", "turning, flipping or swapping colours makes no new tiling"),
    "labelled": ("Labelled", "identical tiles, and turns that look alike, told apart"),
}


def _labelled(counting: "Counting") -> int | None:
    ways = counting.puzzle.labellings
    return None if ways is None or counting.total is None else ways * counting.total


def _record(counting: "Counting", up_to: str, answer: int | None) -> dict[str, Any]:
    def exact(number: int | None) -> str | None:
        return None if number is None else digits(number)

    return {
        "count": exact(answer),
        "complete": answer is not None,
        "engine": counting.recipe.get("engine"),
        "strategy": counting.recipe.get("strategy"),
        "seconds": round(counting.control.elapsed(), 6),
        "up_to": up_to,
        "rules": counting.puzzle.rules,
        "labelled": exact(_labelled(counting)),
    }


def _report(counting: "Counting", up_to: str, answer: int) -> str:
    puzzle, control, seconds = counting.puzzle, counting.control, counting.control.elapsed()
    figures = {"none": counting.total, up_to: answer}
    if up_to == "none":  # not asked for, so it must not keep anyone waiting
        figures["colours"] = None
        counting.control = control.within(max(3, seconds / 4))
        with suppress(TimeLimitReached):
            figures["colours"] = counting.run("colours")
    if labelled := _labelled(counting):
        figures["labelled"] = labelled
    shown = {
        name: "(slow: use --up-to colours)" if n is None else digits(n, True) for name, n in figures.items()
    }
    spare, colours = f" ({puzzle.spares} spare)" * bool(puzzle.spares), len(puzzle.palette)
    how = " ".join(
        ["the", counting.recipe["engine"], *(f"({v})" for k, v in counting.recipe.items() if k == "strategy")]
    )
    rows = [
        (
            "Puzzle",
            f"{puzzle.name}: board {puzzle.board}, tiles {len(puzzle.tiles)}{spare}, colours {colours}",
        ),
        ("Rules", shared.rules_in_words(puzzle)),
        *((_CONVENTIONS[name][0], f"{n}\n({_CONVENTIONS[name][1]})") for name, n in shown.items()),
        ("Counted", f"by {how}, in {duration(control.elapsed())}"),
    ]
    indent = max(len(title) for title, _ in rows) + 2
    return "\n".join(
        f"{title}:".ljust(indent) + text.replace("\n", "\n" + " " * indent) for title, text in rows
    )


@click.command(
    epilog=shared.examples(
        "count 4x6",
        "count macmahon --up-to colours --json",
        "count 5x5 --place '3,3=****'",
        "count big.txt --border 0 --checkpoint big.ckpt --time-limit 3600",
    )
)
@shared.source
@shared.rules
@shared.up_to
@shared.engine
@shared.strategy
@shared.without
@shared.memory
@shared.jobs
@shared.time_limit
@shared.checkpoint
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option("--show", is_flag=True, help="Draw one tiling too.")
@shared.as_json
def count(
    source: str,
    rules: dict[str, Any],
    up_to: str,
    jobs: int | None,
    time_limit: float | None,
    checkpoint: str | None,
    scheduler: str | None,
    show: bool,
    as_json: bool,
    **method: Any,
) -> None:
    """Count the tilings exactly."""
    if show and as_json:
        raise InputError("--show draws a picture, so it cannot go with --json")
    puzzle, how = shared.read_puzzle(source, rules), Method.of(**method)
    from squaredeal.cli.output import Printer
    from squaredeal.tasks.count import Counting
    from squaredeal.tasks.solve import any_tiling

    counting = Counting(puzzle, how, shared.control(jobs, time_limit, scheduler))
    try:
        answer = counting.run(up_to, checkpoint)
    except TimeLimitReached as stop:
        if as_json:
            console.show(json.dumps(_record(counting, up_to, None) | {"done": stop.done}))
        if counting.total is not None:
            console.tell(
                f"The total is {digits(counting.total, True)}; sorting it into classes is unfinished."
            )
        console.tell(
            "Run the same command to go on." if checkpoint else "With --checkpoint FILE it could go on."
        )
        raise
    console.show(
        json.dumps(_record(counting, up_to, answer)) if as_json else _report(counting, up_to, answer)
    )
    if not answer:
        shared.explain_no_tiling(puzzle, counting.control)
    elif show and (tiling := any_tiling(puzzle, shared.control(jobs, time_limit))):
        console.show("")
        Printer(puzzle, "picture", None).print([tiling])
