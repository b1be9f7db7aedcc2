"""Results as pandas DataFrames."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import pandas as pd

from loraicn.errors import InputError
from loraicn.results.breakdown import BREAKDOWNS, TYPES, Breakdown, NotRecordedError, Row
from loraicn.results.columns import (
    COLUMNS,
    FURTHER_COLUMNS,
    KEYS,
    MAIN_COLUMNS,
    column_of_variable,
    figures_from,
    is_unschedulable,
    values_of,
)
from loraicn.results.folder import Folder, StoredRun
from loraicn.results.forms import FigureReader
from loraicn.results.intervals import CONFIDENCE, interval
from loraicn.results.manifest import MANIFEST
from loraicn.results.variables import is_figure, other_columns, typed, variables_of

_SWEPT = re.compile(
    r"^[^#=\n]*\.(\w+) *= *\$\{ *(\w+) *=[^}\n]*\}[A-Za-z]* *(?:#.*)?$", re.MULTILINE
)


def export(folder: str | Path, per: str | None = None) -> pd.DataFrame:
    """One row for each run that has ended, or with `per` for each node, flow or item of the runs
    that have results. `attrs["missing"]` counts the runs that have not ended."""
    if per is not None and per not in BREAKDOWNS:
        raise InputError(f"there is no table per {per}; there are {', '.join(BREAKDOWNS)}")
    stored = Folder(Path(folder))
    ended = _with_states(stored)
    if unclaimed := stored.unclaimed_files():
        warnings.warn(
            f"{len(unclaimed)} file(s) such as {unclaimed[0]} are left out, since no run in"
            f" {MANIFEST} has them; running their study into this folder takes them in",
            stacklevel=2,
        )
    own = BREAKDOWNS[per].columns if per else (*MAIN_COLUMNS, "status", *FURTHER_COLUMNS)
    names = dict.fromkeys(name for run in stored.runs for name in run.variables)
    variables = list(dict.fromkeys(column_of_variable(name, own) for name in names))
    rows = _rows_per(ended, BREAKDOWNS[per]) if per else _rows(ended)
    table = pd.DataFrame(rows, columns=[*KEYS, *variables, *own])
    for name in variables:
        table[name] = typed(table[name], table["config"])
    types = TYPES | {
        name: "Int64" if each.is_count else "float64" for name, each in COLUMNS.items()
    }
    table = table.astype({name: types[name] for name in own if name in types})
    sweeps = stored.manifest.sweeps.values()
    units = {
        column_of_variable(name, own): unit
        for sweep in sweeps
        for name, unit in sweep.units.items()
    }
    missing = len(stored.runs) - len(ended) + sum(len(each.unnamed_runs()) for each in sweeps)
    # A summary has a row for each node or flow of a point, just as for each value of a variable.
    variables += own[:1] if per else ()
    table.attrs = {"missing": missing, "units": units, "variables": variables}
    table.attrs |= {"parameters": _parameters(stored), "per": per}
    return table


def _parameters(folder: Folder) -> dict[str, str]:
    """By variable, the parameter whose whole value it is, if the ini files agree on that."""
    found: dict[str, set[str]] = {}
    for sweep in folder.manifest.sweeps.values():
        for text in sweep.inputs.values():
            for parameter, variable in _SWEPT.findall(text):
                found.setdefault(column_of_variable(variable), set()).add(parameter)
    return {name: each.pop() for name, each in found.items() if len(each) == 1}


def ended_runs(folder: Folder) -> list[StoredRun]:
    """In the order of the table, so that the index of a row leads to its run."""
    return [run for run, _ in _with_states(folder)]


def _with_states(folder: Folder) -> list[tuple[StoredRun, str]]:
    """The runs that have ended."""
    return [(run, state) for run in folder.runs if (state := run.state) != "missing"]


def summary(
    results: str | Path | pd.DataFrame, confidence: float = CONFIDENCE, per: str | None = None
) -> pd.DataFrame:
    """One row for each point: the mean of each column over its repetitions, and as `COLUMN_ci`
    half the width of the confidence interval. Columns of numbers that a user has added count too,
    and added text stays where the repetitions agree on it. With `per`, or from such a table,
    each node or flow of a point has its own row."""
    if not 0 < confidence < 1:
        raise InputError(f"the confidence is {confidence}, but must be between 0 and 1")
    table = results if isinstance(results, pd.DataFrame) else export(results, per)
    if {"item", "fate"} <= set(table.columns) and "status" not in table:
        raise InputError("an item belongs to one run, so the table per item has no summary")
    keys = ["config", *variables_of(table)]
    added = [name for name in other_columns(table) if name not in keys]
    names = [name for name in COLUMNS if name in table]
    # In the table by node, `gateway` is an address, of which a mean would say nothing.
    address = "gateway" if "station" in keys else None
    names += [name for name in added if is_figure(table[name]) and name != address]
    labels = [name for name in added if name not in names]
    figures = table[names].astype(float).to_numpy()
    rows = []
    for _, runs in table.reset_index(drop=True).groupby(keys, dropna=False, sort=False):
        row = runs.iloc[0][keys].to_dict()
        for name in labels:
            row[name] = runs[name].iloc[0] if runs[name].map(str).nunique() == 1 else None
        row["repetitions"] = (runs["status"] == "ok").sum() if "status" in runs else len(runs)
        for name, values in zip(names, figures[runs.index].T, strict=True):
            row[name], row[f"{name}_ci"] = interval(values, confidence)
        rows.append(row)
    return pd.DataFrame(rows)


def scalars(folder: str | Path) -> pd.DataFrame:
    """Every scalar of every run: config, run, repetition, the variables, module, name and value."""
    return _long_table(folder, ("module", "name", "value"), lambda run: run.read().scalars())


def vectors(folder: str | Path, name: str | None = None) -> pd.DataFrame:
    """The recorded vectors, or those of one name: config, run, repetition, the variables, module,
    name, time and value."""

    def points(run: StoredRun) -> Iterable[tuple[object, ...]]:
        wanted = (name, f"{name}:vector")
        return (point for point in run.points() if name is None or point[1] in wanted)

    return _long_table(folder, ("module", "name", "time", "value"), points)


def _long_table(
    folder: str | Path,
    columns: tuple[str, ...],
    rows_of: Callable[[StoredRun], Iterable[tuple[object, ...]]],
) -> pd.DataFrame:
    """The variables have the types that they have in the table of runs."""
    ended = ended_runs(Folder(Path(folder)))
    keys = pd.DataFrame([_keys(run, columns) for run in ended] or {name: [] for name in KEYS})
    for name in keys.columns[len(KEYS) :]:
        keys[name] = typed(keys[name], keys["config"])
    rows = (
        (index, *row)
        for index, run in enumerate(ended)
        if run.state == "done"
        for row in rows_of(run)
    )
    table = pd.DataFrame(rows, columns=["index", *columns])
    return keys.iloc[table.pop("index").astype(int)].reset_index(drop=True).join(table)


def _keys(run: StoredRun, columns: Sequence[str] = ()) -> Row:
    row: Row = {"config": run.config, "run": run.number, "repetition": run.repetition}
    return row | {column_of_variable(name, columns): value for name, value in run.variables.items()}


def _rows_per(runs: list[tuple[StoredRun, str]], breakdown: Breakdown) -> list[Row]:
    """Runs that lack the table are left out with a warning, unless all of them do."""
    rows: list[Row] = []
    lacking: list[NotRecordedError] = []
    with_results = 0
    for run, state in runs:
        if state == "failed" or is_unschedulable(file := run.read()):
            continue
        with_results += 1
        keys = _keys(run, breakdown.columns)
        try:
            rows += [keys | row for row in breakdown.rows_of(run._replace(part=file))]
        except NotRecordedError as error:
            lacking.append(error)
    if lacking and len(lacking) == with_results:
        raise lacking[0]
    if lacking:
        warnings.warn(f"{len(lacking)} run(s) are left out; {lacking[0]}", stacklevel=3)
    if (without := len(runs) - with_results) > 0:
        warnings.warn(
            f"{without} run(s) failed or could not be scheduled, and have no rows", stacklevel=3
        )
    return rows


def _rows(runs: list[tuple[StoredRun, str]]) -> Iterator[Row]:
    reader = FigureReader()
    for run, state in runs:
        row = _keys(run)
        if state == "failed":
            yield row | {"status": "failed"}
            continue
        figures = figures_from(values_of(run.part)) if run.part else reader.figures_of(run.path)
        yield {**figures, **row, "status": "ok" if figures else "unschedulable"}
