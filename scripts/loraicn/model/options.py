"""The configuration options of OMNeT++ 6.1, and the ones that shape a run on the embedded host."""

import math
import re
from typing import NamedTuple

from loraicn.errors import InputError, UnsupportedError
from loraicn.model.expressions import evaluate_text
from loraicn.model.literals import unquote
from loraicn.model.sweep import Run
from loraicn.model.values import as_constant, as_integer


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


#: These change what one run computes or records.
SIGNIFICANT = _words("network sim-time-limit simtime-resolution simtime-scale warmup-period")
#: These define the sweep, or mean nothing to the embedded host.
INCIDENTAL = _words(
    """abstract constraint description extends iteration-nesting-order repeat seed-set ned-path
    result-dir experiment-label measurement-label replication-label load-libs image-path num-rngs
    allow-object-stealing-on-deletion check-signals config-recording debug-on-errors
    debug-statistics-recording fname-append-host max-module-nesting ned-package-exclusions
    output-scalar-file output-scalar-precision output-vector-file output-vector-precision
    output-vectors-memory-limit parameter-mutability-check print-instantiated-ned-types
    print-undisposed print-unused-parameters resultdir-subdivision runnumber-width snapshot-file
    total-stack user-interface warnings record-eventlog"""
)
#: Only OMNeT++ can honour these.
OMNETPP_ONLY = _words(
    """configuration-class cpu-time-limit real-time-limit futureeventset-class scheduler-class
    rng-class parallel-simulation outputscalarmanager-class outputvectormanager-class
    snapshotmanager-class output-scalar-file-append output-vector-file-append
    output-scalar-db-commit-freq output-vector-db-indexing realtimescheduler-scaling
    vector-recording-intervals param-record-as-scalar partition-id with-akaroa"""
)
PER_OBJECT = _words(
    """typename result-recording-modes scalar-recording statistic-recording vector-recording
    bin-recording param-recording cmdenv-log-level display-name display-string vector-buffer
    module-eventlog-recording vector-record-empty vector-record-eventnumbers"""
)
_INCIDENTAL_FAMILY = re.compile(r"(cmdenv|qtenv|debugger|eventlog\w*|rng)-[\w-]+")
_OMNETPP_ONLY_FAMILY = re.compile(r"(parsim|fingerprint\w*|seed-\d+)(-[\w-]+)?")
_SCALES = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "ps": 1e-12, "fs": 1e-15, "as": 1e-18}


def is_incidental(name: str) -> bool:
    return name in INCIDENTAL or bool(_INCIDENTAL_FAMILY.fullmatch(name))


def needs_omnetpp(name: str) -> bool:
    return name in OMNETPP_ONLY or bool(_OMNETPP_ONLY_FAMILY.fullmatch(name))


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
    for entry in run.entries:
        if needs_omnetpp(entry.key.rpartition(".")[2]):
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
    try:
        seconds = as_constant(evaluate_text(entry.value), "s")
        if not (0 <= seconds < 4.6e9 or seconds == fallback):
            raise InputError("it must be from 0 s to 146 years, where the clock overflows")
    except InputError as error:
        raise error.at(entry.where, key) from None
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
