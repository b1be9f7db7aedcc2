"""The commands that turn a folder of results into text."""

from collections import defaultdict
from pathlib import Path

import click

import loraicn
from loraicn.campaign.slurm.queue import QueueError, queued_stems
from loraicn.campaign.store import Store
from loraicn.cli import options
from loraicn.results.folder import Folder, StoredRun
from loraicn.results.wholeness import damaged_file

_STATES = ("done", "failed", "damaged", "queued", "missing")
_RUNS_SHOWN = 10


@click.command()
@options.folder
@click.option(
    "--per",
    type=click.Choice(["node", "flow", "item"]),
    help="One row for each of these in each run. Items need **.recordItems = true.",
)
@click.option("--summary", is_flag=True, help="One row per point, with confidence intervals.")
@click.option(
    "--confidence",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.95,
    show_default=True,
    help="Of those intervals.",
)
@options.output("FILE", "A .csv or .parquet file.  [default: standard output]")
def export(
    folder: Path, per: str | None, summary: bool, confidence: float, output: Path | None
) -> None:
    """Prints a CSV table with one row per run, or per node, flow or item."""
    from loraicn.results import frames, tables

    table = frames.export(folder, per)
    if missing := table.attrs["missing"]:
        click.echo(f"note: {missing} run(s) of the study have not been run", err=True)
    if summary:
        table = frames.summary(table, confidence)
    if output:
        tables.save(table, output)
    else:
        click.echo(tables.to_csv(table), nl=False)


@click.command()
@options.folder
def status(folder: Path) -> None:
    """Counts the runs that are done, failed, damaged, queued and missing."""
    stored = Folder(folder)
    queued = _queued(stored)
    # By configuration and state, the number of each run and what there is to say of it.
    configs: dict[str, dict[str, list[tuple[int, str | None]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for run in stored.runs:
        state, detail = _state_of(run, queued)
        configs[run.config][state].append((run.number, detail))
    for config, record in stored.manifest.sweeps.items():
        configs[config]["missing"] += [(number, None) for number in record.unnamed_runs()]
    for config, runs in configs.items():
        click.echo(f"{config}: " + ", ".join(f"{len(runs[each])} {each}" for each in _STATES))
        for state in ("failed", "damaged"):
            for number, detail in runs[state][:_RUNS_SHOWN]:
                click.echo(f"  run {number} {state}: {detail}")
        if missing := sorted(number for number, _ in runs["missing"]):
            more = ",..." * (len(missing) > _RUNS_SHOWN)
            click.echo(f"  missing: {','.join(map(str, missing[:_RUNS_SHOWN]))}{more}")


def _queued(folder: Folder) -> set[str]:
    try:
        return queued_stems(folder.path, {run.path.stem for run in folder.runs}, tries=3)
    except QueueError as error:
        click.echo(f"warning: {error}; queued runs are counted as missing", err=True)
        return set()


def _state_of(run: StoredRun, queued: set[str]) -> tuple[str, str | None]:
    state = run.state
    damaged = damaged_file(run.path) if state == "done" else None
    if state == "done" and not damaged:
        return state, None
    if run.path.stem in queued:
        return "queued", None
    if damaged:
        return "damaged", click.format_filename(damaged)
    return state, Store(run.path.parent).failure(run.path.stem)


@click.command()
@options.folder
@options.output("FILE", "[default: DIR/report.html]")
def report(folder: Path, output: Path | None) -> None:
    """Writes one self-contained HTML page about a folder of results."""
    click.echo(f"wrote {loraicn.report(folder, output)}", err=True)
