"""Reads ini files into sections, and finds the chain of sections behind a configuration."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from loraicn.errors import InputError, Location, suggest
from loraicn.model import limits
from loraicn.model.literals import QUOTED, quote, unquote
from loraicn.model.source import Sources

GENERAL = "General"
COMMAND_LINE = "--set"
_BEFORE_COMMENT = re.compile(r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[^#\n])*""")
_READ_FILE = re.compile(rf"\breadFile\(\s*({QUOTED})\s*\)|{QUOTED}")


class Entry(NamedTuple):
    key: str
    value: str
    where: Location
    section: str

    def path(self, text: str) -> Path:
        """A path that this entry gives, which is relative to its own file."""
        return (Path(self.where.file).parent if self.section != COMMAND_LINE else Path()) / text


@dataclass
class Section:
    name: str
    where: Location
    entries: list[Entry] = field(default_factory=list)

    def find(self, key: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.key == key), None)

    @property
    def is_abstract(self) -> bool:
        entry = self.find("abstract")
        return entry is not None and entry.value == "true"


class IniFile:
    def __init__(
        self, path: Path, sources: Sources | None = None, further: Sequence[Path] = ()
    ) -> None:
        """As in OMNeT++, each `further` file starts in [General], and its lines come later."""
        self.path = path
        self.sources = sources or Sources()
        self.files: list[Path] = []
        self.tables: dict[Path, Location] = {}  #: What `readFile` has read, and where.
        self.has_repeats = False  #: Whether an `include` was left out, as it added nothing.
        self._done: dict[tuple[Path, str], bool] = {}  #: With whether it has variables.
        self._lines_again = 0
        self.sections = {GENERAL: Section(GENERAL, Location(str(path)))}
        self.named = (path, *further)  #: The files that no other includes.
        for each in self.named:
            self._read(each, GENERAL, [], None)

    def configs(self) -> list[str]:
        return [name for name, section in self.sections.items() if not section.is_abstract]

    def chain(self, config: str) -> list[Section]:
        """The configuration, then what it extends in C3 order, with General last."""
        if config not in self.sections:
            hint = suggest(config, self.sections) or f"; it has {', '.join(self.configs())}"
            raise InputError(f"there is no configuration {config}{hint}", Location(str(self.path)))
        return [self.sections[name] for name in self._linearise(config, [], {})]

    def _linearise(self, name: str, pending: list[str], known: dict[str, list[str]]) -> list[str]:
        if name in known:
            return list(known[name])
        entry = self.sections[name].find("extends")
        if entry is None:
            return [GENERAL] if name == GENERAL else [name, GENERAL]
        if name == GENERAL:
            raise InputError("[General] cannot extend anything", entry.where)
        bases = re.findall(r"[^,\s]+", unquote(entry.value)) or [GENERAL]
        for base in bases:
            if base not in self.sections:
                raise InputError(
                    f"there is no configuration {base}{suggest(base, self.sections)}", entry.where
                )
            if base in (*pending, name):
                raise InputError(
                    f"extends forms a cycle: {' > '.join([*pending, name, base])}", entry.where
                )
        if len(pending) > limits.INCLUDE_DEPTH:
            raise InputError(
                f"extends goes deeper than the limit of {limits.INCLUDE_DEPTH}", entry.where
            )
        orders = [*(self._linearise(base, [*pending, name], known) for base in bases), bases]
        merged = [name]
        while orders := [order for order in orders if order]:
            heads = (order[0] for order in orders)
            head = next((h for h in heads if not any(h in order[1:] for order in orders)), None)
            if head is None:
                raise InputError(
                    "the bases disagree about the order of their own bases", entry.where
                )
            merged.append(head)
            orders = [[each for each in order if each != head] for order in orders]
        known[name] = merged
        return list(merged)

    def _read(self, path: Path, section: str, including: list[Path], at: Location | None) -> bool:
        """Returns whether the file, or one that it includes, has a `${...}`."""
        text = self.sources.read(path, at)
        visit = path.resolve(), section
        if visit[0] in including:
            raise InputError(f"{path} includes itself, directly or through other files", at)
        if len(including) > limits.INCLUDE_DEPTH:
            raise InputError(f"include goes deeper than the limit of {limits.INCLUDE_DEPTH}", at)
        # The first match wins, so the same lines a second time can add nothing but variables.
        if self._done.get(visit) is False:
            self.has_repeats = True
            return False
        if visit in self._done:
            self._lines_again += text.count("\n") + 1
            if self._lines_again > limits.LINES_INCLUDED_AGAIN:
                raise InputError(f"{path} is included over and over; include it once", at)
        if path not in self.files:
            self.files.append(path)
        has_variables = False
        for number, line in _logical_lines(text):
            where = Location(str(path), number)
            has_variables |= "${" in line
            if include := re.fullmatch(r"include\s+([^=]+)", line):
                target = path.parent / include[1].strip("\"'").replace("\\", "/")
                has_variables |= self._read(target, section, [*including, visit[0]], where)
            elif line.startswith("["):
                section = _section_name(line, where)
                self.sections.setdefault(section, Section(section, where))
            else:
                self.sections[section].entries.append(self.entry(line, where, section))
        self._done[visit] = has_variables
        return has_variables

    def entry(self, line: str, where: Location, section: str) -> Entry:
        """A data file becomes part of the entry, and so of the identity of its runs."""
        entry = parse_entry(line, where, section)
        return entry._replace(
            value=_READ_FILE.sub(lambda call: self._table(entry, call), entry.value)
        )

    def _table(self, entry: Entry, call: re.Match[str]) -> str:
        if call[1] is None:
            return call[0]
        if "${" in call[1]:
            raise InputError(
                "the name in readFile() cannot hold a variable; choose with ?:", entry.where
            )
        path = entry.path(unquote(call[1]))
        self.tables.setdefault(path, entry.where)
        text = self.sources.read(path, entry.where)
        # To these parameters, an empty text means that there is no table.
        if not text and entry.key.endswith((".stations", ".links")):
            raise InputError(f"{path.name} is empty", entry.where)
        # Written as an escape sequence, the table's own text is not taken for a variable.
        return quote(text).replace("${", "\\x24{")


