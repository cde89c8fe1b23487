"""A program that compiles every kernel to WebAssembly, in the folder that it is given.

A kernel learns its types from its first call, so this asks a small question that needs each one. It runs in a
process of its own, since numba's settings are read only once.
"""

import importlib
import pkgutil
import sys
import tempfile
from pathlib import Path

import squaredeal
from squaredeal import engines, game
from squaredeal.engines.jit import kernels, wasm_building
from squaredeal.game import players


def _use_every_kernel() -> None:
    small = squaredeal.generate("4x4", 4, seed=1)
    kernels.load_numba_at_once()
    for engine in ("sieve", "meet"):
        squaredeal.count(small, engine=engine)
    for strategy in ("rows", "memo", "constrained"):
        squaredeal.count("4x6", board="2x2", strategy=strategy)
    squaredeal.count("4x6", board="2x2", engine="plain")
    squaredeal.pick("4x6", random=1)
    with tempfile.TemporaryDirectory() as folder:
        squaredeal.count(["RGBR", "RRGB", "GGBB", "RGRG"], certificate=Path(folder) / "certificate.json")
    list(squaredeal.solve("4x6", board="2x2", up_to="colours", limit=9, strategy="rows"))
    list(squaredeal.count_many([["RGBR", "RRGB", "GGBB", "RGRG"]] * 2))
    squaredeal.best(squaredeal.generate("3x3", 9, seed=1).as_dict()["tiles"], wrap="torus")
    list(players.match(squaredeal.load(), ["strong", "random"], games=1, seed=1))


if __name__ == "__main__":
    _use_every_kernel()
    for package in (engines, game):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)  # so that a kernel which was not used above is an error
    for each in kernels.KERNELS:
        wasm_building.write_module(each, Path(sys.argv[1]))
