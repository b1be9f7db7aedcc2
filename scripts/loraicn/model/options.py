"""What the hosts make of the options of an ini file: a clock, a seed, a warning or an error."""

import functools
import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from loraicn.errors import InputError, UnsupportedError
from loraicn.model import option_names as names
from loraicn.model.expressions import evaluate_text
from loraicn.model.ini import Entry
from loraicn.model.literals import unquote
from loraicn.model.patterns import last_part
from loraicn.model.sweep import Run
from loraicn.model.values import as_constant, as_integer

_SCALES = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "ps": 1e-12, "fs": 1e-15, "as": 1e-18}
_SYNONYMS = {"yes": "true", "on": "true", "1": "true", "no": "false", "off": "false", "0": "false"}


@functools.lru_cache(maxsize=4096)
def is_incidental(name: str) -> bool:
    """Whether a run's results are the same with and without the option."""
    return name in names.INCIDENTAL or names.is_stray(name)


def needs_omnetpp(name: str) -> bool:
    """Whether only OMNeT++ reads the option, which may change results there."""
    return names.generic(name) in names.OMNETPP_ONLY | names.GENERATORS | names.REFUSED.keys()


def option_warnings(runs: Iterable[Run], engine_name: str) -> list[str]:
    """One warning for each line whose option the host ignores in some of the runs."""
    warnings = {}
    settled = False
    for run in runs:
        for name, entry in _options_of(run):
            if reason := _why_ignored(name, entry, run, engine_name):
                warnings[entry.where] = f"{entry.where}: {entry.key} {reason}"
        # Unless an option holds a variable, all runs have the same options.
        settled = settled or not any(
            "${" in each.value and names.is_host_specific(last_part(each.key))
            for each in run.sweep.entries
        )
        if settled:
            break
    return list(warnings.values())


def refuse_impossible(run: Run) -> None:
    """Raises for an option that no host can honour, or whose key has the wrong form."""
    for name, entry in _options_of(run):
        option = last_part(entry.key)
        if "." in entry.key and name not in names.OF_OBJECTS:
            raise InputError(
                f"{option} is an option of the whole run; "
                f"write it without {entry.key.removesuffix(option)}",
                entry.where,
            )
        if "." not in entry.key and name in names.OF_OBJECTS:
            raise InputError(
                f"{option} needs a module path; did you mean **.{option}?", entry.where
            )
        if name in names.REFUSED:
            raise InputError(f"{entry.key} cannot be used: {names.REFUSED[name]}", entry.where)


def _options_of(run: Run) -> Iterator[tuple[str, Entry]]:
    """The entries in force that ask a host for something which it would not do by itself."""
    seen = set()
    for entry in run.entries:
        if (name := _host_option(entry.key)) and entry.key not in seen:
            seen.add(entry.key)
            value = unquote(entry.value).removeprefix("omnetpp::").removeprefix("envir::")
            if names.USUAL.get(name) not in (value, _SYNONYMS.get(value.lower(), value.lower())):
                yield name, entry


@functools.lru_cache(maxsize=4096)
def _host_option(key: str) -> str | None:
    name = names.generic(last_part(key))
    return name if names.is_host_specific(name) and not names.is_stray(key) else None


def _why_ignored(name: str, entry: Entry, run: Run, engine_name: str) -> str | None:
    if name in names.GENERATORS:
        return (
            "has no effect on the modules of loraicn: "
            "each draws from a stream of its own, which seed-set chooses"
        )
    if name in names.NEVER_HONOURED:
        return f"has no effect: {names.NEVER_HONOURED[name]}"
    if name == "load-libs":  # Its warnings depend on the files; see plugins.py.
        return None
    if engine_name == "embedded":
        return "is ignored by the embedded host"
    if name in names.DETAILS and not any(
        each == names.DETAILS[name] for each, _ in _options_of(run)
    ):
        return f"has no effect without {names.DETAILS[name]}"
    if name == "record-eventlog" and not run.option("eventlog-file"):
        return "has no effect without eventlog-file, which says where to keep the log"
    return None


class Clock(NamedTuple):
    """In seconds."""

    resolution: float
    warmup: float
    limit: float


def seed_set_of(run: Run) -> int:
    entry = run.option("seed-set")
    try:
        return as_integer(evaluate_text(run.attributes["seedset"])) % 2**32
    except InputError as error:
        raise (error.at(entry.where, entry.key) if entry else error) from None


def clock_of(run: Run) -> Clock:
    refuse_impossible(run)
    for name, entry in _options_of(run):
        if name in names.OMNETPP_ONLY and name not in names.DETAILS:
            raise UnsupportedError(f"the option {entry.key}", entry.where)
    return Clock(
        _resolution(run),
        _seconds(run, "warmup-period", 0),
        _seconds(run, "sim-time-limit", math.inf),
    )


def _seconds(run: Run, key: str, fallback: float) -> float:
    entry = run.option(key)
    if entry is None:
        return fallback
    with run.sweep.leniencies.at(entry.where, key):
        seconds = as_constant(evaluate_text(entry.value), "s")
        if not (0 <= seconds < 4.6e9 or seconds == fallback):
            raise InputError("it must be from 0 s to 146 years, where the clock overflows")
    return float(seconds)


def _resolution(run: Run) -> float:
    entry = run.option("simtime-resolution") or run.option("simtime-scale")
    if entry is None:
        return _SCALES["ps"]
    form = re.fullmatch(r"(-\d\d?)|(10{0,2})?\s*([munpfa]?s)", unquote(entry.value))
    resolution = form and (
        10.0 ** int(form[1]) if form[1] else int(form[2] or 1) * _SCALES[form[3]]
    )
    if not resolution:
        raise InputError(f"{entry.key} is {entry.value}, but must be like ns or 10ps", entry.where)
    if resolution > 1.001e-6:
        raise InputError(
            f"{entry.key} must be us or finer, such as ns: LoRa symbols need it", entry.where
        )
    return resolution
