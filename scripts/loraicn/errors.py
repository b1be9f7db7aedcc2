"""Errors that are the user's to mend, and the places in their files that they point to."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple


class Location(NamedTuple):
    """A line of a file, a whole file (line 0), or a command-line option."""

    file: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class InputError(Exception):
    """Bad input. The command line prints it without a traceback and exits with 2."""

    def __init__(self, cause: str, where: Location | None = None) -> None:
        super().__init__(cause, where)
        self.cause = cause
        self.where = where

    def at(self, where: Location, subject: str = "") -> InputError:
        """This error, placed at `where` unless it has a place already."""
        if self.where:
            return self
        return type(self)(f"{subject}: {self.cause}" if subject else self.cause, where)

    def __str__(self) -> str:
        return f"{self.where}: {self.cause}" if self.where else self.cause


class UnsupportedError(InputError):
    """Valid for OMNeT++, but beyond the embedded host."""

    def __str__(self) -> str:
        return f"{super().__str__()} is beyond the embedded host; use --engine omnetpp"


def suggest(word: str, valid: Iterable[str]) -> str:
    """The end of an error message: the valid word that is nearest to `word`, if any is near."""
    import difflib

    choices = {choice.lower(): choice for choice in valid}
    nearest = difflib.get_close_matches(word.lower(), choices, n=1, cutoff=0.55)
    if not nearest:
        return ""
    note = " (letter case matters)" if nearest[0] == word.lower() else ""
    return f"; did you mean {choices[nearest[0]]}{note}?"


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    """Makes the folder of a file that the user named, and blames the name if writing fails."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", Location(str(path))) from None
