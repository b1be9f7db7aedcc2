"""The `loraicn` command. Exit status: 0 done, 1 a run failed, 2 bad input."""

import atexit
import gc
import importlib
import os
import sys
import warnings
from collections import UserDict
from typing import Any

import click

from loraicn import __version__
from loraicn.cli import options
from loraicn.errors import InputError

#: For each command, its module in this package and its function there.
_COMMANDS = {
    "new": "preparing.new",
    "cmake-dir": "preparing.cmake_dir",
    "params": "preparing.params",
    "plan": "preparing.plan",
    "import": "importing.import_file",
    "run": "running.run",
    "runs": "running.runs",
    "reproduce": "running.reproduce",
    "log": "watching.log",
    "capture": "watching.capture",
    "gui": "watching.gui",
    "export": "reading.export",
    "status": "reading.status",
    "report": "reading.report",
    "rerun": "repeating.rerun",
    "bridge": "bridging.bridge",
    "plot": "plotting.plot",
}


class _OnDemand(UserDict[str, Any]):
    """Imports a command when it is asked for, since importing all takes longer than a small run."""

    def __getitem__(self, name: str) -> Any:
        if isinstance(command := self.data[name], str):
            module, _, function = command.partition(".")
            return getattr(importlib.import_module(f"{__name__}.{module}"), function)
        return command


@click.group(
    cls=options.Commands,
    commands=_OnDemand(_COMMANDS),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__)
def loraicn() -> None:
    """Simulates information-centric networking over IEEE 802.15.4 DSME on LoRa radios."""


def main() -> None:
    # Networks are many small objects that all stay alive, so frequent collections find nothing.
    gc.set_threshold(200_000, 5, 5)
    # Nor is anything to be gained by searching them once more when the process ends.
    atexit.register(gc.freeze)
    # NumPy would start a thread for each core, which spins in wait for matrices that never come.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    warnings.formatwarning = lambda message, *_place, **_more: f"warning: {message}\n"
    try:
        sys.exit(loraicn(prog_name="loraicn", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        click.echo("interrupted; the same command continues where this one stopped", err=True)
        sys.exit(130)
    except InputError as error:
        click.echo(f"error: {error}", err=True)
        sys.exit(2)
    except RecursionError:
        click.echo("error: an expression or a chain of parameters is nested too deeply", err=True)
        sys.exit(2)
    except BrokenPipeError:
        os._exit(0)
    except OSError as error:
        click.echo(f"error: {error}", err=True)
        sys.exit(1)
