"""Decides which expression each parameter gets, by OMNeT++'s rules, and checks its value."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import NamedTuple

from loraicn.errors import InputError, Location
from loraicn.model import syntax as s
from loraicn.model.library import NedType, declared_in, is_pattern
from loraicn.model.parser import parse_expression
from loraicn.model.patterns import last_part, pattern
from loraicn.model.settings import Settings


class Assignment(NamedTuple):
    expression: s.Expression
    where: Location
    is_default: bool = False
    levels_up: int = 0  #: Names in the expression are those of this ancestor.
    in_ini: bool = False


class Place(NamedTuple):
    """One level of a module's ancestry."""

    name: str
    type: NedType | None
    declaration: s.Submodule | None


def deep_assignments(ancestry: list[Place], name: str) -> Iterator[Assignment]:
    """The NED patterns that match a parameter of the last module, innermost first."""
    key = f"{ancestry[-1].name}.{name}"
    for level, place in enumerate(ancestry[-2::-1], start=1):
        by_name = _patterns_in(place.type, place.declaration)
        for text, given, where in by_name.get(name, by_name[""]):
            if pattern(text).matches(key):
                yield Assignment(given.expression, where, given.is_default, level)
        key = f"{place.name}.{key}"


@functools.lru_cache(maxsize=1024)
def _patterns_in(
    ned: NedType | None, declaration: s.Submodule | None
) -> dict[str, list[tuple[str, s.Given, Location]]]:
    """By the name of a parameter, those that may match it. Under "" are those for any name."""
    listed = (*(ned.patterns if ned else ()), *(declaration.body.parameters if declaration else ()))
    found: dict[str, list[tuple[str, s.Given, Location]]] = {"": []}
    for each in listed:
        if each.given and is_pattern(each.name):
            name = last_part(each.name)
            concerned = (
                [found.setdefault(name, [*found[""]])] if name.isidentifier() else found.values()
            )
            for patterns in concerned:
                patterns.append((each.name, each.given, each.where))
    return found


def choose(candidates: Iterator[Assignment], chosen: Assignment | None) -> Assignment | None:
    """A default gives way to the next candidate; anything else is final."""
    for candidate in candidates:
        if chosen and not chosen.is_default:
            break
        chosen = candidate
    return chosen


def assign(
    ancestry: list[Place], ned: NedType, path: str, settings: Settings
) -> dict[str, Assignment]:
    """In the order of declaration."""
    declaration = ancestry[-1].declaration
    in_body = {}
    for each in declaration.body.parameters if declaration else []:
        # Where the type is chosen, an assignment may be meant for another of the choices.
        for_another_type = declaration and declaration.is_chosen and each.name not in ned.parameters
        if each.given and not is_pattern(each.name) and not for_another_type:
            in_body[declared_in(ned, each).name] = Assignment(
                each.given.expression, each.where, each.given.is_default
            )

    assignments = {}
    for name, declared in ned.parameters.items():
        given = declared.given
        chosen = in_body.get(name) or (
            Assignment(given.expression, declared.where, given.is_default) if given else None
        )
        chosen = choose(deep_assignments(ancestry, name), chosen)
        entry = settings.parameter(
            path, name, chosen.where if chosen and not chosen.is_default else None
        )
        if entry and entry.value == "ask":
            raise InputError(f"{entry.key}: loraicn never asks for a value; give one", entry.where)
        if entry and entry.value != "default":
            try:
                chosen = Assignment(parse_expression(entry.value), entry.where, in_ini=True)
            except InputError as error:
                raise error.at(entry.where, entry.key) from None
        if chosen is None:
            where = declaration.where if declaration else declared.where
            raise InputError(f"{path}.{name} has no value; set it in the ini file", where)
        assignments[name] = chosen
    return assignments
