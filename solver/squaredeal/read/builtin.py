"""The built-in puzzles, as the data of ordinary JSON puzzle files."""

from itertools import product
from typing import Any


def all_tiles(colours: str, sides: int = 4) -> list[str]:
    """Every way to colour a tile's sides, turns counted once: MacMahon's squares for three colours."""
    tiles: list[str] = []
    for edges in map("".join, product(colours, repeat=sides)):
        if not any(edges[n:] + edges[:n] in tiles for n in range(sides)):
            tiles.append(edges)
    return tiles


ASSUMED = ("5x5", "4x6")  # the puzzles whose tiles stand in for those of the boxed game
PUZZLES: dict[str, dict[str, Any]] = {
    "5x5": {"rows": 5, "cols": 5, "tiles": [*all_tiles("RGB"), "****"]},
    "4x6": {"rows": 4, "cols": 6, "tiles": all_tiles("RGB")},
    "macmahon": {"rows": 4, "cols": 6, "border": "R", "tiles": all_tiles("RGB")},
    "triangles": {"shape": "triangle", "board": "hexagon:2", "border": "R", "tiles": all_tiles("RGBY", 3)},
    "corners": {"rows": 4, "cols": 6, "match": "corners", "tiles": all_tiles("RGB")},
}
