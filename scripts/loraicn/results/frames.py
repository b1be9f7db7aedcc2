"""Results as pandas DataFrames."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import pandas as pd

from loraicn.model.literals import unquote
from loraicn.results.columns import (
    COLUMNS,
    FURTHER_COLUMNS,
    KEYS,
    MAIN_COLUMNS,
    column_of_variable,
    figures_of,
)
from loraicn.results.folder import Manifest, StoredRun, stored_runs
from loraicn.results.intervals import CONFIDENCE, interval
from loraicn.results.reader import read_scalar_file, read_vectors


def export(folder: str | Path) -> pd.DataFrame:
    """One row for each run that has ended. `attrs["missing"]` counts the others."""
    runs = stored_runs(Path(folder))
    ended = [run for run in runs if run.state != "missing"]
    variables = list(
        dict.fromkeys(column_of_variable(name) for run in runs for name in run.variables)
    )
    table = pd.DataFrame(
        map(_row, ended), columns=[*KEYS, *variables, *MAIN_COLUMNS, "status", *FURTHER_COLUMNS]
    )
    for name in variables:
        table[name] = numbers_where_possible(table[name])
    table = table.astype(
        {name: "Int64" if column.is_count else float for name, column in COLUMNS.items()}
    )
    sweeps = Manifest.read(Path(folder)).sweeps.values()
    units = {
        column_of_variable(name): unit for sweep in sweeps for name, unit in sweep.units.items()
    }
    table.attrs = {"missing": len(runs) - len(ended), "units": units}
    return table


def summary(results: str | Path | pd.DataFrame, confidence: float = CONFIDENCE) -> pd.DataFrame:
    """One row for each point: the mean of each column over its repetitions, and as `COLUMN_ci`
    half the width of the confidence interval."""
    table = results if isinstance(results, pd.DataFrame) else export(results)
    keys = ["config", *variables_of(table)]
    names = [name for name in COLUMNS if name in table]
    figures = table[names].astype(float).to_numpy()
    rows = []
    for _, runs in table.reset_index(drop=True).groupby(keys, dropna=False, sort=False):
        row = {**runs.iloc[0][keys].to_dict(), "repetitions": (runs["status"] == "ok").sum()}
        for name, values in zip(names, figures[runs.index].T, strict=True):
            row[name], row[f"{name}_ci"] = interval(values, confidence)
        rows.append(row)
    return pd.DataFrame(rows)


def scalars(folder: str | Path) -> pd.DataFrame:
    """Every scalar of every run: config, run, module, name and value."""
    rows = (
        (run.config, run.number, *scalar)
        for run in _done(folder)
        for scalar in read_scalar_file(run.path).scalars()
    )
    return pd.DataFrame(rows, columns=["config", "run", "module", "name", "value"])


def vectors(folder: str | Path, name: str | None = None) -> pd.DataFrame:
    """The recorded vectors, or those of one name: config, run, module, name, time and value."""
    rows = (
        (run.config, run.number, *point)
        for run in _done(folder)
        if run.path.with_suffix(".vec").exists()
        for point in read_vectors(run.path.with_suffix(".vec"))
        if name in (None, point[1], point[1].removesuffix(":vector"))
    )
    return pd.DataFrame(rows, columns=["config", "run", "module", "name", "time", "value"])


def variables_of(table: pd.DataFrame) -> list[str]:
    return [name for name in table.columns if name not in COLUMNS and name not in (*KEYS, "status")]


def numbers_where_possible(values: pd.Series[Any]) -> pd.Series[Any]:
    texts = values.dropna().astype(str)
    if texts.map(lambda text: bool(re.fullmatch(r"-?(0|[1-9]\d{0,14})", text))).all():
        return pd.to_numeric(values).astype("Int64" if values.isna().any() else "int64")
    if texts.map(
        lambda text: bool(re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?", text))
    ).all():
        return values.astype(float)
    return values


def _done(folder: str | Path) -> list[StoredRun]:
    return [run for run in stored_runs(Path(folder)) if run.state == "done"]


def _row(run: StoredRun) -> dict[str, object]:
    row: dict[str, object] = {"config": run.config, "run": run.number, "repetition": run.repetition}
    row |= {column_of_variable(name): unquote(value) for name, value in run.variables.items()}
    if run.state == "failed":
        return row | {"status": "failed"}
    figures = figures_of(run.path)
    return row | {"status": "ok" if figures else "unschedulable"} | figures