def parse_entry(line: str, where: Location, section: str) -> Entry:
    key, equals, value = line.partition("=")
    if not equals or not key.strip():
        hint = "; comments start with #" if line.startswith((";", "//")) else ""
        raise InputError(f"a line must be key = value, [Config Name] or include FILE{hint}", where)
    if re.search(r"\s", key.strip()):
        raise InputError(f"the key {key.strip()} has a space in it", where)
    return Entry(key.strip(), value.strip(), where, section)


def _section_name(line: str, where: Location) -> str:
    heading = re.fullmatch(r"\[\s*(?:Config\s+)?([\w@-]+)\s*\]", line)
    if not heading:
        raise InputError(
            "a heading must be [General] or [Config Name], with no space in the name", where
        )
    if heading[1] != GENERAL and heading[1].lower() == GENERAL.lower():
        raise InputError(
            f"[{heading[1]}] is not special; did you mean [General] (letter case matters)?", where
        )
    return heading[1]


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Joins continued lines and drops comments. Yields each line with its first number."""
    joined: list[tuple[int, list[str]]] = []
    glued = False
    for number, line in enumerate(text.split("\n"), start=1):
        line = line.rstrip()
        if glued:
            joined[-1][1][-1] += line.removesuffix("\\")
        elif joined and _continues(joined[-1][1], line):
            joined[-1][1].append(line.removesuffix("\\"))
        else:
            joined.append((number, [line.removesuffix("\\")]))
        glued = line.endswith("\\")
    for number, lines in joined:
        if line := " ".join(_without_comment(each) for each in lines).strip():
            yield number, line


def _continues(earlier: list[str], line: str) -> bool:
    """As in OMNeT++ an indented line continues a value, unless it is plainly an entry."""
    if not line[:1].isspace() or "=" not in _without_comment(earlier[0]):
        return False
    so_far = " ".join(map(_without_comment, earlier))
    unclosed = sum(map(so_far.count, "([{")) > sum(map(so_far.count, ")]}"))
    stands_alone = re.match(
        r"\s*([\w*?.\[\]{}^:-]+\s*=(?![=~])|\[[\w\s@-]+\]\s*(#|$)|include\s)", line
    )
    return unclosed or not stands_alone


def _without_comment(line: str) -> str:
    match = _BEFORE_COMMENT.match(line)
    return match[0].strip() if match else ""
