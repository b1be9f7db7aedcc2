"""Running studies from Python."""

import warnings
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from loraicn.campaign.runner import Campaign, Observer
from loraicn.model.literals import unquote
from loraicn.model.study import Request, Study, default_config
from loraicn.model.sweep import select
from loraicn.results.frames import export, numbers_where_possible


class _Warner(Observer):
    def warn(self, message: str) -> None:
        warnings.warn(message, stacklevel=2)


def _request(ini: str | Path, config: str | None, settings: Mapping[str, object] | None) -> Request:
    overrides = tuple(
        f"{key}={str(value).lower() if isinstance(value, bool) else value}"
        for key, value in (settings or {}).items()
    )
    return Request(Path(ini), config or default_config(Path(ini)), overrides)


def run(
    ini: str | Path,
    config: str | None = None,
    *,
    filter: str | None = None,
    jobs: int | None = None,
    output: str | Path | None = None,
    settings: Mapping[str, object] | None = None,
    engine: str = "embedded",
) -> pd.DataFrame:
    """Does the runs that `output` lacks, and returns its table, in which failed runs say so."""
    campaign = Campaign(
        _request(ini, config, settings), engine, Path(output) if output else None, _Warner()
    )
    campaign.run(filter, jobs)
    return export(campaign.folder.path)


def runs(
    ini: str | Path,
    config: str | None = None,
    *,
    filter: str | None = None,
    settings: Mapping[str, object] | None = None,
) -> pd.DataFrame:
    """The variables of each run, indexed by its number."""
    chosen = select(Study(_request(ini, config, settings)).sweep.runs, filter)
    rows = [{name: unquote(value) for name, value in each.variables.items()} for each in chosen]
    table = pd.DataFrame(rows, index=pd.Index([each.number for each in chosen], name="run"))
    return table.apply(numbers_where_possible)
