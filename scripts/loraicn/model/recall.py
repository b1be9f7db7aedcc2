"""Remembers what the expressions of our own NED files gave, by the values that they looked at.

A sweep builds the same stations again and again, and most of that time would go into working out
the same names and type choices each time.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

from loraicn import paths
from loraicn.errors import Location
from loraicn.model import syntax as s
from loraicn.model import values as v
from loraicn.model.expressions import Scope, needs_scope, references

Result = TypeVar("Result")
#: Results that one expression keeps: enough for the nodes of a site, and little memory for a city.
_CAPACITY = 512


class _Question(NamedTuple):
    """The next parameter that the expression looks at, and what follows from each of its values."""

    reference: s.Reference
    answers: dict[Hashable, Any]


class _Witness(Scope):
    """Notes each look-up. The first ones have been made already, and are not made twice."""

    def __init__(self, scope: Scope, seen: list[tuple[s.Reference, v.Value]]) -> None:
        self.seen = seen
        self._scope = scope
        self._next = 0

    def lookup(self, reference: s.Reference) -> v.Value:
        if self._next == len(self.seen):
            self.seen.append((reference, self._scope.lookup(reference)))
        self._next += 1
        return self.seen[self._next - 1][1]


class Recall:
    """The results of one expression, as a tree of the questions that it asked."""

    def __init__(self) -> None:
        self._root: dict[Hashable, Any] = {}
        self._size = 0

    def result(self, scope: Scope, compute: Callable[[Scope], Result]) -> Result:
        seen: list[tuple[s.Reference, v.Value]] = []
        branch, key = self._root, _key("")
        while (found := branch.get(key)) is not None:
            if type(found) is not _Question:
                known: Result = found
                return known
            seen.append((found.reference, scope.lookup(found.reference)))
            branch, key = found.answers, _key(seen[-1][1])
        replayed = len(seen)
        result = compute(_Witness(scope, seen))
        if self._size < _CAPACITY and not any(v.is_random(value) for _, value in seen):
            self._size += 1
            for reference, value in seen[replayed:]:
                branch[key] = question = _Question(reference, {})
                branch, key = question.answers, _key(value)
            branch[key] = result
        return result


def _key(value: v.Value) -> Hashable:
    """Unlike the numbers themselves, their texts tell 1 from 1.0, and nan equals nan."""
    return (repr(value.magnitude), value.unit) if isinstance(value, v.Number) else value


_RECALLS: dict[tuple[Location, Hashable], tuple[s.Expression, Recall | None]] = {}


def recall_of(expression: s.Expression, where: Location, use: Hashable) -> Recall | None:
    """Nothing for a user's expression, or one whose result depends on more than parameters."""
    known = _RECALLS.get((where, use))
    if known is None or known[0] is not expression:
        if not _is_ours(where.file):
            return None
        is_worth_it = isinstance(expression, s.Operation) and only_reads_parameters(expression)
        known = _RECALLS[where, use] = expression, Recall() if is_worth_it else None
    return known[1]


@functools.cache
def _is_ours(file: str) -> bool:
    return file.startswith(str(paths.NED))


@functools.lru_cache(maxsize=1024)
def only_reads_parameters(expression: s.Expression) -> bool:
    """Its value follows from the parameters and indices that it reads, and from nothing else."""
    if isinstance(expression, s.Operation):
        is_plain = not needs_scope(s.Operation(expression.name, ()))
        return is_plain and all(map(only_reads_parameters, expression[1]))
    return all(
        step.element is None and step.name != "typename"
        for each in references(expression)
        for step in each.path
    )
