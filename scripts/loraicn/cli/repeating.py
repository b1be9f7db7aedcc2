"""The command that runs a folder of results again."""

from pathlib import Path

import click

from loraicn.campaign.comparing import TOLERANCE
from loraicn.campaign.repeating import Agreement, repeat
from loraicn.cli import options
from loraicn.cli.progress import Console
from loraicn.engines import ENGINES

_DIFFERENCES_SHOWN = 10


@click.command()
@options.folder
@click.option(
    "-c",
    "--config",
    "configs",
    multiple=True,
    help="Only this configuration; may be repeated.  [default: all in the folder]",
)
@options.run_filter
@options.jobs
@options.output("DIR", "Keep the new results in this folder.  [default: throw them away]")
@click.option(
    "--engine",
    type=click.Choice(ENGINES),
    help="The host that runs the model.  [default: the one that made the results]",
)
@click.option(
    "--tolerance",
    type=click.FloatRange(0, 1, max_open=True),
    default=TOLERANCE,
    show_default=True,
    help="The share by which two numbers may differ and still agree.",
)
def rerun(
    folder: Path,
    configs: tuple[str, ...],
    run_filter: str | None,
    jobs: int | None,
    output: Path | None,
    engine: str | None,
    tolerance: float,
) -> int:
    """Runs a folder of results again, and says whether the numbers agree."""
    with Console() as console:
        agreements = list(
            repeat(
                folder,
                console,
                configs=configs,
                run_filter=run_filter,
                output=output,
                workers=jobs,
                engine=engine,
                tolerance=tolerance,
            )
        )
    for agreement in agreements:
        _show(agreement)
    runs = sum(len(each.runs) for each in agreements)
    differing = sum(len(each.differences) for each in agreements)
    click.echo(
        f"The numbers differ in {differing:,} of {runs:,} run(s)."
        if differing
        else f"The numbers agree in all {runs:,} run(s)."
    )
    return int(bool(differing))


def _show(agreement: Agreement) -> None:
    agreeing = len(agreement.runs) - len(agreement.differences)
    lines = [
        f"{agreement.config}: {agreeing:,} of {len(agreement.runs):,} run(s) agree;"
        f" {agreement.numbers:,} numbers were compared"
    ]
    differences = list(agreement.differences.items())
    lines += [f"run {number}: {text}" for number, text in differences[:_DIFFERENCES_SHOWN]]
    if rest := differences[_DIFFERENCES_SHOWN:]:
        lines.append(f"{len(rest):,} more run(s) differ")
    lines += agreement.remarks()
    click.echo("\n  ".join(lines))
