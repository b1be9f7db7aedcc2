"""Results over one variable, with confidence intervals."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from loraicn.plots import selection, style
from loraicn.results.columns import column_named
from loraicn.results.intervals import interval

_MARKERS = "os^Dv<>"


def lines(
    results: selection.Results,
    x: str,
    values: str | Sequence[str] = "success",
    output: str | Path | None = None,
    *,
    by: str | None = None,
    where: selection.Where | None = None,
) -> Figure:
    """A column of panels for each value, a line for each value of `by`, and a row for the rest.

    Bars are 95 % confidence intervals over repetitions.
    """
    table = selection.with_items(results, where)
    x = selection.variable(table, x)
    names = [values] if isinstance(values, str) else list(values)
    columns = {name: column_named(name) for name in names}
    lines_by = [selection.variable(table, by)] if by else selection.distinguishing(table, [x])
    rows = list(selection.groups(table, selection.distinguishing(table, [x, *lines_by])))
    looks = {name: i for i, (name, _) in enumerate(selection.groups(table, lines_by))}
    xs = selection.ordered(table[x])
    with style.styled():
        width = 3.3 if len(columns) * len(rows) > 1 else 4.5
        per_row = len(columns) if len(columns) > 1 else 4
        figure, panels = style.panels(len(columns) * len(rows), width, 0.78 * width, per_row)
        handles = {}
        grid = ((title, runs, name) for title, runs in rows for name in columns)
        for axes, (title, runs, name) in zip(panels, grid, strict=True):
            shown = runs[name].astype(float) * columns[name].factor
            for label, line in selection.groups(runs, lines_by):
                points = sorted(
                    (xs.index(at), *interval(shown[each.index])) for at, each in line.groupby(x)
                )
                places, means, halves = zip(*points, strict=True)
                look = looks[label]
                # Side by side, so that equal values do not hide each other.
                places = tuple(place + 0.04 * (look - (len(looks) - 1) / 2) for place in places)
                handles[label] = axes.errorbar(
                    places, means, halves, color=style.colour(look),
                    marker=_MARKERS[look % len(_MARKERS)],
                    markersize=3.5, linewidth=1.2, capsize=2,
                )  # fmt: skip
            if shown.min() > 0 and shown.max() > 30 * shown.min() and columns[name].unit != "%":
                style.logarithmic(axes.yaxis)
            else:
                axes.set_ylim(0, 1.04 * axes.get_ylim()[1])
            style.set_title(axes, title, width)
            axes.set_xticks(range(len(xs)), map(selection.label, xs))
            axes.set(xlabel=selection.axis_title(table, x), ylabel=columns[name].heading)
            style.tidy(axes)
        if lines_by:
            style.legend(figure, handles)
    return style.save(figure, output)
