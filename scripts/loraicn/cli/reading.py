"""The commands that turn a folder of results into text."""

from collections import Counter
from pathlib import Path

import click

import loraicn
from loraicn.campaign.store import Store
from loraicn.cli import options
from loraicn.results.folder import StoredRun, stored_runs

_STATES = ("done", "failed", "damaged", "queued", "missing")
_RUNS_SHOWN = 10


@click.command()
@options.folder
@click.option("--summary", is_flag=True, help="One row per point, with confidence intervals.")
@click.option(
    "--confidence",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.95,
    show_default=True,
    help="Of those intervals.",
)
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=options.PATH,
    help="A .csv or .parquet file.  [default: standard output]",
)
def export(folder: Path, summary: bool, confidence: float, output: Path | None) -> None:
    """Prints a CSV table with one row per run."""
    from loraicn.results import frames, tables

    table = frames.export(folder)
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
    from loraicn.campaign.slurm import queued_stems

    store, queued = Store(folder), queued_stems(folder)

    def state(run: StoredRun) -> str:
        if store.has(run.path.stem):
            return "done"
        return "queued" if run.path.stem in queued else run.state.replace("done", "damaged")

    configs: dict[str, list[tuple[StoredRun, str]]] = {}
    for run in stored_runs(folder):
        configs.setdefault(run.config, []).append((run, state(run)))
    for config, runs in configs.items():
        counts = Counter(each for _, each in runs)
        click.echo(f"{config}: " + ", ".join(f"{counts[each]} {each}" for each in _STATES))
        broken = [(run, each) for run, each in runs if each in ("failed", "damaged")]
        for run, each in broken[:_RUNS_SHOWN]:
            detail = store.failure(run.path.stem) if each == "failed" else run.path
            click.echo(f"  run {run.number} {each}: {detail}")
        if missing := [str(run.number) for run, each in runs if each == "missing"]:
            more = ",..." * (len(missing) > _RUNS_SHOWN)
            click.echo(f"  missing: {','.join(missing[:_RUNS_SHOWN])}{more}")


@click.command()
@options.folder
@click.option(
    "-o", "--output", metavar="FILE", type=options.PATH, help="[default: DIR/report.html]"
)
def report(folder: Path, output: Path | None) -> None:
    """Writes one self-contained HTML page about a folder of results."""
    click.echo(f"wrote {loraicn.report(folder, output)}", err=True)


COMMANDS = (export, status, report)
