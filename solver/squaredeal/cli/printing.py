"""The commands `draw` and `challenge`."""

import sys
from typing import Any

import click

import squaredeal
from squaredeal.cli import console, shared
from squaredeal.text import counted, printable

_PAPER = click.Choice(["a4", "letter"], case_sensitive=False)


@shared.command(
    epilog=shared.examples(
        "draw my-box.txt", "draw owls.json --cut-out --size 60 --art pictures --output owls.pdf"
    )
)
@shared.source
@shared.rules
@click.option("-o", "--output", metavar="FILE", help="Draw in a .svg, .png or .pdf file.")
@click.option("--cut-out", is_flag=True, help="Lay the tiles on paper, shuffled and turned, with cut marks.")
@click.option("--size", type=float, metavar="MM", help="A cut-out tile's width. [default: 45]")
@click.option("--paper", type=_PAPER, help="For the cut-outs. [default: a4]")
@shared.art
@shared.force
def draw(source: str, rules: dict[str, Any], **how: Any) -> None:
    """Show the puzzle as it was read, or print its tiles to cut out."""
    drawing = squaredeal.draw(source, **how, **rules)
    if how["output"] is None:
        console.show(drawing.text(console.wants_colour(sys.stdout)))
    else:
        console.tell_rules(drawing.puzzle)


@shared.command(
    epilog=shared.examples(
        "challenge --number 20 --output book.pdf", "challenge my-box.txt --level easy --output easy.json"
    )
)
@shared.source
@shared.rules
@click.option("--number", type=int, default=1, metavar="N", show_default=True, help="How many.")
@click.option(
    "--level", type=click.Choice(["easy", "medium", "hard", "mixed"]), default="mixed", show_default=True
)
@click.option("--seed", type=int, metavar="N", help="Make them repeatable.")
@click.option("-o", "--output", metavar="FILE", help="Write here. A .pdf file is a booklet.")
@click.option("--paper", type=_PAPER, default="a4", show_default=True, help="For a booklet.")
@click.option("--site", metavar="ADDRESS", help="Print a link for each, to the page at this address.")
@shared.art
@shared.force
@shared.time_limit
def challenge(source: str, rules: dict[str, Any], output: str | None, **how: Any) -> None:
    """Make challenges: a few tiles laid, and exactly one way to finish.

    Each is printed as a JSON puzzle on one line, from easy to hard.
    """
    from squaredeal.questions.challenge import check_site

    if (site := how.pop("site")) is not None:
        check_site(site)
    puzzle, file = console.load(source, rules, how), None if output == "-" else output

    def deliver(made: "list[squaredeal.Challenge]") -> None:
        if site is not None or file is None:
            for each in made:
                console.show(str(each) if site is None else each.link(site))
        if file is not None and made:
            console.note(f"Wrote {counted(len(made), 'challenge')} to {printable(file)}.")

    try:
        made = squaredeal.challenge(puzzle, output=file, progress=console.bar, **how)
    except squaredeal.TimeLimitReached as stop:
        deliver(stop.partial or [])
        raise
    deliver(made)
    if not made:
        console.settle(console.NO_TILING)
        console.tell("A challenge needs a puzzle that has a tiling.")
        console.explain_no_tiling(puzzle, None, how["time_limit"])
