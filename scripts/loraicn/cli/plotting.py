"""The commands that draw figures."""

import functools
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import loraicn
from loraicn.cli import options
from loraicn.cli.one_run import one_run
from loraicn.model.network import Network


def _limits(text: str) -> tuple[float | None, float | None]:
    try:
        low, high = (float(each) if each.strip() else None for each in text.split(","))
    except ValueError:
        raise click.BadParameter("it must be LOW,HIGH, of which one may be left out") from None
    return low, high


def _size(text: str) -> tuple[float, float]:
    try:
        width, height = map(float, re.split("[xX,]", text))
    except ValueError:
        raise click.BadParameter("it must be WIDTHxHEIGHT in inches, such as 6x4") from None
    return width, height


def _all_of(
    *decorators: Callable[[options.Command], options.Command],
) -> Callable[[options.Command], options.Command]:
    return lambda command: functools.reduce(
        lambda done, each: each(done), decorators[::-1], command
    )


def _by(what: str) -> Callable[[options.Command], options.Command]:
    return click.option(
        "--by",
        metavar="VAR",
        multiple=True,
        help=f"One {what} for each value of this variable, or for each flow.",
    )


_look = _all_of(
    click.option("--title", help="Above the figure."),
    click.option("--xlabel", help="Of the axis across."),
    click.option("--ylabel", help="Of the axis upwards."),
    click.option("--size", metavar="WxH", type=_size, help="In inches, such as 6x4."),
    options.output("FILE", "A .png, .svg or .pdf file.", required=True),
)
_of_runs = _all_of(
    click.option(
        "--where",
        metavar="CONDITION",
        multiple=True,
        help="Only the runs with nodes=14,28, 'interval>1min', 'success>=99%', flow=alarms and so"
        " on. May be repeated.",
    ),
    click.option("--xlim", metavar="LOW,HIGH", type=_limits, help="The ends of the axis across."),
    click.option("--ylim", metavar="LOW,HIGH", type=_limits, help="The ends of the axis upwards."),
    _look,
)
_per = click.option("--per", type=click.Choice(["flow"]), help="Shows each flow apart.")
_colours = _all_of(
    click.option("--vlim", metavar="LOW,HIGH", type=_limits, help="The ends of the colours."),
    click.option("--vlabel", help="Of the colour bar."),
)
_x = click.option("--x", metavar="VAR", required=True, help="The variable across.")
_y = click.option("--y", metavar="VAR", required=True, help="The variable upwards.")
_value = click.option(
    "--value",
    metavar="COLUMN",
    default="success",
    show_default=True,
    help="A column of `loraicn export`.",
)


@click.group(cls=options.Commands)
def plot() -> None:
    """Draws a figure."""


@plot.command()
@options.folder
@_x
@_y
@_value
@_per
@_colours
@_of_runs
def heatmap(folder: Path, **given: Any) -> None:
    """One result over two variables, with a panel for each combination of the others."""
    loraicn.heatmap(folder, **given)


@plot.command()
@options.folder
@click.argument("first")
@click.argument("second")
@click.option(
    "--of",
    metavar="VAR",
    default="config",
    show_default=True,
    help="What FIRST and SECOND are values of.",
)
@_x
@_y
@_value
@_per
@_colours
@_of_runs
def difference(folder: Path, **given: Any) -> None:
    """A heatmap of FIRST minus SECOND, which are two configurations."""
    loraicn.difference(folder, **given)


@plot.command()
@options.folder
@_x
@click.option(
    "--value",
    "values",
    metavar="COLUMN",
    multiple=True,
    default=["success"],
    help="A column of `loraicn export`; may be repeated.",
)
@_by("line")
@_per
@_of_runs
def lines(folder: Path, **given: Any) -> None:
    """Results over one variable, with confidence intervals."""
    loraicn.lines(folder, **given)


@plot.command()
@options.folder
@_by("curve")
@click.option("--log", is_flag=True, help="A logarithmic time axis.")
@_per
@_of_runs
def cdf(folder: Path, **given: Any) -> None:
    """The share of items delivered within a time. A curve ends at the success ratio."""
    loraicn.cdf(folder, **given)


@plot.command()
@options.folder
@_by("bar")
@_per
@_of_runs
def losses(folder: Path, by: tuple[str, ...], **given: Any) -> None:
    """The share of items lost, by cause."""
    loraicn.losses(folder, by=by or None, **given)


@plot.command()
@options.folder
@_of_runs
def transmissions(folder: Path, **given: Any) -> None:
    """The packets that an item costs, by the station that sends them."""
    loraicn.transmissions(folder, **given)


@plot.command("map")
@options.folder
@click.option(
    "--value",
    metavar="COLUMN",
    default="success",
    show_default=True,
    help="A column of `loraicn export --per node`.",
)
@click.option(
    "--names",
    type=click.IntRange(min=0),
    default=5,
    show_default=True,
    help="How many of the worst nodes are named.",
)
@click.option("--links/--no-links", default=True, help="From each node to its gateway or parent.")
@click.option("--coverage/--no-coverage", default=True, help="The range of each gateway.")
@_per
@_colours
@_of_runs
def node_map(folder: Path, **given: Any) -> None:
    """The nodes where they stand, coloured by a result, with gateways, links and coverage."""
    loraicn.node_map(folder, **given)


@plot.command()
@options.folder
@click.option("--x", metavar="COLUMN", required=True, help="The result or variable across.")
@click.option("--y", metavar="COLUMN", required=True, help="The result or variable upwards.")
@click.option("--maximise", metavar="COLUMN", multiple=True, help="Of x or y, more is better.")
@click.option("--minimise", metavar="COLUMN", multiple=True, help="Of x or y, less is better.")
@_by("colour")
@_per
@_of_runs
def scatter(folder: Path, **given: Any) -> None:
    """Two results against each other, with the Pareto front of the sweep's points."""
    loraicn.scatter(folder, **given)


@plot.command("time")
@options.folder
@click.option(
    "--value",
    metavar="NAME",
    default="success",
    show_default=True,
    help="A column, which needs **.recordItems = true, or a recorded vector.",
)
@click.option("--window", type=options.duration, help="The items of this time make one step.")
@click.option("--module", metavar="PATH", help="Only the vectors of this station or module.")
@_by("line")
@_per
@_of_runs
def over_time(folder: Path, **given: Any) -> None:
    """A result or a recorded vector in the course of the runs."""
    loraicn.over_time(folder, **given)


@plot.command()
@one_run
@click.option(
    "--item", type=click.IntRange(min=0), default=0, show_default=True, help="In order of creation."
)
@_look
def sequence(network: Network, **given: Any) -> None:
    """A message sequence chart of one item of the first selected run."""
    from loraicn.plots.sequence import draw_sequence

    draw_sequence(network, **given)


@plot.command()
@one_run
@click.option(
    "--start", type=options.duration, default="0s", show_default=True, help="Simulated time."
)
@click.option(
    "--duration", type=options.duration, default="32s", show_default=True, help="Simulated time."
)
@_look
def timeline(network: Network, **given: Any) -> None:
    """The frames of the first selected run, by slot and channel."""
    from loraicn.plots.timeline import draw_timeline

    draw_timeline(network, **given)


@plot.result_callback()
def _say_done(_result: None) -> None:
    click.echo("wrote the figure", err=True)
