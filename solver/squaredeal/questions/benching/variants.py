"""What `--strategy` names: a strategy or an engine, with settings such as `rows:without=symmetry`."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from squaredeal import options
from squaredeal.engines.choosing import plugins
from squaredeal.engines.search.engine import STRATEGIES
from squaredeal.errors import InputError
from squaredeal.options import Method
from squaredeal.text import option, quoted

_ENGINES = tuple(name for name in options.ENGINES if name != "auto")
_RESTART_NODES = 1000


@dataclass(frozen=True)
class Variant:
    name: str  # as it was given, with its settings
    method: Method
    restart_nodes: int | None = None
    strips: bool = False

    @property
    def is_search(self) -> bool:
        return self.method.engine == "search"


def _settings(text: str) -> dict[str, list[str]]:
    """Parse a variant's settings.

    A key may be repeated, and a value with no key belongs to the key before it.
    """
    settings: dict[str, list[str]] = {}
    key = ""
    for item in filter(None, map(str.strip, text.split(","))):
        named, _, value = item.rpartition("=")
        if not (key := named.strip() or key):
            raise InputError(f"a setting is KEY=VALUE, not {quoted(item)}")
        settings.setdefault(key, []).append(value.strip())
    return settings


def _number(key: str, value: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(value)):
            return number
    raise InputError(f"{quoted(key)} is a number, not {quoted(value)}")


def _variant(name: str, shared: Method, first: bool) -> Variant:
    base, _, text = name.partition(":")
    base, settings = plugins.check_strategy(base.strip(), _ENGINES), _settings(text)
    rules = [rule for value in settings.pop("without", ()) for rule in value.split("+")]
    engine, strategy = (base, "auto") if base in options.ENGINES else ("search", base)
    method = Method.of(engine, strategy, [*shared.without, *rules], shared.memory)
    for key, values in settings.items():
        if len(values) > 1:
            raise InputError(f"{quoted(key)} takes one value")
    given = {key: value for key, (value,) in settings.items()}

    restarts = options.one_of(given.pop("restarts", "none"), ("none", "luby"), "restarts") == "luby"
    if restarts and not (first and engine == "search"):
        raise InputError(f"restarts are for a search strategy, with {option('first', True)}")
    unit = _number("restart_nodes", given.pop("restart_nodes", str(_RESTART_NODES)))
    if unit < 1 or (not restarts and "restart_nodes" in settings):
        raise InputError("restart_nodes is 1 or more, and goes with restarts=luby")
    strips = options.one_of(given.pop("strips", "off"), ("off", "on"), "strips") == "on"
    if strips and (first or base not in STRATEGIES or not STRATEGIES[base].strips):
        raise InputError("strips are for whole counts, by a built-in strategy with a fixed order")

    plugins.parameters_for(base, dict.fromkeys(given, 0))
    parameters = plugins.parameters_for(base, {key: _number(key, value) for key, value in given.items()})
    method = replace(method, parameters=tuple(parameters.items()))
    return Variant(name, method, int(unit) if restarts else None, strips and "strips" not in method.without)


def variants(names: Sequence[object], shared: Method, first: bool) -> list[Variant]:
    """The variants to run.

    With no names, they are all the strategies, built in or registered, that can do the job.
    """
    names = (
        names or [name for name, each in STRATEGIES.items() if each.lists or not first] + plugins.benched()
    )
    found = []
    for name in dict.fromkeys(map(str, names)):
        try:
            found.append(_variant(name, shared, first))
        except InputError as error:
            raise InputError(f"{quoted(name)}: {error}") if ":" in name else error from None
    return found
