"""Loads the rows of a table of runs for a figure, and groups them into panels and series."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pandas as pd

from loraicn.errors import InputError
from loraicn.plots import conditions, filtering, flows
from loraicn.plots.conditions import conditions_of
from loraicn.plots.flows import FLOW, RUN_INDEX
from loraicn.plots.flows import is_by_flow as is_by_flow
from loraicn.plots.values import figure as figure
from loraicn.plots.values import label as label
from loraicn.plots.values import magnitude as magnitude
from loraicn.plots.values import ordered as ordered
from loraicn.plots.values import unit_of as unit_of
from loraicn.plots.values import variable as variable
from loraicn.results.columns import snake_case
from loraicn.results.folder import Folder, StoredRun
from loraicn.results.frames import ended_runs, export
from loraicn.results.variables import variables_of

Results = str | Path | pd.DataFrame
Where = conditions.Where
Names = str | Sequence[str] | None
_MAX_SERIES = 8


def load(
    results: Results,
    where: Where | None = None,
    per: str | None = None,
    shown: Iterable[Names] = (),
) -> pd.DataFrame:
    """It has a row for each flow of a run if `per`, a condition or a `shown` variable asks so."""
    table = results if isinstance(results, pd.DataFrame) else export(results)
    if "status" not in table and "station" in table:
        raise InputError("a plot needs the table of runs or that by flow, not one by node or item")
    if per not in (None, FLOW):
        raise InputError(f"a plot can be per {FLOW}, but not per {per}")
    if not table.index.is_unique:
        table = table.reset_index(drop=True)
    wanted = conditions_of(where)
    names = [each.name for each in wanted] + [name for each in shown for name in listed(each)]
    if "status" not in table and FLOW in table:
        table = flows.completed(table)
    elif (per or (FLOW in names and FLOW not in table)) and not is_by_flow(table):
        if isinstance(results, pd.DataFrame):
            raise InputError('a plot by flow needs the folder, or export(folder, per="flow")')
        # The runs that a variable rules out need not be read again.
        early = [each for each in wanted if each.name in set(variables_of(table)) - {FLOW}]
        wanted = [each for each in wanted if each.name not in {c.name for c in early}]
        table = flows.by_flow(filtering.chosen(table, early), stored_runs(results))
    if table.empty:
        raise InputError("no run has ended yet" if not is_by_flow(table) else "no run has a flow")
    return filtering.chosen(table, wanted)


def with_items(
    results: Results, where: Where | None, per: str | None = None, shown: Iterable[Names] = ()
) -> pd.DataFrame:
    table = load(results, where, per, shown)
    table = table[(table["status"] == "ok") & (table["items"] > 0)]
    if table.empty:
        raise InputError("no run has any items")
    return table


def stored_runs(folder: Results) -> list[StoredRun]:
    """By the index of their rows in the folder's table."""
    if isinstance(folder, pd.DataFrame):
        raise InputError("this plot reads the result files, so it needs their folder, not a table")
    return ended_runs(Folder(Path(folder)))


def sources(rows: pd.DataFrame, stored: Sequence[StoredRun]) -> list[tuple[StoredRun, str | None]]:
    """The run of each row, and its flow if the table is one by flow."""
    if RUN_INDEX not in rows:
        return [(stored[index], None) for index in rows.index]
    return [(stored[index], flow) for index, flow in zip(rows[RUN_INDEX], rows[FLOW], strict=True)]


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


def variables(table: pd.DataFrame, names: Names) -> list[str]:
    return list(dict.fromkeys(variable(table, name) for name in listed(names)))


def series_variables(table: pd.DataFrame, by: Names) -> list[str]:
    """Those of `by`, or else as many as one panel can show as curves."""
    varying = distinguishing(table, [])
    if by:
        return variables(table, by)
    if "config" in varying[:-1]:
        return varying[1:]
    return varying if len(list(groups(table, varying))) <= _MAX_SERIES else varying[-1:]


def distinguishing(table: pd.DataFrame, shown: Sequence[str]) -> list[str]:
    """The other variables that vary, without those that merely follow the `shown` ones."""
    others = [name for name in ("config", *variables_of(table)) if name not in shown]
    if not shown:
        return [name for name in others if table[name].nunique(dropna=False) > 1]
    groups = table.groupby(list(shown), dropna=False)
    return [name for name in others if groups[name].nunique(dropna=False).max() > 1]


def panels(table: pd.DataFrame, shown: Sequence[str]) -> list[tuple[str, pd.DataFrame]]:
    """The rows for each combination of the variables that a panel does not show."""
    names = distinguishing(table, shown)
    # The picture of one flow must not pass for that of all.
    if is_by_flow(table) and FLOW not in (*shown, *names):
        names.append(FLOW)
    return list(titled(table, names))


def titled(table: pd.DataFrame, names: Sequence[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    """The groups as a figure names them, which has no other place for a variable's unit."""
    return groups(table, names, with_units=True)


def groups(
    table: pd.DataFrame, names: Sequence[str], with_units: bool = False
) -> Iterator[tuple[str, pd.DataFrame]]:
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
                label(value)
                if name == "config"
                else f"{name} = {label(value)}{_suffix(table, name, value) * with_units}"
                for name, value in pairs
            ),
            rows,
        )


def _suffix(table: pd.DataFrame, name: str, value: object) -> str:
    return "" if isinstance(value, str) else unit_of(table, name)


def words(table: pd.DataFrame, name: str) -> str:
    """An abbreviation such as `so` gives way to the parameter that it sets."""
    meant = table.attrs.get("parameters", {}).get(name, "")
    plain = name.removeprefix("var_")
    if (len(plain) <= 3 and len(meant) > len(plain)) or name == "config":
        plain = meant or "configuration"
    if not re.fullmatch("([a-z0-9]+[A-Z])*[a-z0-9]+", plain):
        return plain
    return re.sub("^num ", "number of ", snake_case(plain).replace("_", " "))


def axis_title(table: pd.DataFrame, name: str) -> str:
    unit = unit_of(table, name)
    return f"{words(table, name)} ({unit})" if unit else words(table, name)
