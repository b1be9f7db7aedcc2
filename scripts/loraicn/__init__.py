"""Simulation of information-centric networking over IEEE 802.15.4 DSME on LoRa radios.

    table = loraicn.run("omnetpp.ini", output="results/mine")    # a DataFrame with a row per run
    loraicn.heatmap(table, "interval", "nodes", "latency_p95")   # a matplotlib Figure

Studies: new, import_study, plan, runs, run, rerun, and Slurm or Dask as its cluster.
Tables:  export, summary, scalars, vectors; report writes an HTML page.
Plots:   heatmap, difference, lines, scatter, node_map, over_time, cdf, losses, transmissions.

The plots save to `output` if it is given, follow your matplotlib style, and take these keywords:

    where            "nodes<=28", a list of such conditions, or a dict such as {"nodes": [14, 28]}
    per="flow"       shows each flow apart; "flow" also serves as a variable
    ax               the Axes to draw on, or one for each panel
    title, xlabel, ylabel
    xlim, ylim       (low, high) in the unit of the axis; None leaves that end as it is
    size             (width, height) in inches

Bad input raises InputError. docs/python.md and docs/plots.md say more.
"""

import importlib
from typing import TYPE_CHECKING, Any

from loraicn.errors import InputError

if TYPE_CHECKING:
    from loraicn.api import plan, rerun, run, runs
    from loraicn.campaign.pools import Dask, Slurm
    from loraicn.importing.converter import import_study
    from loraicn.plots.cdf import cdf
    from loraicn.plots.heatmap import difference, heatmap
    from loraicn.plots.lines import lines
    from loraicn.plots.losses import losses
    from loraicn.plots.node_map import node_map
    from loraicn.plots.over_time import over_time
    from loraicn.plots.scatter import scatter
    from loraicn.plots.transmissions import transmissions
    from loraicn.reports.folder import report
    from loraicn.results.frames import export, scalars, summary, vectors
    from loraicn.starters import new

__version__ = "0.2.0"
__all__ = [
    "Dask",
    "InputError",
    "Slurm",
    "cdf",
    "difference",
    "export",
    "heatmap",
    "import_study",
    "lines",
    "losses",
    "new",
    "node_map",
    "over_time",
    "plan",
    "report",
    "rerun",
    "run",
    "runs",
    "scalars",
    "scatter",
    "summary",
    "transmissions",
    "vectors",
]

_HOMES = {
    "api": ("plan", "rerun", "run", "runs"),
    "campaign.pools": ("Dask", "Slurm"),
    "importing.converter": ("import_study",),
    "plots.cdf": ("cdf",),
    "plots.heatmap": ("difference", "heatmap"),
    "plots.lines": ("lines",),
    "plots.losses": ("losses",),
    "plots.node_map": ("node_map",),
    "plots.over_time": ("over_time",),
    "plots.scatter": ("scatter",),
    "plots.transmissions": ("transmissions",),
    "reports.folder": ("report",),
    "results.frames": ("export", "scalars", "summary", "vectors"),
    "starters": ("new",),
}


def __dir__() -> list[str]:
    return [*__all__, "__doc__", "__version__"]


def __getattr__(name: str) -> Any:
    """Imports a name when it is first used, so that running a study does not wait for pandas."""
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"loraicn.{home}"), name)
    raise AttributeError(f"module 'loraicn' has no attribute {name!r}")
