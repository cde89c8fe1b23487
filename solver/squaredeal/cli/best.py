"""The command `best`."""

from typing import Any

import click

import squaredeal
from squaredeal.cli import console, shared


@shared.command(
    epilog=shared.examples(
        "best damaged.txt --match halves",
        "best eternity.txt --border 0 --time-limit 600 --output best.json",
        "best eternity.txt --border 0 --start best.json --format link",
    )
)
@shared.source
@shared.rules
@click.option(
    "--time-limit", type=float, default=10.0, metavar="SECONDS", show_default=True, help="Time to spend."
)
@click.option("--seed", type=int, default=0, metavar="N", help="Search in another way.")
@click.option("--start", metavar="FILE", help="Go on from this layout, or viewer link.")
@shared.jobs
@click.option(
    "--format",
    "form",
    type=click.Choice(["picture", "line", "json", "link"]),
    help="[default: picture; line in a file]",
)
@click.option(
    "-o", "--output", metavar="FILE", help="Always holds the best so far. A .svg, .png or .pdf file is drawn."
)
@shared.art
@shared.force
@shared.as_json
def best(
    source: str,
    rules: dict[str, Any],
    start: str | None,
    form: str | None,
    output: str | None,
    as_json: bool,
    **how: Any,
) -> None:
    """Find the layout with the most matching joins, when there is no tiling to be found.

    It exits with 0 at its time limit, and 1 only if the tiles, pins and border alone cannot be kept.
    """
    if as_json and form not in (None, "json"):
        raise squaredeal.InputError(f"--json cannot go with --format {form}")
    puzzle, scores = console.load(source, rules), []

    def tell_score(layout: "squaredeal.Layout") -> None:
        scores.append(layout.matched)
        if len(scores) > 1 and not console.bar.is_possible():
            console.note(f"So far: {layout.matched:,} of {layout.joins:,} joins match.")

    layout = squaredeal.best(
        puzzle,
        start=start and console.text_or_path(start),
        format="json" if as_json else form,
        on_better=tell_score,
        progress=console.bar,
        **console.destination(output),
        **how,
    )
    if layout is None:
        console.settle(console.NO_TILING)
    console.tell_rules(puzzle)
    console.tell(
        f"Best: {layout.score_in_words()}."
        if layout
        else "No layout keeps to the tiles, the pins and the border."
    )
