"""Unrolls a configuration into runs, numbered as OMNeT++ numbers them."""

from __future__ import annotations

import contextlib
import math
import os
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from loraicn.errors import InputError, Location, suggest
from loraicn.model import limits
from loraicn.model.expressions import evaluate_condition, evaluate_text
from loraicn.model.ini import Entry, IniFile
from loraicn.model.iteration import (
    Iteration,
    parse_iteration,
    split_at_iterations,
    substitute,
    variables_in,
)
from loraicn.model.leniency import Leniencies
from loraicn.model.literals import quote, unquote
from loraicn.model.tables import Tables
from loraicn.model.values import as_integer

PREDEFINED = frozenset(
    """configname runnumber network runid datetime datetimef processid inifile seedset resultdir
    iterationvars iterationvarsf iterationvarsd experiment measurement replication""".split()  # noqa: SIM905
)


@dataclass(eq=False)
class Run:
    sweep: Sweep
    number: int
    variables: dict[str, str]  #: Outermost first, `repetition` among them.

    def __str__(self) -> str:
        return f"Run {self.number}: {_listing(self.variables)}"

    @property
    def iteration_variables(self) -> dict[str, str]:
        return {name: value for name, value in self.variables.items() if name != "repetition"}

    @cached_property
    def attributes(self) -> dict[str, str]:
        """The values of `repetition` and of the predefined variables."""
        config, own = self.sweep.config, self.iteration_variables
        parts = [
            (f"{name}=" if name[0].isalpha() else "") + _for_file_name(unquote(value))
            for name, value in own.items()
        ]
        now = time.strftime("%Y%m%d-%H:%M:%S")
        known = {
            "configname": config,
            "runnumber": str(self.number),
            "repetition": self.variables["repetition"],
            "inifile": str(self.sweep.ini.path),
            "datetime": now,
            "datetimef": now.replace(":", ""),
            "processid": str(os.getpid()),
            "runid": f"{config}-{self.number}-{now}-{os.getpid()}",
            "iterationvars": _listing(own),
            "iterationvarsf": ",".join(parts) + "-" if parts else "",
            "iterationvarsd": "/".join(parts),
        }
        for name, key, fallback in (
            ("network", "network", ""),
            ("resultdir", "result-dir", "results"),
            ("seedset", "seed-set", known["runnumber"]),
            ("experiment", "experiment-label", config),
            ("measurement", "measurement-label", known["iterationvars"]),
            ("replication", "replication-label", f"#{known['repetition']}"),
        ):
            entry = self.sweep.find(key)
            known[name] = (
                unquote(self.sweep.fill(entry, known | self.variables)) if entry else fallback
            )
            if name == "seedset" and not known[name].isdigit():
                # A bad one is reported, with its line, when the run is set up.
                line = self.sweep.leniencies.at(entry.where, key) if entry else None
                with contextlib.suppress(InputError), line or contextlib.nullcontext():
                    known[name] = str(as_integer(evaluate_text(known[name])))
        return known

    @cached_property
    def entries(self) -> list[Entry]:
        """In the order of look-up, with the variables and the tables filled in."""
        variables = self.attributes | self.variables

        def filled(entry: Entry) -> Entry:
            if tables := self.sweep.tables.get(entry):
                return entry._replace(value=quote(tables.text(self.table_name(entry))))
            if "${" in entry.value:
                return entry._replace(value=self.sweep.fill(entry, variables))
            return entry

        return list(map(filled, self.sweep.entries))

    def table_name(self, entry: Entry) -> str:
        """Which of the entry's tables this run gets."""
        return unquote(self.sweep.fill(entry, self.attributes | self.variables))

    def option(self, key: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.key == key), None)


