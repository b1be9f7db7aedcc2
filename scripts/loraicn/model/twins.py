"""Ini lines that say the same of different elements of a vector, so that those can be built once.

A generated study often has a line for every node, with only a few different values.
"""

from __future__ import annotations

import functools
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, TypeVar

from loraicn.errors import Location
from loraicn.model.ini import Entry
from loraicn.model.patterns import last_part, named_elements, pattern
from loraicn.model.settings import Usage

if TYPE_CHECKING:
    from loraicn.model.module import Blueprint, Module

Cause = TypeVar("Cause")
#: The block of a line, and its value. No line that could compete stands between those of a block.
Statement = tuple[Location, str]


class Twins:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.other_keys: list[str] = []  #: Of the lines that can have no twin.
        self._lines: dict[str, list[tuple[Statement, Entry]]] = {}  #: By the name of an element.
        #: The lines of each statement that have met an element.
        self._met: dict[Statement, dict[Location, Entry]] = {}
        self._numbers: dict[tuple[Statement | Location, ...], int] = {}
        #: For each parameter's name, the general key and the first line of its open block.
        blocks: dict[str, tuple[str, Location]] = {}
        for entry in entries:
            named, name = named_elements(entry.key), last_part(entry.key)
            if named and _is_of_a_module(name) and entry.value != "default":
                if name not in blocks or blocks[name][0] != named.general_key:
                    blocks[name] = named.general_key, entry.where
                statement = blocks[name][1], entry.value
                for index in named.indices:
                    lines = self._lines.setdefault(f"{named.vector}[{index}]", [])
                    lines.append((statement, entry))
            elif "." in entry.key:
                self.other_keys.append(entry.key)
                blocks.clear()

    def said_of(self, element: str) -> int:
        """Equal for two elements only if these lines give them the same values.

        Only lines that have met an element in this way are twins of each other.
        """
        lines = self._lines.get(element, ())
        said: tuple[Statement | Location, ...] = tuple(statement for statement, _ in lines)
        # Where one may hide another, each has a fate of its own.
        if len({last_part(entry.key) for _, entry in lines}) < len(lines):
            said = tuple(entry.where for _, entry in lines)
        else:
            for statement, entry in lines:
                self._met.setdefault(statement, {})[entry.where] = entry
        return self._numbers.setdefault(said, len(self._numbers))

    def own_line(self, where: Location, parameter_path: str) -> Location:
        """The line that sets this parameter, for which a twin at `where` has stood in."""
        twins = (
            entry for lines in self._met.values() if where in lines for entry in lines.values()
        )
        matching = (each.where for each in twins if pattern(each.key).matches(parameter_path))
        return next(matching, where)

    def share(self, root: Module, usage: Usage) -> None:
        """A line has the fate of the twins that stand in for it in its own element."""
        groups: dict[tuple[Statement, Blueprint], set[Location]] = {}
        assigned = functools.cache(_lines_assigned_in)
        for element in root.built() if self._met else ():
            for statement, entry in self._lines.get(element.name, ()):
                if entry.where not in (twins := self._met.get(statement, {})):
                    continue
                groups.setdefault((statement, element.blueprint), set()).add(entry.where)
                stand_ins = [
                    each for each in assigned(element.original or element) if each in twins
                ]
                for found in (usage.applied, usage.passed_on, usage.read):
                    if not found.isdisjoint(stand_ins):
                        found.add(entry.where)
        for lines in groups.values():
            _spread(usage.hidden_by, lines)
            _spread(usage.fixed_at, lines)


def _lines_assigned_in(element: Module) -> set[Location]:
    blueprints = {each.blueprint for each in element.built()}
    return {each.where for one in blueprints for each in one.assignments.values() if each.in_ini}


def _spread(causes: dict[Location, Cause], lines: Collection[Location]) -> None:
    if known := [causes[where] for where in lines if where in causes]:
        causes.update(dict.fromkeys(lines, known[0]))


def _is_of_a_module(name: str) -> bool:
    """No option, no type, and no parameter of a channel."""
    return name.isidentifier() and name not in ("typename", "delay", "datarate", "ber", "per")
