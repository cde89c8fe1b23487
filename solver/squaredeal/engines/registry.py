"""The exhaustive engines, by the name that `engine=` and checkpoints give them."""

from collections.abc import Iterator, Mapping
from importlib import import_module

from squaredeal.engines.protocol import Engine

_CLASSES = {
    "plain": "PlainEngine",
    "search": "SearchEngine",
    "sieve": "SieveEngine",
    "meet": "MeetEngine",
    "transfer": "TransferEngine",
}


class _Engines(Mapping[str, Engine]):
    """The engines by name.

    Each is imported when it is first wanted, as that takes longer than a small solve.
    """

    def __getitem__(self, name: str) -> Engine:
        class_name = _CLASSES[name]
        return getattr(import_module(f"squaredeal.engines.{name}.engine"), class_name)()

    def __iter__(self) -> Iterator[str]:
        return iter(_CLASSES)

    def __len__(self) -> int:
        return len(_CLASSES)


ENGINES: Mapping[str, Engine] = _Engines()
