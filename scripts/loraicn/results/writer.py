"""The text of .sca and .vec files."""

import functools
import math
import re
from collections.abc import Sequence
from pathlib import Path

from loraicn._native import Statistic
from loraicn.model.ini import Entry
from loraicn.model.literals import quote
from loraicn.model.statistics import Recording
from loraicn.model.sweep import Run


@functools.lru_cache(maxsize=1024)
def _token(text: str) -> str:
    return text if re.fullmatch(r'[^\s"\\#]+', text) else quote(text)


def _number(value: float) -> str:
    return repr(value).removesuffix(".0")


def write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", errors="replace", newline="\n")


@functools.lru_cache(maxsize=1)
def header(run: Run) -> str:
    attributes = dict(run.attributes)
    lines = ["version 3", f"run {_token(attributes.pop('runid'))}"]
    lines += [f"attr {name} {_token(value)}" for name, value in sorted(attributes.items())]
    lines += [
        f"itervar {name} {_token(value)}" for name, value in sorted(run.iteration_variables.items())
    ]
    # Only the entry that counts is written, where OMNeT++ also lists those that it hides.
    effective: dict[str, Entry] = {}
    for entry in run.entries:
        effective.setdefault(entry.key, entry)
    lines += [f"config {_token(key)} {_token(entry.value)}" for key, entry in effective.items()]
    return "\n".join(lines) + "\n\n"


def scalar(module: str, name: str, value: float, unit: str = "") -> str:
    return f"scalar {module} {_token(name)} {_number(value)}\n" + (
        f"attr unit {unit}\n" if unit else ""
    )


def around_value(recording: Recording, recorder: str) -> tuple[str, str]:
    """What the host writes between a module's path and a value, and after the value."""
    return f" {recording.name}:{recorder} ", f"\n{_attributes(recording, recorder)}"


def summary(module: str, recording: Recording, recorder: str, statistic: Statistic) -> str:
    """The block of `distribution`, `histogram` or `stats`. The last has no bins."""
    histogram = statistic.histogram() if recorder == "distribution" else statistic.even_histogram()
    count, total = histogram.count, histogram.sum
    variance = (
        (histogram.sum_of_squares - total * total / count) / (count - 1) if count > 1 else math.nan
    )
    fields = {
        "count": count,
        "mean": total / count if count else math.nan,
        "stddev": math.sqrt(max(variance, 0)),
        "min": histogram.min if count else math.nan,
        "max": histogram.max if count else math.nan,
        "sum": total,
        "sqrsum": histogram.sum_of_squares,
    }
    bins = histogram.bins() if recorder == "histogram" else []
    if recorder == "distribution" and count:
        bins = [(-math.inf, 0), *histogram.bins()]
    return (
        f"statistic {module} {recording.name}:{recorder}\n"
        + "".join(f"field {name} {_number(value)}\n" for name, value in fields.items())
        + _attributes(recording, recorder)
        + "".join(f"bin\t{edge!r}\t{hits}\n" for edge, hits in bins)
    )


def vector_declarations(
    vectors: Sequence[tuple[str, Recording]], added: Sequence[tuple[str, str]] = ()
) -> str:
    """Those of statistics, and then those that components have added, by module and name."""
    named = [(path, f"{each.name}:vector", _attributes(each, "vector")) for path, each in vectors]
    named += [(path, _token(name), "") for path, name in added]
    return "".join(
        f"vector {number} {path} {name} ETV\n{attributes}"
        for number, (path, name, attributes) in enumerate(named)
    )


@functools.cache
def _attributes(recording: Recording, recorder: str) -> str:
    attributes = {
        "interpolationmode": recording.interpolation if recorder == "vector" else "",
        "title": f"{recording.title}, {recorder}" if recording.title else "",
        "unit": recording.unit if recorder != "count" else "",
    }
    return "".join(f"attr {name} {_token(value)}\n" for name, value in attributes.items() if value)
