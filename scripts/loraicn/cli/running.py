"""The commands that take an ini file."""

from __future__ import annotations

import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from loraicn.campaign.runner import Campaign
from loraicn.cli import options
from loraicn.cli.progress import Console
from loraicn.engines import ENGINES
from loraicn.model.study import Request, Study, default_config, request_for
from loraicn.model.sweep import select

if TYPE_CHECKING:
    from loraicn.campaign.pools import Cluster

_FAILURES_SHOWN = 10


@click.command()
@options.inis
@click.option(
    "-c",
    "--config",
    "configs",
    multiple=True,
    help="The configuration in the ini file; may be repeated.  [default: General]",
)
@options.run_filter
@options.jobs
@options.output("DIR", "The folder of results.  [default: results/STUDY-CONFIG]")
@options.overrides
@click.option(
    "--engine",
    type=click.Choice(ENGINES),
    default="embedded",
    show_default=True,
    help="The host that runs the model.",
)
@click.option(
    "--until",
    metavar="COLUMN=WIDTH",
    multiple=True,
    help="Repeat each point until half its 95 % interval is at most this, "
    "as in success=0.01 or latency_mean=2%.",
)
@click.option(
    "--max-repeat",
    type=click.IntRange(min=3),
    default=100,
    show_default=True,
    help="The most repetitions for --until.",
)
@click.option("--cluster", type=click.Choice(["slurm", "dask"]), help="Run there instead of here.")
@click.option(
    "--scheduler", metavar="ADDRESS", help="Dask: the scheduler, such as tcp://head:8786."
)
@click.option("--partition", help="Slurm: the partition.")
@click.option("--account", help="Slurm: the account.")
@click.option("--qos", help="Slurm: the quality of service.")
@click.option(
    "--time", metavar="TIME", help="Slurm: the limit for one task, as for sbatch.  [default: 60]"
)
@click.option("--memory", metavar="SIZE", help="Slurm: the memory of one task, such as 2G.")
@click.option(
    "--runs-per-task",
    type=click.IntRange(min=1),
    help="Slurm: runs in one array task.  [default: 20]",
)
@click.option(
    "--sbatch",
    metavar="OPTION",
    multiple=True,
    help="Slurm: any other option of sbatch, as in --sbatch=--constraint=avx2; may be repeated.",
)
@click.option(
    "--file-wait",
    type=options.duration,
    metavar="TIME",
    help="Slurm: how long the files of an ended task may take to appear.  [default: 30s]",
)
@click.option(
    "--detach", is_flag=True, default=None, help="Slurm: return once the jobs are submitted."
)
def run(
    inis: tuple[Path, ...],
    configs: tuple[str, ...],
    run_filter: str | None,
    jobs: int | None,
    output: Path | None,
    overrides: tuple[str, ...],
    engine: str,
    until: tuple[str, ...],
    max_repeat: int,
    cluster: str | None,
    **cluster_options: Any,
) -> int:
    """Runs a study. Runs that the folder already has are not repeated."""
    console = Console()
    place = _cluster(
        cluster, {key: value for key, value in cluster_options.items() if value not in (None, ())}
    )
    precision = None
    if until:
        from loraicn.campaign.precision import Precision

        precision = Precision.parse(until, max_repeat)
    campaigns = [
        Campaign(request_for(inis, config, overrides), engine, output, console, precision)
        for config in dict.fromkeys(configs) or [default_config(*inis)]
    ]
    return max([_run(each, console, run_filter, jobs, place) for each in campaigns])


def _run(
    campaign: Campaign,
    console: Console,
    run_filter: str | None,
    jobs: int | None,
    place: Cluster | None,
) -> int:
    """Returns the exit status."""
    started = time.monotonic()
    with console:
        summary = campaign.run(run_filter, jobs, place)
    for failure in summary.failures[:_FAILURES_SHOWN]:
        click.echo(f"error: {failure}", err=True)
    counts = {
        "already done": summary.reused,
        "unschedulable": summary.unschedulable,
        "failed": len(summary.failures),
        "queued": summary.queued,
    }
    remarks = ", ".join(f"{count} {kind}" for kind, count in counts.items() if count)
    click.echo(
        f"{campaign.sweep.config}: {summary.selected} run(s){remarks and f' ({remarks})'}"
        f" in {time.monotonic() - started:.1f} s; results in {campaign.folder.path}",
        err=True,
    )
    return int(bool(summary.failures))


def _cluster(name: str | None, given: dict[str, Any]) -> Cluster | None:
    for option in given:
        owner = "dask" if option == "scheduler" else "slurm"
        if owner != name:
            raise click.UsageError(f"--{option.replace('_', '-')} needs --cluster {owner}")
    if name == "dask" and not given:
        raise click.UsageError("--cluster dask needs --scheduler ADDRESS")
    if name is None:
        return None
    from loraicn.campaign.pools import Dask, Slurm

    return Slurm(**given) if name == "slurm" else Dask(**given)


@click.command()
@options.inis
@options.config
@options.run_filter
@options.overrides
def runs(
    inis: tuple[Path, ...], config: str | None, run_filter: str | None, overrides: tuple[str, ...]
) -> None:
    """Lists the runs of a study, as OMNeT++ does."""
    study = Study(request_for(inis, config, overrides))
    click.echo("\n".join(map(str, select(study.sweep.runs, run_filter))))


@click.command()
@options.output(
    "DIR", "For the results and the report.", default="results/reproduce", show_default=True
)
@options.jobs
@click.option(
    "--items", type=click.IntRange(min=1), help="Cut each run to this many, for a quick look."
)
def reproduce(output: Path, jobs: int | None, items: int | None) -> int:
    """Runs the published studies, and reports their figures beside ours."""
    from loraicn.reports import reproduction

    console, failures = Console(), []

    def run_config(request: Request, folder: Path) -> None:
        failures.append(
            _run(Campaign(request, "embedded", folder, console), console, None, jobs, None)
        )

    click.echo(f"wrote {reproduction.reproduce(output, run_config, items)}", err=True)
    return int(any(failures))
