"""The arguments of the commands that look at a single run."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from loraicn.cli import options
from loraicn.cli.stored_study import request_of
from loraicn.model.dead_lines import idle_overrides
from loraicn.model.network import first_network


def one_run(command: Callable[..., Any]) -> Callable[..., Any]:
    """Gives a command the network of the first run that INI, -c, -r and --set select."""

    @functools.wraps(command)
    def with_network(
        inis: tuple[Path, ...],
        config: str | None,
        run_filter: str | None,
        overrides: tuple[str, ...],
        **rest: Any,
    ) -> Any:
        network = first_network(request_of(inis[0], config, overrides, *inis[1:]), run_filter)
        for warning in idle_overrides(network):
            click.echo(f"warning: {warning}", err=True)
        return command(network, **rest)

    return options.inis(options.config(options.run_filter(options.overrides(with_network))))
