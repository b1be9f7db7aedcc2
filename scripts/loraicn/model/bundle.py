"""A study as clean text, detached from the user's files.

It goes to machines that lack those files, keeps a queued job safe from later edits, and lets
OMNeT++ read what an editor saved in another encoding.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from loraicn import paths
from loraicn.errors import Location
from loraicn.model.ini import GENERAL, Entry
from loraicn.model.literals import quote, unquote
from loraicn.model.plugins import Libraries
from loraicn.model.study import Request, Study
from loraicn.model.tables import Tables

_INI = "study.ini"


@dataclass(frozen=True)
class Bundle:
    config: str
    ini: str  #: Without includes.
    overrides: tuple[str, ...]
    ned: tuple[tuple[str, str], ...]  #: The user's NED files: relative path and text.
    roots: tuple[str, ...]
    folder: str  #: Where the ini file lies among them, which decides its package.
    with_inet: bool
    tables: tuple[Tables, ...]
    libraries: Libraries

    @classmethod
    def of(cls, study: Study) -> Bundle:
        moved = functools.partial(_moved, study)
        return cls(
            study.request.config,
            "".join(f"{line}\n" for line, _ in _lines_of(study)),
            tuple(_line(each) for each in study.overrides if each.key != "ned-path"),
            tuple((moved(path), text) for path, text in study.own_ned.items() if moved(path)),
            tuple(map(moved, _roots_of(study))),
            moved(study.ini.path.resolve().parent),
            paths.NED_INET in study.ned_roots,
            study.request.tables,
            study.own_libraries,
        )

    def unpack(self, folder: Path) -> Request:
        ini = str(Path(self.folder, _INI))
        for name, text in (*self.ned, (ini, self.ini)):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        roots = [folder / root for root in self.roots] + [paths.NED_INET] * self.with_inet
        ned_path = f"ned-path={';'.join(map(str, roots))}"
        overrides = (ned_path, *self.overrides)
        return Request(
            folder / ini, self.config, overrides, tables=self.tables, libraries=self.libraries
        )


def origins_of(study: Study) -> dict[str, str]:
    """For each file of the study's bundle, and each line of its ini file, where that comes from."""
    ini = Path(_moved(study, study.ini.path.resolve().parent), _INI)
    lines = enumerate(_lines_of(study), start=1)
    return {
        str(ini): str(study.ini.path),
        **{f"{ini}:{number}": str(where) for number, (_, where) in lines},
        **{name: str(path) for path in study.own_ned if (name := _moved(study, path))},
    }


def _roots_of(study: Study) -> list[Path]:
    return [each for each in study.ned_roots if each not in (paths.NED, paths.NED_INET)]


def _moved(study: Study, path: Path) -> str:
    for number, root in enumerate(_roots_of(study)):
        if path.is_relative_to(root):
            return str(f"ned{number}" / path.relative_to(root))
    return ""


def _lines_of(study: Study) -> Iterator[tuple[str, Location]]:
    for name, section in study.ini.sections.items():
        yield f"[{name}]" if name == GENERAL else f"[Config {name}]", section.where
        yield from ((_line(each), each.where) for each in section.entries if each.key != "ned-path")


def is_clean(study: Study) -> bool:
    """Whether OMNeT++, if it read the user's files now, would read what we did."""
    request = study.request
    if study.ini.tables or study.ini.has_repeats or request.omitted or request.further_inis:
        return False
    inputs = study.inputs
    try:
        if any(path.read_bytes() != text.encode() for path, text in inputs.items()):
            return False
    except OSError:
        return False
    doubtful = re.compile(r"^[ \t]+([^\s#]+\s*=|\[|include)|^include.*[\\\"']", re.MULTILINE)
    return not any(doubtful.search(inputs[path]) for path in study.ini.files)


def _line(entry: Entry) -> str:
    """Paths in it were relative to its own file."""

    def absolute(text: str) -> str:
        return quote(str(entry.path(unquote(text)).resolve()))

    if entry.key == "load-libs":
        return f"{entry.key}=" + re.sub(r'"[^"]*"|\S+', lambda word: absolute(word[0]), entry.value)
    value = re.sub(r'(?<=xmldoc\()"[^"]*"', lambda name: absolute(name[0]), entry.value)
    return f"{entry.key}={value}"
