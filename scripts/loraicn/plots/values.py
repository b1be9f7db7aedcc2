"""Finds the column that a user names, and reads its values as quantities."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable
from typing import Any

import pandas as pd

from loraicn.errors import InputError, suggest
from loraicn.model import units
from loraicn.plots import flows
from loraicn.plots.conditions import quantity
from loraicn.plots.flows import FLOW, RUN_INDEX
from loraicn.results.columns import COLUMNS, Column, column_named, column_of_variable
from loraicn.results.variables import DIGITS, is_figure, other_columns


def figure(table: pd.DataFrame, name: str) -> Column:
    """One of our columns, or a column of numbers that the user has added."""
    if name not in COLUMNS and name in table and is_figure(table[name]):
        return Column(name, "", lambda _: math.nan)
    column = column_named(name)
    if name not in table:
        raise InputError(f"this table has no column {name}")
    if table[name].isna().all():
        warnings.warn(f"no selected run has a value of {name}", stacklevel=2)
    if flows.is_by_flow(table) and name not in flows.OF_A_FLOW:
        return column._replace(title=f"{column.title}, all flows")
    return column


def variable(table: pd.DataFrame, name: str, further: Iterable[str] = ()) -> str:
    """The column of a variable, which may be given as in the ini file or as in the table."""
    valid = [*other_columns(table), "config", "repetition", "run"]
    valid = [each for each in valid if each != RUN_INDEX]
    for candidate in (name.lstrip("$"), column_of_variable(name.lstrip("$"))):
        if candidate in valid:
            return candidate
    hint = suggest(name, [*valid, FLOW, *further]) or "; there are " + ", ".join(valid)
    raise InputError(f"there is no variable {name}{hint}")


def magnitude(value: object) -> float | None:
    """What a value such as `1min` or `2*10` comes to, if it is a number."""
    found = quantity(value)
    return units.in_base_unit(*found) if found else None


def ordered(values: pd.Series[Any]) -> list[Any]:
    """Numbers by their value; words in the order of the sweep."""
    return sorted(
        values.dropna().unique(),
        key=lambda value: math.inf if (size := magnitude(value)) is None else size,
    )


def label(value: object) -> str:
    return DIGITS % value if isinstance(value, float) else str(value)


def unit_of(table: pd.DataFrame, name: str) -> str:
    return str(table.attrs.get("units", {}).get(name) or "")
