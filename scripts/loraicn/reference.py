"""The parameters and statistics of the NED files, for people to read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from loraicn import paths

_TYPE = re.compile(r"(?:simple|module|network) (\w+)(?: extends (\w+))?")
_PARAMETER = re.compile(r"\s+(?:volatile )?(bool|int|double|string) (\w+)(.*?);  // (.*)")
_STATISTIC = re.compile(r'\s+@statistic\[(\w+)\]\(title="(.*?)";(?: unit=(\w+);)? record=([^;)]*)')


class Item(NamedTuple):
    module: str
    name: str
    detail: str  #: A parameter's default, or a statistic's recorders.
    meaning: str


def _lines() -> Iterator[tuple[str, str]]:
    """Each with its module. The files are ours, and declare one thing on a line."""
    for path in sorted(paths.NED.rglob("*.ned")):
        module = ""
        for line in path.read_text(encoding="utf-8").splitlines():
            if declared := _TYPE.match(line):
                module = declared[1] + (f" (extends {declared[2]})" if declared[2] else "")
            yield module, line


def parameters() -> Iterator[Item]:
    for module, line in _lines():
        if found := _PARAMETER.fullmatch(line):
            kind, name, rest, meaning = found.groups()
            default = re.search(r"= default\((.*)\)$", rest)
            unit = re.search(r"@unit\((\w+)\)", rest)
            if choices := re.search(r"@enum\((.*?)\)", rest):
                meaning = f"{choices[1].replace(',', ', ')}: {meaning}"
            absent = "(fixed)" if "=" in rest else f"({kind}{f' in {unit[1]}' if unit else ''})"
            yield Item(module, name, default[1] if default else absent, meaning.replace("~", ""))


def statistics() -> Iterator[Item]:
    for module, line in _lines():
        if found := _STATISTIC.match(line):
            name, title, unit, recorders = found.groups()
            yield Item(
                module, name, recorders.replace(",", ", "), f"{title} ({unit})" if unit else title
            )


def markdown() -> str:
    """docs/parameters.md."""
    lines = [
        "# Parameters and statistics",
        "",
        "`loraicn params --markdown` generates this page from the NED files.",
    ]
    tables = {
        "| Parameter | Default | Meaning |": list(parameters()),
        "| Statistic | Recorded as | Meaning |": list(statistics()),
    }
    for module in dict.fromkeys(item.module for items in tables.values() for item in items):
        lines += ["", f"## {module}"]
        for heading, items in tables.items():
            rows = [
                (f"`{each.name}`", f"`{each.detail}`", each.meaning)
                for each in items
                if each.module == module
            ]
            if rows:
                lines += ["", heading, "|---|---|---|"]
                lines += [
                    "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |"
                    for row in rows
                ]
    return "\n".join(lines) + "\n"
