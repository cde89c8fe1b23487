"""The command `site`."""

from pathlib import Path

import click

from squaredeal.cli import console, shared
from squaredeal.text import printable


@shared.command(epilog=shared.examples("site public"))
@click.argument("folder", type=click.Path(path_type=Path))
def site(folder: Path) -> None:
    """Write the page as static files, which need no install to use.

    Any file server can host them. The solver then runs in each visitor's browser.
    """
    from squaredeal.page.site.building import build

    console.note(
        f"Wrote {build(folder) / 1e6:.0f} MB to {printable(str(folder))}. Any file server can host it."
    )
