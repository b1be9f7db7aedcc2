"""Reads .sca and .vec files, whichever host wrote them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from loraicn.errors import InputError, Location
from loraicn.model.literals import unquote

_TOKEN = r'("(?:[^"\\\n]|\\.)*"|[^\s"]+)'
_TOKENS = re.compile(_TOKEN)
_SCALAR = re.compile(rf"^scalar[ \t]+{_TOKEN}[ \t]+{_TOKEN}[ \t]+(\S+)", re.MULTILINE)
_FIRST_RESULT = re.compile(r"^(?:par|scalar|statistic|vector)\s", re.MULTILINE)


@dataclass
class ScalarFile:
    path: Path
    text: str
    attributes: dict[str, str] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)
    config: dict[str, str] = field(default_factory=dict)

    def scalars(self) -> Iterator[tuple[str, str, float]]:
        """Module, name and value."""
        for module, name, value in _SCALAR.findall(self.text):
            yield module.strip('"'), name.strip('"'), self._number(value)

    def bins(self, name: str) -> list[tuple[float, float]]:
        """The lower edges and counts of the first histogram of this name."""
        block = re.search(
            rf"^statistic \S+ {re.escape(name)}\n((?:(?:field|attr|bin)\s.*\n)*)",
            self.text,
            re.MULTILINE,
        )
        rows = re.findall(r"^bin\s+(\S+)\s+(\S+)", block[1] if block else "", re.MULTILINE)
        return [(self._number(edge), self._number(count)) for edge, count in rows]

    def _number(self, text: str) -> float:
        try:
            return float(text)
        except ValueError:
            line = self.text.count("\n", 0, self.text.find(f" {text}\n")) + 1
            raise InputError(
                f"{text[:40]} is not a number", Location(str(self.path), line)
            ) from None


def is_whole(path: Path) -> bool:
    """Both hosts end a scalar file with an empty line, after at least one result."""
    try:
        with path.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - 4096))
            return _ends_whole(file.read().decode(errors="replace").replace("\r\n", "\n"))
    except OSError:
        return False


def _ends_whole(text: str) -> bool:
    last = text[-4096:].rstrip("\n").rpartition("\n")[2]
    return text.endswith("\n\n") and not last.startswith(("config ", "itervar ", "version "))


def read_scalar_file(path: Path) -> ScalarFile:
    try:
        text = path.read_text(encoding="utf-8", errors="replace")
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", Location(str(path))) from None
    first_result = _FIRST_RESULT.search(text)
    if not (first_result and _ends_whole(text)):
        raise InputError(
            "this result file is cut short; run the study again to replace it", Location(str(path))
        )
    if not re.match(r"version [23]\n", text):
        raise InputError(
            "this is not an OMNeT++ scalar file of version 2 or 3", Location(str(path), 1)
        )

    file = ScalarFile(path, text)
    tables = {"attr": file.attributes, "itervar": file.variables, "config": file.config}
    for line in text[: first_result.start()].split("\n"):
        match _TOKENS.findall(line):
            case [kind, key, value] if kind in tables:
                # OMNeT++ also lists hidden entries, after the one that counts.
                tables[kind].setdefault(unquote(key), unquote(value))
    return file


def read_vectors(path: Path) -> Iterator[tuple[str, str, float, float]]:
    """Module, name, time and value of every data line."""
    declared: dict[str, tuple[str, str, int]] = {}
    with path.open(encoding="utf-8", errors="replace") as lines:
        for number, line in enumerate(lines, start=1):
            try:
                if not line.endswith("\n"):
                    raise ValueError
                if line[0].isdigit():
                    fields = line.split()
                    module, name, time_at = declared[fields[0]]
                    yield module, name, float(fields[time_at]), float(fields[time_at + 1])
                elif line.startswith("vector "):
                    _, vector, module, name, *columns = map(unquote, _TOKENS.findall(line))
                    declared[vector] = module, name, 1 + "".join(columns or "TV").index("T")
            except (ValueError, LookupError):
                raise InputError(
                    "this line is damaged or cut short", Location(str(path), number)
                ) from None
