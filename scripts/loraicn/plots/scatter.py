"""Two results against each other, with the points that no other beats in both."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Unpack

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from loraicn.errors import InputError
from loraicn.plots import labels, selection, style
from loraicn.plots.canvas import Canvas, Look
from loraicn.plots.conditions import in_unit, quantity
from loraicn.plots.flows import FLOW
from loraicn.results.columns import COLUMNS
from loraicn.results.intervals import interval
from loraicn.results.variables import is_figure, variables_of

#: With more points than this in a panel, only those of the front are named.
_MAX_NAMES = 12


class _Axis(NamedTuple):
    words: str
    heading: str
    values: pd.Series[float]
    sign: int  #: 1 if more is better, and else -1.


class _Point(NamedTuple):
    name: str
    series: str
    place: labels.Point
    margins: labels.Point
    breaks_duty_cycle: bool


def scatter(
    results: selection.Results,
    x: str,
    y: str,
    output: str | Path | None = None,
    *,
    by: str | Sequence[str] | None = None,
    where: selection.Where | None = None,
    per: str | None = None,
    maximise: str | Sequence[str] | None = None,
    minimise: str | Sequence[str] | None = None,
    **look: Unpack[Look],
) -> Figure:
    """A dot for each point of the sweep at the means of two columns, and their Pareto front.

    Bars are 95 % confidence intervals, and each value of `by` has a colour. Our columns know
    whether more is better. A variable or an added column is minimised, unless `maximise` names it.
    `help(loraicn)` has the keywords of all plots.
    """
    table = selection.with_items(results, where, per, [by])
    signs = dict.fromkeys(selection.listed(maximise), 1)
    if both := signs.keys() & selection.listed(minimise):
        raise InputError(f"{min(both)} cannot be both maximised and minimised")
    signs |= dict.fromkeys(selection.listed(minimise), -1)
    if strangers := signs.keys() - {x, y}:
        raise InputError(f"{min(strangers)} is neither x nor y, so it has no part in the front")
    if x == y:
        raise InputError(f"x and y are both {x}")
    across, up = (_axis(table, name, signs.get(name)) for name in (x, y))
    series_by = selection.variables(table, by)
    # Flows do not compete with each other, so each has a front of its own.
    panels_by = [FLOW] if selection.is_by_flow(table) and FLOW not in series_by else []
    panels = {
        title: _points(rows, across, up, series_by)
        for title, rows in selection.titled(table, panels_by)
    }
    complete = {
        title: [each for each in points if all(map(math.isfinite, each.place))]
        for title, points in panels.items()
    }
    if not any(complete.values()):
        raise InputError(f"no point has a value for both {x} and {y}")
    if lacking := sum(map(len, panels.values())) - sum(map(len, complete.values())):
        warnings.warn(f"{lacking} point(s) lack {x} or {y}, and are left out", stacklevel=2)

    ranks = {name: rank for rank, (name, _) in enumerate(selection.titled(table, series_by))}
    with style.styled():
        width = 5.5 if len(panels) == 1 else 4.2
        canvas = Canvas(look, len(panels), width, 0.75 * width, per_row=3)
        marks: dict[str, Any] = {}
        fronts = []
        for axes, (title, points) in zip(canvas.panels, complete.items(), strict=True):
            axes.set(xlabel=across.heading, ylabel=up.heading)
            marks |= _draw_points(axes, points, ranks)
            best = pareto_front([each.place for each in points], (across.sign, up.sign))
            fronts.append([points[index] for index in best])
            marks |= _draw_front(axes, fronts[-1], across, up)
            _end_where_values_do(axes, across, up)
            canvas.name(axes, title)
            style.tidy(axes)
        notes, key = _notes(list(complete.values()), fronts)
        canvas.legend(marks | {text: Line2D([], [], linestyle="") for text in key})
        canvas.apply_look()
        canvas.figure.draw_without_rendering()
        for axes, named, points in zip(canvas.panels, notes, complete.values(), strict=True):
            labels.write(axes, named, [each.place for each in points])
    return canvas.save(output)


def pareto_front(places: Sequence[labels.Point], signs: tuple[int, int]) -> list[int]:
    """The indices of those that no other matches in both and beats in one, best x first."""
    gains = [(signs[0] * x, signs[1] * y) for x, y in places]
    front: list[int] = []
    for index in sorted(range(len(gains)), key=gains.__getitem__, reverse=True):
        if not front or gains[index][1] > gains[front[-1]][1] or gains[index] == gains[front[-1]]:
            front.append(index)
    return front


def _axis(table: pd.DataFrame, name: str, sign: int | None) -> _Axis:
    if name in COLUMNS or (name in table and name not in variables_of(table)):
        column = selection.figure(table, name)
        values = table[name].astype(float) * column.factor
        return _Axis(column.title, column.heading, values, sign or 2 * column.high_is_good - 1)
    name = selection.variable(table, name, COLUMNS)
    heading = selection.axis_title(table, name)
    if is_figure(table[name]):
        return _Axis(selection.words(table, name), heading, table[name].astype(float), sign or -1)
    written = list(table[name].dropna().unique())
    found = [each for each in map(quantity, written) if each]
    if len(found) < len(written):
        raise InputError(f"the values of {name} are not all numbers; --by {name} colours by them")
    unit = found[0][1]
    sizes = table[name].map({each: in_unit(each, unit) for each in written}).astype(float)
    return _Axis(heading, f"{heading} ({unit})" if unit else heading, sizes, sign or -1)


def _points(rows: pd.DataFrame, across: _Axis, up: _Axis, series_by: list[str]) -> list[_Point]:
    varying = selection.distinguishing(rows, [])
    points = []
    for series, part in selection.titled(rows, series_by):
        for name, runs in selection.titled(part, varying):
            (x, dx), (y, dy) = (interval(each.values[runs.index]) for each in (across, up))
            if len(varying) == 1:
                name = (
                    name.removeprefix(f"{varying[0]} = ")
                    if not is_figure(rows[varying[0]])
                    else name
                )
            illegal = bool((runs["duty_cycle_load"] > 1).any())
            points.append(_Point(name, series, (x, y), (dx, dy), illegal))
    return points


def _draw_points(axes: Axes, points: Sequence[_Point], ranks: dict[str, int]) -> dict[str, Any]:
    marks: dict[str, Any] = {}
    size = 5.5 if len(points) < 100 else 3.5
    for series, rank in ranks.items():
        look: dict[str, Any] = {"color": style.colour(rank), "marker": style.marker(rank)}
        for is_illegal in (False, True):
            chosen = [p for p in points if (p.series, p.breaks_duty_cycle) == (series, is_illegal)]
            if chosen:
                xs, ys, dxs, dys = zip(*((*p.place, *p.margins) for p in chosen), strict=True)
                axes.errorbar(
                    xs, ys, dys, dxs, linestyle="", markersize=size, elinewidth=0.5,
                    markerfacecolor=style.paper() if is_illegal else look["color"], **look,
                )  # fmt: skip
        if series:
            marks[series] = Line2D([], [], linestyle="", **look)
    if any(each.breaks_duty_cycle for each in points):
        marks["breaks the duty cycle"] = Line2D(
            [], [], linestyle="", marker="o", color="0.5", markerfacecolor="none"
        )
    for place, axis in enumerate((axes.xaxis, axes.yaxis)):
        values = [each.place[place] for each in points]
        if values and 0 < 30 * min(values) < max(values) and "%" not in axis.get_label_text():
            style.logarithmic(axis)
    return marks


def _end_where_values_do(axes: Axes, across: _Axis, up: _Axis) -> None:
    """A confidence interval may reach below 0 or beyond 100 %, where no run can lie."""
    for name, axis, shown in (("xlim", axes.xaxis, across), ("ylim", axes.yaxis, up)):
        low, high = axis.get_view_interval()
        if shown.heading.endswith("(%)"):
            room = 0.05 * (min(high, 100) - max(low, 0))
            axes.set(**{name: (max(low, -room), min(high, 100 + room))})
        elif low < 0 <= shown.values.min():
            # A dot at 0 needs room, or the frame would cut it in half.
            room = 0.05 * high if shown.values.min() == 0 else 0
            axes.set(**{name: (max(low, -room), high)})


def _draw_front(axes: Axes, front: Sequence[_Point], across: _Axis, up: _Axis) -> dict[str, Any]:
    """As stairs, since nothing that was simulated lies between two of its points."""
    (line,) = axes.plot(
        [each.place[0] for each in front], [each.place[1] for each in front],
        drawstyle="steps-post", color=style.ink(), linewidth=0.9, zorder=1.5,
        marker="o", markersize=10, markerfacecolor="none", markeredgewidth=0.7,
    )  # fmt: skip
    aims = (f"{'high' if each.sign > 0 else 'low'} {each.words}" for each in (across, up))
    return {f"Pareto front: {', '.join(aims)}": line}


def _notes(
    panels: Sequence[Sequence[_Point]], fronts: Sequence[Sequence[_Point]]
) -> tuple[list[list[tuple[labels.Point, str]]], list[str]]:
    """The labels of each panel, and the key to the numbers that stand for long names."""
    numbers: dict[str, int] = {}
    notes = []
    for points, front in zip(panels, fronts, strict=True):
        named = [
            *front,
            *(each for each in points if each not in front and len(points) <= _MAX_NAMES),
        ]
        if len(named) > _MAX_NAMES:  # These include both ends of the front.
            named = [named[i * (len(named) - 1) // (_MAX_NAMES - 1)] for i in range(_MAX_NAMES)]
        is_long = any(labels.shortened(p.name) != p.name or p.name.count(" = ") > 1 for p in named)
        notes.append(
            [
                (p.place, str(numbers.setdefault(p.name, len(numbers) + 1)) if is_long else p.name)
                for p in named
                if p.name
            ]
        )
    return notes, [f"{number}: {name}" for name, number in numbers.items()]