class Sweep:
    """One configuration of an ini file. `overrides` come before all of its entries."""

    def __init__(
        self,
        ini: IniFile,
        config: str,
        overrides: Sequence[Entry] = (),
        tables: Sequence[Tables] = (),
    ) -> None:
        self.ini = ini
        self.config = config
        self.leniencies = Leniencies()
        first = {entry.key: entry for entry in reversed(overrides)}
        self.tables = {first[each.key]: each for each in tables}
        chain = ini.chain(config)
        if chain[0].is_abstract:
            raise InputError(f"{config} is abstract, and only serves as a base", chain[0].where)
        self.entries = [*overrides, *(entry for section in chain for entry in section.entries)]
        self._first = {entry.key: entry for entry in reversed(self.entries)}
        self.iterations: dict[str, Iteration] = {}
        self._templates: dict[Entry, list[str]] = {}
        for entry in self.entries:
            if "${" in entry.value and entry.key != "constraint":
                self._templates[entry] = self._collect(entry)
        self._add_repetition()
        self._check_references()
        self._needs = {name: sorted(each.reads) for name, each in self.iterations.items()}
        self._values: dict[tuple[str, ...], list[str]] = {}
        self._nesting = self._nesting_order()

    def find(self, key: str) -> Entry | None:
        return self._first.get(key)

    def variables_in(self, entry: Entry) -> list[str]:
        """The variables that the entry defines or uses."""
        return self._templates.get(entry, [])[1::2]

    def fill(self, entry: Entry, variables: dict[str, str]) -> str:
        pieces = self._templates.get(entry, [entry.value])
        try:
            return "".join(variables[piece] if i % 2 else piece for i, piece in enumerate(pieces))
        except KeyError as error:
            raise InputError(
                f"${{{error.args[0]}}} cannot be used in {entry.key}", entry.where
            ) from None

    @cached_property
    def runs(self) -> list[Run]:
        constraint = self.find("constraint")
        independent = [each for each in self._nesting if not each.depends_on()]
        self._check_size(math.prod(len(each.values({})) for each in independent))
        runs: list[Run] = []
        for count, variables in enumerate(self._combinations(0, {}, {}), start=1):
            self._check_size(count)
            if constraint is None or self._allows(constraint, variables):
                runs.append(Run(self, len(runs), variables))
        if not runs:
            where = constraint.where if constraint else self._largest().where
            raise InputError(
                f"{self.config} has no run: a range is empty, or the constraint never holds", where
            )
        return runs

    def _allows(self, constraint: Entry, variables: dict[str, str]) -> bool:
        with self.leniencies.at(constraint.where):
            return holds(unquote(constraint.value), variables, constraint.where)

    def _largest(self) -> Iteration:
        fixed = [each for each in self._nesting if not each.depends_on()]
        return max(fixed, key=lambda each: len(each.values({})) or math.inf)

    def _check_size(self, count: int) -> None:
        if count > limits.RUNS:
            raise InputError(
                f"{self.config} has more than the limit of {limits.RUNS:,} runs",
                self._largest().where,
            )

    def _collect(self, entry: Entry) -> list[str]:
        """The entry's text with the name of a variable in the place of each `${...}`."""
        try:
            pieces = split_at_iterations(entry.value)
            for i in range(1, len(pieces), 2):
                if not re.fullmatch(r"[A-Za-z_]\w*", pieces[i]):
                    iteration = parse_iteration(pieces[i], entry.where)
                    iteration.unit = (
                        pieces[i + 1].strip() if pieces[i + 1].strip().isalpha() else ""
                    )
                    pieces[i] = self._add(iteration)
        except InputError as error:
            raise error.at(entry.where, entry.key) from None
        return pieces

    def _add(self, iteration: Iteration) -> str:
        name = iteration.name = iteration.name or str(
            sum(each.isdigit() for each in self.iterations)
        )
        if name in PREDEFINED or name == "repetition":
            raise InputError(f"${name} is predefined; choose another name")
        if name in self.iterations:
            raise InputError(
                f"${name} is defined a second time, after {self.iterations[name].where}"
            )
        self.iterations[name] = iteration
        return name

    def _add_repetition(self) -> None:
        entry = self.find("repeat")
        where = entry.where if entry else Location(str(self.ini.path))
        with self.leniencies.at(where, "repeat"):
            count = as_integer(evaluate_text(entry.value)) if entry else 1
            if not 1 <= count <= limits.RUNS:
                raise InputError(f"it must be from 1 to the limit of {limits.RUNS:,} runs")
        self.iterations["repetition"] = Iteration("repetition", [f"0..{count - 1}"], "", where)

    def _check_references(self) -> None:
        uses = [
            (name, each.where) for each in self.iterations.values() for name in each.depends_on()
        ]
        for entry, pieces in self._templates.items():
            uses += [(name, entry.where) for name in pieces[1::2] if name not in PREDEFINED]
        for name, where in uses:
            if name not in self.iterations:
                raise InputError(
                    f"there is no variable ${name}{suggest(name, self.iterations)}", where
                )

    def _nesting_order(self) -> list[Iteration]:
        entry = self.find("iteration-nesting-order")
        listed = (
            [name.lstrip("$") for name in re.findall(r"[^,\s]+", unquote(entry.value))]
            if entry
            else []
        )
        for name in listed:
            if entry and ((name != "*" and name not in self.iterations) or listed.count(name) > 1):
                raise InputError(
                    f"{name} is not a variable, or is listed twice{suggest(name, self.iterations)}",
                    entry.where,
                )
        star = listed.index("*") if "*" in listed else len(listed)
        listed[star : star + 1] = [name for name in self.iterations if name not in listed]

        pending = [self.iterations[name] for name in listed]
        order: list[Iteration] = []
        while pending:
            placed = {each.name for each in order}
            ready = next((each for each in pending if each.depends_on() <= placed), None)
            if ready is None:
                raise InputError(
                    f"${pending[0].name} depends on itself through other variables",
                    pending[0].where,
                )
            pending.remove(ready)
            order.append(ready)
        return order

    def _values_of(self, iteration: Iteration, outer: dict[str, str]) -> list[str]:
        key = (iteration.name, *(outer[name] for name in self._needs[iteration.name]))
        if key not in self._values:
            with self.leniencies.at(iteration.where):
                self._values[key] = iteration.values(outer)
        return self._values[key]

    def _combinations(
        self, level: int, outer: dict[str, str], positions: dict[str, int]
    ) -> Iterator[dict[str, str]]:
        if level == len(self._nesting):
            yield outer
            return
        iteration = self._nesting[level]
        name, values = iteration.name, self._values_of(iteration, outer)
        if iteration.follows and positions[iteration.follows] >= len(values):
            raise InputError(
                f"this list has {len(values)} values, fewer than ${iteration.follows}",
                iteration.where,
            )
        for at in [positions[iteration.follows]] if iteration.follows else range(len(values)):
            yield from self._combinations(
                level + 1, outer | {name: values[at]}, positions | {name: at}
            )


