"""Tells whether two runs have the same results, whatever their settings and run ids."""

from __future__ import annotations

import itertools
import math
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from loraicn.results.columns import figures_from, values_of
from loraicn.results.folder import StoredRun

#: OMNeT++ writes 14 digits, and the embedded host all of them.
TOLERANCE = 1e-9
_STATISTIC = re.compile(r"^statistic (.*)\n((?:(?:field|attr|bin)\s.*\n)*)", re.MULTILINE)
_FIELD = re.compile(r"^(field|bin)\s+(\S+)\s+(\S+)", re.MULTILINE)


class Difference(NamedTuple):
    name: str
    stored: float | None  #: None if that run has no such number.
    repeated: float | None

    def __str__(self) -> str:
        was, now = ("absent" if each is None else f"{each:.12g}" for each in self[1:])
        return f"{self.name} was {was} and is {now}"


class Comparison(NamedTuple):
    numbers: int  #: How many were compared.
    differing: int
    first: Difference | None  #: A column of the table of runs if any differs, since those say most.


def compare(stored: StoredRun, repeated: StoredRun, tolerance: float = TOLERANCE) -> Comparison:
    """Every scalar, histogram and vector of the stored run, within a relative tolerance.

    A result that only the repeated run has is no difference, as a later version may record more.
    """
    numbers = differing = 0
    first = None
    for name, was, now in _pairs(stored, repeated):
        numbers += 1
        if not _agree(was, now, tolerance):
            differing += 1
            first = first or Difference(name, was, now)
    if first:
        old, new = (figures_from(values_of(run.read())) for run in (stored, repeated))
        columns = (Difference(name, value, new.get(name)) for name, value in old.items())
        first = next((each for each in columns if not _agree(*each[1:], tolerance)), first)
    return Comparison(numbers, differing, first)


def _agree(was: float | None, now: float | None, tolerance: float) -> bool:
    if was is None or now is None:
        return False
    return math.isclose(was, now, rel_tol=tolerance) or (math.isnan(was) and math.isnan(now))


def _pairs(
    stored: StoredRun, repeated: StoredRun
) -> Iterator[tuple[str, float | None, float | None]]:
    new = _series(repeated)
    for name, values in _series(stored).items():
        for was, now in itertools.zip_longest(values, new.get(name, ())):
            yield name, was, now


def _series(run: StoredRun) -> dict[str, array[float]]:
    """By the name of each result, its numbers in the order of the file."""
    found: defaultdict[str, array[float]] = defaultdict(lambda: array("d"))
    file = run.read()
    for module, name, value in file.scalars():
        found[f"{module} {name}"].append(value)
    for statistic, block in _STATISTIC.findall(file.text):
        name = " ".join(statistic.replace('"', "").split())
        for kind, key, text in _FIELD.findall(block):
            if kind == "field":
                found[f"{name} {key}"].append(file.number(text))
            elif file.number(text):
                found[f"a bin of {name}"].extend(map(file.number, (key, text)))
    for module, name, time, value in run.points():
        found[f"a time of {module} {name}"].append(time)
        found[f"a value of {module} {name}"].append(value)
    return found
