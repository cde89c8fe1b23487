"""The built-in puzzles, as the data of ordinary JSON puzzle files."""

from itertools import product
from typing import Any


def all_tiles(colours: str) -> list[str]:
    """Every way to colour a square's four edges, turns counted once: MacMahon's squares for three colours."""
    tiles: list[str] = []
    for edges in map("".join, product(colours, repeat=4)):
        if not any(edges[n:] + edges[:n] in tiles for n in range(4)):
            tiles.append(edges)
    return tiles


PUZZLES: dict[str, dict[str, Any]] = {
    "5x5": {"rows": 5, "cols": 5, "tiles": [*all_tiles("RGB"), "****"]},
    "4x6": {"rows": 4, "cols": 6, "tiles": all_tiles("RGB")},
    "macmahon": {"rows": 4, "cols": 6, "border": "R", "tiles": all_tiles("RGB")},
}