def holds(condition: str, variables: dict[str, str], where: Location) -> bool:
    try:
        return evaluate_condition(substitute(condition, variables))
    except InputError as error:
        raise error.at(where) from None


def select(runs: list[Run], run_filter: str | None) -> list[Run]:
    """The runs of a filter: numbers such as `0,3,8-11` or `8..11`, or a condition."""
    where = Location(f"-r {run_filter}")
    if run_filter is None or not run_filter.strip():
        return runs
    if re.fullmatch(r"[\d,.\- ]+", run_filter):
        numbers = {
            number for part in run_filter.split(",") for number in _numbers(part, len(runs), where)
        }
        return [runs[number] for number in sorted(numbers)]
    # Most runs share the values that a filter names, and the predefined ones are costly to make.
    names = set(variables_in(run_filter))
    verdicts: dict[tuple[str, ...], bool] = {}
    chosen = []
    for run in runs:
        known = run.variables if names <= run.variables.keys() else run.attributes | run.variables
        key = tuple(known.get(name, "") for name in names)
        if key not in verdicts:
            verdicts[key] = holds(run_filter, known, where)
        if verdicts[key]:
            chosen.append(run)
    if not chosen:
        raise InputError("no run matches the filter", where)
    return chosen


def _numbers(part: str, count: int, where: Location) -> range:
    span = re.fullmatch(r"\s*(\d{1,18})\s*(?:(?:-|\.\.)\s*(\d{1,18})\s*)?", part)
    if not span or int(span[1]) > int(span[2] or span[1]):
        raise InputError(f"{part!r} is neither a run number nor a range like 8..11", where)
    if int(span[2] or span[1]) >= count:
        raise InputError(f"the runs are numbered 0 to {count - 1}", where)
    return range(int(span[1]), int(span[2] or span[1]) + 1)


def _for_file_name(value: str) -> str:
    """Escaped as OMNeT++ 6.1 does it, which takes a byte above 127 for a negative number."""

    def escaped(byte: int) -> str:
        if byte > 127:
            return f"#ffffff{byte:x}"
        if not 32 <= byte < 127 or chr(byte) in "/\\:?*<>|'`\"$%{}^&":
            return f"#{byte:2x}"
        return {" ": "_", "_": "#_", "#": "##"}.get(chr(byte), chr(byte))

    if re.fullmatch(r"[A-Za-z0-9.-]*", value):
        return value
    return "".join(map(escaped, value.encode(errors="replace")))


def _listing(variables: dict[str, str]) -> str:
    return ", ".join(f"${name}={value}" for name, value in variables.items())
