"""The command `scan`."""

from typing import Any

import click

import squaredeal
from squaredeal.cli import console, shared
from squaredeal.text import printable


@shared.command(
    epilog=shared.examples(
        "scan box.jpg --output box.json --review edges.png", "scan top.jpg bottom.jpg --tiles 25"
    )
)
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True)
@shared.rules
@click.option("--tiles", type=int, metavar="N", help="How many tiles there are, if you know.")
@click.option("--colours", "--colors", type=int, metavar="N", help="How many colours, or whole pictures.")
@click.option("-o", "--output", metavar="FILE", help="Save the puzzle here, with the pictures of its tiles.")
@click.option("--review", metavar="FILE", help="Draw the edges in their groups: .svg, .png or .pdf.")
@click.option("--accept", is_flag=True, help="You have checked the reading, so leave out its doubts.")
@shared.force
@shared.as_json
def scan(
    images: tuple[str, ...], rules: dict[str, Any], as_json: bool, output: str | None, **how: Any
) -> None:
    """Read a box from photographs of its tiles."""
    file = None if output == "-" else output
    found = squaredeal.scan(images, output=file, **how, **rules)
    if as_json or file is None:
        console.show_result(found, as_json)
    console.tell_rules(found.puzzle)
    for doubt in found.doubts:
        console.tell(printable(f"In doubt: {doubt}."))
    if found.doubts:
        console.tell(
            "No question is answered until those are settled. Open the picture with `squaredeal serve`; "
            "or check the edges with --review edges.png, and scan again with --accept."
        )
