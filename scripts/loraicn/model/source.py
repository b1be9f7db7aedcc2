"""Reads a text file however an editor saved it."""

import contextlib
import json
from collections.abc import Iterable
from pathlib import Path

from loraicn.errors import InputError, Location
from loraicn.model import limits

# Word processors and web pages leave these behind: odd spaces, and marks without width.
_INVISIBLE = {"\xa0": " ", "\u202f": " ", "\u2009": " ", "\u200b": "", "\ufeff": "", "\x1a": ""}


class Sources:
    """Reads each file once, so that a study stays as it was when the user edits its files."""

    def __init__(self, known: Iterable[tuple[Path, str]] = ()) -> None:
        self.texts = dict(known)

    def read(self, path: Path, wanted_at: Location | None = None) -> str:
        if path not in self.texts:
            self.texts[path] = read_source(path, wanted_at)
        return self.texts[path]


def read_source(path: Path, wanted_at: Location | None = None) -> str:
    """The file's text, with every line ending as a line feed."""
    try:
        with path.open("rb") as file:
            raw = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"cannot read {path}: {reason}", wanted_at) from None
    if len(raw) > limits.FILE_BYTES:
        raise InputError(
            f"larger than the limit of {limits.FILE_BYTES >> 20} MiB", Location(str(path))
        )
    text = _decode(raw)
    if "\0" in text:
        raise InputError("this is not a text file", Location(str(path)))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    for mark, plain in _INVISIBLE.items():
        text = text.replace(mark, plain)
    return text


def _decode(raw: bytes) -> str:
    """A byte order mark decides, or else the first of these encodings that fits.

    A statistical detector would not do: it takes a table of numbers for Chinese, or for no text.
    """
    encodings = [json.detect_encoding(raw), "cp1252", "latin-1"]
    # Importing the decoder takes as long as a small run, and most files are what they seem.
    with contextlib.suppress(UnicodeDecodeError):
        return raw.decode(encodings[0])
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(raw, user_encodings=encodings).unicode_markup or ""
