"""The command `serve`."""

import threading
import webbrowser
from typing import Any

import click

import squaredeal
from squaredeal.cli import console, shared


@shared.command(epilog=shared.examples("serve", "serve my-box.txt --port 0 --no-browser"))
@click.argument("source", metavar="[PUZZLE]", required=False)
@shared.rules
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8642,
    metavar="N",
    help="0 picks a free one. [default: 8642]",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--phone", is_flag=True, help="Let a phone on your home network open the page, by a QR code.")
def serve(source: str | None, rules: dict[str, Any], port: int, no_browser: bool, phone: bool) -> None:
    """Open a page on this machine, to enter tiles, solve, play and print."""
    from squaredeal.page.serving import server

    def announce(address: str, invitation: "server.Invitation | None") -> None:
        console.show(address)
        if invitation:
            console.show("\n".join(invitation.addresses))
            console.tell(f"{invitation.code_as_text()}\nPoint a phone's camera at that. {invitation.warning}")
        console.tell("Keep this running while you use the page. Ctrl-C stops it.")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    is_given = source is not None or any(value not in (None, (), []) for value in rules.values())
    server.serve(
        port, squaredeal.draw(source or "5x5", **rules).puzzle if is_given else None, announce, phone
    )
