"""The command `count`."""

import json
from pathlib import Path
from typing import Any

import click

import squaredeal
from squaredeal.cli import console, shared
from squaredeal.text import digits, option

_ONLY_FOR_ONE_PUZZLE = (
    "source", "check", "engine", "strategy", "without", "memory", "checkpoint", "scheduler", "show",
    "certificate",
)  # fmt: skip


def _tell_stopped(report: "squaredeal.CountReport", as_json: bool, has_checkpoint: bool) -> None:
    console.settle(console.OUT_OF_TIME)
    if as_json:
        console.show_result(report, as_json)
    if report.total is not None:
        console.tell(f"The total is {digits(report.total, True)}; the rest is unfinished.")
    if report.done and report.done > 1e-7:
        console.tell(
            "Run the same command to go on." if has_checkpoint else "With --checkpoint FILE it could go on."
        )


def _count_each(file: str, rules: dict[str, Any], as_json: bool, how: dict[str, Any]) -> None:
    context = click.get_current_context()
    for name in _ONLY_FOR_ONE_PUZZLE:
        if context.get_parameter_source(name) != click.core.ParameterSource.DEFAULT:
            raise squaredeal.InputError(
                f"--each cannot go with {'a PUZZLE' if name == 'source' else option(name)}"
            )
    keywords = {name: how[name] for name in ("up_to", "jobs", "time_limit")}
    for total in squaredeal.count_many(Path(file), **keywords, **rules):
        print(json.dumps({"count": digits(total)}) if as_json else digits(total))


@shared.command(
    epilog=shared.examples(
        "count 4x6",
        "count macmahon --up-to colours --check --json",
        "count macmahon --certificate proof.json",
        "count 5x5 --place '3,3=****'",
        "count big.txt --border 0 --checkpoint big.ckpt --time-limit 3600",
    )
)
@shared.source
@shared.rules
@click.option("--show", is_flag=True, help="Draw one tiling too.")
@shared.up_to
@click.option("--check", is_flag=True, help="Count again by another method. Exits with 1 if it disagrees.")
@click.option(
    "--certificate", metavar="FILE", help="Also write a proof of the total, which anyone can check."
)
@shared.force
@shared.engine
@shared.strategy
@shared.plugin
@shared.without
@shared.memory
@shared.jobs
@shared.time_limit
@shared.checkpoint
@shared.method_option(
    "--scheduler",
    metavar="ADDRESS",
    help="Share the work among machines, through a scheduler of the Dask library.",
)
@click.option("--each", metavar="FILE", help="Count the JSON puzzle on each line of this file.")
@shared.as_json
def count(
    source: str, rules: dict[str, Any], show: bool, as_json: bool, each: str | None, **how: Any
) -> None:
    """Count the tilings exactly.

    PUZZLE is a file of tiles, a photograph, or a built-in puzzle. The default is 5x5, the boxed game, whose
    tiles are our assumption.
    """
    if each:
        return _count_each(each, rules, as_json, how)
    if show and as_json:
        raise squaredeal.InputError("--show draws a picture, so it cannot go with --json")
    puzzle = console.load(source, rules, how)
    try:
        report = squaredeal.count_report(puzzle, overview=not as_json, progress=console.bar, **how)
    except squaredeal.TimeLimitReached as stop:
        _tell_stopped(stop.partial, as_json, how["checkpoint"] is not None)
        raise
    if report.check and not report.check.agrees:
        console.settle(console.DISAGREEMENT)
        console.tell("ERROR: the check DISAGREES. One count is wrong: please report this puzzle.")
    console.show_result(report, as_json)
    if as_json and (
        puzzle.spares or puzzle.origin.is_assumed
    ):  # the JSON gives the rules, but neither of these
        console.tell_rules(puzzle)
    if not report.count:
        console.explain_no_tiling(puzzle, how["jobs"], how["time_limit"])
    elif show:
        console.show("")
        left = how["time_limit"] and max(0, how["time_limit"] - (report.seconds - report.earlier.seconds))
        squaredeal.write_tilings(
            puzzle, **console.destination(None), limit=1, jobs=how["jobs"], time_limit=left
        )
