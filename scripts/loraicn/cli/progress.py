"""Shows on standard error how a campaign is getting on."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

import click

from loraicn.campaign.runner import Observer

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BETWEEN_LINES = 10


class Console(Observer):
    """A bar on a terminal, and a line now and then in a log."""

    def __init__(self) -> None:
        self._bar: Progress | None = None
        self._activity = ""
        self._done = self._total = 0
        self._shown_at = time.monotonic()

    def __enter__(self) -> Console:
        return self

    def __exit__(self, *_failure: object) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    def warn(self, message: str) -> None:
        if self._bar:
            self._bar.console.print(
                f"warning: {message}", markup=False, highlight=False, soft_wrap=True
            )
        else:
            click.echo(f"warning: {message}", err=True)

    def begin(self, activity: str, total: int) -> None:
        self.__exit__()
        self._activity, self._done, self._total = activity, 0, total
        if sys.stderr.isatty():
            from rich import console, progress

            # Redrawn by advance(), since a drawing thread and forked workers do not mix.
            self._bar = progress.Progress(
                activity,
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
                progress.TimeElapsedColumn(),
                progress.TimeRemainingColumn(),
                console=console.Console(stderr=True),
                transient=True,
                auto_refresh=False,
            )
            self._bar.add_task(activity, total=total)
            self._bar.start()

    def advance(self) -> None:
        self._done += 1
        if time.monotonic() - self._shown_at < (0.1 if self._bar else _SECONDS_BETWEEN_LINES):
            return
        self._shown_at = time.monotonic()
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=self._done, refresh=True)
        else:
            click.echo(f"{self._activity} {self._done}/{self._total}", err=True)
