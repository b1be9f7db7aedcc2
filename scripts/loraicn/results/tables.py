"""Writes a table for other programs."""

from __future__ import annotations

import importlib.util
import re
from pathlib import Path
from typing import Any

import pandas as pd

from loraicn.errors import InputError, Location
from loraicn.results.saving import replacing
from loraicn.results.variables import DIGITS

#: A number, perhaps with a unit, such as -5dBm.
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)? ?[A-Za-z]*")


def as_text(value: object) -> object:
    """A spreadsheet would take text that starts with one of these signs for a formula."""
    if (
        isinstance(value, str)
        and value.startswith(("=", "+", "-", "@", "\t", "\r"))
        and not _NUMBER.fullmatch(value)
    ):
        return f"'{value}"
    return value


def to_csv(table: pd.DataFrame) -> str:
    texts = {str(name): _as_written(table[name]) for name in table}
    return table.assign(**texts).to_csv(index=False, float_format=DIGITS, lineterminator="\n")


def _as_written(column: pd.Series[Any]) -> pd.Series[Any]:
    if column.dtype == "float64":
        # pandas would give the same text, in five times the time.
        texts = [DIGITS % each if each == each else "" for each in column.tolist()]
        return pd.Series(texts, column.index, dtype=object)
    return column if pd.api.types.is_numeric_dtype(column) else column.map(as_text)


def save(table: pd.DataFrame, path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise InputError("the name must end in .csv or .parquet", Location(str(path)))
    if path.suffix.lower() == ".parquet" and not importlib.util.find_spec("pyarrow"):
        raise InputError("Parquet needs pyarrow: install loraicn[parquet]")
    content = (
        to_csv(table).encode() if path.suffix.lower() == ".csv" else table.to_parquet(index=False)
    )
    with replacing(path) as file:
        file.write(content)
