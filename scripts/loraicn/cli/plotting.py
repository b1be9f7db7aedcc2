"""The commands that draw figures."""

from pathlib import Path

import click

import loraicn
from loraicn.cli import options
from loraicn.model.network import first_network
from loraicn.model.study import Request, default_config

figure_file = click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=options.PATH,
    required=True,
    help="A .png, .svg or .pdf file.",
)


@click.group()
def plot() -> None:
    """Draws a figure from a folder of results."""


@plot.command()
@options.folder
@click.option("--x", metavar="VAR", required=True, help="The variable across.")
@click.option("--y", metavar="VAR", required=True, help="The variable upwards.")
@click.option(
    "--value",
    metavar="COLUMN",
    default="success",
    show_default=True,
    help="A column of `loraicn export`.",
)
@options.where
@figure_file
def heatmap(folder: Path, x: str, y: str, value: str, where: dict[str, str], output: Path) -> None:
    """One result over two variables, with a panel for each combination of the others."""
    loraicn.heatmap(folder, x, y, value, output, where=where)
    click.echo(f"wrote {output}", err=True)


@plot.command()
@options.folder
@click.option(
    "--by", metavar="VAR", multiple=True, help="One curve for each value of this variable."
)
@click.option("--log", is_flag=True, help="A logarithmic time axis.")
@options.where
@figure_file
def cdf(folder: Path, by: tuple[str, ...], log: bool, where: dict[str, str], output: Path) -> None:
    """The share of items delivered within a time. A curve ends at the success ratio."""
    loraicn.cdf(folder, output, by=by, where=where, log=log)
    click.echo(f"wrote {output}", err=True)


@plot.command()
@options.folder
@options.where
@figure_file
def transmissions(folder: Path, where: dict[str, str], output: Path) -> None:
    """The packets that an item costs, by the station that sends them."""
    loraicn.transmissions(folder, output, where=where)
    click.echo(f"wrote {output}", err=True)


@plot.command()
@options.ini
@options.config
@options.run_filter
@options.overrides
@click.option(
    "--item", type=click.IntRange(min=0), default=0, show_default=True, help="In order of creation."
)
@figure_file
def sequence(
    ini: Path,
    config: str | None,
    run_filter: str | None,
    overrides: tuple[str, ...],
    item: int,
    output: Path,
) -> None:
    """A message sequence chart of one item of the first selected run."""
    from loraicn.plots.sequence import draw_sequence

    network = first_network(Request(ini, config or default_config(ini), overrides), run_filter)
    draw_sequence(network, item, output)
    click.echo(f"wrote {output}", err=True)
