"""The rules that one source states, each with the place where it was said."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from squaredeal.errors import refusal
from squaredeal.findings import Place
from squaredeal.model.rules.table import BY_KEY, RULES, Rule
from squaredeal.model.rules.values import is_list
from squaredeal.text import quoted

# Keys that describe a puzzle and cannot change its answer.
REMARKS = frozenset(
    "id name title author source date created url licence license puzzle note notes remark remarks "  # noqa: SIM905
    "comment comments description seed difficulty version schema family maxscore challenge".split()
)


_BOARD_KEYS = ("rows", "cols", "outline", "mesh")


class Said(NamedTuple):
    value: Any
    where: Place


def _rival(rule: Rule, one: Said, others: list[Said]) -> Said | None:
    """The first of the others that speaks of the same thing, so that only one of the two can hold."""
    if topic := rule.topic:
        return next((other for other in others if topic(other.value) == topic(one.value)), None)
    return others[0] if others and not rule.plural else None


@dataclass
class Rules:
    said: dict[str, list[Said]] = field(default_factory=dict)

    def state(self, key: str, value: Any, where: Place) -> None:
        """Take one value. A key that is not in the table is a KeyError."""
        rule = BY_KEY[key]
        where = where._replace(rule=rule.name)
        parsed = rule.parse(value, where)
        for name, part in zip(rule.parts, parsed) if rule.parts else [(rule.name, parsed)]:
            self._add(RULES[name], Said(part, where))

    def _add(self, rule: Rule, new: Said) -> None:
        listed = self.said.setdefault(rule.name, [])
        if (old := _rival(rule, new, listed)) is None:
            listed.append(new)
        elif old.value != new.value and rule.topic:
            raise refusal(new.where, f"the {rule.topic(new.value)} {rule.name} is given twice")
        elif old.value != new.value:
            both = f"as {quoted(new.value)} here and {quoted(old.value)} at {old.where}"
            raise refusal(new.where, f"{rule.name} is given twice, {both}")

    def state_all(self, key: str, values: Any, where: Place) -> None:
        """As `state`, but a rule that may be repeated takes a list or a mapping of values."""
        if not BY_KEY[key].plural or isinstance(values, str):
            values = [values]
        if not is_list(values) and not isinstance(values, Mapping):
            raise refusal(where._replace(rule=BY_KEY[key].name), f"expected a list, not {quoted(values)}")
        for value in values.items() if isinstance(values, Mapping) else values:
            self.state(key, value, where)

    def __contains__(self, name: str) -> bool:
        return any(said.value is not None for said in self.each(name))

    def __getitem__(self, name: str) -> Any:
        """The value of a rule that cannot be repeated, or else its default."""
        return self.each(name)[0].value if name in self else RULES[name].default

    def stated(self, name: str) -> Any:
        """The value, or None if it is left to its default."""
        return self[name] if name in self.said else None

    @property
    def vouch_for_lines(self) -> bool:
        """Whether the owner has said that lines which look odd are tiles all the same."""
        return "layout" in self or self["as_written"]

    def each(self, name: str) -> list[Said]:
        return self.said.get(RULES[name].name, [])

    def where(self, name: str) -> Place:
        return self.each(name)[0].where

    def overridden_by(self, options: "Rules") -> "Rules":
        merged = Rules()
        gives_board = "mesh" in options or "outline" in options.said  # which takes the place of any other
        for name in self.said | options.said:
            rule, new = RULES[name], options.each(name)
            olds = [] if gives_board and name in _BOARD_KEYS else self.each(name)
            merged.said[name] = [*(old for old in olds if not _rival(rule, old, new)), *new]
        return merged
