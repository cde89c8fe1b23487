"""The computer's players, and matches between them."""

import math
import random
from collections.abc import Callable, Iterator, Sequence

from squaredeal import options
from squaredeal.errors import InputError
from squaredeal.game.rules import Game, Move, Table
from squaredeal.puzzle.puzzle import Puzzle
from squaredeal.text import option, quoted

Player = Callable[[Table, random.Random], Move]


def _at_random(table: Table, rng: random.Random) -> Move:
    return rng.choice(table.moves)


def _strong(table: Table, rng: random.Random) -> Move:
    from squaredeal.game.strong import best_move

    return best_move(table, rng)


COMPUTERS: dict[str, Player] = {"random": _at_random, "strong": _strong}


def names_in(text: str) -> list[str]:
    names = [name.strip().lower() for name in text.split(",")]
    if len(names) != 2:
        raise InputError(f"{option('players')} takes two names, as in human,strong, not {quoted(text)}")
    return [options.one_of(name, ["human", *COMPUTERS], "players") for name in names]


def dice(seed: int | None, game: int, purpose: str) -> random.Random:
    """A random generator for one purpose in one game.

    Deals and moves draw apart, so that a seed deals the same tiles whoever plays.
    """
    return random.Random(None if seed is None else f"{seed:x} {game} {purpose}")


def match(
    puzzle: Puzzle, names: Sequence[str], games: int, seed: int | None, hand: int = 12, gap_turn: bool = False
) -> Iterator[Game]:
    for number in range(games):
        game, rng = Game.deal(puzzle, hand, gap_turn, dice(seed, number, "deal")), dice(seed, number, "moves")
        while game.table.moves:
            game = game.after(COMPUTERS[names[game.table.player]](game.table, rng))
        yield game


def score(wins: int, draws: int, games: int) -> tuple[float, float, float]:
    """The share of points, a draw being half, and Wilson's (1927) 95% interval for it."""
    share, slack = (wins + draws / 2) / games, 1.96**2 / games
    reach = math.sqrt(slack * share * (1 - share) + slack**2 / 4)
    return (
        share,
        max(0, (share + slack / 2 - reach) / (1 + slack)),
        min(1, (share + slack / 2 + reach) / (1 + slack)),
    )
