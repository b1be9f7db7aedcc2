"""The commands that take an ini file."""

import os
import time
from pathlib import Path

import click

from loraicn.campaign.runner import Campaign
from loraicn.cli import options
from loraicn.cli.progress import Console
from loraicn.engines import ENGINES
from loraicn.engines.embedded import Simulation
from loraicn.model.network import first_network
from loraicn.model.study import Request, Study, default_config
from loraicn.model.sweep import select

_FAILURES_SHOWN = 10


@click.command()
@options.ini
@click.option(
    "-c",
    "--config",
    "configs",
    multiple=True,
    help="The configuration in the ini file; may be repeated.  [default: General]",
)
@options.run_filter
@options.jobs
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    type=options.PATH,
    help="The folder of results.  [default: results/STUDY-CONFIG]",
)
@options.overrides
@click.option(
    "--engine",
    type=click.Choice(ENGINES),
    default="embedded",
    show_default=True,
    help="The host that runs the model.",
)
def run(
    ini: Path,
    configs: tuple[str, ...],
    run_filter: str | None,
    jobs: int | None,
    output: Path | None,
    overrides: tuple[str, ...],
    engine: str,
) -> int:
    """Runs a study. Runs that the folder already has are not repeated."""
    console = Console()
    campaigns = [
        Campaign(Request(ini, config, overrides), engine, output, console)
        for config in configs or [default_config(ini)]
    ]
    failed = False
    for campaign in campaigns:
        started = time.monotonic()
        with console:
            summary = campaign.run(run_filter, jobs)
        for failure in summary.failures[:_FAILURES_SHOWN]:
            click.echo(f"error: {failure}", err=True)
        counts = {
            "already done": summary.reused,
            "unschedulable": summary.unschedulable,
            "failed": len(summary.failures),
        }
        remarks = ", ".join(f"{count} {kind}" for kind, count in counts.items() if count)
        click.echo(
            f"{campaign.sweep.config}: {summary.selected} run(s){remarks and f' ({remarks})'}"
            f" in {time.monotonic() - started:.1f} s; results in {campaign.folder.path}",
            err=True,
        )
        failed |= bool(summary.failures)
    return int(failed)


@click.command()
@options.ini
@options.config
@options.run_filter
@options.overrides
def runs(ini: Path, config: str | None, run_filter: str | None, overrides: tuple[str, ...]) -> None:
    """Lists the runs of a study, as OMNeT++ does."""
    study = Study(Request(ini, config or default_config(ini), overrides))
    click.echo("\n".join(map(str, select(study.sweep.runs, run_filter))))


@click.command()
@options.ini
@options.config
@options.run_filter
@options.overrides
def log(ini: Path, config: str | None, run_filter: str | None, overrides: tuple[str, ...]) -> None:
    """Prints what every module does in the first selected run."""
    network = first_network(Request(ini, config or default_config(ini), overrides), run_filter)
    Simulation(network, lambda time, path, line: print(f"{time:14.6f}  {path}: {line}")).run()


@click.command()
@options.ini
@options.config
@options.run_filter
@options.overrides
def gui(ini: Path, config: str | None, run_filter: str | None, overrides: tuple[str, ...]) -> None:
    """Opens a study in OMNeT++'s Qtenv, which asks for a run if there are several."""
    from loraicn.engines.omnetpp import OmnetppEngine

    engine = OmnetppEngine(Study(Request(ini, config or default_config(ini), overrides)))
    engine.check_study()
    chosen = select(engine.study.sweep.runs, run_filter)
    engine.check(chosen[0])
    command = engine.command("Qtenv")
    if run_filter:
        command += ["-r", ",".join(str(each.number) for each in chosen)]
    os.execv(command[0], command)


COMMANDS = (run, runs, log, gui)
