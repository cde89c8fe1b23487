"""The command `play`."""

import json
import sys
from collections import Counter
from typing import Any

import click

import squaredeal
from squaredeal.cli import console, shared
from squaredeal.puzzle.rules.table import OPTIONS
from squaredeal.text import counted


def _need_terminal(who: str) -> None:
    screen = sys.stdout if sys.platform == "win32" else sys.stderr  # where Textual draws
    if not (sys.stdin.isatty() and screen.isatty()):
        raise squaredeal.InputError(
            f"{who} needs a terminal. Without one, computers can play: --players strong,random"
        )


def _run(app: Any) -> None:
    app.run()
    if app.return_code:  # Textual has shown the error
        console.settle(console.CRASHED)


def _summary(names: list[str], winners: Counter[int | None]) -> str:
    from squaredeal.game import players

    games = winners.total()
    lines = [f"{counted(games, 'game')}, {winners[None]:,} drawn. A draw scores half."]
    for seat, name in enumerate(names):
        share, low, high = players.score(winners[seat], winners[None], games)
        lines.append(
            f"Player {seat + 1} ({name}): {winners[seat]:,} won, "
            f"score {share:.1%} (95% interval {low:.1%} to {high:.1%})"
        )
    return "\n".join(lines)


def _on_screen(
    puzzle: "squaredeal.Puzzle", names: list[str], seed: int | None, hand: int, gap_turn: bool
) -> list[Any]:
    from squaredeal.cli.tui.duel import DuelApp

    app = DuelApp(puzzle, names, seed, hand, gap_turn)
    _run(app)
    return app.finished


@shared.command(
    epilog=shared.examples(
        "play",
        "play --players human,human --gap-turn",
        "play macmahon --solo",
        "play --players strong,random --games 200",
    )
)
@shared.source
@shared.rules
@click.option("--solo", is_flag=True, help="The solitaire, on any puzzle.")
@click.option(
    "--players",
    "who",
    default="human,strong",
    metavar="A,B",
    show_default=True,
    help="Of human, random and strong. A moves first.",
)
@click.option(
    "--hand", type=click.Choice(["12", "10"]), default="12", show_default=True, help="Tiles for each player."
)
@click.option("--gap-turn", is_flag=True, help="Filling a cell with 3 or 4 neighbours earns another turn.")
@click.option("--games", type=int, default=1, metavar="N", help="For two computers. [default: 1]")
@click.option("--seed", type=int, metavar="N", help="Make the games repeatable.")
@shared.as_json
def play(
    source: str,
    rules: dict[str, Any],
    solo: bool,
    who: str,
    hand: str,
    gap_turn: bool,
    games: int,
    seed: int | None,
    as_json: bool,
) -> None:
    """Play the two-player game, or the solitaire.

    The two-player game takes only the tiles of PUZZLE, and how they turn and match.
    """
    from squaredeal.game import players

    puzzle, names = squaredeal.load(source, **rules), players.names_in(who)
    if games < 1:
        raise squaredeal.InputError("--games must be 1 or more")
    if solo:
        _need_terminal("the solitaire")
        from squaredeal.cli.tui.solo import SoloApp

        _run(SoloApp(puzzle))
        return
    if unused := [f"--{name}" for name, rule in OPTIONS.items() if rule.is_about_board and rules[name]]:
        raise squaredeal.InputError(f"{unused[0]} is for --solo; the two-player game has no fixed board")
    if "human" in names:
        _need_terminal("a human player")
    played = (
        _on_screen(puzzle, names, seed, int(hand), gap_turn)
        if "human" in names
        else players.match(puzzle, names, games, seed, int(hand), gap_turn)
    )
    winners: Counter[int | None] = Counter()
    for game in played:
        winners[game.table.winner] += 1
        if as_json:
            console.show(json.dumps(game.record()))
        console.bar.update("Playing", min(1, winners.total() / games))
    if winners:
        (console.tell if as_json else console.show)(_summary(names, winners))
