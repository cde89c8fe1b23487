"""The exhaustive engines, by the name that `engine=` and checkpoints give them."""

from squaredeal.engines.protocol import Engine
from squaredeal.engines.search.engine import SearchEngine
from squaredeal.engines.sieve.engine import SieveEngine

ENGINES: dict[str, Engine] = {engine.name: engine for engine in (SearchEngine(), SieveEngine())}
