"""The commands that show one run."""

import math
import subprocess
from pathlib import Path

import click

from loraicn._native import TraceEvent
from loraicn.cli import options
from loraicn.cli.one_run import one_run
from loraicn.cli.stored_study import request_of
from loraicn.engines.simulation import Simulation
from loraicn.engines.trace import follow
from loraicn.model.network import Network
from loraicn.model.study import Study
from loraicn.model.sweep import select
from loraicn.results.pcap import Pcap
from loraicn.results.saving import replacing


@click.command()
@one_run
@click.option(
    "--node",
    "stations",
    metavar="STATION",
    multiple=True,
    help="Only this station, by a name such as 'node[3]' or by its address; may be repeated.",
)
@click.option("--item", type=click.IntRange(min=0), help="Only this item, in order of creation.")
@click.option("--start", type=options.duration, default="0s", help="Simulated time.  [default: 0s]")
@click.option("--duration", type=options.duration, help="Simulated time.  [default: to the end]")
def log(
    network: Network,
    stations: tuple[str, ...],
    item: int | None,
    start: float,
    duration: float | None,
) -> None:
    """Prints what every module does in the first selected run."""
    lines = 0

    def show(event: TraceEvent) -> None:
        nonlocal lines
        lines += 1
        print(f"{event.time:14.6f}  {event.module}: {event.sentence}")

    end = math.inf if duration is None else start + duration
    follow(network, show, stations=stations, item=item, start=start, end=end)
    if not lines:
        click.echo("note: nothing in this run matches the filters", err=True)


@click.command()
@one_run
@click.option("--duration", type=options.duration, help="Simulated time.  [default: the whole run]")
@options.output("FILE", "A .pcap file.", required=True)
def capture(network: Network, duration: float | None, output: Path) -> None:
    """Writes the frames of the first selected run for Wireshark."""
    simulation = Simulation(network)
    simulation.require_set_up()
    with replacing(output) as file:
        pcap = Pcap(file)
        simulation.native.tap(pcap.add_record)
        simulation.native.run(duration)
    click.echo(f"wrote {pcap.count} frames to {output}", err=True)


@click.command()
@options.inis
@options.config
@options.run_filter
@options.overrides
@options.output("DIR", "The folder of results.  [default: that of `loraicn run`]")
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(min=1),
    help="Other runs at a time.  [default: one per processor but one]",
)
@click.option("--x", metavar="VAR", help="The variable across the heatmaps.")
@click.option("--y", metavar="VAR", help="The variable down the heatmaps.")
@click.option(
    "--value",
    "values",
    metavar="COLUMN",
    multiple=True,
    help="A column of `loraicn export`; may be repeated.  [default: success and latency_mean]",
)
@click.option("--no-sweep", is_flag=True, help="Only watch: compute no other run, and keep none.")
def gui(
    inis: tuple[Path, ...],
    config: str | None,
    run_filter: str | None,
    overrides: tuple[str, ...],
    output: Path | None,
    jobs: int | None,
    x: str | None,
    y: str | None,
    values: tuple[str, ...],
    no_sweep: bool,
) -> int:
    """Plays a run in OMNeT++'s Qtenv, beside heatmaps that fill as the other runs are computed.

    Qtenv asks which run to play, unless -r selects only one.
    """
    from loraicn.engines.omnetpp import OmnetppEngine
    from loraicn.results.columns import column_named
    from loraicn.watching.grid import Planes
    from loraicn.watching.window import Window, campaign_of

    if no_sweep and any((output, jobs, x, y, values)):
        raise click.UsageError("-o, -j, --x, --y and --value need the sweep that --no-sweep omits")
    for name in values:
        column_named(name)
    ini, *further = inis
    engine = OmnetppEngine(Study(request_of(ini, config, overrides, *further)))
    engine.check_study()
    chosen = select(engine.study.sweep.runs, run_filter)
    engine.check(chosen[0])
    offered = ["-r", ",".join(str(each.number) for each in chosen)] if run_filter else []
    if no_sweep:
        return int(
            subprocess.run([*engine.command("Qtenv"), *offered], check=False).returncode != 0
        )

    is_stored = ini.is_dir() and not (output or overrides)
    campaign = campaign_of(engine, ini if is_stored else output)
    window = Window(
        campaign,
        Planes(campaign.sweep, x, y),
        values or ("success", "latency_mean"),
        jobs,
        lambda line: click.echo(line, err=True),
        only_reads=is_stored,
    )
    status = window.open(lambda folder: [*engine.command("Qtenv", folder), *offered], chosen[0])
    return int(status != 0)
