"""Arguments and options that several commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from loraicn.errors import InputError
from loraicn.model.expressions import evaluate_text
from loraicn.model.network import first_network
from loraicn.model.study import Request, default_config
from loraicn.model.values import as_constant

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


def duration(text: str) -> float:
    """In seconds, from `90` or `1.5min`."""
    try:
        seconds = float(
            as_constant(evaluate_text(f"{text}s" if text[-1:].isdigit() else text), "s")
        )
    except InputError as error:
        raise click.BadParameter(error.cause) from None
    if not 0 <= seconds < 4e9:
        raise click.BadParameter("it must be from 0 s to a century")
    return seconds


def one_run(command: Callable[..., Any]) -> Callable[..., Any]:
    """Gives a command the network of the first run that INI, -c, -r and --set select."""

    @functools.wraps(command)
    def with_network(
        ini: Path,
        config: str | None,
        run_filter: str | None,
        overrides: tuple[str, ...],
        **rest: Any,
    ) -> Any:
        request = Request(ini, config or default_config(ini), overrides)
        return command(first_network(request, run_filter), **rest)

    return ini(config(run_filter(overrides(with_network))))
