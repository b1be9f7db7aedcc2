"""Picks, orders and groups the rows of a table of runs for a figure."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from loraicn.errors import InputError, suggest
from loraicn.model import units
from loraicn.model.expressions import evaluate_text
from loraicn.model.literals import unquote
from loraicn.model.values import as_constant, as_number
from loraicn.results.columns import column_of_variable
from loraicn.results.folder import stored_runs
from loraicn.results.frames import export, variables_of

Results = str | Path | pd.DataFrame
Where = Mapping[str, object]


def load(results: Results, where: Where | None = None) -> pd.DataFrame:
    table = results if isinstance(results, pd.DataFrame) else export(results)
    for name, wanted in (where or {}).items():
        column = variable(table, name)
        values = ordered(table[column])
        keep = table[column].isin([value for value in values if same_value(value, wanted)])
        if not keep.any():
            known = ", ".join(map(label, values))
            raise InputError(f"no run has {name} = {wanted}; there are {known}")
        table = table[keep]
    if table.empty:
        raise InputError("no run has ended yet")
    return table


def with_items(results: Results, where: Where | None) -> pd.DataFrame:
    table = load(results, where)
    table = table[(table["status"] == "ok") & (table["items"] > 0)]
    if table.empty:
        raise InputError("no run has any items")
    return table


def scalar_files(folder: str | Path) -> dict[tuple[str, int], Path]:
    """By configuration and run number."""
    return {(run.config, run.number): run.path for run in stored_runs(Path(folder))}


def variable(table: pd.DataFrame, name: str) -> str:
    """The column of a variable, which may be given as in the ini file or as in the table."""
    valid = [*variables_of(table), "config", "repetition", "run"]
    for candidate in (name.lstrip("$"), column_of_variable(name.lstrip("$"))):
        if candidate in valid:
            return candidate
    raise InputError(
        f"there is no variable {name}{suggest(name, valid) or '; there are ' + ', '.join(valid)}"
    )


def magnitude(value: object) -> float | None:
    """What a value such as `1min` or `2*10` comes to, if it is a number."""
    try:
        number = as_number(evaluate_text(str(value)))
        return units.in_base_unit(as_constant(number, number.unit), number.unit)
    except InputError:
        return None


def same_value(a: object, b: object) -> bool:
    return unquote(str(a)) == unquote(str(b)) or (
        magnitude(a) is not None and magnitude(a) == magnitude(b)
    )


def ordered(values: pd.Series[Any]) -> list[Any]:
    """Numbers by their value; words in the order of the sweep."""
    return sorted(
        values.dropna().unique(),
        key=lambda value: math.inf if (size := magnitude(value)) is None else size,
    )


def label(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def distinguishing(table: pd.DataFrame, shown: Sequence[str]) -> list[str]:
    """The other variables that vary, without those that merely follow the `shown` ones."""
    others = [name for name in ("config", *variables_of(table)) if name not in shown]
    if not shown:
        return [name for name in others if table[name].nunique(dropna=False) > 1]
    groups = table.groupby(list(shown), dropna=False)
    return [name for name in others if groups[name].nunique(dropna=False).max() > 1]


def groups(table: pd.DataFrame, names: Sequence[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    """The rows for each combination of values, with a title."""
    if not names:
        yield "", table
        return
    for values, rows in table.groupby(list(names), dropna=False, sort=False):
        pairs = [
            (name, value)
            for name, value in zip(names, values, strict=True)
            if not pd.isna(value) and value != ""
        ]
        yield (
            ", ".join(
                label(value) if name == "config" else f"{name} = {label(value)}"
                for name, value in pairs
            ),
            rows,
        )


def axis_title(table: pd.DataFrame, name: str) -> str:
    unit = table.attrs.get("units", {}).get(name)
    return f"{name} ({unit})" if unit else name
