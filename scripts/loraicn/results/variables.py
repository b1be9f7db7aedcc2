"""The columns of a table of runs that say which point a run belongs to."""

from __future__ import annotations

import itertools
import re
from typing import Any

import pandas as pd

from loraicn.model.literals import unquote
from loraicn.results.columns import COLUMNS, KEYS

#: Twelve digits, so that a table's text does not depend on the host that wrote the results.
DIGITS = "%.12g"
_INTEGER = re.compile(r"-?(0|[1-9]\d{0,14})")
_DECIMAL = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?")


def typed(written: pd.Series[Any], configs: pd.Series[Any] | None = None) -> pd.Series[Any]:
    """The values of a variable, from the way in which the ini file writes them.

    They become numbers unless that would change a label in quotes, such as "1.10", or merge two
    values of one configuration.
    """
    spellings = {each: unquote(each) for each in written.dropna().unique()}
    texts = written.map(spellings.__getitem__, na_action="ignore")
    if all(map(_INTEGER.fullmatch, spellings.values())):
        return pd.to_numeric(texts).astype("Int64" if texts.isna().any() else "int64")
    if not all(map(_DECIMAL.fullmatch, spellings.values())):
        return texts
    if any(each != text != DIGITS % float(text) for each, text in spellings.items()):
        return texts
    numbers = texts.astype(float)
    both = pd.DataFrame({"text": texts, "number": numbers.map(DIGITS.__mod__, na_action="ignore")})
    counts = both.groupby(configs if configs is not None else lambda _: 0).nunique()
    return numbers if counts["text"].equals(counts["number"]) else texts


def other_columns(table: pd.DataFrame) -> list[str]:
    """The variables of the sweep, and whatever the user has added."""
    return [name for name in table.columns if name not in COLUMNS and name not in (*KEYS, "status")]


def variables_of(table: pd.DataFrame) -> list[str]:
    """The variables of the sweep, and the added columns that it takes to tell its points apart.

    The second kind appears when a user labels the tables of several studies and joins them.
    """
    others = other_columns(table)
    # A table that has been through a CSV file has no attributes, but still has its order.
    swept = table.attrs.get("variables")
    if swept is None:
        swept = list(itertools.takewhile(lambda name: name not in COLUMNS, table.columns))
    chosen = [name for name in others if name in swept]
    added = [name for name in others if name not in swept and _is_hashable(table[name])]
    if "repetition" not in table:
        return [name for name in others if name in chosen or not is_figure(table[name])]
    rank = {name: (is_figure(table[name]), table[name].nunique()) for name in added}
    for name in sorted(added, key=rank.__getitem__):
        if _separates(table, ["config", *chosen], name):
            chosen.append(name)
    return [name for name in others if name in chosen]


def is_figure(values: pd.Series[Any]) -> bool:
    return pd.api.types.is_numeric_dtype(values)


def _is_hashable(values: pd.Series[Any]) -> bool:
    return is_figure(values) or all(map(pd.api.types.is_hashable, values))


def _separates(table: pd.DataFrame, point: list[str], name: str) -> bool:
    """Whether a column parts rows that claim to be the same run, but no repetitions of a point."""
    same_run = [*point, "repetition"]
    if table.duplicated([*same_run, name]).sum() == table.duplicated(same_run).sum():
        return False
    return all(
        rows[name].nunique(dropna=False) <= rows["repetition"].value_counts().max()
        for _, rows in table.groupby(point, dropna=False)
    )
