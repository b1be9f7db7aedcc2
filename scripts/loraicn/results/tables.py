"""Writes a table for other programs."""

import importlib.util
import re
from pathlib import Path

import pandas as pd

from loraicn.errors import InputError, Location, writing

_NUMBER = re.compile(r"[-+]?\.?\d[\w.+-]*")


def _as_text(value: object) -> object:
    """A spreadsheet would take text that starts with one of these signs for a formula."""
    if (
        isinstance(value, str)
        and value.startswith(("=", "+", "-", "@", "\t", "\r"))
        and not _NUMBER.fullmatch(value)
    ):
        return f"'{value}"
    return value


def to_csv(table: pd.DataFrame) -> str:
    """Twelve digits, so that the text does not depend on the host that wrote the results."""
    texts = {
        name: table[name].map(_as_text)
        for name in table
        if not pd.api.types.is_numeric_dtype(table[name])
    }
    return table.assign(**{str(name): text for name, text in texts.items()}).to_csv(
        index=False, float_format="%.12g", lineterminator="\n"
    )


def save(table: pd.DataFrame, path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise InputError("the name must end in .csv or .parquet", Location(str(path)))
    with writing(path):
        if path.suffix.lower() == ".csv":
            path.write_text(to_csv(table), encoding="utf-8")
        elif importlib.util.find_spec("pyarrow"):
            table.to_parquet(path, index=False)
        else:
            raise InputError("Parquet needs pyarrow: install loraicn[parquet]")
