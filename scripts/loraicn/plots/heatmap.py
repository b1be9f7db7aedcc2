"""One result over two variables, with a panel for each combination of the others."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon, Rectangle

from loraicn.errors import InputError, suggest
from loraicn.plots import selection, style
from loraicn.results.columns import COLUMNS, Column

_UNSCHEDULABLE: dict[str, Any] = {
    "facecolor": "white",
    "edgecolor": "0.45",
    "hatch": "xxxx",
    "linewidth": 0,
}
_ILLEGAL = "#D55E00"


def heatmap(
    results: selection.Results,
    x: str,
    y: str,
    value: str = "success",
    output: str | Path | None = None,
    *,
    where: selection.Where | None = None,
) -> Figure:
    """A cell is the mean over repetitions."""
    table = selection.load(results, where)
    x, y = selection.variable(table, x), selection.variable(table, y)
    if x == y:
        raise InputError(f"x and y are both {x}")
    if value not in COLUMNS:
        raise InputError(f"there is no column {value}{suggest(value, COLUMNS)}")
    column = COLUMNS[value]
    split_by = selection.distinguishing(table, [x, y])
    table = table.assign(shown=table[value].astype(float) * (100 if column.unit == "%" else 1))

    xs, ys = selection.ordered(table[x]), selection.ordered(table[y])
    groups = list(selection.groups(table, split_by))
    width, height = max(2.4, 0.5 * len(xs) + 0.6), max(1.8, 0.36 * len(ys) + 0.9)
    with style.styled():
        figure, panels = style.panels(len(groups), width, height, per_row=max(1, int(15 / width)))
        scale = _colour_scale(table["shown"], value, column)
        for axes, (title, rows) in zip(panels, groups, strict=True):
            for (x_value, y_value), cell in rows.groupby([x, y], sort=False):
                _draw_cell(axes, xs.index(x_value), ys.index(y_value), cell, scale)
            style.set_title(axes, title, width)
            axes.set(xlim=(-0.5, len(xs) - 0.5), ylim=(-0.5, len(ys) - 0.5))
            axes.set_xticks(range(len(xs)), map(selection.label, xs), fontsize=8)
            axes.set_yticks(range(len(ys)), map(selection.label, ys), fontsize=8)
            axes.set(xlabel=selection.axis_title(table, x), ylabel=selection.axis_title(table, y))
            axes.tick_params(length=0)
            axes.spines[:].set_visible(False)
        title = f"{column.title} ({column.unit})" if column.unit else column.title
        bar = figure.colorbar(
            scale, ax=panels, label=title, format="%g", aspect=30, pad=0.02, fraction=0.04
        )
        bar.minorticks_off()
        if marks := _legend(table):
            figure.legend(
                handles=marks,
                loc="outside lower center",
                ncols=len(marks) if len(groups) > 1 else 1,
            )
    return style.save(figure, output)


def _colour_scale(values: pd.Series[float], name: str, column: Column) -> ScalarMappable:
    """Bright is good."""
    low, high = (values.min(), values.max()) if values.notna().any() else (0, 1)
    norm = LogNorm(low, high) if low > 0 and high > 30 * low else Normalize(min(low, 0), high or 1)
    colours = mpl.colormaps["viridis" if column.high_is_good else "viridis_r"]
    return ScalarMappable(Normalize(0, 100) if name == "success" else norm, colours)


def _draw_cell(axes: Axes, x: int, y: int, cell: pd.DataFrame, scale: ScalarMappable) -> None:
    corner, mean = (x - 0.5, y - 0.5), cell["shown"].mean()
    if (cell["status"] == "unschedulable").all():
        axes.add_patch(Rectangle(corner, 1, 1, **_UNSCHEDULABLE))
        return
    colour = (0.92, 0.92, 0.92, 1.0) if math.isnan(mean) else scale.get_cmap()(scale.norm(mean))
    axes.add_patch(Rectangle(corner, 1, 1, facecolor=colour, edgecolor="white", linewidth=0.8))
    is_dark = 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2] < 0.5
    text = "failed" if (cell["status"] == "failed").all() else format_number(mean)
    axes.text(
        x,
        y,
        text,
        ha="center",
        va="center",
        fontsize=8,
        color="white" if is_dark else "black",
        in_layout=False,
    )
    if (cell["duty_cycle_load"] > 1).any():
        triangle = [(x + 0.5, y + 0.5), (x + 0.22, y + 0.5), (x + 0.5, y + 0.12)]
        axes.add_patch(Polygon(triangle, facecolor=_ILLEGAL, edgecolor="white", linewidth=0.8))


def format_number(value: float) -> str:
    if math.isnan(value):
        return "none"
    return (
        f"{value:.0f}"
        if abs(value) >= 99.95 or value == 0
        else f"{value:#.3g}"
        if abs(value) >= 0.1
        else f"{value:.2g}"
    )


def _legend(table: pd.DataFrame) -> list[Artist]:
    marks: list[Artist] = []
    if (table["status"] == "unschedulable").any():
        marks.append(Patch(label="cannot be scheduled", **_UNSCHEDULABLE))
    if (table["duty_cycle_load"] > 1).any():
        corner = [(1, 1), (-1, 1), (1, -1), (1, 1)]
        marks.append(
            Line2D(
                [], [], linestyle="", marker=corner, color=_ILLEGAL, label="breaks the duty cycle"
            )
        )
    return marks
