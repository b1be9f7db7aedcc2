"""The rows of one run by node, by flow and by item.

The ledger records each figure of a node or flow as a scalar such as `delivered@node:node[3]`, and
each column of the items as a vector such as `item:created`.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from loraicn.errors import InputError, Location
from loraicn.results.columns import COLUMNS, LOSSES, MAIN_COLUMNS, Scalars, snake_case
from loraicn.results.folder import StoredRun
from loraicn.results.ownership import own_scalars
from loraicn.results.reader import ScalarFile

Row = dict[str, object]
Figures = dict[str, float]

_ROW_SCALAR = re.compile(r"(\w+)@(node|flow|fate|where):(.*)", re.DOTALL)
_OF_ITEMS = (*MAIN_COLUMNS, "deadline_met", "age_mean", "under_way", "lost_total", *LOSSES)
#: These are computed as for a run, but from the modules of one station.
_OF_DEVICE = (
    "battery_days", "power_mean", "duty_cycle", "duty_cycle_load", "frames_sent", "airtime_total",
)  # fmt: skip
#: The radio and the MAC record these as `station:x` and so on.
_OF_PLACE = ("x", "y", "gateway", "hops", "spreading_factor", "parent")
#: The name from a table of stations follows this, in that of a scalar.
_NAME = "station:name:"
#: From the name of a row's scalar to that of the scalar which a column of the run is made from.
_COUNTS = {
    "items": "created:count",
    "delivered": "delivered:last",
    "underWay": "underWay:last",
    **{name.removesuffix(":last"): name for name in LOSSES.values()},
}
_MEASURES = {
    "latencyMean": "latency:mean",
    "latencyP50": "latency:p50",
    "latencyP95": "latency:p95",
    "latencyMax": "latency:max",
    "ageMean": "ageMean:last",
}
_ITEM_VECTORS = ("number", "flow", "node", "created", "latency", "fate", "where")


class NotRecordedError(InputError):
    """A run's files lack the table that was asked for."""


class _Recorded:
    """What the ledger of one run has recorded."""

    def __init__(self, file: ScalarFile) -> None:
        self.file = file
        #: By table, and then by the name of the row.
        self.rows: defaultdict[str, dict[str, Figures]] = defaultdict(dict)
        self.places: list[tuple[str, str, float]] = []
        self.num_items: float | None = None
        is_recent = False
        for module, name, value in file.scalars():
            if "@" in name and (found := _ROW_SCALAR.fullmatch(name)):
                self.rows[found[2]].setdefault(found[3], {})[found[1]] = value
            elif name.startswith("station:"):
                self.places.append((module, name, value))
            elif name == "item:rows":
                self.num_items = value
            elif name == "successWorst:last":
                is_recent = True
        self.own = own_scalars(file)
        totals = [value for _, name, value in self.own if name == "created:count"]
        if totals and not (is_recent or self.rows):
            raise self.lacks(
                "loraicn 0.1.0 wrote this result, and recorded no table by node, flow or item;"
                " run the study again"
            )
        self._total = sum(totals) if totals else None

    def lacks(self, cause: str) -> NotRecordedError:
        return NotRecordedError(cause, Location(str(self.file.path)))

    def table(self, name: str) -> dict[str, Figures]:
        rows = self.rows[name]
        if sum(row.get("items", math.nan) for row in rows.values()) != self._total:
            raise self.lacks(
                f"the table by {name} is not complete, because the study turns off scalars of the"
                " ledger; see its lines with scalar-recording or statistic-recording"
            )
        return rows


def _outcome(figures: Figures) -> Row:
    """The ledger leaves out a count of zero, and a figure that has no value."""
    scalars = {whole: [figures.get(name, 0)] for name, whole in _COUNTS.items()}
    scalars |= {whole: [figures[name]] for name, whole in _MEASURES.items() if name in figures}
    scalars["deadlineMet:last"] = [figures.get("inTime", 0) / figures.get("withDeadline", math.nan)]
    return {name: COLUMNS[name].compute(scalars) for name in _OF_ITEMS}


def _flows(run: StoredRun) -> list[Row]:
    rows = _Recorded(run.read()).table("flow")
    return [{"flow": label or None, **_outcome(figures)} for label, figures in rows.items()]


def _nodes(run: StoredRun) -> list[Row]:
    recorded = _Recorded(run.read())
    rows = recorded.table("node")
    inside: dict[str, dict[str, list[float]]] = {station: {} for station in rows}
    for module, name, value in (*recorded.own, *recorded.places):
        station = module.partition(".")[2]
        while station and station not in inside:
            station = station.rpartition(".")[0]
        if station:
            inside[station].setdefault(name, []).append(value)
    return [
        {
            "station": station or None,
            "name": next(
                (each.removeprefix(_NAME) for each in inside[station] if each.startswith(_NAME)),
                None,
            ),
            **_outcome(figures),
            **{name: inside[station].get(f"station:{name}", [math.nan])[0] for name in _OF_PLACE},
            **{name: COLUMNS[name].compute(inside[station]) for name in _OF_DEVICE},
            "link_margin": _link_margin(inside[station]),
        }
        for station, figures in rows.items()
    ]


def _link_margin(station: Scalars) -> float:
    """It is that to the MAC's parent, which need not be the one that HoPP has chosen."""
    parents = station.get("station:parent", [0])
    margin = station.get("station:link_margin", [math.nan])[0]
    return margin if parents[0] == parents[-1] else math.nan


def _items(run: StoredRun) -> list[Row]:
    recorded = _Recorded(run.read())
    if recorded.num_items is None:
        raise recorded.lacks(
            "this run has not recorded its items; set **.recordItems = true, and run it again"
        )
    columns: dict[str, list[float]] = {f"item:{name}": [] for name in _ITEM_VECTORS}
    for _, name, _, value in run.points():
        if name in columns:
            columns[name].append(value)
    if any(len(values) != recorded.num_items for values in columns.values()):
        raise recorded.lacks(
            "the vectors of this run lack items; allow them with"
            " **.item:*.vector-recording = true, and set no vector-recording-intervals for them"
        )
    flows, nodes, fates, modules = (
        {row["number"]: name for name, row in recorded.rows[table].items() if "number" in row}
        for table in ("flow", "node", "fate", "where")
    )
    fates = {number: snake_case(name) for number, name in fates.items()}
    return [
        {
            "item": number,
            "flow": flows.get(flow),
            "station": nodes.get(node),
            "created": created,
            "latency": latency if latency >= 0 else math.nan,
            "fate": fates.get(fate),
            "where": modules.get(where),
        }
        for number, flow, node, created, latency, fate, where in sorted(
            zip(*columns.values(), strict=True)
        )
    ]


class Breakdown(NamedTuple):
    columns: tuple[str, ...]  #: The first tells the rows of a run apart.
    rows_of: Callable[[StoredRun], list[Row]]


BREAKDOWNS = {
    "node": Breakdown(
        (
            "station",
            *MAIN_COLUMNS,
            *_OF_PLACE,
            *_OF_DEVICE,
            *_OF_ITEMS[len(MAIN_COLUMNS) :],
            "name",
            "link_margin",
        ),
        _nodes,
    ),
    "flow": Breakdown(("flow", *_OF_ITEMS), _flows),
    "item": Breakdown(("item", "flow", "station", "created", "latency", "fate", "where"), _items),
}
#: The pandas types of the columns that the table of runs lacks.
TYPES = {
    **dict.fromkeys(("item", "gateway", "hops", "spreading_factor"), "Int64"),
    **dict.fromkeys(("x", "y", "link_margin", "created", "latency"), "float64"),
}
