"""The rows of a table of runs that meet the conditions of `--where`."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from loraicn.errors import InputError
from loraicn.model.literals import unquote
from loraicn.plots.conditions import ORDERS, Condition, in_unit, quantity
from loraicn.plots.values import figure, label, ordered, unit_of, variable
from loraicn.results.columns import COLUMNS, column_of_variable
from loraicn.results.variables import variables_of


def chosen(table: pd.DataFrame, wanted: Sequence[Condition]) -> pd.DataFrame:
    # A requirement on a result comes last, so that it judges only the runs that are shown.
    for given in sorted(wanted, key=lambda each: each.name in COLUMNS):
        labels = table[given.name].dropna().unique() if given.name in table else ()
        for condition in given.unless_spelt(labels):
            table = table[_meeting(table, condition)]
    return table


def _meeting(table: pd.DataFrame, condition: Condition) -> NDArray[np.bool_]:
    name = condition.name
    is_variable = column_of_variable(name) in table and name in COLUMNS
    if name in COLUMNS and not is_variable:
        return _meeting_requirement(table, condition)
    column = variable(table, name, COLUMNS)
    known = f"there are {', '.join(map(label, ordered(table[column])))}"
    keep = np.zeros(len(table), dtype=bool)
    if condition.sign in ORDERS:
        keep = _compared(table, column, condition)
    else:
        for each in condition.values:
            if not (matching := _matching(table, column, each)).any():
                raise InputError(f"no run has {name} = {each}; {known}")
            keep |= matching
        keep ^= condition.sign == "!="
    if not keep.any():
        raise InputError(f"no run has {condition}; {known}")
    return keep


def _matching(table: pd.DataFrame, column: str, wanted: object) -> NDArray[np.bool_]:
    """`60s` also finds `1min`, but not in a configuration that has both as different labels."""
    values, unit = ordered(table[column]), unit_of(table, column)
    spelt = table[column].isin([each for each in values if str(each) == unquote(str(wanted))])
    size = _size(wanted, unit)
    equal = table[column].isin(
        [each for each in values if size is not None and _size(each, unit) == size]
    )
    return (spelt | (equal & ~table["config"].isin(table["config"][spelt]))).to_numpy(dtype=bool)


def _size(value: object, unit: str) -> float | None:
    try:
        return in_unit(value, unit)
    except InputError:
        return None


def _compared(table: pd.DataFrame, column: str, condition: Condition) -> NDArray[np.bool_]:
    values, bound = ordered(table[column]), quantity(condition.values[0])
    found = list(map(quantity, values))
    if bound is None:
        raise InputError(f"{condition}: a comparison needs a number")
    if not all(found):
        word = values[found.index(None)]
        raise InputError(f"{condition}: {word} is not a number, so use = or != with a list")
    written = {each[1] for each in found if each} - {""}
    if len(written) > 1 and not bound[1]:
        raise InputError(f"{condition}: give the number a unit, such as {min(written)}")
    unit = unit_of(table, column) or min(written, default="")
    if bound[1] and not unit:
        raise InputError(f"{condition}: the values of {condition.name} have no unit")
    try:
        limit, *sizes = (in_unit(each, unit) or 0.0 for each in (*condition.values, *values))
    except InputError as error:
        raise InputError(f"{condition}: {error.cause}") from None
    holds = ORDERS[condition.sign]
    kept = [value for value, size in zip(values, sizes, strict=True) if holds(size, limit)]
    return table[column].isin(kept).to_numpy(dtype=bool)


def _meeting_requirement(table: pd.DataFrame, condition: Condition) -> NDArray[np.bool_]:
    """A point's mean decides. To pick among its repetitions would flatter it."""
    column = figure(table, condition.name)
    if condition.sign not in ORDERS:
        raise InputError(f"{condition}: a result takes <, <=, > or >=")
    text = str(condition.values[0])
    is_share = column.unit == "%"
    try:
        limit = in_unit(
            re.sub("%$", "/100", text) if is_share else text, "" if is_share else column.unit
        )
    except InputError as error:
        raise InputError(f"{condition}: {error.cause}") from None
    if limit is None:
        raise InputError(f"{condition}: a comparison needs a number")
    if is_share and limit > 1:
        raise InputError(f"{condition}: a share is at most 1, or is written as 99%")
    points = [table[name] for name in ("config", *variables_of(table))]
    means = table[condition.name].astype(float).groupby(points, dropna=False).transform("mean")
    keep = np.array([ORDERS[condition.sign](round(mean, 12), limit) for mean in means], dtype=bool)
    if not keep.any():
        raise InputError(
            f"no point has {condition}; the means are from {means.min():.4g} to {means.max():.4g}"
        )
    return keep
