"""`play`"""

import json
import sys
from collections import Counter
from typing import Any

import click

from squaredeal import options
from squaredeal.cli import console, shared
from squaredeal.errors import InputError, quoted
from squaredeal.formats.loading import load
from squaredeal.game import players
from squaredeal.game.rules import Game
from squaredeal.model.puzzle import Puzzle


def _names(text: str) -> list[str]:
    names = [name.strip().lower() for name in text.split(",")]
    if len(names) != 2:
        raise InputError(f"--players takes two names, as in human,strong, not {quoted(text)}")
    return [options.one_of(name, ["human", *players.COMPUTERS], "players") for name in names]


def _need_terminal(who: str) -> None:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise InputError(f"{who} needs a terminal. Without one, computers can play: --players strong,random")


def _summary(names: list[str], winners: Counter[int | None]) -> str:
    games = winners.total()
    lines = [f"{games:,} game{'s' * (games != 1)}, {winners[None]:,} drawn. A draw scores half."]
    for seat, name in enumerate(names):
        share, low, high = players.score(winners[seat], winners[None], games)
        lines.append(
            f"Player {seat + 1} ({name}): {winners[seat]:,} won, "
            f"score {share:.1%} (95% interval {low:.1%} to {high:.1%})"
        )
    return "\n".join(lines)


def _on_screen(puzzle: Puzzle, names: list[str], seed: int | None, hand: int, gap_turn: bool) -> list[Game]:
    from squaredeal.tui.duel import DuelApp

    app = DuelApp(puzzle, names, seed, hand, gap_turn)
    app.run()
    return app.finished


@click.command(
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
    puzzle, names = load(source, **rules), _names(who)
    options.whole(games, "games", 1)
    if solo:
        _need_terminal("the solitaire")
        from squaredeal.tui.solo import SoloApp

        SoloApp(puzzle).run()
        return
    if unused := [f"--{name}" for name in ("board", "border", "hole", "place") if rules[name]]:
        raise InputError(f"{unused[0]} is for --solo; the two-player game has no fixed board")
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
        console.bar("Playing", min(1, winners.total() / games), None)
    if winners:
        (console.tell if as_json else console.show)(_summary(names, winners))
