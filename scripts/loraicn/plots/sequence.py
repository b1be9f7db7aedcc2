"""A message sequence chart of one item."""

from __future__ import annotations

import contextlib
import re
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure

from loraicn.engines.simulation import Simulation
from loraicn.errors import InputError
from loraicn.model.network import Network
from loraicn.plots import style

#: HopCounter.h writes these lines.
_HOP = re.compile(r"item (\d+) (sent|received) by (\w+): (.*)")
_MAX_EVENTS = 120
#: Seconds without a packet of the item, after which its story counts as over.
_SILENCE = 2 * 3600


class Event(NamedTuple):
    time: float
    station: str
    is_send: bool
    link: str
    label: str


def events_of(network: Network, item: int) -> list[Event]:
    events: list[Event] = []

    def note(time: float, path: str, line: str) -> None:
        if events and (time > events[-1].time + _SILENCE or len(events) == _MAX_EVENTS):
            raise StopIteration
        if (hop := _HOP.fullmatch(line)) and int(hop[1]) == item:
            station = ".".join(path.split(".")[1:-1])
            events.append(Event(time, station, hop[2] == "sent", hop[3], hop[4]))

    with contextlib.suppress(StopIteration):
        Simulation(network, note).run()
    if not events:
        raise InputError(f"no packet of item {item} crosses a link in this run")
    return events


def draw_sequence(network: Network, item: int, output: str | Path | None) -> Figure:
    """Events are spaced evenly, since their delays differ by orders of magnitude."""
    events = events_of(network, item)
    stations = list(dict.fromkeys(each.station for each in events))
    times = sorted({each.time for each in events})
    sends: list[Event] = []
    with style.styled():
        figure, (axes,) = style.panels(1, 2.3 * len(stations), 0.8 + 0.42 * len(times))

        def arrow(start: Event, x: float, y: float, head: str) -> None:
            origin = stations.index(start.station), times.index(start.time)
            colour = style.colour(0 if start.label.startswith(("Interest", "Indication")) else 2)
            dash = "--" if start.link == "radio" else "-"
            look = {"arrowstyle": head, "color": colour, "linestyle": dash, "shrinkA": 0}
            axes.annotate("", (x, y), origin, arrowprops=look)
            middle = (origin[0] + x) / 2, (origin[1] + y) / 2
            box = {"facecolor": "white", "edgecolor": "none", "pad": 0.5, "alpha": 0.85}
            axes.text(
                *middle, start.label, ha="center", va="center", fontsize=7, color=colour, bbox=box
            )

        for event in events:
            if event.is_send:
                sends.append(event)
            elif start := _sender_of(event, sends):
                sends.remove(start)
                arrow(start, stations.index(event.station), times.index(event.time), "-|>")
        for lost in sends:
            x = stations.index(lost.station)
            end = x + (0.8 if x < len(stations) - 1 else -0.8), times.index(lost.time) + 0.5
            arrow(lost, *end, "-")
            axes.plot(*end, marker="x", color=style.colour(1))
        axes.vlines(range(len(stations)), -0.5, len(times), color="0.6", linewidth=1)
        axes.set_xticks(range(len(stations)), stations)
        axes.set_yticks(range(len(times)), [f"{time - times[0]:.3f}" for time in times], fontsize=8)
        axes.set(xlim=(-0.3, len(stations) - 0.7), ylim=(len(times), -0.5))
        axes.set(
            ylabel="seconds (not to scale)",
            xlabel=f"item {item}; dashed: over LoRa, queueing included",
        )
        axes.xaxis.tick_top()
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    return style.save(figure, output)


def _sender_of(arrival: Event, sends: list[Event]) -> Event | None:
    fitting = (
        each
        for each in reversed(sends)
        if (each.link, each.label) == (arrival.link, arrival.label)
        and each.station != arrival.station
    )
    return next(fitting, None)
