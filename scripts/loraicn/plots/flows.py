"""The results of each flow, in the shape of a table of runs."""

from __future__ import annotations

import math
from collections.abc import Sequence

import pandas as pd

from loraicn.results.breakdown import BREAKDOWNS
from loraicn.results.folder import StoredRun

FLOW = "flow"
#: The column that leads from the row of a flow to its stored run.
RUN_INDEX = "run_index"
#: Stands for the empty label of the items that belong to no flow.
NO_FLOW = "(none)"
OF_A_FLOW = BREAKDOWNS[FLOW].columns[1:]


def is_by_flow(table: pd.DataFrame) -> bool:
    return table.attrs.get("per") == FLOW


def by_flow(runs: pd.DataFrame, stored: Sequence[StoredRun]) -> pd.DataFrame:
    """A row for each run and flow. A column that a flow lacks keeps the value of its run."""
    rows = [
        {RUN_INDEX: index, **row, FLOW: row[FLOW] or NO_FLOW}
        for index in runs.index[runs["status"] == "ok"]
        for row in BREAKDOWNS[FLOW].rows_of(stored[index])
    ]
    flows = pd.DataFrame(rows, columns=[RUN_INDEX, FLOW, *OF_A_FLOW])
    # A heatmap shows which runs had no result in the panel of each flow.
    configs = runs["config"]
    labels = flows.groupby(flows[RUN_INDEX].map(configs))[FLOW].unique()
    blank = [
        {RUN_INDEX: index, FLOW: label}
        for index in runs.index[runs["status"] != "ok"]
        for label in labels.get(configs[index], ())
    ]
    flows = pd.DataFrame([*rows, *blank], columns=flows.columns).sort_values(
        RUN_INDEX, kind="stable"
    )

    renamed = {FLOW: f"var_{FLOW}"}
    kept = runs.drop(columns=list(OF_A_FLOW)).rename(columns=renamed)
    table = flows.astype(dict.fromkeys(OF_A_FLOW, float)).join(kept, on=RUN_INDEX)
    variables = [renamed.get(name, name) for name in runs.attrs["variables"]]
    order = [*kept.columns, FLOW, *OF_A_FLOW, RUN_INDEX]
    table = table[order].reset_index(drop=True)
    table.attrs = runs.attrs | {"variables": [*variables, FLOW], "per": FLOW}
    return table


def completed(flows: pd.DataFrame) -> pd.DataFrame:
    """The same from the table that `export` gives by flow."""
    table = flows.fillna({FLOW: NO_FLOW}).assign(status="ok", duty_cycle_load=math.nan)
    table.attrs = flows.attrs | {"per": FLOW}
    return table
