"""Arguments and options that several commands share."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path)

ini = click.argument("ini", type=PATH)
folder = click.argument("folder", metavar="DIR", type=PATH)
config = click.option(
    "-c", "--config", help="The configuration in the ini file.  [default: General]"
)
run_filter = click.option(
    "-r",
    "--runs",
    "run_filter",
    metavar="FILTER",
    help="Run numbers such as 0,3,8-11, or a condition such as '$nodes < 28'.",
)
overrides = click.option(
    "--set",
    "overrides",
    metavar="KEY=VALUE",
    multiple=True,
    help="An ini entry that comes before all others.",
)
jobs = click.option(
    "-j", "--jobs", type=click.IntRange(min=1), help="Runs at a time.  [default: one per processor]"
)


def _pairs(
    _context: click.Context, _option: click.Parameter, texts: tuple[str, ...]
) -> dict[str, str]:
    if any("=" not in text for text in texts):
        raise click.BadParameter("it must be VAR=VALUE")
    return {text.partition("=")[0].strip(): text.partition("=")[2].strip() for text in texts}


where = click.option(
    "--where",
    metavar="VAR=VALUE",
    multiple=True,
    callback=_pairs,
    help="Only the runs with this value.",
)
