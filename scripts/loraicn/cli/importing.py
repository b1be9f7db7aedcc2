"""The command that brings in the files of other simulators."""

import shlex
from pathlib import Path

import click

import loraicn
from loraicn.cli import options
from loraicn.importing.verdicts import Verdict


@click.command("import")
@click.argument("file", type=options.PATH)
@options.output("DIR", "The new study's folder.", required=True)
def import_file(file: Path, output: Path) -> None:
    """Turns an ini file of the LoRa-ICN artefact, FLoRa or ccnSim into a study.

    Each key is listed as carried over, without effect or unsupported, here and in DIR/import.txt.
    """
    imported = loraicn.import_study(file, output)
    click.echo(imported.listing(in_full=False), nl=False)
    if count := sum(each.verdict == Verdict.UNSUPPORTED for each in imported.keys):
        keys = "1 key is" if count == 1 else f"{count} keys are"
        click.echo(f"warning: {keys} unsupported, which the runs concerned will say", err=True)
    config = next(iter(imported.runs))
    command = ["loraicn", "run", str(imported.ini), *(["-c", config] * (len(imported.runs) > 1))]
    click.echo(f"wrote {imported.ini}; start it with `{shlex.join(command)}`", err=True)
