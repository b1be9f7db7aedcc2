"""Simulation of information-centric networking over IEEE 802.15.4 DSME on LoRa radios.

The functions here are those of the command line; docs/python.md describes them. Each is imported
when it is first used, so that running a study does not wait for pandas.
"""

import importlib
from typing import TYPE_CHECKING, Any

from loraicn.errors import InputError

if TYPE_CHECKING:
    from loraicn.api import run, runs
    from loraicn.plots.cdf import cdf
    from loraicn.plots.heatmap import heatmap
    from loraicn.plots.transmissions import transmissions
    from loraicn.results.frames import export, scalars, vectors

__version__ = "0.1.0"
__all__ = [
    "InputError",
    "cdf",
    "export",
    "heatmap",
    "run",
    "runs",
    "scalars",
    "transmissions",
    "vectors",
]

_HOMES = {
    "api": ("run", "runs"),
    "plots.cdf": ("cdf",),
    "plots.heatmap": ("heatmap",),
    "plots.transmissions": ("transmissions",),
    "results.frames": ("export", "scalars", "vectors"),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"loraicn.{home}"), name)
    raise AttributeError(f"module 'loraicn' has no attribute {name!r}")
