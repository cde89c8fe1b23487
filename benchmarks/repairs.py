"""How often `repair` finds the slip that was really made, in a nine-tile picture puzzle."""

import logging
import random
import statistics

import squaredeal
from harness import Report, parser

ANIMALS = ["owl", "fox", "hare", "crow"]
OTHER_END = {"head": "tail", "tail": "head"}


def other_half(name, _):
    animal, end = name.split("/")
    return f"{animal}/{OTHER_END[end]}"


def other_animal(name, rng):
    animal, end = name.split("/")
    return f"{rng.choice([each for each in ANIMALS if each != animal])}/{end}"


def misspelt(name, rng):
    at = rng.randrange(name.index("/"))
    return name[:at] + name[at] + name[at:]


SLIPS = {"the other half": other_half, "another animal": other_animal, "a doubled letter": misspelt}


def box(seed):
    """A set with one solution, as a shop would sell it."""
    made = squaredeal.generate("3x3", len(ANIMALS), match="halves", distinct=True, unique=True, seed=seed)
    palette, names = made.palette, {}
    pairs = [(half, mate) for half, mate in enumerate(palette.mates) if half < mate]
    for animal, pair in zip(ANIMALS, pairs):
        names |= {palette.name(half): f"{animal}/{end}" for half, end in zip(pair, OTHER_END)}
    return [[names[edge] for edge in tile] for tile in made.as_dict()["tiles"]]


def trials(slip, boxes):
    """For each slip that leaves no tiling: the true mend, and the repairs that were found."""
    for seed, tiles in enumerate(boxes):
        rng, typed = random.Random(seed), [list(tile) for tile in tiles]
        tile, side = rng.randrange(9), rng.randrange(4)
        typed[tile][side] = slip(typed[tile][side], rng)
        if not (found := squaredeal.repair(typed, match="halves", as_written=True)).solvable:
            yield (tile + 1, tuple(tiles[tile])), found.repairs


def row(name, slip, boxes):
    results = list(trials(slip, boxes))
    listed = [(true, [(each.tile, each.edges) for each in repairs]) for true, repairs in results]
    named = [(true, repairs[0]) for true, repairs in results if repairs and repairs[0].has_evidence]
    return [
        name,
        len(results),
        f"{statistics.median(len(mends) for _, mends in listed):g}",
        sum(true in mends for true, mends in listed),
        sum(mends[:1] == [true] for true, mends in listed),
        len(named),
        sum(true[0] == first.tile for true, first in named),
    ]


def main():
    options = parser(__doc__)
    options.add_argument("--boxes", type=int, default=40)
    given = options.parse_args()
    logging.disable(logging.WARNING)
    boxes = [box(seed) for seed in range(given.boxes)]
    with Report(
        "Finding a slip", "repairs.py --output results/repairs.md", given.output, timed=False
    ) as report:
        report.say(
            f"Each of {given.boxes} generated nine-tile picture puzzles, with four animals and one solution, "
            "gets one slip in one edge. A try counts if it leaves no tiling."
        )
        heading = ["slip", "tries", "mends (median)", "true one listed", "true one first"]
        report.table(
            [*heading, "a tile is named", "and rightly"], [row(*each, boxes) for each in SLIPS.items()]
        )


if __name__ == "__main__":
    main()
