"""Finds the ini entry for a path, and remembers which entries were of any use."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from loraicn.errors import InputError, Location
from loraicn.model.ini import Entry
from loraicn.model.literals import unquote
from loraicn.model.patterns import last_part, named_elements, pattern
from loraicn.model.sweep import Sweep

_ONE_INDEX = re.compile(r"\[\d+\]")


@dataclass
class Usage:
    """What became of the parameter entries, over one run or several."""

    applied: set[Location] = field(default_factory=set)
    hidden_by: dict[Location, Entry] = field(default_factory=dict)
    fixed_at: dict[Location, Location] = field(default_factory=dict)
    passed_on: set[Location] = field(default_factory=set)  #: Applied to a compound module.
    read: set[Location] = field(default_factory=set)  #: By a simple module or an expression.
    #: For each parameter name in the network, one path that has it.
    paths: dict[str, str] = field(default_factory=dict)

    def add(self, other: Usage) -> None:
        self.applied |= other.applied
        self.hidden_by |= other.hidden_by
        self.fixed_at |= other.fixed_at
        self.passed_on |= other.passed_on
        self.read |= other.read
        self.paths |= other.paths


_USAGE: WeakKeyDictionary[Sweep, Usage] = WeakKeyDictionary()


def usage_of(sweep: Sweep) -> Usage:
    """The runs of a sweep share their blueprints, and so the record of what those looked up."""
    return _USAGE.setdefault(sweep, Usage())


def _demanded_indices(key: str) -> list[str]:
    """A path can match only if it has one of them; "" if any path can."""
    if named := named_elements(key):
        return [f"[{index}]" for index in named.indices]
    return _ONE_INDEX.findall(key)[:1] or [""]


class Settings:
    def __init__(self, entries: Sequence[Entry], usage: Usage | None = None) -> None:
        #: With their ranks, by the name that their keys end in. Under "" it is a pattern.
        self._entries: dict[str, list[tuple[int, Entry]]] = {}
        for rank, entry in enumerate(entries):
            if "." in entry.key:
                last = last_part(entry.key)
                is_name = last.isidentifier() or "-" in last
                self._entries.setdefault(last if is_name else "", []).append((rank, entry))
        #: The candidates for a name, with their rank, by an index that their key demands.
        self._by_name: dict[str, dict[str, list[tuple[int, Entry]]]] = {}
        self.usage = usage or Usage()
        #: Where the first match of each look-up stands.
        self.consulted: list[Location] = []

    def _candidates(self, name: str) -> dict[str, list[tuple[int, Entry]]]:
        if name not in self._by_name:
            is_option = "-" in name or name == "typename"
            found = self._by_name[name] = {}
            by_pattern = [] if is_option else self._entries.get("", [])
            for rank, entry in sorted(self._entries.get(name, []) + by_pattern):
                for index in _demanded_indices(entry.key):
                    found.setdefault(index, []).append((rank, entry))
        return self._by_name[name]

    def _matching(self, path: str, name: str) -> list[Entry]:
        candidates = self._candidates(name)
        if not candidates:
            return []
        ranked = candidates.get("", [])
        if len(candidates) > bool(ranked):
            indices = {"", *_ONE_INDEX.findall(path)}
            ranked = sorted({each for index in indices for each in candidates.get(index, ())})
        matches = [each for _, each in ranked if pattern(each.key).matches(f"{path}.{name}")]
        if matches:
            self.consulted.append(matches[0].where)
        return matches

    def _first(self, matches: list[Entry]) -> Entry | None:
        if not matches:
            return None
        self.usage.applied.add(matches[0].where)
        self.usage.hidden_by |= {each.where: matches[0] for each in matches[1:]}
        return matches[0]

    def parameter(self, path: str, name: str, fixed_at: Location | None = None) -> Entry | None:
        """The first match. There is none for a parameter that NED has fixed."""
        self.usage.paths.setdefault(name, path)
        matches = self._matching(path, name)
        if fixed_at:
            self.usage.fixed_at |= {each.where: fixed_at for each in matches}
            return None
        return self._first(matches)

    def option(self, path: str, name: str) -> Entry | None:
        return self._first(self._matching(path, name))

    def enabled(self, path: str, name: str) -> bool:
        """A per-object option that is true unless an entry says otherwise."""
        entry = self.option(path, name)
        value = unquote(entry.value) if entry else "true"
        if entry and value not in ("true", "false", "yes", "no", "on", "off", "default"):
            raise InputError(f"{entry.key} must be true or false", entry.where)
        return value not in ("false", "no", "off")
