"""The commands that turn a folder of results into text."""

from pathlib import Path

import click

from loraicn.cli import options


@click.command()
@options.folder
def export(folder: Path) -> None:
    """Prints a CSV table with one row per run."""
    from loraicn.results import frames, tables

    table = frames.export(folder)
    if missing := table.attrs["missing"]:
        click.echo(f"note: {missing} run(s) of the study have not been run", err=True)
    click.echo(tables.to_csv(table), nl=False)


COMMANDS = (export,)
