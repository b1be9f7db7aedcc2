"""Runs the published studies, and sets their figures beside ours."""

from __future__ import annotations

import csv
from collections.abc import Callable
from pathlib import Path

from loraicn import paths
from loraicn.model.study import Request
from loraicn.plots import selection
from loraicn.plots.cdf import cdf
from loraicn.plots.cells import Cell
from loraicn.plots.heatmap import heatmap
from loraicn.plots.transmissions import transmissions
from loraicn.reports import page
from loraicn.results.columns import COLUMNS
from loraicn.results.frames import export

#: By folder of results: the study and its configurations.
_RUNS = {
    "table-5.1": ("mappings", "Table51"),
    "figure-5.5": ("mappings", "Pull Push"),
    "figure-5.6": ("mappings", "Fetch Multicast"),
    "chapter-6": ("delay-tolerance", "Vanilla1 Vanilla2 Vanilla3 Retrieval ReflexivePush"),
    "table-6.2": ("delay-tolerance", "Energy"),
}
#: Where the published figure is not a column of ours: its title, its column, and how to convert.
_DERIVED: dict[str, tuple[str, str, float, float]] = {
    "loss": ("loss (%)", "success", -100, 100),
    "energy": ("energy per multi-superframe of 30.72 s (mJ)", "power_mean", 30.72, 0),
}


def reproduce(
    folder: Path, run: Callable[[Request, Path], object], items: int | None = None
) -> Path:
    """`run` does one configuration. `items` cuts every run short."""
    overrides = (f"**.ledger.numItems={items}",) if items else ()
    for name, (study, configs) in _RUNS.items():
        for config in configs.split():
            run(
                Request(paths.SIMULATIONS / study / "omnetpp.ini", config, overrides), folder / name
            )
    figures = {}
    for title, name in (
        ("Figure 5.5: upstream", "figure-5.5"),
        ("Figure 5.6: downstream", "figure-5.6"),
    ):
        table = export(folder / name)
        for what, value in (("success", "success"), ("mean latency", "latency_mean")):
            figures[f"{title}, {what}"] = heatmap(table, "interval", "nodes", value)
    figures["Figure 6.6: completion time"] = cdf(folder / "chapter-6")
    figures["Figure 6.7: transmissions"] = transmissions(folder / "chapter-6")
    return page.write(
        "reproduction.html",
        folder / "report.html",
        title="Published and reproduced",
        items=items,
        tables=_tables(folder),
        figures={title: page.image(figure) for title, figure in figures.items()},
    )


def _tables(folder: Path) -> dict[str, list[dict[str, str]]]:
    results = {name: export(folder / name) for name in ("table-5.1", "chapter-6", "table-6.2")}
    tables: dict[str, list[dict[str, str]]] = {}
    with (paths.SIMULATIONS / "published.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            where = dict(each.split("=") for each in row["case"].split())
            runs = selection.load(results[row["source"]], where)
            name = row["figure"]
            title, column, factor, offset = _DERIVED.get(name) or (
                COLUMNS[name].heading,
                name,
                COLUMNS[name].factor,
                0,
            )
            cell = Cell.of(runs, runs[column].astype(float) * factor + offset)
            case = ", ".join(
                value if key == "config" else f"{key} = {value}" for key, value in where.items()
            )
            shown = row | {
                "case": case,
                "figure": title,
                "ours": f"{cell.text} {cell.margin}".strip(),
            }
            tables.setdefault(row["source"].replace("-", " ").capitalize(), []).append(shown)
    return tables
